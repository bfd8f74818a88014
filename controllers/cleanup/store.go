package cleanup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/internal/ages"
	"github.com/taintkeeper/taintkeeper/internal/condition"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
)

// A role can allow the creation of one name only because the ConfigMap is made by server-side apply.
// +kubebuilder:rbac:groups="",resources=configmaps,resourceNames=taintkeeper-ages,verbs=get;create;patch,namespace=taintkeeper-system

// saveRate is the most bytes a second that saving the ages sends, on average, however fast taints change.
const saveRate = 8 << 10

// store is the state of the ConfigMap that holds the ages. Only the loop touches it.
type store struct {
	// loaded is false while the stored ages cannot be read. Nothing is then removed, and they are not overwritten.
	loaded bool
	// restored is true once the stored ages have been taken in. From then on those in memory are the newer.
	restored bool
	// empty is true if what is stored holds no age.
	empty bool
	// behind is true if the ages in memory have changed since they were saved.
	behind bool
	// checked is the resourceVersion that was last found readable. A save replaces no other.
	checked string
	// next is the earliest time of the next attempt to load or save.
	next    time.Time
	failure error
}

func (c *Cleaner) loadAges(ctx context.Context) {
	if time.Now().Before(c.store.next) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	stored, err := c.reader.Ages(ctx)
	empty, differs := stored.Empty(), false
	if err == nil && c.store.restored {
		c.store = store{loaded: true, restored: true, empty: empty, behind: true}
		return
	}
	if err == nil && slices.ContainsFunc(c.View.Nodes(), func(node *ledger.Node) bool { return len(ages.Tracked(node)) > 0 }) {
		err = c.reader.Nodes(ctx, func(node *ledger.Node, last ages.Write) {
			differs = stored.Resume(node, last, stored.Saved) || differs
		})
	}
	if err != nil {
		c.store.unload(ctx, err)
		return
	}
	c.clocks.restore(stored, differs, c.View)
	c.store = store{loaded: true, restored: true, empty: empty}
}

func (s *store) unload(ctx context.Context, err error) {
	s.loaded = false
	s.fail(ctx, err)
}

func (s *store) fail(ctx context.Context, err error) {
	if s.failure == nil || s.failure.Error() != err.Error() {
		ctrl.LoggerFrom(ctx).Error(err, "The ages of taints and tolerations are kept in memory only")
	}
	s.failure, s.next = err, time.Now().Add(retryAfter)
}

// agesReadable checks that nobody has damaged the stored ages, or written them in a newer format, since they were loaded.
func (c *Cleaner) agesReadable(ctx context.Context) bool {
	stored, err := c.reader.Ages(ctx)
	if err != nil {
		c.store.unload(ctx, err)
	}
	c.store.checked = stored.ResourceVersion
	return c.store.loaded
}

// saveAges writes the ages if they have changed, and reports on the store.
func (c *Cleaner) saveAges(ctx context.Context, p *pass) {
	s := &c.store
	s.behind = c.clocks.takeUnsaved() || s.behind
	if s.loaded && s.behind && !p.now.Before(s.next) {
		ctx, cancel := context.WithTimeout(ctx, readTimeout)
		defer cancel()
		c.writeAges(ctx)
	}
	if s.behind || !s.loaded {
		p.wakeAt(s.next)
	}
	switch {
	case !s.loaded:
		p.troubles = append(p.troubles, condition.Stalled("AgesUnreadable", fmt.Sprintf(
			"Nothing is removed: %v. If the ConfigMap is damaged or from a newer release, delete it", s.failure)))
	case s.failure != nil:
		p.troubles = append(p.troubles, condition.Stalled("AgesNotSaved", fmt.Sprintf("Ages will not survive a restart: %v", s.failure)))
	}
}

func (c *Cleaner) writeAges(ctx context.Context) {
	s, saved := &c.store, time.Now()
	record := c.clocks.snapshot()
	if record.Empty() && s.empty {
		s.behind, s.failure = false, nil
		return
	}
	record.Saved = saved
	stored, err := record.Encode()
	tooLarge := errors.Is(err, ages.ErrTooLarge)
	if tooLarge {
		// An old record would make taints that have since come and gone look older than they are.
		record = ages.Record{Saved: saved}
		stored, err = record.Encode()
	}
	if err == nil && (!record.Empty() || !s.empty) {
		if !c.agesReadable(ctx) {
			return
		}
		err = c.client.Apply(ctx, corev1ac.ConfigMap(ages.ConfigMapName, c.Home.Namespace).WithResourceVersion(s.checked).
			WithData(stored.Data).WithBinaryData(stored.BinaryData), client.ForceOwnership)
	}
	if apierrors.IsConflict(err) {
		s.next = time.Now() // The next pass reads what was written meanwhile.
		return
	}
	if apierrors.IsTooManyRequests(err) {
		s.next = time.Now().Add(time.Second) // A busy server is no cause to call a person.
		return
	}
	if err != nil {
		s.fail(ctx, fmt.Errorf("writing ConfigMap %s/%s: %w", c.Home.Namespace, ages.ConfigMapName, err))
		return
	}
	s.empty, s.behind = record.Empty(), false
	if tooLarge {
		s.fail(ctx, ages.ErrTooLarge)
		return
	}
	s.failure, s.next = nil, saved.Add(time.Duration(stored.Size())*time.Second/saveRate)
}
