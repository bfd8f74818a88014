package pool

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/condition"
)

// Admission is how far the API server has got with a Set as a whole.
type Admission struct {
	Health condition.Health
	// Excluding is true if the set's exclusion has been stored, and Withdrawn if all exclusion is gone.
	// With neither, what was stored before still stands.
	Excluding, Withdrawn bool
}

// RejectedStatus returns the status of a policy that Compile has set aside.
func (s *Set) RejectedStatus(object *v1alpha1.TolerationPolicy, now time.Time) v1alpha1.TolerationPolicyStatus {
	status := v1alpha1.TolerationPolicyStatus{Observed: *object.Status.Observed.DeepCopy()}
	effect := "The policy has no effect: "
	if left := s.remnants[object.Name]; left != nil {
		left.recordExclusion(&status)
		effect = "The policy gives pods nothing, and denies only what it did before the last edit: "
	}
	conditions := condition.Observe(&status.Observed, object.Generation, now)
	conditions.SetHealth(condition.Stalled(reasonRejected, effect+s.Rejected[object.Name].Error()))
	conditions.Remove(v1alpha1.ConditionNodesMatch)
	return status
}

// NextStatus returns the policy's status, given how admission stands and the cluster's nodes.
func (p *Policy) NextStatus(admission Admission, nodes []*corev1.Node, now time.Time) v1alpha1.TolerationPolicyStatus {
	status := *p.Status.DeepCopy()
	switch {
	case admission.Excluding:
		p.recordExclusion(&status)
	case admission.Withdrawn:
		status = v1alpha1.TolerationPolicyStatus{Observed: status.Observed}
	}
	conditions := condition.Observe(&status.Observed, p.Generation, now)
	if !p.settledDespite(admission.Health) {
		conditions.SetHealth(p.health(admission.Health))
	}
	switch {
	case p.Spec.Placement == nil:
		conditions.Remove(v1alpha1.ConditionNodesMatch)
	case slices.ContainsFunc(nodes, p.Places):
		conditions.Set(v1alpha1.ConditionNodesMatch, true, "NodesFound", "The placement matches at least one node")
	default:
		conditions.Set(v1alpha1.ConditionNodesMatch, false, "NoNodes",
			fmt.Sprintf("No node matches %s; label one, unless the pool is scaled to zero", p.nodes))
	}
	return status
}

func (p *Policy) recordExclusion(status *v1alpha1.TolerationPolicyStatus) {
	status.Exclusion, status.VettedDeny = "", p.vettedDeny()
	status.NamespacesToExempt = p.ToExempt[:min(len(p.ToExempt), v1alpha1.MaxListed)]
	switch {
	case status.VettedDeny != nil:
		status.Exclusion = v1alpha1.ExclusiveDeny
	case p.Spec.Exclusive != nil:
		status.Exclusion = v1alpha1.ExclusiveWarn
	}
}

// settledDespite reports whether the policy keeps its verdict while the API server loads a change to another policy.
func (p *Policy) settledDespite(admission condition.Health) bool {
	ready := meta.FindStatusCondition(p.Status.Conditions, v1alpha1.ConditionReady)
	return admission.Type == v1alpha1.ConditionReconciling && ready != nil && ready.ObservedGeneration == p.Generation &&
		(ready.Reason == ReasonInForce || ready.Reason == reasonDenyHeldBack && len(p.ToExempt) > 0)
}

const (
	// ReasonInForce is the reason of a policy that is Ready.
	ReasonInForce      = "InForce"
	reasonDenyHeldBack = "DenyHeldBack"
	reasonRejected     = "Rejected"
)

func (p *Policy) health(admission condition.Health) condition.Health {
	if admission.Type != v1alpha1.ConditionReady || len(p.ToExempt) == 0 {
		return admission
	}
	held := "Outsiders are only warned, because Deny"
	if p.standing != nil {
		held = "What was denied before the last edit is still denied, but no more, because the edit"
	}
	return condition.Stalled(reasonDenyHeldBack, held+" would refuse the pods of running DaemonSets; "+
		"narrow their tolerations, or add their namespaces to exclusive.exemptNamespaces: "+strings.Join(p.ToExempt, ", "))
}
