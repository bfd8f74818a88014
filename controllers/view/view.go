// Package view keeps the nodes, the leases and the TaintPolicy in memory for all the loops to read: parsed once,
// indexed both ways, and showing our own node writes before the watch does. What it returns is shared and read-only.
package view

import (
	"maps"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/limit"
	"github.com/taintkeeper/taintkeeper/internal/multimap"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
	"github.com/taintkeeper/taintkeeper/internal/rollout"
)

// View is the cluster as the operator knows it.
type View struct {
	informers cache.Informers
	synced    []toolscache.DoneChecker

	mu     sync.RWMutex
	nodes  map[string]*ledger.Node
	leases map[string]*lease.Lease
	policy *v1alpha1.TaintPolicy
	// windows change only with an edit, so that one can be told by comparing pointers.
	windows map[string]*rollout.Window
	// ahead has the nodes that we have read or written more recently than the watch has shown them.
	ahead       echoes
	leaseEchoes echoes
	selections  nodes.Index[string]
	// selected and held have, by lease, the nodes that it selects, and those whose ledgers name it.
	selected, held index
	// labelled has, for each label key that a selector has required, the nodes by their value.
	labelled map[string]index
	census   limit.Census
	// unjudged names the leases that have been edited, or have come to need a grant, since ToJudge was last called.
	unjudged    sets.Set[string]
	subscribers []subscriber

	nodeNews, leaseNews, windowNews news
}

func newView(informers cache.Informers) *View {
	return &View{
		informers: informers,
		nodes:     map[string]*ledger.Node{}, leases: map[string]*lease.Lease{}, windows: map[string]*rollout.Window{},
		ahead: echoes{}, leaseEchoes: echoes{}, selected: index{}, held: index{}, labelled: map[string]index{},
		nodeNews: newNews(), leaseNews: newNews(), windowNews: newNews(), unjudged: sets.New[string](),
	}
}

// Node returns the named node, or nil.
func (v *View) Node(name string) *ledger.Node {
	v.mu.RLock()
	defer v.mu.RUnlock()
	return v.nodes[name]
}

// Nodes returns every node, in no order.
func (v *View) Nodes() []*ledger.Node {
	v.mu.RLock()
	defer v.mu.RUnlock()
	return values(v.nodes)
}

// Lease returns the named lease, or nil.
func (v *View) Lease(name string) *lease.Lease {
	v.mu.RLock()
	defer v.mu.RUnlock()
	return v.leases[name]
}

// Leases returns every lease, in no order.
func (v *View) Leases() []*lease.Lease {
	v.mu.RLock()
	defer v.mu.RUnlock()
	return values(v.leases)
}

// Policy returns the TaintPolicy, or nil.
func (v *View) Policy() *v1alpha1.TaintPolicy {
	v.mu.RLock()
	defer v.mu.RUnlock()
	return v.policy
}

// LeasesOf returns the leases that select the node or that its ledger names, in no order.
func (v *View) LeasesOf(node *ledger.Node) []*lease.Lease {
	v.mu.RLock()
	defer v.mu.RUnlock()
	return lookUp(v.leases, v.leaseNamesOf(node))
}

func (v *View) leaseNamesOf(node *ledger.Node) sets.Set[string] {
	names := sets.New[string]()
	for name := range v.selections.Choosing(node.Node) {
		names.Insert(name)
	}
	for _, hold := range node.Ledger.Holds {
		names.Insert(hold.Lease)
	}
	return names
}

// narrow is the most nodes that a lease may have for its work to go before that of wider ones.
const narrow = 50

// HasNarrowLease reports whether a lease of few nodes selects or holds the node. Such a node should not wait behind
// the thousands of another lease.
func (v *View) HasNarrowLease(name string) bool {
	v.mu.RLock()
	defer v.mu.RUnlock()
	node := v.nodes[name]
	if node == nil {
		return false
	}
	for name := range v.leaseNamesOf(node) {
		if max(len(v.held[name]), len(v.selected[name])) <= narrow {
			return true
		}
	}
	return false
}

// NodesOf returns the nodes that the lease selects or holds, in no order. A lease that is gone still has
// the nodes that it holds.
func (v *View) NodesOf(l *lease.Lease) []*ledger.Node {
	v.mu.RLock()
	defer v.mu.RUnlock()
	return lookUp(v.nodes, v.held[l.Name].Union(v.selected[l.Name]).Insert(l.Spec.NodeNames...))
}

func values[T any](objects map[string]*T) []*T {
	return slices.AppendSeq(make([]*T, 0, len(objects)), maps.Values(objects))
}

func lookUp[T any](objects map[string]*T, names sets.Set[string]) []*T {
	found := make([]*T, 0, len(names))
	for name := range names {
		if object, exists := objects[name]; exists {
			found = append(found, object)
		}
	}
	return found
}

// index maps a name to other names.
type index = multimap.Map[string]
