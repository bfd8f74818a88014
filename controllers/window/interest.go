package window

import (
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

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
	inHand           sets.Set[string]
	rest             time.Duration
}

// interest keeps a change to one node from costing a pass, or even a look, for each of a hundred windows.
type interest struct {
	mu      sync.RWMutex
	windows map[string]attention
	// selecting and holding find the windows by their nodes.
	selecting, holding nodes.Index[string]
	// alert names those that are deciding or contending, which a change to any node may concern.
	alert sets.Set[string]
}

func newInterest() *interest {
	return &interest{windows: map[string]attention{}, alert: sets.New[string]()}
}

// deciding has any change that the coming pass does not see bring another.
func (i *interest) deciding(name string) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.windows[name] = attention{deciding: true, rest: i.windows[name].rest}
	i.alert.Insert(name)
}

func (i *interest) decided(name string, window *rollout.Window, plan rollout.Plan, took time.Duration) {
	a := attention{active: plan.Active, contends: plan.Contends, inHand: sets.New[string](), rest: min(restFactor*took, maxRest)}
	for _, step := range plan.Steps {
		a.inHand.Insert(step.Turn.Node)
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	delete(i.windows, name)
	i.selecting.Delete(name)
	i.holding.Delete(name)
	if !a.contends {
		i.alert.Delete(name)
	}
	if window != nil {
		i.selecting.Put(name, window.Nodes)
	}
	if window != nil || a.active {
		i.windows[name] = a
		i.holding.Put(name, nodes.Named(a.inHand.UnsortedList()...))
	}
}

func (i *interest) restOf(name string) time.Duration {
	i.mu.RLock()
	defer i.mu.RUnlock()
	return i.windows[name].rest
}

// tell passes on the names of the windows that a change concerns.
func (i *interest) tell(concerned func(attention) bool, add func(name string)) {
	i.mu.RLock()
	defer i.mu.RUnlock()
	for name, a := range i.windows {
		if a.deciding || concerned(a) {
			add(name)
		}
	}
}

// wakeContenders wakes the windows that may wait for another's slot or limit.
func (i *interest) wakeContenders(q wake.Queue) {
	i.mu.RLock()
	defer i.mu.RUnlock()
	for name := range i.alert {
		q.Add(name)
	}
}

func anyWindow(attention) bool        { return true }
func hasNodesInHand(a attention) bool { return len(a.inHand) > 0 }

func (i *interest) handlers() view.Handlers {
	return view.Handlers{
		Node:   i.nodeChanged,
		Lease:  i.leaseChanged,
		Policy: func(q wake.Queue, _, _ *v1alpha1.TaintPolicy) { i.tell(anyWindow, q.Add) },
		Window: i.wakeContenders,
	}
}

func (i *interest) nodeChanged(q wake.Queue, before, after *ledger.Node) {
	sides := view.Present(before, after)
	// The limit of a rival counts nodes that the window itself does not select.
	movesLimits := len(sides) == 1 || rollout.OutOfService(before) != rollout.OutOfService(after)
	i.mu.RLock()
	defer i.mu.RUnlock()
	selecting := sets.New[string]()
	for _, side := range sides {
		selecting.Insert(slices.Collect(i.selecting.Choosing(side.Node))...)
	}
	for name := range selecting.Union(i.alert).Insert(slices.Collect(i.holding.Choosing(sides[0].Node))...) {
		a := i.windows[name]
		if a.deciding || (a.active && selecting.Has(name)) || a.inHand.Has(sides[0].Name) || (a.contends && movesLimits) {
			q.AddAfter(name, a.rest)
		} else {
			q.AddAfter(name, recountDelay)
		}
	}
}

func (i *interest) leaseChanged(q wake.Queue, before, after *lease.Lease) {
	for _, l := range view.Present(before, after) {
		if window, ours := l.Labels[v1alpha1.WindowLabel]; ours {
			q.AddAfter(window, i.restOf(window))
		}
	}
	// A slot or a name is freed when a lease goes, or lets go of its node.
	if before != nil && (after == nil || before.Spec.OnExpiry != after.Spec.OnExpiry) {
		i.wakeContenders(q)
	}
}
