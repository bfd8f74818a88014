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
			if after == nil {
				g.ask(q, g.forget(before))
			} else if view.Edited(before, after) && slices.ContainsFunc(view.Present(before, after), (*lease.Lease).Limited) {
				g.ask(q, true)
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

// nodeChanged reports whether a change to a node is pressing.
func (g *Guard) nodeChanged(before, after *ledger.Node) bool {
	wanted := after != nil && slices.ContainsFunc(g.view.LeasesOf(after), func(l *lease.Lease) bool {
		return hold.NeedsGrant(l, after) && limit.Judges(l, time.Now())
	})
	g.mu.Lock()
	defer g.mu.Unlock()
	// The verdicts have counted the write of a grant already.
	foreseen := before != nil && after != nil && len(after.Ledger.Holds) == len(before.Ledger.Holds)+1 &&
		g.claims[after.Name].resourceVersion == before.ResourceVersion
	return !foreseen && (g.asking || wanted)
}

// forget drops the grants of a lease that is gone, and reports whether that is pressing.
func (g *Guard) forget(l *lease.Lease) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.rulings, l.Name)
	return g.asking
}
