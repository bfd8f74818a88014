// Package preview works out what a lease, a window or a policy would do. It runs the operator's own decisions on a
// copy of the cluster, and has no rules of its own.
package preview

import (
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/drain"
	"github.com/taintkeeper/taintkeeper/internal/selectors"
)

// Cluster is the state that previews start from. Each preview leaves its object in it, so that the next one counts it.
type Cluster struct {
	audit.Cluster
	Home drain.Home
	// Unread says why leases, windows or policies may be missing.
	Unread error
	// Pods has, by node, the pods of the nodes that are to be emptied.
	Pods map[string][]*corev1.Pod
	// CronJobs are those of the work namespace that windows name.
	CronJobs map[string]*batchv1.CronJob

	// budgets are by namespace.
	budgets map[string]*selectors.Index[*drain.Budget]
	// leases is made from Leases when it is first needed.
	leases *leaseIndex
}

// Report is what one object would do.
type Report struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Start and End bound a lease's term, or a window's next opening.
	Start time.Time `json:"start,omitzero"`
	End   time.Time `json:"end,omitzero"`
	// Carries lists the taints, and the cordon, that the nodes get.
	Carries []string `json:"carries,omitempty"`
	// Nodes are those that it takes, in the order of their turns.
	Nodes []string `json:"nodes"`
	// Released are those that an edit lets go.
	Released []string `json:"released,omitempty"`
	Pods     []Pod    `json:"pods,omitempty"`
	// Removals are the findings that clean-up rules would act on.
	Removals []audit.Finding `json:"removals,omitempty"`
	// Notes tell the rest of what would happen, and Obstacles what would keep it from happening.
	Notes     []string `json:"notes,omitempty"`
	Obstacles []string `json:"obstacles,omitempty"`
}

// Clear reports whether it would go through with nothing blocked and no pod left without a node.
func (r Report) Clear() bool {
	return len(r.Obstacles) == 0 && !slices.ContainsFunc(r.Pods, func(p Pod) bool { return p.Outcome == Blocked || p.Stranded })
}

// Slim returns the part of a pod that a preview reads.
func Slim(pod *corev1.Pod) *corev1.Pod {
	slim := drain.TrimPod(pod)
	slim.Spec.NodeSelector, slim.Spec.Affinity = pod.Spec.NodeSelector, pod.Spec.Affinity
	return slim
}

// inherit gives an object from a file what applying it would leave of the live one.
func inherit(object, live metav1.Object) {
	object.SetCreationTimestamp(live.GetCreationTimestamp())
	object.SetGeneration(live.GetGeneration())
	object.SetLabels(labels.Merge(live.GetLabels(), object.GetLabels()))
	object.SetAnnotations(labels.Merge(live.GetAnnotations(), object.GetAnnotations()))
}

// takeOut replaces the list with a copy that lacks the item that matches, and returns that item.
func takeOut[T any](list *[]T, matches func(T) bool) (item T, found bool) {
	if i := slices.IndexFunc(*list, matches); i >= 0 {
		item, found = (*list)[i], true
	}
	*list = slices.DeleteFunc(slices.Clone(*list), matches)
	return item, found
}

// Carries names what a lease with these fields puts on its nodes.
func Carries(taints v1alpha1.Taints, cordon bool) []string {
	var names []string
	for _, t := range taints {
		names = append(names, t.String())
	}
	if cordon {
		names = append(names, "cordon")
	}
	return names
}
