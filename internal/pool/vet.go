package pool

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
)

// Agent is a pod as a running DaemonSet would make it, with the labels of its namespace.
type Agent struct {
	Pod       *corev1.Pod
	Namespace labels.Set
}

// AgentPod returns the pod of a DaemonSet that a Deny could take down, or nil if it runs nowhere or is safe from all.
func (s *Set) AgentPod(daemonSet *appsv1.DaemonSet) *corev1.Pod {
	template := &daemonSet.Spec.Template
	pod := &corev1.Pod{Spec: corev1.PodSpec{ServiceAccountName: template.Spec.ServiceAccountName, Tolerations: template.Spec.Tolerations}}
	pod.Namespace, pod.Labels = daemonSet.Namespace, template.Labels
	if daemonSet.Status.CurrentNumberScheduled == 0 || len(pod.Spec.Tolerations) == 0 || s.Spares(pod) {
		return nil
	}
	return pod
}

// NeedsVetting reports whether some policy asks for a Deny that has yet to be checked against the DaemonSets.
func (s *Set) NeedsVetting() bool { return slices.ContainsFunc(s.Policies, (*Policy).unvetted) }

func (p *Policy) unvetted() bool { return p.WantsDeny() && !p.Denying }

// Vet turns on each new or edited Deny that would refuse none of the agents that it admits now. For the others it
// sets ToExempt.
func (s *Set) Vet(agents []Agent) {
	hit := map[*Policy]sets.Set[string]{}
	for _, policy := range s.Policies {
		hit[policy] = sets.New[string]()
	}
	asWritten := *s
	asWritten.indexTaints(false)
	for _, agent := range agents {
		refusing := s.refusing(agent)
		for _, claim := range asWritten.Trespasses(agent.Pod, agent.Namespace) {
			for _, policy := range claim.Policies {
				if policy.unvetted() && !refusing.Has(policy) {
					hit[policy].Insert(agent.Pod.Namespace)
				}
			}
		}
	}
	for _, policy := range s.Policies {
		if policy.unvetted() {
			policy.ToExempt = sets.List(hit[policy])
			if len(policy.ToExempt) == 0 {
				policy.Denying, policy.standing = true, nil
			}
		}
	}
	s.indexTaints(true)
}

// refusing returns the policies that refuse the agent already.
func (s *Set) refusing(agent Agent) sets.Set[*Policy] {
	refusing := sets.New[*Policy]()
	for _, claim := range s.Trespasses(agent.Pod, agent.Namespace) {
		for _, policy := range claim.Policies {
			if policy.denies(claim.Reach) {
				refusing.Insert(policy)
			}
		}
	}
	return refusing
}
