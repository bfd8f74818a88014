package explain

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/inventory"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
	"github.com/taintkeeper/taintkeeper/internal/preview"
	"github.com/taintkeeper/taintkeeper/internal/rollout"
	"github.com/taintkeeper/taintkeeper/internal/taint"
)

// NodeReport says who holds a node and who may run there.
type NodeReport struct {
	Name   string `json:"name"`
	Down   bool   `json:"down,omitempty"`
	Exempt bool   `json:"exempt,omitempty"`
	// BusyWith names another tool that is at work on it.
	BusyWith string            `json:"busyWith,omitempty"`
	Taints   []inventory.Entry `json:"taints"`
	// Needs are the tolerations that a new pod must have, all of them.
	Needs []corev1.Toleration `json:"needs,omitempty"`
	// Pools are the TolerationPolicies that give their members one of those.
	Pools    []Pool     `json:"pools,omitempty"`
	Upcoming []Upcoming `json:"upcoming,omitempty"`
	// Pods has what each lease that is emptying the node means for its pods.
	Pods []preview.Pod `json:"pods,omitempty"`
}

// Pool is a TolerationPolicy that lets pods onto the node.
type Pool struct {
	Policy    string              `json:"policy"`
	Members   v1alpha1.Membership `json:"members"`
	Exclusive bool                `json:"exclusive,omitempty"`
}

// Upcoming is a lease or a window that has yet to take the node.
type Upcoming struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
	v1alpha1.Accountability
	// Start is the earliest that it could.
	Start time.Time `json:"start"`

	lease *lease.Lease
}

// Node explains the node. The cluster needs its pods and their budgets if a lease evicts there.
func Node(c *preview.Cluster, node *ledger.Node, now time.Time) NodeReport {
	e := newExplainer(c, now)
	r := NodeReport{
		Name: node.Name, Down: nodes.Down(node.Node), Exempt: v1alpha1.IsExempt(node), BusyWith: nodes.BusyWith(node.Node),
		Taints: inventory.Of(e.auditor, node), Upcoming: e.upcoming(node),
	}
	closing := slices.DeleteFunc(slices.Clone(nodes.Taints(node.Node)), func(t corev1.Taint) bool { return !taint.Repels(t) })
	for _, t := range closing {
		r.Needs = append(r.Needs, tolerationFor(t))
	}
	for _, policy := range e.pools.Policies {
		if slices.ContainsFunc(policy.Spec.Tolerations, func(given v1alpha1.Toleration) bool {
			return slices.ContainsFunc(closing, func(t corev1.Taint) bool { return taint.Tolerates(given.Core(), t) })
		}) {
			r.Pools = append(r.Pools, Pool{policy.Name, policy.Spec.Membership, policy.Spec.Exclusive != nil})
		}
	}
	for _, l := range e.holders(node) {
		if h, _ := node.Ledger.Hold(l.Name); h.Evicts() {
			for _, pod := range c.Pods[node.Name] {
				r.Pods = append(r.Pods, c.Judge(pod, node, l, now))
			}
		}
	}
	return r
}

func (e explainer) upcoming(node *ledger.Node) []Upcoming {
	var all []Upcoming
	notBefore := func(start time.Time) time.Time {
		return slices.MaxFunc([]time.Time{start, e.now.UTC()}, time.Time.Compare)
	}
	for _, l := range e.Leases {
		if _, held := node.Ledger.Hold(l.Name); !held && l.Covers(node.Node) && l.Takes(notBefore(l.Start)) {
			all = append(all, Upcoming{"NodeTaintLease", l.Name, l.Spec.Accountability, notBefore(l.Start), l})
		}
	}
	for i := range e.Windows {
		w := rollout.Parse(&e.Windows[i], e.Policy)
		_, inHand := node.Ledger.Hold(rollout.LeaseName(w.Name, node.Name))
		if inHand || w.Paused || !w.Nodes.Matches(node.Node) || v1alpha1.IsExempt(node) {
			continue
		}
		opening, err := preview.NextOpening(w, e.now)
		if hadItsTurn := err == nil && rollout.ReadNode(node).Record(w.Name).Finished.After(opening.Scheduled); hadItsTurn {
			opening, err = preview.NextOpening(w, opening.End)
		}
		if start := notBefore(opening.Start); err == nil {
			all = append(all, Upcoming{"MaintenanceWindow", w.Name, w.Spec.Accountability, start, e.TurnLease(w, node, opening, start)})
		}
	}
	slices.SortStableFunc(all, func(a, b Upcoming) int { return a.Start.Compare(b.Start) })
	return all
}
