package lease

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
)

// announce tells of a new phase, of a new reason to wait while no node is held, and of a new need for a person.
func (r *Reporter) announce(before, after *v1alpha1.NodeTaintLease) {
	ready := meta.FindStatusCondition(after.Status.Conditions, v1alpha1.ConditionReady)
	newReason := func(conditionType string) bool {
		old := meta.FindStatusCondition(before.Status.Conditions, conditionType)
		return old == nil || old.Reason != ready.Reason
	}
	phase := after.Status.Phase
	switch {
	case meta.IsStatusConditionTrue(after.Status.Conditions, v1alpha1.ConditionStalled):
		if newReason(v1alpha1.ConditionStalled) {
			r.Events.Prompt.Event(after, corev1.EventTypeWarning, ready.Reason, ready.Message)
		}
	case phase != before.Status.Phase || (phase == v1alpha1.LeasePending && newReason(v1alpha1.ConditionReady)):
		r.Events.Prompt.Event(after, corev1.EventTypeNormal, string(phase), ready.Message)
	}
}
