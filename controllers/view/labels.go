package view

import (
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/selectors"
)

// candidates returns nodes among which are all that the lease selects. Where its selector requires a label, only those
// that have it are returned, so that a lease for each node does not cost a search of the cluster each.
func (v *View) candidates(l *lease.Lease) []*ledger.Node {
	selector := l.Nodes.Selector()
	if selector == nil {
		return lookUp(v.nodes, sets.New(l.Spec.NodeNames...))
	}
	var fewest sets.Set[string]
	narrowed := false
	for key, value := range selectors.Required(selector) {
		if having := v.byLabel(key)[value]; !narrowed || len(having) < len(fewest) {
			fewest, narrowed = having, true
		}
	}
	if !narrowed {
		return values(v.nodes)
	}
	return lookUp(v.nodes, fewest)
}

// byLabel returns the nodes by their value for the key. A key is indexed from when it is first asked for.
func (v *View) byLabel(key string) index {
	if v.labelled[key] == nil {
		v.labelled[key] = index{}
		for _, node := range v.nodes {
			if value, has := node.Labels[key]; has {
				v.labelled[key].Add(value, node.Name)
			}
		}
	}
	return v.labelled[key]
}
