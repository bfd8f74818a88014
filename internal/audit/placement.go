package audit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/internal/phrase"
	"github.com/taintkeeper/taintkeeper/internal/placement"
	"github.com/taintkeeper/taintkeeper/internal/wellknown"
)

// asksFor reports whether the pod requires or prefers a node label with that prefix.
func asksFor(pod *corev1.Pod, prefix string) bool {
	affinity := placement.Affinity(pod)
	var terms []corev1.NodeSelectorTerm
	if required := affinity.RequiredDuringSchedulingIgnoredDuringExecution; required != nil {
		terms = slices.Clone(required.NodeSelectorTerms)
	}
	for _, preferred := range affinity.PreferredDuringSchedulingIgnoredDuringExecution {
		terms = append(terms, preferred.Preference)
	}
	keys := slices.Collect(maps.Keys(pod.Spec.NodeSelector))
	for _, term := range terms {
		for _, requirement := range term.MatchExpressions {
			keys = append(keys, requirement.Key)
		}
	}
	return slices.ContainsFunc(keys, func(key string) bool { return strings.HasPrefix(key, prefix) })
}

// strays finds a toleration for a dedicated pool on a workload that nothing draws to the pool.
func (a *Auditor) strays(w Workload, i int) (Finding, bool) {
	t := w.Tolerations()[i]
	// Well-known pools are opened to whoever can use them, like spot nodes, or are reached by a resource, like GPUs.
	if _, owned := wellknown.OwnerOf(t.Key); owned || t.TolerationSeconds != nil || !w.ordinary() ||
		len(placement.Affinity(w.Pod).PreferredDuringSchedulingIgnoredDuringExecution) > 0 || w.Pod.Spec.NodeName != "" && !w.live {
		return Finding{}, false
	}
	pool := a.known.match(t).pool
	if pool == "" || a.placed(w) || !a.landsOutsidePools(w) {
		return Finding{}, false
	}
	return Finding{
		Check:   PoolWithoutAffinity,
		Message: fmt.Sprintf("tolerates the pool %s, but can still land on other nodes", pool),
		Remedy:  "add a nodeSelector or node affinity for the pool, or a TolerationPolicy with placement",
		Taint:   pool,
	}, true
}

func (a *Auditor) landsOutsidePools(w Workload) bool {
	if len(a.cluster.Nodes) == 0 {
		return !asksFor(w.Pod, "")
	}
	return slices.ContainsFunc(a.places.Groups(w.Pod), func(g placement.Group) bool { return len(g.Taints) == 0 })
}

// keptOff finds the lasting taints that keep a DaemonSet off nodes that it selects.
func (a *Auditor) keptOff(w Workload) []Finding {
	if w.Object.Kind != "DaemonSet" {
		return nil
	}
	counts := barriers(a.places.Groups(w.Pod), w.Pod)
	maps.DeleteFunc(counts, func(t corev1.Taint, _ int) bool {
		owner, owned := wellknown.OwnerOf(t.Key)
		return owned && owner.Purpose != wellknown.Reserve || a.known.passing.Has(t)
	})
	if len(counts) == 0 {
		return nil
	}
	return []Finding{{
		Check:   DaemonSetKeptOff,
		Message: "is kept off nodes that it selects by " + describeCounts(counts),
		Remedy:  "add the toleration if those nodes need it, or leave them out of its selector",
	}}
}

// barriers counts the nodes that each taint closes to the pod.
func barriers(groups []placement.Group, pod *corev1.Pod) map[corev1.Taint]int {
	counts := map[corev1.Taint]int{}
	for _, g := range groups {
		for _, t := range g.Taints {
			if placement.Repels(t, pod) {
				counts[t] += g.Nodes
			}
		}
	}
	return counts
}

// describeCounts names the first few taints, each with its number of nodes.
func describeCounts(counts map[corev1.Taint]int) string {
	var parts []string
	for _, t := range slices.SortedFunc(maps.Keys(counts), compareTaints) {
		parts = append(parts, fmt.Sprintf("%s (%s)", t.ToString(), phrase.Count(counts[t], "node")))
	}
	return phrase.Some(parts, 3)
}
