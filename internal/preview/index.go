package preview

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/taintkeeper/taintkeeper/internal/drain"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
	"github.com/taintkeeper/taintkeeper/internal/selectors"
)

// SetBudgets gives the cluster its budgets. A namespace may have one for each workload, so they are indexed.
func (c *Cluster) SetBudgets(all []policyv1.PodDisruptionBudget) {
	c.budgets = map[string]*selectors.Index[*drain.Budget]{}
	for i := range all {
		budget := drain.NewBudget(&all[i])
		if c.budgets[budget.Namespace] == nil {
			c.budgets[budget.Namespace] = &selectors.Index[*drain.Budget]{}
		}
		c.budgets[budget.Namespace].Put(budget, budget.Selector)
	}
}

func (c *Cluster) budgetsOf(pod *corev1.Pod) drain.Budgets {
	if index := c.budgets[pod.Namespace]; index != nil {
		return slices.Collect(index.Matching(pod.Labels))
	}
	return nil
}

// leaseIndex holds places in Leases. There may be a lease for each node.
type leaseIndex struct {
	named      map[string]int
	selections nodes.Index[int]
}

func newLeaseIndex(leases []*lease.Lease) *leaseIndex {
	x := &leaseIndex{named: map[string]int{}}
	for i, l := range leases {
		x.named[l.Name] = i
		x.selections.Put(i, l.Nodes)
	}
	return x
}

func (c *Cluster) setLeases(leases []*lease.Lease) { c.Leases, c.leases = leases, nil }

// leasesOf returns the leases that hold the node or choose it.
func (c *Cluster) leasesOf(node *ledger.Node) []*lease.Lease {
	if c.leases == nil {
		c.leases = newLeaseIndex(c.Leases)
	}
	places := slices.Collect(c.leases.selections.Choosing(node.Node))
	for _, h := range node.Ledger.Holds {
		if i, exists := c.leases.named[h.Lease]; exists {
			places = append(places, i)
		}
	}
	slices.Sort(places)
	var leases []*lease.Lease
	for _, i := range slices.Compact(places) {
		leases = append(leases, c.Leases[i])
	}
	return leases
}
