package drain

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/taintkeeper/taintkeeper/internal/podkind"
)

// Budget is what a drain needs to know of a PodDisruptionBudget. The API server has the last word on an eviction;
// this only tells when one is worth trying, and what to say about it.
type Budget struct {
	Namespace, Name string
	version         string
	Selector        labels.Selector
	observed        bool
	allowsUnready   bool

	allowed, healthy, mustStay, expected int32
}

// NewBudget reads a PodDisruptionBudget.
func NewBudget(pdb *policyv1.PodDisruptionBudget) *Budget {
	selector, err := metav1.LabelSelectorAsSelector(pdb.Spec.Selector)
	if err != nil {
		selector = labels.Nothing() // As the Eviction API reads it.
	}
	policy := pdb.Spec.UnhealthyPodEvictionPolicy
	return &Budget{
		Namespace: pdb.Namespace, Name: pdb.Name, version: pdb.ResourceVersion, Selector: selector,
		observed:      pdb.Status.ObservedGeneration >= pdb.Generation,
		allowsUnready: policy != nil && *policy == policyv1.AlwaysAllow,
		allowed:       pdb.Status.DisruptionsAllowed, healthy: pdb.Status.CurrentHealthy,
		mustStay: pdb.Status.DesiredHealthy, expected: pdb.Status.ExpectedPods,
	}
}

// Covers reports whether the budget selects the pod.
func (b *Budget) Covers(pod *corev1.Pod) bool {
	return b.Namespace == pod.Namespace && b.Selector.Matches(labels.Set(pod.Labels))
}

// hasNoSpare reports whether the budget allows nothing even when every pod is healthy.
func (b *Budget) hasNoSpare() bool { return b.observed && b.expected > 0 && b.mustStay >= b.expected }

// Budgets are those that cover one pod.
type Budgets []*Budget

// String names the budgets as namespace/name, sorted and joined by commas.
func (bs Budgets) String() string {
	names := make([]string, len(bs))
	for i, b := range bs {
		names[i] = b.Namespace + "/" + b.Name
	}
	slices.Sort(names)
	return strings.Join(names, ",")
}

// Allow reports whether the Eviction API would let the pod go, as far as the budgets show.
func (bs Budgets) Allow(pod *corev1.Pod) bool {
	switch {
	case len(bs) == 0 || pod.Status.Phase == corev1.PodPending:
		return true
	case len(bs) > 1:
		return false
	}
	b := bs[0]
	goesForFree := !podkind.Ready(pod) && (b.allowsUnready || (b.mustStay > 0 && b.healthy >= b.mustStay))
	return goesForFree || (b.observed && b.allowed > 0)
}

// State changes whenever the budgets' answer for the pod may have.
func (bs Budgets) State(pod *corev1.Pod) string {
	versions := make([]string, len(bs))
	for i, b := range bs {
		versions[i] = b.version
	}
	slices.Sort(versions)
	return fmt.Sprint(pod.Status.Phase, podkind.Ready(pod), versions)
}
