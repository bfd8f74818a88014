package window

import (
	"context"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/controllers/view"
	"github.com/taintkeeper/taintkeeper/controllers/wake"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
	"github.com/taintkeeper/taintkeeper/internal/rollout"
)

const (
	// recountDelay gathers the changes that can only move a count or a message in status.
	recountDelay = 5 * time.Second
	// A change waits restFactor times as long as the last decision took, so that a large roll, in which something
	// always changes, is decided in batches and leaves the processor to the loops that move its nodes.
	restFactor = 4
	maxRest    = time.Second
)

// attention is what a window's last pass says about the changes that matter to it.
type attention struct {
	// deciding is true during a pass, when any change may.
	deciding         bool
	active, contends bool
	selects          nodes.Selection
	inHand           sets.Set[string]
	rest             time.Duration
}

// interest keeps a change to one node from costing a pass for each of a hundred windows.
type interest struct {
	mu      sync.RWMutex
	windows map[string]attention
}

// deciding has any change that the coming pass does not see bring another.
func (i *interest) deciding(name string) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.windows[name] = attention{deciding: true, rest: i.windows[name].rest}
}

func (i *interest) decided(name string, window *rollout.Window, plan rollout.Plan, took time.Duration) {
	a := attention{active: plan.Active, contends: plan.Contends, inHand: sets.New[string](), rest: min(restFactor*took, maxRest)}
	if window != nil {
		a.selects = window.Nodes
	}
	for _, step := range plan.Steps {
		a.inHand.Insert(step.Turn.Node)
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.windows[name] = a; window == nil && !plan.Active {
		delete(i.windows, name)
	}
}

func (i *interest) restOf(name string) time.Duration {
	i.mu.RLock()
	defer i.mu.RUnlock()
	return i.windows[name].rest
}

func (i *interest) each(visit func(name string, a attention)) {
	i.mu.RLock()
	defer i.mu.RUnlock()
	for name, a := range i.windows {
		visit(name, a)
	}
}

// tell passes on the names of the windows that a change concerns.
func (i *interest) tell(concerned func(attention) bool, add func(name string)) {
	i.each(func(name string, a attention) {
		if a.deciding || concerned(a) {
			add(name)
		}
	})
}

func anyWindow(attention) bool        { return true }
func contends(a attention) bool       { return a.contends }
func hasNodesInHand(a attention) bool { return len(a.inHand) > 0 }

func (i *interest) handlers() view.Handlers {
	return view.Handlers{
		Node:   i.nodeChanged,
		Lease:  i.leaseChanged,
		Policy: func(q wake.Queue, _, _ *v1alpha1.TaintPolicy) { i.tell(anyWindow, q.Add) },
	}
}

func (i *interest) nodeChanged(q wake.Queue, before, after *ledger.Node) {
	sides := view.Present(before, after)
	// The limit of a rival counts nodes that the window itself does not select.
	movesLimits := len(sides) == 1 || rollout.OutOfService(before) != rollout.OutOfService(after)
	i.each(func(name string, a attention) {
		selected := slices.ContainsFunc(sides, func(n *ledger.Node) bool { return a.selects.Matches(n.Node) })
		switch {
		case a.deciding || (a.active && selected) || a.inHand.Has(sides[0].Name) || (a.contends && movesLimits):
			q.AddAfter(name, a.rest)
		case selected || a.contends:
			q.AddAfter(name, recountDelay)
		}
	})
}

func (i *interest) leaseChanged(q wake.Queue, before, after *lease.Lease) {
	for _, l := range view.Present(before, after) {
		if window, ours := l.Labels[v1alpha1.WindowLabel]; ours {
			q.AddAfter(window, i.restOf(window))
		}
	}
	// A slot or a name is freed when a lease goes, or lets go of its node.
	if before != nil && (after == nil || before.Spec.OnExpiry != after.Spec.OnExpiry) {
		i.tell(contends, q.Add)
	}
}

// rivalEdited returns the windows that may depend on the limit of one that has been edited or deleted.
func (i *interest) rivalEdited(context.Context, client.Object) (requests []reconcile.Request) {
	i.tell(contends, func(name string) {
		requests = append(requests, reconcile.Request{Name: name})
	})
	return requests
}
