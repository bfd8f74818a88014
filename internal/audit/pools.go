package audit

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/internal/pool"
)

// missed finds a pod that lacks what a TolerationPolicy gives: it is older than the policy, or the webhook was down.
func (a *Auditor) missed(pod *corev1.Pod) []Finding {
	namespace, known := a.cluster.Namespaces[pod.Namespace]
	if !known {
		return nil
	}
	injection := a.pools.Inject(pod, namespace)
	var findings []Finding
	for _, policy := range injection.Selecting {
		i := slices.IndexFunc(injection.Changes, func(c pool.Change) bool { return c.Policy == policy })
		if i < 0 {
			continue
		}
		lacks := "node affinity"
		if t := injection.Changes[i].Toleration; t != nil {
			lacks = "toleration " + Describe(*t)
		}
		findings = append(findings, Finding{
			Check:   PolicyMissedPod,
			Message: fmt.Sprintf("lacks the %s that TolerationPolicy %s gives to new pods", lacks, policy.Name),
			Remedy:  "have the pod made again, as with kubectl rollout restart",
		})
	}
	return findings
}

// outsider finds a pod that runs on an exclusive pool with no right to, whether or not it tolerates the taint.
func (a *Auditor) outsider(pod *corev1.Pod) []Finding {
	namespace, known := a.cluster.Namespaces[pod.Namespace]
	if !known || len(a.pools.Claims) == 0 {
		return nil
	}
	if a.tainted == nil {
		a.tainted = map[string][]corev1.Taint{}
		for _, node := range a.cluster.Nodes {
			a.tainted[node.Name] = node.Spec.Taints
		}
	}
	for _, t := range a.tainted[pod.Spec.NodeName] {
		if claim, outside := a.pools.Outsider(pod, namespace, t); outside {
			holder := claim.Holder()
			return []Finding{{
				Check:   PoolOutsider,
				Message: fmt.Sprintf("runs on the pool %s, which TolerationPolicy %s (owner %q) reserves", t.ToString(), holder.Name, holder.Spec.Owner),
				Remedy:  "remove any toleration for the pool and have the pod made again, or have the owner exempt its namespace",
				Taint:   t.ToString(),
			}}
		}
	}
	return nil
}

// placed reports whether a TolerationPolicy gives the workload's pods their node affinity.
func (a *Auditor) placed(w Workload) bool {
	return slices.ContainsFunc(a.pools.Selecting(w.Pod, a.cluster.Namespaces[w.Object.Namespace]),
		func(p *pool.Policy) bool { return p.Spec.Placement != nil })
}
