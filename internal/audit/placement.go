package audit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
	"github.com/taintkeeper/taintkeeper/internal/taint"
	"github.com/taintkeeper/taintkeeper/internal/wellknown"
)

// reach answers which nodes a pod selects. Nodes with the same taints count as one group, and pods with the same
// selectors share the answer, so that the cost is not pods times nodes.
type reach struct {
	nodes []*ledger.Node
	// groupOf holds, for each node, the index of its taints in taints.
	groupOf []int
	taints  [][]corev1.Taint
	answers memo[string, []group]
}

type group struct {
	taints []corev1.Taint
	nodes  int
}

func (r *reach) groups(pod *corev1.Pod) []group {
	question := labels.Set(pod.Spec.NodeSelector).String() + " " + nodeAffinity(pod).RequiredDuringSchedulingIgnoredDuringExecution.String()
	return r.answers.get(question, func() []group {
		r.index()
		required := nodeaffinity.GetRequiredNodeAffinity(pod)
		counts := map[int]int{}
		for i, node := range r.nodes {
			// The scheduler, too, takes a term that does not parse to match nothing.
			if selected, _ := required.Match(node.Node); selected {
				counts[r.groupOf[i]]++
			}
		}
		var groups []group
		for i, count := range counts {
			groups = append(groups, group{r.taints[i], count})
		}
		return groups
	})
}

func (r *reach) index() {
	if r.groupOf != nil {
		return
	}
	indexes := map[string]int{}
	for _, node := range r.nodes {
		taints := untolerated(nodes.Taints(node.Node), nil)
		var name strings.Builder
		for i, t := range taints {
			taints[i] = bare(t)
			name.WriteString(t.ToString() + ",")
		}
		if _, found := indexes[name.String()]; !found {
			indexes[name.String()] = len(r.taints)
			r.taints = append(r.taints, taints)
		}
		r.groupOf = append(r.groupOf, indexes[name.String()])
	}
}

func nodeAffinity(pod *corev1.Pod) corev1.NodeAffinity {
	if pod.Spec.Affinity == nil || pod.Spec.Affinity.NodeAffinity == nil {
		return corev1.NodeAffinity{}
	}
	return *pod.Spec.Affinity.NodeAffinity
}

// asksFor reports whether the pod requires or prefers a node label with that prefix.
func asksFor(pod *corev1.Pod, prefix string) bool {
	affinity := nodeAffinity(pod)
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
		len(nodeAffinity(w.Pod).PreferredDuringSchedulingIgnoredDuringExecution) > 0 || w.Pod.Spec.NodeName != "" && !w.live {
		return Finding{}, false
	}
	pools := slices.DeleteFunc(a.known.tolerated(t), func(t corev1.Taint) bool { return !taint.Repels(t) || a.known.passing.Has(t) })
	if len(pools) == 0 || a.placed(w) || !a.landsOutsidePools(w) {
		return Finding{}, false
	}
	return Finding{
		Check:   PoolWithoutAffinity,
		Message: fmt.Sprintf("tolerates the pool %s, but can still land on other nodes", pools[0].ToString()),
		Remedy:  "add a nodeSelector or node affinity for the pool, or a TolerationPolicy with placement",
		Taint:   pools[0].ToString(),
	}, true
}

func (a *Auditor) landsOutsidePools(w Workload) bool {
	if len(a.cluster.Nodes) == 0 {
		return !asksFor(w.Pod, "")
	}
	return slices.ContainsFunc(a.reach.groups(w.Pod), func(g group) bool { return len(g.taints) == 0 })
}

// keptOff finds the lasting taints that keep a DaemonSet off nodes that it selects.
func (a *Auditor) keptOff(w Workload) []Finding {
	if w.Object.Kind != "DaemonSet" {
		return nil
	}
	counts := map[corev1.Taint]int{}
	for _, g := range a.reach.groups(w.Pod) {
		for _, t := range untolerated(g.taints, w.Tolerations()) {
			if owner, owned := wellknown.OwnerOf(t.Key); (!owned || owner.Purpose == wellknown.Reserve) && !a.known.passing.Has(t) {
				counts[t] += g.nodes
			}
		}
	}
	if len(counts) == 0 {
		return nil
	}
	return []Finding{{
		Check:   DaemonSetKeptOff,
		Message: "is kept off nodes that it selects by " + describeCounts(counts),
		Remedy:  "add the toleration if those nodes need it, or leave them out of its selector",
	}}
}

// describeCounts names the first few taints, each with its number of nodes.
func describeCounts(counts map[corev1.Taint]int) string {
	const named = 3
	var parts []string
	for i, t := range slices.SortedFunc(maps.Keys(counts), compareTaints) {
		if i == named {
			parts = append(parts, fmt.Sprintf("and %d more", len(counts)-named))
			break
		}
		unit := "nodes"
		if counts[t] == 1 {
			unit = "node"
		}
		parts = append(parts, fmt.Sprintf("%s (%d %s)", t.ToString(), counts[t], unit))
	}
	return strings.Join(parts, ", ")
}
