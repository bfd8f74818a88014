package cleanup

import (
	"maps"
	"reflect"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/ages"
	"github.com/taintkeeper/taintkeeper/internal/audit"
)

// departure is what has been edited or deleted since the last pass, as it was before: a toleration that any of it
// matched has not been an orphan all along. The workloads are as they were after each edit.
type departure struct {
	audit.Cluster
	workloads []audit.Workload
}

func (d *departure) note(before client.Object) {
	switch object := before.(type) {
	case *v1alpha1.MaintenanceWindow:
		d.Windows = append(d.Windows, *object)
	case *v1alpha1.TolerationPolicy:
		d.TolerationPolicies = append(d.TolerationPolicies, *object)
	case *v1alpha1.TaintPolicy:
		if object == nil {
			return
		}
		if d.Policy == nil {
			d.Policy = &v1alpha1.TaintPolicy{}
		}
		d.Policy.Spec.ExpectedTaints = append(d.Policy.Spec.ExpectedTaints, object.Spec.ExpectedTaints...)
	}
}

// beside returns the present cluster with all that has departed put back. Judged alone, the departed would have a key
// that is in use taken for a slip, and its tolerations' clocks would start again at every pass.
func (d *departure) beside(c audit.Cluster) audit.Cluster {
	both := departure{
		Nodes:              slices.Concat(c.Nodes, d.Nodes),
		Leases:             slices.Concat(c.Leases, d.Leases),
		Windows:            slices.Concat(c.Windows, d.Windows),
		TolerationPolicies: slices.Concat(c.TolerationPolicies, d.TolerationPolicies),
		Templates:          c.Templates,
	}
	both.note(c.Policy)
	both.note(d.Policy)
	return both.Cluster
}

type departed struct {
	mu      sync.Mutex
	pending departure
}

func (d *departed) add(change func(*departure)) {
	d.mu.Lock()
	defer d.mu.Unlock()
	change(&d.pending)
}

func (d *departed) take() (taken departure) {
	d.add(func(pending *departure) { taken, *pending = *pending, departure{} })
	return taken
}

// clockOrphans stops the clocks of tolerations that match, or did for a moment, and starts those of new orphans.
func (c *Cleaner) clockOrphans(p *pass, gone departure) {
	for _, w := range gone.workloads {
		c.clocks.update(func(record *ages.Record) bool { return record.KeepOrphans(w.UID, w.Tolerations()) })
	}
	if !p.listed {
		return
	}
	present := audit.New(p.cluster, p.now)
	before := present
	if !reflect.ValueOf(gone.Cluster).IsZero() {
		before = audit.New(gone.beside(p.cluster), p.now)
	}
	exists := sets.New[types.UID]()
	for _, w := range p.workloads {
		exists.Insert(w.UID)
		stayed, unmatched := before.Unmatched(w.Workload), present.Unmatched(w.Workload)
		c.clocks.update(func(record *ages.Record) bool {
			stopped := record.KeepOrphans(w.UID, stayed)
			if !p.cluster.Complete {
				return record.KeepOrphans(w.UID, unmatched) || stopped
			}
			return record.SeeOrphans(w.UID, unmatched, p.now) || stopped
		})
	}
	c.clocks.update(func(record *ages.Record) bool {
		count := len(record.Tolerations)
		maps.DeleteFunc(record.Tolerations, func(uid types.UID, _ ages.Clocks) bool { return !exists.Has(uid) })
		return len(record.Tolerations) < count
	})
}
