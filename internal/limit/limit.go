// Package limit keeps leases inside the blast radius: it decides which of them may take the nodes that they want.
package limit

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/condition"
	"github.com/taintkeeper/taintkeeper/internal/hold"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
)

// Cluster is everything that the limits are judged on.
type Cluster struct {
	// Leases are to be judged. One may be left out if none of its nodes needs a grant.
	Leases []*lease.Lease
	// Nodes has at least those that Leases select and those in Writing. Rest sums up the others.
	Nodes []*ledger.Node
	Rest  Census
	// Holders has the leases that the ledgers of Nodes name, where Leases does not.
	Holders []*lease.Lease
	// Policy may be nil.
	Policy *v1alpha1.TaintPolicy
	// Writing has, by node, the leases of a write that may have landed but that Nodes does not show.
	Writing map[string][]*lease.Lease
	// Admitted names permanent leases that have passed as they now stand, but whose status does not say so yet.
	Admitted sets.Set[string]
}

// Verdict is the answer to one lease: all the new nodes that it wants, or none of them.
// Those that have come back under its holds are judged first, and apart.
type Verdict struct {
	// Granted has the nodes that the lease may take now.
	Granted map[string]Ground
	// Refusal says why it does not get them all, and whether waiting can help. It is zero if the lease has passed.
	Refusal condition.Health
}

// Passed reports whether the lease is inside the limits.
func (v Verdict) Passed() bool { return v.Refusal == condition.Health{} }

// Grants reports whether the lease may take the node as it now is. A grant lapses with its ground.
func (v Verdict) Grants(node *ledger.Node) bool {
	ground := v.Granted[node.Name]
	return ground == HasSlot || ground == groundFor(node)
}

// Ground is why a node may be taken.
type Ground string

// The grounds.
const (
	HasSlot Ground = "HasSlot"
	// IsDown needs no slot.
	IsDown Ground = "IsDown"
	// SharesSlot is for a node that another hold has taken out already.
	SharesSlot Ground = "SharesSlot"
)

func groundFor(node *ledger.Node) Ground {
	switch {
	case nodes.Down(node.Node):
		return IsDown
	case slices.ContainsFunc(node.Ledger.Holds, ledger.Hold.Occupies):
		return SharesSlot
	}
	return HasSlot
}

// request is a lease with the nodes that it asks for.
type request struct {
	*lease.Lease
	wanted []*ledger.Node
	// held counts the nodes for which it needs no grant, and occupying those of them that use a slot.
	held, occupying int
	// recovered are the nodes that it took while they were down, and that have come back. Resumed are those that it asks to drain.
	recovered, resumed []*ledger.Node
	// controlPlane names the control-plane nodes that it will keep out of service until it ends.
	controlPlane []string
}

// resumption is the part of the request that closes no more nodes.
func (r *request) resumption() *request {
	return &request{Lease: r.Lease, wanted: r.resumed, held: r.held, occupying: r.occupying, controlPlane: r.controlPlane}
}

// rank orders the leases for serving.
func (r *request) rank() int {
	if r.held+len(r.recovered) > 0 {
		return 0
	}
	return 1
}

// Decide returns a verdict, by name, for each lease that it Judges.
//
// Nodes that have come back are served before new ones. Each time, a lease that has begun goes first, then the others by age.
// So the answer is the same whether or not the operator died halfway through writing a grant.
func Decide(cluster Cluster, now time.Time) map[string]Verdict {
	requests := gather(cluster, now)
	verdicts := make(map[string]Verdict, len(requests))
	for _, r := range requests {
		verdicts[r.Name] = Verdict{}
	}
	// Most leases have all their nodes, and so have passed.
	if requests = slices.DeleteFunc(requests, func(r *request) bool { return len(r.wanted)+len(r.recovered) == 0 }); len(requests) == 0 {
		return verdicts
	}
	slices.SortFunc(requests, func(a, b *request) int {
		return cmp.Or(a.rank()-b.rank(), lease.CompareAge(a.Lease, b.Lease))
	})
	room := measure(cluster, requests)
	// Nodes that have come back are counted as their leases are served, or each of two would wait for the other.
	// All of them are counted before any lease closes another.
	for _, r := range requests {
		if len(r.recovered) > 0 {
			verdicts[r.Name] = serve(cluster, room, r.resumption(), Verdict{})
			room.occupy(r.recovered...)
			r.held, r.occupying = r.held+len(r.recovered), r.occupying+len(r.recovered)
		}
	}
	for _, r := range requests {
		verdicts[r.Name] = serve(cluster, room, r, verdicts[r.Name])
	}
	return verdicts
}

