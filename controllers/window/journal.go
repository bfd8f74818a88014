package window

import (
	"errors"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/controllers/view"
)

// journalLasts is how long an entry, or a live list, is relied on. It is far less than it takes to lose the leadership
// unawares, so a leader that was frozen reads live before it begins a node.
const journalLasts = time.Second

// journal keeps the loop's writes to leases until the view shows them. No write is then sent twice, and since only
// this loop begins and halts turns, one live list serves all the nodes that any window begins within journalLasts.
type journal struct {
	mu     sync.Mutex
	unseen map[string]entry
	// listedAt is when the view and the journal together were found to have every turn. Any doubt clears it.
	listedAt time.Time
}

// entry is a write to one lease.
type entry struct {
	// replaced is the resourceVersion that the write named, and is empty for a creation.
	replaced string
	// stored is nil if the lease was deleted, or if someone else wrote first.
	stored *v1alpha1.NodeTaintLease
	at     time.Time
}

// note records how a write ended.
func (j *journal) note(name, replaced string, stored *v1alpha1.NodeTaintLease, err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	switch {
	case err == nil:
		j.unseen[name] = entry{replaced: replaced, stored: stored, at: time.Now()}
	case errors.Is(err, errOutdated):
		j.unseen[name] = entry{replaced: replaced, at: time.Now()}
	default:
		// The write may have landed all the same.
		j.listedAt = time.Time{}
	}
}

// settle forgets what the view shows by now, and returns the new leases that it does not.
func (j *journal) settle(v *view.View) (created []*v1alpha1.NodeTaintLease) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for name, e := range j.unseen {
		switch {
		case v.Lease(name).Version() != e.replaced:
			delete(j.unseen, name)
		case time.Since(e.at) > journalLasts:
			delete(j.unseen, name)
			j.listedAt = time.Time{}
		case e.replaced == "":
			created = append(created, e.stored)
		}
	}
	return created
}

// awaits reports whether the view is known to be behind on the lease.
func (j *journal) awaits(name string) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	_, unseen := j.unseen[name]
	return unseen
}

func (j *journal) empty() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return len(j.unseen) == 0
}

// news returns the leases that the view may not show as they are, or false if only a live list can tell.
func (j *journal) news() (leases []metav1.ObjectMeta, complete bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, e := range j.unseen {
		if e.stored != nil {
			leases = append(leases, e.stored.ObjectMeta)
		}
	}
	return leases, time.Since(j.listedAt) < journalLasts
}

// listed notes that a live list, asked for at that time, held no surprise.
func (j *journal) listed(at time.Time) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.listedAt = at
}
