package window

import (
	"context"
	"slices"
	"sync"
	"time"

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

// recountDelay gathers the changes that can only move a count in status.
const recountDelay = 5 * time.Second

// attention is what a window's last pass says about the changes that matter to it.
type attention struct {
	// deciding is true during a pass, when any change may.
	deciding bool
	active   bool
	selects  nodes.Selection
	inHand   []string
}

// interest keeps a change to one node from costing a pass for each of a hundred windows.
type interest struct {
	mu      sync.RWMutex
	windows map[string]attention
}

func (i *interest) set(name string, a attention) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.windows == nil {
		i.windows = map[string]attention{}
	}
	i.windows[name] = a
}

func (i *interest) note(name string, window *rollout.Window, plan rollout.Plan) {
	if window == nil && !plan.Active {
		i.mu.Lock()
		defer i.mu.Unlock()
		delete(i.windows, name)
		return
	}
	a := attention{active: plan.Active}
	if window != nil {
		a.selects = window.Nodes
	}
	for _, step := range plan.Steps {
		a.inHand = append(a.inHand, step.Turn.Node)
	}
	i.set(name, a)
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
func isActive(a attention) bool       { return a.active }
func hasNodesInHand(a attention) bool { return len(a.inHand) > 0 }

func (r *Roller) handlers() view.Handlers {
	return view.Handlers{
		Node:   r.nodeChanged,
		Lease:  r.leaseChanged,
		Policy: func(q wake.Queue, _, _ *v1alpha1.TaintPolicy) { r.interest.tell(anyWindow, q.Add) },
	}
}

func (r *Roller) nodeChanged(q wake.Queue, before, after *ledger.Node) {
	sides := view.Present(before, after)
	r.interest.each(func(name string, a attention) {
		selected := slices.ContainsFunc(sides, func(n *ledger.Node) bool { return a.selects.Matches(n.Node) })
		switch {
		case a.deciding || (a.active && selected) || slices.Contains(a.inHand, sides[0].Name):
			q.Add(name)
		case selected || a.active:
			// An active window may be waiting on the limit of another, which counts nodes that it does not select.
			q.AddAfter(name, recountDelay)
		}
	})
}

func (r *Roller) leaseChanged(q wake.Queue, before, after *lease.Lease) {
	for _, l := range view.Present(before, after) {
		if window, ours := l.Labels[v1alpha1.WindowLabel]; ours {
			q.Add(window)
		}
	}
	// A slot or a name is freed when a lease goes, or lets go of its node.
	if before != nil && (after == nil || before.Spec.OnExpiry != after.Spec.OnExpiry) {
		r.interest.tell(isActive, q.Add)
	}
}

// rivalEdited returns the windows that may be waiting on the limit of one that has been edited or deleted.
func (r *Roller) rivalEdited(context.Context, client.Object) (requests []reconcile.Request) {
	r.interest.tell(isActive, func(name string) {
		requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKey{Name: name}})
	})
	return requests
}
