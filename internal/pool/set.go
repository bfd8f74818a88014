// Package pool decides what TolerationPolicies mean for a pod: which select it, what they add to it,
// and whether it is an outsider on an exclusive taint.
package pool

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/podkind"
)

// SparedPrefix begins the names of OpenShift's own namespaces, which no policy touches.
const SparedPrefix = "openshift-"

// Set is all of a cluster's policies, ready to be asked about pods.
type Set struct {
	// Policies are those that count, the one that wins a disagreement first.
	Policies []*Policy
	// Rejected says, by name, why each of the others is set aside.
	Rejected map[string]error
	// Spared are the namespaces that no policy touches, beside those with SparedPrefix.
	Spared []string
	// Claims are the exclusive taints, sorted.
	Claims []Claim
	// Grants are, for each reach, the policies that tolerate it.
	Grants map[Reach][]*Policy

	// remnants are what stands of the Deny of rejected policies, by name. They exclude, and give pods nothing.
	remnants map[string]*Policy
}

// Compile parses the policies. One that is invalid, or past a limit, is set aside and affects no other.
// ownNamespaces are the operator's namespace and its work namespace.
func Compile(policies []v1alpha1.TolerationPolicy, ownNamespaces ...string) *Set {
	set := &Set{Rejected: map[string]error{}, remnants: map[string]*Policy{}, Spared: append([]string{"kube-system"}, ownNamespaces...)}
	room := newRoom()
	for _, object := range bySeniority(policies) {
		policy, err := parse(object)
		if err == nil {
			err = room.take(policy)
		}
		if err != nil {
			set.Rejected[object.Name] = err
			if left := remnant(object); left != nil && room.take(left) == nil {
				set.remnants[object.Name] = left
			}
			continue
		}
		set.Policies = append(set.Policies, policy)
	}
	slices.SortFunc(set.Policies, func(a, b *Policy) int {
		return cmp.Or(cmp.Compare(b.Spec.Priority, a.Spec.Priority), cmp.Compare(a.Name, b.Name))
	})
	set.indexTaints(true)
	return set
}

// bySeniority orders policies so that neither a newcomer nor an edit pushes one that is in force past a limit.
func bySeniority(policies []v1alpha1.TolerationPolicy) []*v1alpha1.TolerationPolicy {
	sorted := make([]*v1alpha1.TolerationPolicy, len(policies))
	for i := range policies {
		sorted[i] = &policies[i]
	}
	slices.SortFunc(sorted, func(a, b *v1alpha1.TolerationPolicy) int {
		return cmp.Or(cmp.Compare(seniority(a), seniority(b)), a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
	return sorted
}

// seniority ranks a policy by the verdict on its present spec: accepted, none yet, or rejected.
func seniority(object *v1alpha1.TolerationPolicy) int {
	ready := meta.FindStatusCondition(object.Status.Conditions, v1alpha1.ConditionReady)
	switch {
	case ready == nil || ready.ObservedGeneration != object.Generation:
		return 1
	case ready.Reason == reasonRejected:
		return 2
	default:
		return 0
	}
}

// Spares reports whether the pod is one that is never changed and never refused.
func (s *Set) Spares(pod *corev1.Pod) bool {
	return podkind.Mirror(pod) || slices.Contains(s.Spared, pod.Namespace) || strings.HasPrefix(pod.Namespace, SparedPrefix)
}

// Selecting returns the policies of which the pod is a member, given its namespace's labels.
func (s *Set) Selecting(pod *corev1.Pod, namespace labels.Set) []*Policy {
	if s.Spares(pod) {
		return nil
	}
	var selecting []*Policy
	for _, policy := range s.Policies {
		if policy.selects(pod, namespace) {
			selecting = append(selecting, policy)
		}
	}
	return selecting
}
