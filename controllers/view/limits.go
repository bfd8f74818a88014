package view

import (
	"maps"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/internal/hold"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/limit"
)

// noteNeeds notes the leases that need a grant for the node, which may be nil.
func (v *View) noteNeeds(node *ledger.Node) {
	if node == nil {
		return
	}
	for name := range v.selections.Choosing(node.Node) {
		if hold.NeedsGrant(v.leases[name], node) {
			v.unjudged.Insert(name)
		}
	}
}

// ToJudge returns, as of one moment, what it takes to judge some leases while some nodes are being written. They are the
// pending ones, and any that have been edited or have come to need a grant since the last call. So it serves one loop.
// Its cost does not grow with the rest of the cluster.
func (v *View) ToJudge(pending sets.Set[string], writing map[string][]*lease.Lease, now time.Time) limit.Cluster {
	v.mu.Lock()
	defer v.mu.Unlock()
	names := v.unjudged.Union(pending)
	v.unjudged = sets.New[string]()
	cluster := limit.Cluster{Leases: lookUp(v.leases, names), Policy: v.policy, Writing: writing}
	nodes, holders := sets.KeySet(writing), sets.New[string]()
	for _, l := range cluster.Leases {
		if limit.Judges(l, now) {
			maps.Copy(nodes, v.selected[l.Name])
		}
	}
	cluster.Nodes = lookUp(v.nodes, nodes)
	for _, node := range cluster.Nodes {
		for _, h := range node.Ledger.Holds {
			holders.Insert(h.Lease)
		}
	}
	cluster.Holders, cluster.Rest = lookUp(v.leases, holders), v.census.Without(cluster.Nodes)
	return cluster
}
