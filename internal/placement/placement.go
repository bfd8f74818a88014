// Package placement answers where a pod could be scheduled, by its selectors and the nodes' taints alone. Resources
// are the scheduler's affair.
package placement

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/taintkeeper/taintkeeper/internal/nodes"
	"github.com/taintkeeper/taintkeeper/internal/taint"
)

// Affinity returns the pod's node affinity, which may be empty.
func Affinity(pod *corev1.Pod) corev1.NodeAffinity {
	if pod.Spec.Affinity == nil || pod.Spec.Affinity.NodeAffinity == nil {
		return corev1.NodeAffinity{}
	}
	return *pod.Spec.Affinity.NodeAffinity
}

// Selector returns a test for the nodes that the pod's node selector and required affinity allow.
func Selector(pod *corev1.Pod) func(*corev1.Node) bool {
	required := nodeaffinity.GetRequiredNodeAffinity(pod)
	return func(node *corev1.Node) bool {
		// The scheduler, too, takes a term that does not parse to match nothing.
		selected, _ := required.Match(node)
		return selected
	}
}

// Repels reports whether the taint keeps the pod from being scheduled.
func Repels(t corev1.Taint, pod *corev1.Pod) bool {
	return taint.Repels(t) && taint.FirstMatch(pod.Spec.Tolerations, t) < 0
}

// Open reports whether the node's taints and cordon let the pod on.
func Open(node *corev1.Node, pod *corev1.Pod) bool {
	return Group{Taints: nodes.Taints(node)}.Open(pod)
}

// Group is some nodes that are closed by the same taints, or by none.
type Group struct {
	// Taints have no time, so that equal ones compare equal.
	Taints []corev1.Taint
	Nodes  int
}

// Open reports whether the group's taints let the pod on.
func (g Group) Open(pod *corev1.Pod) bool {
	return !slices.ContainsFunc(g.Taints, func(t corev1.Taint) bool { return Repels(t, pod) })
}
