// Package explain answers why a pod is Pending, when it will be evicted, and who may run on a node.
package explain

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/inventory"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/placement"
	"github.com/taintkeeper/taintkeeper/internal/podkind"
	"github.com/taintkeeper/taintkeeper/internal/pool"
	"github.com/taintkeeper/taintkeeper/internal/preview"
	"github.com/taintkeeper/taintkeeper/internal/taint"
)

// PodReport explains a pod. It has Pending while the pod has no node, and Placed from then on, unless it has finished.
type PodReport struct {
	Namespace string          `json:"namespace"`
	Name      string          `json:"name"`
	Phase     corev1.PodPhase `json:"phase"`
	Pending   *Pending        `json:"pending,omitempty"`
	Placed    *Placed         `json:"placed,omitempty"`
}

// Pending says what taints have to do with a pod's wait for a node.
type Pending struct {
	// TaintsAreCause is true if taints close every node that the pod selects.
	TaintsAreCause bool `json:"taintsAreCause"`
	// Selected counts the nodes that match the pod's selector and affinity, and Open those whose taints it tolerates.
	Selected int `json:"selectedNodes"`
	Open     int `json:"openNodes"`
	// Barriers are the taints that keep it off selected nodes, the nearest to being tolerated first.
	Barriers []Barrier `json:"barriers,omitempty"`
	// Gates are the scheduling gates that keep the scheduler from looking at it.
	Gates     []string `json:"schedulingGates,omitempty"`
	Scheduler string   `json:"schedulerMessage,omitempty"`
}

// Barrier is a taint that a pod does not tolerate.
type Barrier struct {
	inventory.Entry
	// NearMiss is the pod's own toleration that comes closest, if one does.
	NearMiss *NearMiss `json:"nearMiss,omitempty"`
	// Toleration is one that would match.
	Toleration corev1.Toleration `json:"toleration"`
	// GivenBy names a TolerationPolicy that would give the pod a matching toleration if it were made again.
	GivenBy string `json:"givenBy,omitempty"`
	// ReservedBy names a TolerationPolicy that keeps the taint for others.
	ReservedBy string `json:"reservedBy,omitempty"`
}

// NearMiss is a toleration that fails by what looks like a slip.
type NearMiss struct {
	Toleration corev1.Toleration `json:"toleration"`
	Fix        audit.Fix         `json:"fix"`
}

// explainer holds what the parts of one explanation share.
type explainer struct {
	*preview.Cluster
	auditor *audit.Auditor
	pools   *pool.Set
	now     time.Time
}

func newExplainer(c *preview.Cluster, now time.Time) explainer {
	return explainer{c, audit.New(c.Cluster, now), pool.Compile(c.TolerationPolicies, c.OwnNamespaces...), now}
}

// Pod explains the pod. The cluster needs the budgets of its namespace, and no pods.
func Pod(c *preview.Cluster, pod *corev1.Pod, now time.Time) PodReport {
	report := PodReport{Namespace: pod.Namespace, Name: pod.Name, Phase: pod.Status.Phase}
	switch e := newExplainer(c, now); {
	case podkind.Finished(pod):
	case pod.Spec.NodeName == "":
		report.Pending = e.pending(pod)
	default:
		report.Placed = e.placed(pod)
	}
	return report
}

func (e explainer) pending(pod *corev1.Pod) *Pending {
	selects := placement.Selector(pod)
	selected := slices.DeleteFunc(slices.Clone(e.Nodes), func(node *ledger.Node) bool { return !selects(node.Node) })
	p := &Pending{Selected: len(selected)}
	for _, node := range selected {
		if placement.Open(node.Node, pod) {
			p.Open++
		}
	}
	for _, gate := range pod.Spec.SchedulingGates {
		p.Gates = append(p.Gates, gate.Name)
	}
	p.TaintsAreCause = p.Selected > 0 && p.Open == 0 && len(p.Gates) == 0
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodScheduled {
			p.Scheduler = condition.Message
		}
	}
	for _, entry := range inventory.Of(e.auditor, selected...) {
		if placement.Repels(entry.Taint, pod) {
			p.Barriers = append(p.Barriers, e.barrier(pod, entry))
		}
	}
	weight := func(b Barrier) int {
		if b.NearMiss != nil || b.GivenBy != "" {
			return len(selected) + len(b.Nodes)
		}
		return len(b.Nodes)
	}
	slices.SortStableFunc(p.Barriers, func(a, b Barrier) int { return weight(b) - weight(a) })
	return p
}

func (e explainer) barrier(pod *corev1.Pod, entry inventory.Entry) Barrier {
	b := Barrier{Entry: entry, Toleration: tolerationFor(entry.Taint), NearMiss: nearest(pod, entry.Taint)}
	namespace, known := e.Namespaces[pod.Namespace]
	if !known {
		return b
	}
	for _, change := range e.pools.Inject(pod, namespace).Changes {
		if change.Toleration != nil && taint.Tolerates(*change.Toleration, entry.Taint) {
			b.GivenBy = change.Policy.Name
		}
	}
	if claim, outside := e.pools.Outsider(pod, namespace, entry.Taint); outside {
		b.ReservedBy = claim.Holder().Name
	}
	return b
}

// nearest returns the toleration that the fewest edits would make match.
func nearest(pod *corev1.Pod, t corev1.Taint) *NearMiss {
	var best *NearMiss
	for _, toleration := range pod.Spec.Tolerations {
		// Every pod has a NoExecute toleration for a node that is not ready, and it is no slip for the NoSchedule one.
		if toleration.TolerationSeconds != nil && t.Effect != corev1.TaintEffectNoExecute {
			continue
		}
		if fix, near := audit.NearMiss(toleration, t); near && (best == nil || len(fix.Edits) < len(best.Fix.Edits)) {
			best = &NearMiss{toleration, fix}
		}
	}
	return best
}

func tolerationFor(t corev1.Taint) corev1.Toleration {
	if t.Value == "" {
		return corev1.Toleration{Key: t.Key, Operator: corev1.TolerationOpExists, Effect: t.Effect}
	}
	return corev1.Toleration{Key: t.Key, Value: t.Value, Effect: t.Effect}
}
