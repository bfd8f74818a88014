package drain

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/podkind"
)

// loopAt is the generation of pods at which a workload counts as coming back for ever. A first replacement may have
// slipped in before the scheduler saw the node closed, so it is evicted too.
const loopAt = 2

// Returns notices workloads whose pods come back to one node each time they are made to leave it.
// The zero Returns is ready to use.
type Returns struct {
	pods map[types.UID]visit
	// next has, by workload, the generation of a pod that arrives now.
	next map[string]int
}

type visit struct {
	workload   string
	generation int
}

// Observe takes the node's present pods, and returns the workloads that are in a loop, sorted.
func (r *Returns) Observe(home Home, node *ledger.Node, pods []*corev1.Pod) []string {
	var unwanted []*corev1.Pod
	gone := r.pods
	r.pods = make(map[types.UID]visit, len(gone))
	for _, pod := range pods {
		leaves := func(h ledger.Hold) bool { return h.Evicts() && home.FateOf(pod, h).Outcome == Leaves }
		if known, seen := gone[pod.UID]; seen && pod.DeletionTimestamp == nil {
			r.pods[pod.UID] = known
			delete(gone, pod.UID)
		} else if pod.DeletionTimestamp == nil && Workload(pod) != "" && !podkind.Daemon(pod) && slices.ContainsFunc(node.Ledger.Holds, leaves) {
			unwanted = append(unwanted, pod)
		}
	}
	if r.next == nil {
		r.next = map[string]int{}
	}
	for _, left := range gone {
		r.next[left.workload] = max(r.next[left.workload], left.generation+1)
	}
	for _, pod := range unwanted {
		r.pods[pod.UID] = visit{workload: Workload(pod), generation: r.next[Workload(pod)]}
	}
	var looping []string
	for _, v := range r.pods {
		if v.generation >= loopAt {
			looping = append(looping, v.workload)
		}
	}
	slices.Sort(looping)
	return slices.Compact(looping)
}
