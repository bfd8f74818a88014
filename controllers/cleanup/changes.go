package cleanup

import (
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/taint"
	"github.com/taintkeeper/taintkeeper/internal/wellknown"
)

// The values of the label "source".
const (
	sourceLease      = "lease"
	sourceCleanup    = "cleanup"
	sourceKubernetes = "kubernetes"
	sourceOther      = "other"
)

// changes remembers when the taints of each node last changed, as far back as it takes to see them flap.
type changes struct {
	mu     sync.Mutex
	recent map[string][]time.Time
}

// record takes in one change to a node, and reports whether any taint has left it.
func (c *changes) record(before, after *ledger.Node, swept []corev1.Taint) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if after == nil {
		delete(c.recent, before.Name)
		for _, source := range []string{sourceLease, sourceCleanup, sourceKubernetes, sourceOther} {
			taintChanges.DeleteLabelValues(before.Name, source)
		}
		return len(before.Spec.Taints) > 0
	}
	added, removed := missingFrom(before, after), missingFrom(after, before)
	for _, t := range added {
		taintChanges.WithLabelValues(after.Name, sourceOf(t, ours(after, t), false)).Inc()
	}
	for _, t := range removed {
		taintChanges.WithLabelValues(after.Name, sourceOf(t, ours(before, t) && !ours(after, t), taint.Contains(swept, t))).Inc()
	}
	if len(added)+len(removed) > 0 {
		if c.recent == nil {
			c.recent = map[string][]time.Time{}
		}
		earlier := c.recent[after.Name]
		c.recent[after.Name] = append(earlier[max(0, len(earlier)-audit.MaxChangesPerMinute):], time.Now())
	}
	return len(removed) > 0
}

// missingFrom returns the taints of the second node that the first lacks.
func missingFrom(first, second *ledger.Node) []corev1.Taint {
	return slices.DeleteFunc(slices.Clone(second.Spec.Taints), func(t corev1.Taint) bool { return taint.Contains(first.Spec.Taints, t) })
}

func ours(node *ledger.Node, t corev1.Taint) bool {
	entry, _ := node.Ledger.Entry(v1alpha1.NewTaint(t))
	return entry.Origin.Removable()
}

func sourceOf(t corev1.Taint, byLease, swept bool) string {
	switch {
	case byLease:
		return sourceLease
	case swept:
		return sourceCleanup
	case wellknown.OwnedByKubernetes(t.Key):
		return sourceKubernetes
	}
	return sourceOther
}

func (c *changes) fill(p *pass) {
	c.mu.Lock()
	defer c.mu.Unlock()
	p.cluster.Changes = map[string]int{}
	for node, times := range c.recent {
		times = slices.DeleteFunc(times, func(at time.Time) bool { return p.now.Sub(at) >= time.Minute })
		c.recent[node], p.cluster.Changes[node] = times, len(times)
		if len(times) == 0 {
			delete(c.recent, node)
		} else if len(times) > audit.MaxChangesPerMinute {
			p.wakeAt(times[0].Add(time.Minute))
		}
	}
}
