package audit

import corev1 "k8s.io/api/core/v1"

// OpenTo counts the nodes that the pod selects and whose taints it tolerates. Resources are the scheduler's affair.
func (a *Auditor) OpenTo(pod *corev1.Pod) (open int) {
	for _, g := range a.reach.groups(pod) {
		if !Repelled(pod, g.taints...) {
			open += g.nodes
		}
	}
	return open
}

// Repelled reports whether one of the taints keeps the pod from being scheduled on a node.
func Repelled(pod *corev1.Pod, taints ...corev1.Taint) bool {
	return len(untolerated(taints, pod.Spec.Tolerations)) > 0
}
