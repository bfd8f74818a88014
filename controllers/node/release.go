package node

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/singleflight"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/hold"
	"github.com/taintkeeper/taintkeeper/internal/lease"
)

// confirmationLasts is how long one read vouches for a lease. It lets the nodes of a large lease share that read.
const confirmationLasts = time.Second

// releaseCheck reads a lease live before a node is released from it. A lagging watch must never open a node,
// be it that the lease seems gone, or that it seems expired when it has been renewed or paused.
type releaseCheck struct {
	live      client.Reader
	reads     *singleflight.Group
	confirmed *cache.Expiring
}

func newReleaseCheck(live client.Reader) releaseCheck {
	return releaseCheck{live: live, reads: &singleflight.Group{}, confirmed: cache.NewExpiring()}
}

// confirm fails unless each lease that the plan releases is as the plan took it to be, or gone.
func (c releaseCheck) confirm(ctx context.Context, in hold.Input, plan hold.Plan) error {
	for _, h := range in.Node.Ledger.Holds {
		if _, kept := plan.Ledger.Hold(h.Lease); kept {
			continue
		}
		known := &v1alpha1.NodeTaintLease{}
		if l := lease.Named(in.Leases, h.Lease); l != nil {
			known = l.NodeTaintLease
		}
		key := h.Lease + "/" + known.ResourceVersion
		if _, confirmed := c.confirmed.Get(key); confirmed {
			continue
		}
		if _, err, _ := c.reads.Do(key, func() (any, error) { return nil, c.compare(ctx, h.Lease, known) }); err != nil {
			return err
		}
		c.confirmed.Set(key, nil, confirmationLasts)
	}
	return nil
}

func (c releaseCheck) compare(ctx context.Context, name string, known *v1alpha1.NodeTaintLease) error {
	live := &metav1.PartialObjectMetadata{}
	live.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("NodeTaintLease"))
	if err := c.live.Get(ctx, client.ObjectKey{Name: name}, live); err != nil {
		if client.IgnoreNotFound(err) == nil {
			return nil
		}
		return fmt.Errorf("reading lease %s before releasing for it: %w", name, err)
	}
	if live.UID != known.UID || live.Generation != known.Generation || v1alpha1.IsPaused(live) != v1alpha1.IsPaused(known) {
		return fmt.Errorf("lease %s has changed, and the watch has yet to show how", name)
	}
	return nil
}
