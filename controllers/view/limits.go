package view

import (
	"maps"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/limit"
)

// ToJudge returns, as of one moment, what it takes to judge the named leases while some nodes are being written.
// Its cost does not grow with the rest of the cluster.
func (v *View) ToJudge(names sets.Set[string], writing map[string][]*lease.Lease, now time.Time) limit.Cluster {
	v.mu.RLock()
	defer v.mu.RUnlock()
	cluster := limit.Cluster{Leases: lookUp(v.leases, names), Policy: v.policy, Writing: writing}
	nodes, holders := sets.KeySet(writing), sets.New[string]()
	for _, l := range cluster.Leases {
		if limit.Judges(l, now) {
			maps.Copy(nodes, v.selected[l.Name])
		}
	}
	cluster.Nodes = lookUp(v.nodes, nodes)
	for _, node := range cluster.Nodes {
		for _, hold := range node.Ledger.Holds {
			holders.Insert(hold.Lease)
		}
	}
	cluster.Holders, cluster.Rest = lookUp(v.leases, holders), v.census.Without(cluster.Nodes)
	return cluster
}
