package removal

import (
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
)

// RolledOut reports whether every pod that the workload's controller will replace has been replaced, and is available.
// A CronJob has no rollout.
func RolledOut(workload runtime.Object) bool {
	switch w := workload.(type) {
	case *appsv1.Deployment:
		wanted, status := ptr.Deref(w.Spec.Replicas, 1), w.Status
		return status.ObservedGeneration >= w.Generation && status.UpdatedReplicas >= wanted &&
			status.Replicas == status.UpdatedReplicas && status.AvailableReplicas >= wanted
	case *appsv1.StatefulSet:
		wanted, status, strategy := ptr.Deref(w.Spec.Replicas, 1), w.Status, w.Spec.UpdateStrategy
		kept := ptr.Deref(ptr.Deref(strategy.RollingUpdate, appsv1.RollingUpdateStatefulSetStrategy{}).Partition, 0)
		return strategy.Type == appsv1.OnDeleteStatefulSetStrategyType ||
			status.ObservedGeneration >= w.Generation && status.UpdatedReplicas >= wanted-kept && status.AvailableReplicas >= wanted
	case *appsv1.DaemonSet:
		wanted, status := w.Status.DesiredNumberScheduled, w.Status
		return w.Spec.UpdateStrategy.Type == appsv1.OnDeleteDaemonSetStrategyType ||
			status.ObservedGeneration >= w.Generation && status.UpdatedNumberScheduled >= wanted && status.NumberAvailable >= wanted
	}
	return true
}