// serve adds to what the lease has been answered so far.
func serve(cluster Cluster, room *room, r *request, verdict Verdict) Verdict {
	if len(r.wanted) == 0 || !verdict.Passed() {
		return verdict
	}
	if !admitted(cluster, r.Lease) {
		if verdict.Refusal = room.judge(r); !verdict.Passed() {
			return verdict
		}
	}
	if verdict.Granted == nil {
		verdict.Granted = make(map[string]Ground, len(r.wanted))
	}
	for _, node := range r.wanted {
		verdict.Granted[node.Name] = groundFor(node)
		room.take(r.Lease, node)
	}
	return verdict
}

func admitted(cluster Cluster, l *lease.Lease) bool {
	recorded := l.Generation > 0 && l.Status.AdmittedGeneration == l.Generation
	return l.Spec.Permanent && (recorded || cluster.Admitted.Has(l.Name))
}

func gather(cluster Cluster, now time.Time) []*request {
	var (
		requests []*request
		asking   nodes.Index[*request]
		leases   = make(map[string]*lease.Lease, len(cluster.Leases))
	)
	for _, l := range cluster.Holders {
		leases[l.Name] = l
	}
	for _, l := range cluster.Leases {
		leases[l.Name] = l
		if !Judges(l, now) {
			continue
		}
		r := &request{Lease: l}
		requests = append(requests, r)
		asking.Put(r, l.Nodes)
	}
	for _, node := range cluster.Nodes {
		for r := range asking.Choosing(node.Node) {
			r.consider(node, leases, now)
		}
	}
	return requests
}

// Judges reports whether Decide has a verdict for the lease: a limit concerns it, and it may take or drain nodes now.
// An overdue lease takes no more, but goes on draining those that it holds.
func Judges(l *lease.Lease, now time.Time) bool {
	overdue := l.Expired(now) && l.Keeps(now) && !l.Paused && l.Invalid == nil
	return l.Limited() && (l.Takes(now) || overdue)
}

// MayAsk reports whether the lease could ask for one of its nodes with no further change to itself or to that node:
// now, or once its time has come or an obstacle has gone.
func MayAsk(l *lease.Lease, nodesOf func(*lease.Lease) []*ledger.Node, now time.Time) bool {
	if !Judges(l, now) {
		return l.Limited() && !l.Paused && (!l.Started(now) || !l.Expired(now))
	}
	return slices.ContainsFunc(nodesOf(l), func(node *ledger.Node) bool { return l.Covers(node.Node) && hold.NeedsGrant(l, node) })
}

func (r *request) consider(node *ledger.Node, leases map[string]*lease.Lease, now time.Time) {
	if r.Exempts(node.Node) || node.Unreadable != nil {
		return
	}
	own, _ := node.Ledger.Hold(r.Name)
	// A permanent drain gives up its slot once it is done.
	if own.TakesOut() && (!own.Permanent() || !own.Evicts()) && nodes.ControlPlane(node.Node) && !nodes.Down(node.Node) {
		r.controlPlane = append(r.controlPlane, node.Name)
	}
	if !hold.NeedsGrant(r.Lease, node) {
		r.held++
		if own.Occupies() {
			r.occupying++
		}
		return
	}
	if r.Expired(now) && !own.WasDown {
		return
	}
	var holders []*lease.Lease
	for _, h := range node.Ledger.Holds {
		if l := leases[h.Lease]; l != nil && l != r.Lease {
			holders = append(holders, l)
		}
	}
	asks := &r.wanted
	if own.WasDown {
		asks, r.recovered = &r.resumed, append(r.recovered, node)
	}
	if hold.UsesGrant(r.Lease, node, holders, now) {
		*asks = append(*asks, node)
	}
}
