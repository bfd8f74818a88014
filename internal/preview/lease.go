package preview

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/hold"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/leasestatus"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/limit"
	"github.com/taintkeeper/taintkeeper/internal/phrase"
	"github.com/taintkeeper/taintkeeper/internal/placement"
	"github.com/taintkeeper/taintkeeper/internal/when"
)

// Lease previews the creation or the edit of a lease. If a limit would hold it back, the report says so, and tells
// what would happen once it has passed.
func (c *Cluster) Lease(object *v1alpha1.NodeTaintLease, now time.Time) Report {
	l := c.store(object.DeepCopy(), now)
	at := when.Later(now, l.Start)
	r := Report{Kind: "NodeTaintLease", Name: l.Name, Start: l.Start, End: l.End, Carries: Carries(l.Spec.Taints, l.Spec.Cordon), Nodes: []string{}}
	before := c.nodesAt(at, now)
	if !l.Takes(at) {
		r.Obstacles = append(r.Obstacles, c.standstill(l, before, at))
	}
	verdict := limit.Decide(limit.Cluster{Nodes: before, Leases: c.Leases, Policy: c.Policy}, at)[l.Name]
	if !verdict.Passed() {
		r.Obstacles = append(r.Obstacles, "takes no new node: "+verdict.Refusal.Message)
	}
	after := c.write(&r, l, before, at)
	refuges := placement.NewIndex(after)
	for _, node := range after {
		r.Pods = append(r.Pods, c.empty(node, l, at, refuges.Fits)...)
	}
	if verdict.Passed() && l.Started(now) {
		c.Nodes = after
	}
	return r
}

// store puts the lease in the cluster, in the place of any of its name.
func (c *Cluster) store(object *v1alpha1.NodeTaintLease, now time.Time) *lease.Lease {
	object.Status = v1alpha1.NodeTaintLeaseStatus{}
	object.CreationTimestamp = metav1.NewTime(now)
	live, exists := takeOut(&c.Leases, func(l *lease.Lease) bool { return l.Name == object.Name })
	if exists {
		inherit(object, live)
		if equality.Semantic.DeepEqual(object.Spec, live.Spec) {
			object.Status = live.Status
		}
	}
	l := lease.Parse(object, c.Policy)
	c.setLeases(append(c.Leases, l))
	return l
}

// write returns the nodes as the operator would leave them for the lease, and reports those that it takes or lets go.
func (c *Cluster) write(r *Report, l *lease.Lease, before []*ledger.Node, at time.Time) []*ledger.Node {
	after, missing := slices.Clone(before), sets.New(l.Spec.NodeNames...)
	var exempt []string
	for i, node := range before {
		missing.Delete(node.Name)
		_, held := node.Ledger.Hold(l.Name)
		if !held && !l.Nodes.Matches(node.Node) {
			continue
		}
		var obstacles []string
		after[i], obstacles = c.Take(node, l, at)
		r.Obstacles = append(r.Obstacles, obstacles...)
		switch _, holds := after[i].Ledger.Hold(l.Name); {
		case holds:
			r.Nodes = append(r.Nodes, node.Name)
		case held:
			r.Released = append(r.Released, node.Name)
		case l.Exempts(node.Node):
			exempt = append(exempt, node.Name)
		}
	}
	r.noteAbsent(exempt, sets.List(missing))
	return after
}

func (r *Report) noteAbsent(exempt, missing []string) {
	if len(exempt) > 0 {
		r.Notes = append(r.Notes, "exempt, and left alone: "+phrase.Some(exempt, 5))
	}
	if len(missing) > 0 {
		r.Obstacles = append(r.Obstacles, "no such node: "+phrase.Some(missing, 5))
	}
}

// Take returns the node as the operator would write it once the lease has passed the limits, and what would stand in
// the lease's way there.
func (c *Cluster) Take(node *ledger.Node, l *lease.Lease, at time.Time) (*ledger.Node, []string) {
	others := slices.DeleteFunc(c.leasesOf(node), func(other *lease.Lease) bool { return other.Name == l.Name })
	plan, err := hold.Make(hold.Input{Node: node, Leases: append(others, l), Granted: sets.New(l.Name)}, at)
	if err != nil {
		return node, []string{node.Name + ": " + err.Error()}
	}
	var obstacles []string
	for _, blocker := range plan.Obstacles[l.Name] {
		obstacles = append(obstacles, blocker.Message)
	}
	return ledger.Read(plan.Node), obstacles
}

// nodesAt returns the nodes without the holds that will have ended by then.
func (c *Cluster) nodesAt(at, now time.Time) []*ledger.Node {
	nodes := slices.Clone(c.Nodes)
	for i, node := range nodes {
		if !at.After(now) || len(node.Ledger.Holds) == 0 {
			continue
		}
		if plan, err := hold.Make(hold.Input{Node: node, Leases: c.leasesOf(node)}, at); err == nil {
			nodes[i] = ledger.Read(plan.Node)
		}
	}
	return nodes
}

// standstill returns the status message of a lease that takes no node.
func (c *Cluster) standstill(l *lease.Lease, nodes []*ledger.Node, at time.Time) string {
	if l.Expired(at) {
		return "the lease ended at " + l.End.Format(time.RFC3339) + ", and takes no node; give it a later end"
	}
	in := leasestatus.Input{Lease: l}
	for _, node := range nodes {
		in.Nodes = append(in.Nodes, leasestatus.Node{Node: node, Leases: func() []*lease.Lease { return c.leasesOf(node) }})
	}
	return meta.FindStatusCondition(leasestatus.Of(in, at).Status.Conditions, v1alpha1.ConditionReady).Message
}
