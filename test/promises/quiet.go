package promises

import (
	"strings"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/cluster"
)

// loopAt is the number of writes to one object, with no change by anyone else, that no series of timers explains.
const loopAt = 20

// judgeSpecWrite checks that, of our kinds, the operator writes only status and the leases of its windows.
func (j *judge) judgeSpecWrite(r cluster.Request) {
	if r.Group != v1alpha1.GroupVersion.Group || !r.Succeeded() || r.Verb == "create" || r.Verb == "delete" || strings.HasSuffix(r.Resource, "/status") {
		return
	}
	forWindow := func(l *lease) bool { return l.Labels[v1alpha1.WindowLabel] != "" }
	if r.Resource != leases || !j.leases.anyInView(r.Name, j.actAt(r.Time, latest), forWindow) {
		j.breach(QuietAtRest, r.Time, "%s, which is a user's", r)
	}
}

// judgeLoops finds an operator that keeps itself busy.
func (j *judge) judgeLoops() {
	counts, stirs := map[string]int{}, j.stirs
	for _, r := range j.writes {
		for len(stirs) > 0 && stirs[0].Before(r.Time) {
			stirs = stirs[1:]
			clear(counts)
		}
		if !r.Succeeded() || r.Resource == "events" {
			continue
		}
		if counts[r.String()]++; counts[r.String()] == loopAt {
			j.breach(QuietAtRest, r.Time, "%s, %d times over with nothing else changing", r, loopAt)
		}
	}
}

// judgeRests leaves out Events, which the client library sends again long after a fault has passed.
func (j *judge) judgeRests(rests []span) {
	for _, rest := range rests {
		for _, r := range j.writes.Since(rest.from) {
			if r.Time.Before(rest.to) && r.Resource != "events" {
				j.breach(QuietAtRest, r.Time, "%s in a settled cluster", r)
			}
		}
	}
}
