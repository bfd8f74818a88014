package slots

import (
	"slices"
	"time"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/controllers/view"
	"github.com/taintkeeper/taintkeeper/controllers/wake"
	"github.com/taintkeeper/taintkeeper/internal/hold"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/limit"
)

// Only a change that can give or take away a grant brings a pass as soon as the loop has rested.
func (g *Guard) handlers() view.Handlers {
	return view.Handlers{
		Node:   func(q wake.Queue, before, after *ledger.Node) { g.ask(q, g.nodeChanged(before, after)) },
		Policy: func(q wake.Queue, _, _ *v1alpha1.TaintPolicy) { g.ask(q, true) },
		Lease: func(q wake.Queue, before, after *lease.Lease) {
			if view.Edited(before, after) && slices.ContainsFunc(view.Present(before, after), (*lease.Lease).Limited) {
				g.ask(q, g.leaseEdited(before, after))
			}
		},
	}
}

func (g *Guard) ask(q wake.Queue, pressing bool) {
	if pressing {
		q.AddAfter(everything, g.restLeft())
	} else {
		q.AddAfter(everything, routinePass)
	}
}

// nodeChanged makes pending the leases that need a grant for the node.
func (g *Guard) nodeChanged(before, after *ledger.Node) (pressing bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if after == nil {
		return g.asking
	}
	wanted := false
	for _, l := range g.view.LeasesOf(after) {
		if hold.NeedsGrant(l, after) {
			g.pending.Insert(l.Name)
			wanted = wanted || limit.Judges(l, time.Now())
		}
	}
	// The verdicts have counted the write of a grant already.
	foreseen := before != nil && len(after.Ledger.Holds) == len(before.Ledger.Holds)+1 &&
		g.claims[after.Name].resourceVersion == before.ResourceVersion
	return !foreseen && (g.asking || wanted)
}

// leaseEdited makes the lease pending. One that is gone loses its grants at once.
func (g *Guard) leaseEdited(before, after *lease.Lease) (pressing bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if after == nil {
		delete(g.rulings, before.Name)
		return g.asking
	}
	g.pending.Insert(after.Name)
	return true
}
