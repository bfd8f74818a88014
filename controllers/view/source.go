package view

import (
	"context"
	"errors"
	"maps"

	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/controllers/wake"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
)

// Handlers turn changes of the view into work. Each is optional, and is called once the view shows the change.
// Before is nil for an object that is new to the controller, and after is nil for one that is gone.
type Handlers struct {
	// Node is not called for a heartbeat.
	Node   func(q wake.Queue, before, after *ledger.Node)
	Lease  func(q wake.Queue, before, after *lease.Lease)
	Policy func(q wake.Queue, before, after *v1alpha1.TaintPolicy)
	// Window is called when any window is created, edited or deleted, but not for those that exist at the start.
	Window func(q wake.Queue)
}

// Source feeds a controller with what is in the view and each change to it. The controller starts once the view is whole.
func (v *View) Source(handlers Handlers) source.SyncingSource {
	return &viewSource{view: v, subscriber: subscriber{Handlers: handlers}}
}

// NodeSource feeds a controller that is keyed by node: with each node that changes, and the nodes of each lease that is edited.
// It leaves out those that do not concern the controller, before or after the change.
func (v *View) NodeSource(concerns func(*ledger.Node) bool) source.SyncingSource {
	add := func(q wake.Queue, nodes []*ledger.Node) {
		for _, node := range nodes {
			if concerns(node) {
				q.Add(node.Name)
			}
		}
	}
	return v.Source(Handlers{
		Node: func(q wake.Queue, before, after *ledger.Node) { add(q, Present(before, after)) },
		Lease: func(q wake.Queue, before, after *lease.Lease) {
			if !Edited(before, after) {
				return
			}
			for _, l := range Present(before, after) {
				add(q, v.NodesOf(l))
			}
		},
	})
}

// Present returns those of a change's two sides that exist.
func Present[T any](before, after *T) []*T {
	var sides []*T
	for _, side := range []*T{before, after} {
		if side != nil {
			sides = append(sides, side)
		}
	}
	return sides
}

// Edited reports whether a change to a lease is more than a change to its status.
func Edited(before, after *lease.Lease) bool {
	return before == nil || after == nil || before.UID != after.UID || before.Generation != after.Generation ||
		before.Paused != after.Paused || before.Window != after.Window ||
		before.RecreatedBy != after.RecreatedBy || !maps.Equal(before.Labels, after.Labels)
}

type subscriber struct {
	Handlers
	queue wake.Queue
}

func (s subscriber) node(before, after *ledger.Node) {
	if s.Node != nil {
		s.Node(s.queue, before, after)
	}
}

func (s subscriber) lease(before, after *lease.Lease) {
	if s.Lease != nil {
		s.Lease(s.queue, before, after)
	}
}

func (s subscriber) policy(before, after *v1alpha1.TaintPolicy) {
	if s.Policy != nil {
		s.Policy(s.queue, before, after)
	}
}

func (s subscriber) window() {
	if s.Window != nil {
		s.Window(s.queue)
	}
}

type viewSource struct {
	view       *View
	subscriber subscriber
}

func (s *viewSource) Start(_ context.Context, requests workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	s.subscriber.queue = wake.Queue{Requests: requests}
	return nil
}

func (s *viewSource) WaitForSync(ctx context.Context) error {
	if !toolscache.WaitFor(ctx, "", s.view.synced...) {
		if errors.Is(ctx.Err(), context.Canceled) {
			return nil
		}
		return errors.New("timed out reading nodes and leases")
	}
	s.view.mu.Lock()
	s.view.subscribers = append(s.view.subscribers, s.subscriber)
	s.view.mu.Unlock()
	for _, node := range s.view.Nodes() {
		s.subscriber.node(nil, node)
	}
	for _, l := range s.view.Leases() {
		s.subscriber.lease(nil, l)
	}
	if policy := s.view.Policy(); policy != nil {
		s.subscriber.policy(nil, policy)
	}
	return nil
}

func (*viewSource) String() string { return "view of nodes and leases" }
