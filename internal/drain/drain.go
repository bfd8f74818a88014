// Package drain decides how a node is emptied: which pods go, when and how, what stands in the way, and when the
// node is ready for the real NoExecute taint.
package drain

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/condition"
	"github.com/taintkeeper/taintkeeper/internal/hold"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/when"
)

// SettleTime is how long the scheduler gets to see that a node is closed, before the node may count as empty.
const SettleTime = time.Second

// Input is one node with everything that bears on emptying it.
type Input struct {
	Home   Home
	Node   *ledger.Node
	Leases []*lease.Lease
	Pods   []*corev1.Pod
	// Budgets has the budgets that cover each pod.
	Budgets map[types.UID]Budgets
	// Refusals has the last refusal for each pod that has met one.
	Refusals map[types.UID]Refusal
	// Returning names workloads that were seen to keep coming back, and that the ledger may not list yet.
	Returning []string
	// ReturnAwaitedUntil keeps the node from counting as empty while a pod's replacement may yet land on it.
	ReturnAwaitedUntil time.Time
	// Attached names the volumes that must detach before the node is empty.
	Attached []string
}

// Result is what to do on the node now.
type Result struct {
	// Removals are the requests to send, at most one for each pod.
	Removals []Removal
	// Reports has, by lease, where each evicting hold stands.
	Reports map[string]Report
	// Progress is for the ledger. Before anything in it is recorded, a live read of the pods must agree.
	Progress hold.Progress
	// Advances is true if Progress would bring the real taint, or call a node drained.
	Advances bool
	// WaitsForVolumes is true if only Attached keeps some hold from going on.
	WaitsForVolumes bool
	// Wake is when time alone will change the result, or zero.
	Wake time.Time
}

// Removal is a pod to remove now.
type Removal struct {
	Pod     *corev1.Pod
	Budgets Budgets
	Lease   *lease.Lease
	Fate    Fate
	// Delete is true to delete the pod directly, and false to go through the Eviction API.
	Delete bool
}

// Report says where one hold's drain stands.
type Report struct {
	// Remaining counts the pods that have yet to be gone, and Blocked those of them that are due but cannot go.
	Remaining, Blocked int
	Blockers, Staying  []v1alpha1.Blocker
}

// order is an evicting hold with its lease, and what the assessment has found for it so far.
type order struct {
	ledger.Hold
	lease *lease.Lease
	// active is true while the lease wants this hold carried out and the node is closed for it.
	active bool
	report Report
	// holdsRealTaintBack is true if the real taint would now delete a pod that this hold must let go gently, or keep.
	holdsRealTaintBack bool
}

type assessment struct {
	Input
	now    time.Time
	result Result
}

// Watched reports whether the node's pods need watching. Once a pool is drained and has its real taint, Kubernetes
// keeps it so.
func Watched(node *ledger.Node) bool { return slices.ContainsFunc(node.Ledger.Holds, Watches) }

// Watches reports whether the hold needs the node's pods watched.
func Watches(h ledger.Hold) bool {
	return h.Evicts() && (!h.Permanent() || !h.Drained() || h.Mode == v1alpha1.ModeDrain)
}

// Assess decides what to do on the node now.
func Assess(in Input, now time.Time) Result {
	a := &assessment{Input: in, now: now}
	a.result.Reports = map[string]Report{}
	a.result.Progress = hold.Progress{Basis: hold.BasisOf(in.Node), Returning: in.Returning}
	orders := a.orders()
	for _, o := range orders {
		a.assessPods(o)
	}
	a.conclude(orders)
	for _, o := range orders {
		a.result.Reports[o.Lease] = o.report
	}
	return a.result
}

func (a *assessment) orders() []*order {
	var orders []*order
	for _, h := range a.Node.Ledger.Holds {
		if !h.Evicts() {
			continue
		}
		// A hold whose lease is gone is about to be released. Until then it only holds others back.
		o := &order{Hold: h, lease: &lease.Lease{NodeTaintLease: &v1alpha1.NodeTaintLease{}}}
		if l := lease.Named(a.Leases, h.Lease); l != nil {
			o.lease, o.active = l, InForce(a.Node, l, a.now)
		}
		orders = append(orders, o)
	}
	return orders
}

// InForce reports whether the lease may remove pods from the node at this moment: it still wants to, just as the
// ledger records, it needs no slot that it lacks, and the node is closed.
func InForce(node *ledger.Node, l *lease.Lease, now time.Time) bool {
	h, _ := node.Ledger.Hold(l.Name)
	wanted := !l.Paused && l.DeletionTimestamp == nil && l.KeepsOn(h.Until, now) && l.Covers(node.Node)
	lapsed := h.Provisional() && (l.Expired(now) || l.Stopped(now))
	if !wanted || lapsed || !h.Evicts() || h.Paused || h.Mode != l.Eviction.Mode || (h.WasDown && hold.NeedsGrant(l, node)) {
		return false
	}
	return !slices.ContainsFunc(h.Claims, func(claim ledger.Claim) bool {
		closed := node.Carries(claim.Taint) || node.Carries(claim.Closing())
		return claim.Evicts() && (!closed || !slices.Contains(l.Spec.Taints, claim.Taint))
	})
}

// reached reports whether the moment has come, and otherwise asks to be woken for it.
func (a *assessment) reached(moment time.Time) bool {
	if a.now.Before(moment) {
		a.result.Wake = when.Sooner(a.result.Wake, moment)
		return false
	}
	return true
}

// Equal reports whether two say the same.
func (r Report) Equal(other Report) bool {
	return r.Remaining == other.Remaining && r.Blocked == other.Blocked &&
		slices.Equal(r.Blockers, other.Blockers) && slices.Equal(r.Staying, other.Staying)
}

// Unknown is the result for a node whose pods or volumes cannot be read: it does nothing, and says why.
func Unknown(node *ledger.Node, cause error) Result {
	blocker := v1alpha1.Blocker{Node: node.Name, Reason: v1alpha1.BlockReadFailed, Message: condition.Clip(node.Name + ": " + cause.Error())}
	result := Result{Reports: map[string]Report{}}
	for _, h := range node.Ledger.Holds {
		result.Reports[h.Lease] = Report{Blockers: []v1alpha1.Blocker{blocker}}
	}
	return result
}

// cleared notes that the hold is blocked by something that had to wait for the ordinary pods, and returns since when.
func (a *assessment) cleared(o *order) time.Time {
	if !slices.Contains(a.result.Progress.Cleared, o.Lease) {
		a.result.Progress.Cleared = append(a.result.Progress.Cleared, o.Lease)
	}
	return cmp.Or(o.ClearedAt, a.now)
}
