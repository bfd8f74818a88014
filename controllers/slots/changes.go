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

// A pass reads the whole cluster, so only a change that can give or take away a grant brings one as soon as the loop has rested.
func (g *Guard) handlers() view.Handlers {
	return view.Handlers{
		Node: func(q wake.Queue, before, after *ledger.Node) {
			g.ask(q, !g.foresaw(before, after) && (g.anyAsking() || g.wanted(after)))
		},
		Policy: func(q wake.Queue, _, _ *v1alpha1.TaintPolicy) { g.ask(q, true) },
		Lease: func(q wake.Queue, before, after *lease.Lease) {
			if !view.Edited(before, after) || !slices.ContainsFunc(view.Present(before, after), (*lease.Lease).Limited) {
				return
			}
			if after == nil {
				g.forget(before)
			}
			g.ask(q, after != nil || g.anyAsking())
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

// foresaw reports whether a change to a node is the write of a grant, which the verdicts have counted already.
func (g *Guard) foresaw(before, after *ledger.Node) bool {
	if before == nil || after == nil || len(after.Ledger.Holds) != len(before.Ledger.Holds)+1 {
		return false
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.claims[after.Name].resourceVersion == before.ResourceVersion
}

// wanted reports whether some lease needs a grant for the node, which may be nil.
func (g *Guard) wanted(node *ledger.Node) bool {
	return node != nil && slices.ContainsFunc(g.view.LeasesOf(node), func(l *lease.Lease) bool {
		return hold.NeedsGrant(l, node) && limit.Judges(l, time.Now())
	})
}

func (g *Guard) anyAsking() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.asking) > 0
}

// forget drops the grants of a lease that is gone.
func (g *Guard) forget(l *lease.Lease) {
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.rulings, l.Name)
	g.asking.Delete(l.Name)
}
