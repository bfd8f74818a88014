package nodes

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Trim returns the part of a node that decisions read. Images, addresses and managed fields are most of a node's size.
// A trimmed node may be patched, but never updated.
func Trim(node *corev1.Node) *corev1.Node {
	trimmed := &corev1.Node{
		Name:              node.Name,
		UID:               node.UID,
		ResourceVersion:   node.ResourceVersion,
		CreationTimestamp: node.CreationTimestamp,
		DeletionTimestamp: node.DeletionTimestamp,
		Labels:            node.Labels,
		Annotations:       node.Annotations,
		Spec:              corev1.NodeSpec{Taints: node.Spec.Taints, Unschedulable: node.Spec.Unschedulable},
		Status:            corev1.NodeStatus{NodeInfo: corev1.NodeSystemInfo{BootID: node.Status.NodeInfo.BootID}},
	}
	for _, condition := range node.Status.Conditions {
		switch condition.Type {
		case corev1.NodeReady:
			// Without the heartbeat, a kubelet that reports no news changes nothing that we keep.
			condition.LastHeartbeatTime, condition.Message = metav1.Time{}, ""
		case corev1.NodeMaintenanceInProgress, corev1.NodeDrainInProgress, corev1.NodeDrained:
		default:
			continue
		}
		trimmed.Status.Conditions = append(trimmed.Status.Conditions, condition)
	}
	return trimmed
}
