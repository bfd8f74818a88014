package drain

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/placement"
	"github.com/taintkeeper/taintkeeper/internal/podkind"
)

// loopAt is the generation of pods at which a workload counts as coming back for ever. A first replacement may have
// slipped in before the scheduler saw the node closed, so it is evicted too.
const loopAt = 2

// ReturnTime is how long a node stays in doubt after a pod has left whose replacement could land there.
// Were the real taint written in that gap, Kubernetes would delete each replacement in turn, whatever its budget.
const ReturnTime = 5 * time.Second

// Returns notices workloads whose pods come back to one node each time they are made to leave it.
// The zero Returns is ready to use.
type Returns struct {
	// Looping names the workloads that are in a loop, sorted.
	Looping []string
	// AwaitedUntil is when the replacement of a pod that has left is no longer looked for.
	AwaitedUntil time.Time

	// inherited is true from a take-over until the pods are first seen.
	inherited bool
	pods      map[types.UID]visit
	// admissible has the pods, terminating ones too, whose replacements the node's taints would let in.
	admissible sets.Set[types.UID]
	// next has, by workload, the generation of a pod that arrives now.
	next map[string]int
}

type visit struct {
	workload   string
	generation int
}

// TakeOver is for a watcher that began at the given time. Under an older hold, any pod may have left unseen.
func (r *Returns) TakeOver(node *ledger.Node, began time.Time) {
	r.inherited = slices.ContainsFunc(node.Ledger.Holds, func(h ledger.Hold) bool { return h.Evicts() && h.Since.Before(began) })
}

// Observe takes the node's present pods.
func (r *Returns) Observe(home Home, node *ledger.Node, pods []*corev1.Pod, now time.Time) {
	r.countGenerations(home, node, pods, now)
	admissible := sets.New[types.UID]()
	for _, pod := range pods {
		if placement.Open(node.Node, pod) && home.replaces(node, pod) {
			admissible.Insert(pod.UID)
		}
	}
	if r.inherited || !admissible.IsSuperset(r.admissible) {
		r.AwaitedUntil = now.Add(ReturnTime)
	}
	r.admissible, r.inherited = admissible, false
}

// replaces reports whether the pod must leave the node, and has a workload that will make another.
func (h Home) replaces(node *ledger.Node, pod *corev1.Pod) bool {
	leaves := func(hold ledger.Hold) bool { return hold.Evicts() && h.FateOf(pod, hold).Outcome == Leaves }
	return Workload(pod) != "" && !podkind.Daemon(pod) && slices.ContainsFunc(node.Ledger.Holds, leaves)
}

func (r *Returns) countGenerations(home Home, node *ledger.Node, pods []*corev1.Pod, now time.Time) {
	var unwanted []*corev1.Pod
	gone := r.pods
	r.pods = make(map[types.UID]visit, len(gone))
	for _, pod := range pods {
		if known, seen := gone[pod.UID]; seen && pod.DeletionTimestamp == nil {
			r.pods[pod.UID] = known
			delete(gone, pod.UID)
		} else if pod.DeletionTimestamp == nil && home.replaces(node, pod) {
			unwanted = append(unwanted, pod)
		}
	}
	if r.next == nil {
		r.next = map[string]int{}
	}
	for _, left := range gone {
		r.next[left.workload] = max(r.next[left.workload], left.generation+1)
		// One that has come back before may do so with no toleration, by naming the node.
		if left.generation > 0 {
			r.AwaitedUntil = now.Add(ReturnTime)
		}
	}
	for _, pod := range unwanted {
		r.pods[pod.UID] = visit{workload: Workload(pod), generation: r.next[Workload(pod)]}
	}
	looping := sets.New[string]()
	for _, v := range r.pods {
		if v.generation >= loopAt {
			looping.Insert(v.workload)
		}
	}
	r.Looping = sets.List(looping)
}
