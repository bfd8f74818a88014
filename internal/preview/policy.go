package preview

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/limit"
	"github.com/taintkeeper/taintkeeper/internal/phrase"
)

// TaintPolicy previews the cluster's policy: what its rules would remove, and which leases its limit would hold back.
func (c *Cluster) TaintPolicy(object *v1alpha1.TaintPolicy, workloads []audit.Workload, now time.Time) Report {
	object = object.DeepCopy()
	if c.Policy != nil {
		inherit(object, c.Policy)
	}
	leases := make([]*lease.Lease, len(c.Leases))
	for i, l := range c.Leases {
		leases[i] = lease.Parse(l.NodeTaintLease, object)
	}
	c.Policy = object
	c.setLeases(leases)
	r := Report{Kind: "TaintPolicy", Name: object.Name, Nodes: []string{}, Removals: c.removals(workloads, now)}
	if most := object.Spec.MaxUnavailable; most != nil {
		r.Notes = append(r.Notes, fmt.Sprintf("leases that evict or cordon may together hold %d of %s",
			most.Of(len(c.Nodes)), phrase.Count(len(c.Nodes), "node")))
	}
	if len(r.Removals) == 0 {
		r.Notes = append(r.Notes, "its rules would remove nothing that is there now")
	}
	verdicts := limit.Decide(limit.Cluster{Nodes: c.Nodes, Leases: c.Leases, Policy: object}, now)
	for _, name := range slices.Sorted(maps.Keys(verdicts)) {
		if !verdicts[name].Passed() {
			r.Obstacles = append(r.Obstacles, "lease "+name+" would be held back: "+verdicts[name].Refusal.Message)
		}
	}
	return r
}

func (c *Cluster) removals(workloads []audit.Workload, now time.Time) []audit.Finding {
	// The operator would start a clock now for whatever has none.
	cluster := c.Cluster
	cluster.Ages.Taints, cluster.Ages.Tolerations = maps.Clone(c.Ages.Taints), maps.Clone(c.Ages.Tolerations)
	matcher := audit.New(cluster, now)
	for _, node := range c.Nodes {
		cluster.Ages.SeeNode(node, now)
	}
	for _, w := range workloads {
		cluster.Ages.SeeOrphans(w.UID, matcher.Unmatched(w), now)
	}
	auditor := audit.New(cluster, now)
	findings := auditor.Nodes()
	for _, w := range workloads {
		findings = append(findings, auditor.Workload(w)...)
	}
	findings = slices.DeleteFunc(findings, func(f audit.Finding) bool { return f.RemovalTime.IsZero() })
	slices.SortFunc(findings, audit.Compare)
	return findings
}
