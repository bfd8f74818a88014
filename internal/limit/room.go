package limit

import (
	"cmp"
	"fmt"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/condition"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
)

// The reasons for a refusal.
const (
	ReasonBlastRadius  = "BlastRadius"
	ReasonMaxNodes     = "MaxNodes"
	ReasonControlPlane = "ControlPlane"
	ReasonLastOpenNode = "LastOpenNode"
)

const defaultMaxUnavailable = "33%"

// room is what is left of the cluster as grants are made.
type room struct {
	Census
	maxUnavailable *v1alpha1.NodeCount
	// occupied names those of the cluster's Nodes that use a slot, and closing those that have been granted to a lease
	// that will close them. The census has counted both.
	occupied, closing sets.Set[string]
}

// measure counts all that is out of service, but for the nodes that the requests have recovered.
func measure(cluster Cluster, requests []*request) *room {
	r := &room{
		Census:         cluster.Rest.Without(nil),
		maxUnavailable: v1alpha1.NewNodeCount(defaultMaxUnavailable),
		occupied:       sets.New[string](),
		closing:        sets.New[string](),
	}
	if cluster.Policy != nil {
		r.maxUnavailable = cmp.Or(cluster.Policy.Spec.MaxUnavailable, r.maxUnavailable)
	}
	recovered := sets.New[*ledger.Node]()
	for _, request := range requests {
		recovered.Insert(request.recovered...)
	}
	for _, node := range cluster.Nodes {
		r.count(node, false, 1)
		if hasSlot(node) || (usesSlot(node) && !recovered.Has(node)) {
			r.occupy(node)
		}
		for _, l := range cluster.Writing[node.Name] {
			r.take(l, node)
		}
	}
	return r
}

func (r *room) isOpen(node *ledger.Node) bool {
	return nodes.Open(node.Node) && !r.closing.Has(node.Name)
}

func (r *room) occupy(closed ...*ledger.Node) {
	for _, node := range closed {
		if !r.occupied.Has(node.Name) {
			r.slots++
		}
		if r.occupied.Insert(node.Name); nodes.ControlPlane(node.Node) {
			r.controlPlaneOut.Insert(node.Name)
		}
	}
}

func (r *room) take(l *lease.Lease, node *ledger.Node) {
	if l.Closes() && r.isOpen(node) {
		r.open--
		r.closing.Insert(node.Name)
	}
	if l.Disruptive() && !nodes.Down(node.Node) {
		r.occupy(node)
	}
}

// cost is what granting a request would use up.
type cost struct {
	up, slots, open int
	// begins is true if some node that is up has no hold to share a slot with, even if a write that may have landed has counted it.
	begins       bool
	controlPlane []string
}

func (r *room) cost(wanted []*ledger.Node) cost {
	var c cost
	for _, node := range wanted {
		if nodes.Down(node.Node) {
			continue
		}
		c.up++
		c.begins = c.begins || groundFor(node) == HasSlot
		if r.isOpen(node) {
			c.open++
		}
		if !r.occupied.Has(node.Name) {
			c.slots++
		}
		if nodes.ControlPlane(node.Node) {
			c.controlPlane = append(c.controlPlane, node.Name)
		}
	}
	return c
}

// judge returns the first line that the request would cross. Its messages leave out how much room is left,
// so that the leases which wait are not all rewritten whenever a node comes or goes.
func (r *room) judge(request *request) condition.Health {
	c := r.cost(request.wanted)
	var size, controlPlane condition.Health
	switch {
	case request.Spec.MaxNodes != nil:
		size = r.judgeOwnLimit(request)
	case request.Disruptive():
		size = r.judgeBlastRadius(request, c)
	case c.open > 0 && c.open == r.open:
		size = condition.Stalled(ReasonLastOpenNode,
			"the selector would close every open node of the cluster; narrow it, or set maxNodes to confirm")
	}
	if request.Disruptive() {
		controlPlane = r.judgeControlPlane(request, c)
	}
	return cmp.Or(size, controlPlane)
}

// judgeOwnLimit counts nodes that are down too. Nodes join as not Ready, and would otherwise all be free.
func (r *room) judgeOwnLimit(request *request) condition.Health {
	limit, total := request.Spec.MaxNodes.Of(r.size), request.held+len(request.wanted)
	if total <= limit {
		return condition.Health{}
	}
	return condition.Stalled(ReasonMaxNodes, fmt.Sprintf(
		"the lease wants %d nodes, but maxNodes allows %d; select fewer, or raise maxNodes", total, limit))
}

func (r *room) judgeBlastRadius(request *request, c cost) condition.Health {
	limit := r.maxUnavailable.Of(r.size)
	if !c.begins || r.slots+c.slots <= limit {
		return condition.Health{}
	}
	rule := fmt.Sprintf("leases that evict or cordon may together hold %d of %d nodes (maxUnavailable %s)",
		limit, r.size, r.maxUnavailable.String())
	if request.occupying+c.slots > limit {
		return condition.Stalled(ReasonBlastRadius,
			fmt.Sprintf("the lease wants %d nodes, but %s; select fewer, or set maxNodes", request.occupying+c.up, rule))
	}
	return condition.Reconciling(ReasonBlastRadius, fmt.Sprintf("waiting for room for %d more: %s", max(c.slots, 1), rule))
}

func (r *room) judgeControlPlane(request *request, c cost) condition.Health {
	others := r.controlPlaneOut.Difference(sets.New(c.controlPlane...))
	// Waiting for a node that the lease itself holds would never end.
	total := others.Intersection(sets.New(request.controlPlane...)).Len() + len(c.controlPlane)
	switch {
	case len(c.controlPlane) == 0:
	case total > 1:
		return condition.Stalled(ReasonControlPlane, fmt.Sprintf(
			"the lease wants %d control-plane nodes, but only one may be held at a time; select one, or use a MaintenanceWindow",
			total))
	case len(others) > 0:
		return condition.Reconciling(ReasonControlPlane, fmt.Sprintf(
			"waiting for control-plane node %s, which is held or down: only one may be out at a time", sets.List(others)[0]))
	}
	return condition.Health{}
}
