package nodes

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/internal/taint"
)

// Taints returns the node's taints as the scheduler sees them: a cordon counts as its taint even before the controller
// manager has added that. The result may be the node's own list, and must not be changed.
func Taints(node *corev1.Node) []corev1.Taint {
	cordon := corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}
	if _, found := taint.Find(node.Spec.Taints, cordon); found || !node.Spec.Unschedulable {
		return node.Spec.Taints
	}
	return append(slices.Clip(node.Spec.Taints), cordon)
}
