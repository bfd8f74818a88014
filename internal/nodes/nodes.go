// Package nodes reads the facts about a node that decisions rest on.
package nodes

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/internal/taint"
)

// Condition returns the node's condition of that type, or nil.
func Condition(node *corev1.Node, conditionType corev1.NodeConditionType) *corev1.NodeCondition {
	for i := range node.Status.Conditions {
		if node.Status.Conditions[i].Type == conditionType {
			return &node.Status.Conditions[i]
		}
	}
	return nil
}

// Down reports whether the node is known not to be Ready. One that has yet to report is not taken for down,
// since being down waives limits.
func Down(node *corev1.Node) bool {
	ready := Condition(node, corev1.NodeReady)
	return ready != nil && ready.Status != corev1.ConditionTrue
}

// ControlPlane reports whether the node runs the control plane. OpenShift still labels such nodes "master".
func ControlPlane(node *corev1.Node) bool {
	_, controlPlane := node.Labels["node-role.kubernetes.io/control-plane"]
	_, master := node.Labels["node-role.kubernetes.io/master"]
	return controlPlane || master
}

// Open reports whether a pod with no tolerations could be scheduled on the node.
func Open(node *corev1.Node) bool {
	return !Down(node) && !node.Spec.Unschedulable && !slices.ContainsFunc(node.Spec.Taints, taint.Repels)
}

var toolsByTaint = map[string]string{
	"ToBeDeletedByClusterAutoscaler": "Cluster Autoscaler",
	"karpenter.sh/disrupted":         "Karpenter",
	"medik8s.io/drain":               "the medik8s node maintenance operator",
}

// BusyWith names another tool that is at work on the node, or returns "".
func BusyWith(node *corev1.Node) string {
	if state, managed := node.Annotations["machineconfiguration.openshift.io/state"]; managed && state != "Done" {
		return "the machine config daemon"
	}
	if _, rebooting := node.Annotations["weave.works/kured-reboot-in-progress"]; rebooting {
		return "kured"
	}
	for _, t := range node.Spec.Taints {
		if tool, known := toolsByTaint[t.Key]; known {
			return tool
		}
	}
	return ""
}
