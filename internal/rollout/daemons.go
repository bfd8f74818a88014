package rollout

import (
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/taintkeeper/taintkeeper/internal/podkind"
	"github.com/taintkeeper/taintkeeper/internal/taint"
)

// Daemons is what is known of the DaemonSet pods on a released node.
type Daemons struct {
	// Known is false until the node's pods have been read.
	Known bool
	// Problem says why they cannot be read.
	Problem error
	// Missing names, as namespace/name, the DaemonSets that should have a ready pod there and do not.
	Missing []string
}

// DaemonsOf returns the DaemonSets that should run a pod on the node. Looking only at the pods that are there would
// miss one that was lost in a reboot, and could not be made again under the window's taint.
func DaemonsOf(node *corev1.Node, all []*appsv1.DaemonSet) []*appsv1.DaemonSet {
	return slices.DeleteFunc(slices.Clone(all), func(ds *appsv1.DaemonSet) bool {
		pod := ds.Spec.Template.Spec
		fits, _ := nodeaffinity.NewRequiredNodeAffinity(pod.NodeSelector, pod.Affinity).Match(node)
		repelled := slices.ContainsFunc(node.Spec.Taints, func(t corev1.Taint) bool {
			// Kubernetes' own taints are either tolerated for every DaemonSet or about to go, once the node is Ready.
			return taint.Repels(t) && !strings.HasPrefix(t.Key, "node.kubernetes.io/") && taint.FirstMatch(pod.Tolerations, t) < 0
		})
		return !fits || repelled || ds.DeletionTimestamp != nil || (pod.NodeName != "" && pod.NodeName != node.Name)
	})
}

// MissingDaemons names those of the DaemonSets that have no ready pod among a node's pods.
func MissingDaemons(expected []*appsv1.DaemonSet, pods []*corev1.Pod) []string {
	served := sets.New[types.UID]()
	for _, pod := range pods {
		if owner := metav1.GetControllerOfNoCopy(pod); owner != nil && podkind.Ready(pod) && pod.DeletionTimestamp == nil {
			served.Insert(owner.UID)
		}
	}
	var missing []string
	for _, ds := range expected {
		if !served.Has(ds.UID) {
			missing = append(missing, ds.Namespace+"/"+ds.Name)
		}
	}
	slices.Sort(missing)
	return missing
}

// TrimDaemonSet returns the part of a DaemonSet that says where it runs.
func TrimDaemonSet(ds *appsv1.DaemonSet) *appsv1.DaemonSet {
	trimmed, pod := &appsv1.DaemonSet{ObjectMeta: identity(ds.ObjectMeta)}, ds.Spec.Template.Spec
	trimmed.Spec.Template.Spec = corev1.PodSpec{
		NodeName: pod.NodeName, NodeSelector: pod.NodeSelector, Affinity: pod.Affinity, Tolerations: pod.Tolerations,
	}
	return trimmed
}
