package view

import (
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/rollout"
)

// Changes has objects by name, as of one moment. One that is gone is nil.
type Changes struct {
	Nodes  map[string]*ledger.Node
	Leases map[string]*lease.Lease
	// Windows leaves out changes of status.
	Windows map[string]*rollout.Window
	// Policy is given whether or not it has changed.
	Policy *v1alpha1.TaintPolicy
}

// TakeChanges returns all that has changed since the last call, and the named leases besides.
// It serves one loop, which keeps a reading of the cluster of its own.
func (v *View) TakeChanges(leases ...string) Changes {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.leaseNews.untaken.Insert(leases...)
	return Changes{Nodes: take(&v.nodeNews, v.nodes), Leases: take(&v.leaseNews, v.leases), Windows: take(&v.windowNews, v.windows), Policy: v.policy}
}

// news names the objects of one kind that TakeChanges has yet to report.
type news struct {
	untaken sets.Set[string]
	// known has those that it last reported to exist. Others come and go without a trace, or an idle replica would leak their names.
	known sets.Set[string]
}

func newNews() news { return news{sets.New[string](), sets.New[string]()} }

func (n *news) note(name string, exists bool) {
	if exists || n.known.Has(name) {
		n.untaken.Insert(name)
	} else {
		n.untaken.Delete(name)
	}
}

func take[T any](n *news, objects map[string]*T) map[string]*T {
	changed := make(map[string]*T, len(n.untaken))
	for name := range n.untaken {
		if changed[name] = objects[name]; changed[name] != nil {
			n.known.Insert(name)
		} else {
			n.known.Delete(name)
		}
	}
	n.untaken = sets.New[string]()
	return changed
}
