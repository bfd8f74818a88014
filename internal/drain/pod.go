package drain

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/storage/ephemeral"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/podkind"
	"github.com/taintkeeper/taintkeeper/internal/when"
)

const (
	doNotDisrupt = "karpenter.sh/do-not-disrupt"
	safeToEvict  = "cluster-autoscaler.kubernetes.io/safe-to-evict"
	// systemCritical is the priority of system-cluster-critical. Users cannot create a class that high.
	systemCritical = 2_000_000_000
)

// Home tells the operator's own pods, and those of its Jobs, from the rest.
type Home struct {
	Namespace     string
	WorkNamespace string
}

func (h Home) isOperator(pod *corev1.Pod) bool {
	return pod.Namespace == h.Namespace && pod.Labels["app.kubernetes.io/name"] == "taintkeeper"
}

// isWork checks the namespace too, or anyone could label a pod out of a drain.
func (h Home) isWork(pod *corev1.Pod) bool {
	_, labelled := pod.Labels[v1alpha1.WorkLabel]
	return labelled && pod.Namespace == h.WorkNamespace
}

// turn orders the pods that are due: others may need the system's pods in order to leave, and all need the operator.
type turn int

const (
	firstTurn turn = iota
	criticalTurn
	operatorTurn
)

func (h Home) turnOf(pod *corev1.Pod) turn {
	switch {
	case h.isOperator(pod):
		return operatorTurn
	case pod.Spec.Priority != nil && *pod.Spec.Priority >= systemCritical:
		return criticalTurn
	}
	return firstTurn
}

// Workload names the pod's controller as namespace/Kind/name, or returns "" if it has none.
func Workload(pod *corev1.Pod) string {
	owner := metav1.GetControllerOfNoCopy(pod)
	if owner == nil {
		return ""
	}
	return pod.Namespace + "/" + owner.Kind + "/" + owner.Name
}

func nameOf(object metav1.Object) string { return object.GetNamespace() + "/" + object.GetName() }

// arrival returns a time by which the pod was certainly on its node. The API drops fractions of a second.
func arrival(pod *corev1.Pod) time.Time {
	recorded := pod.CreationTimestamp.Time
	if scheduled := podkind.TrueCondition(pod, corev1.PodScheduled); scheduled != nil {
		recorded = when.Later(recorded, scheduled.LastTransitionTime.Time)
	}
	return recorded.Add(time.Second)
}

// Claims returns the PersistentVolumeClaims that keep volumes attached for the pod.
func Claims(pod *corev1.Pod) []string {
	if podkind.Finished(pod) {
		return nil
	}
	var claims []string
	for i, volume := range pod.Spec.Volumes {
		switch {
		case volume.PersistentVolumeClaim != nil:
			claims = append(claims, volume.PersistentVolumeClaim.ClaimName)
		case volume.Ephemeral != nil:
			claims = append(claims, ephemeral.VolumeClaimName(pod, &pod.Spec.Volumes[i]))
		}
	}
	return claims
}

// TrimPod returns the part of a pod that a drain is decided on.
func TrimPod(pod *corev1.Pod) *corev1.Pod {
	trimmed := &corev1.Pod{
		Name: pod.Name, Namespace: pod.Namespace, UID: pod.UID, ResourceVersion: pod.ResourceVersion,
		CreationTimestamp: pod.CreationTimestamp, DeletionTimestamp: pod.DeletionTimestamp,
		Labels: pod.Labels, OwnerReferences: pod.OwnerReferences, Finalizers: pod.Finalizers,
		Spec:   corev1.PodSpec{NodeName: pod.Spec.NodeName, Tolerations: pod.Spec.Tolerations, Priority: pod.Spec.Priority},
		Status: corev1.PodStatus{Phase: pod.Status.Phase},
	}
	for _, key := range []string{corev1.MirrorPodAnnotationKey, doNotDisrupt, safeToEvict} {
		if value, set := pod.Annotations[key]; set {
			metav1.SetMetaDataAnnotation(&trimmed.ObjectMeta, key, value)
		}
	}
	for _, volume := range pod.Spec.Volumes {
		if volume.EmptyDir != nil || volume.PersistentVolumeClaim != nil || volume.Ephemeral != nil {
			trimmed.Spec.Volumes = append(trimmed.Spec.Volumes, volume)
		}
	}
	for _, conditionType := range []corev1.PodConditionType{corev1.PodScheduled, corev1.PodReady} {
		if condition := podkind.TrueCondition(pod, conditionType); condition != nil {
			trimmed.Status.Conditions = append(trimmed.Status.Conditions, *condition)
		}
	}
	return trimmed
}
