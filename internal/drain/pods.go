package drain

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/podkind"
	"github.com/taintkeeper/taintkeeper/internal/when"
)

// leaver is a pod that a hold wants gone.
type leaver struct {
	*corev1.Pod
	Fate
}

// assessPods goes through the node's pods for one hold.
func (a *assessment) assessPods(o *order) {
	var due []leaver
	present := operatorTurn
	for _, pod := range a.Pods {
		p := leaver{pod, a.Home.FateOf(pod, o.Hold)}
		switch {
		case p.Outcome == Ignored:
		case p.Outcome == Stays:
			a.assessStayer(o, pod)
		case pod.DeletionTimestamp != nil:
			o.remains(pod)
			// A pod that has overstayed its grace period may never go, and must not keep the others waiting.
			if !a.reportTerminating(o, p) {
				present = min(present, a.Home.turnOf(pod))
			}
		case a.spareReturning(o, pod):
		default:
			o.remains(pod)
			if a.reached(p.Deadline) && (!podkind.Daemon(pod) || hasRealTaints(o.Hold)) {
				due = append(due, p)
				present = min(present, a.Home.turnOf(pod))
			}
		}
	}
	for _, p := range due {
		if o.Mode == v1alpha1.ModeImmediate || a.Home.turnOf(p.Pod) == present {
			a.assessDue(o, p)
		}
	}
}

func (o *order) remains(pod *corev1.Pod) {
	o.report.Remaining++
	o.holdsRealTaintBack = o.holdsRealTaintBack || !podkind.Daemon(pod)
}

// hasRealTaints reports whether the hold's NoExecute taints are themselves on the node.
func hasRealTaints(h ledger.Hold) bool {
	return h.Mode == v1alpha1.ModeImmediate ||
		!slices.ContainsFunc(h.Claims, func(claim ledger.Claim) bool { return claim.Evicts() && !claim.Enforced })
}

func (a *assessment) assessStayer(o *order, pod *corev1.Pod) {
	switch {
	case o.Mode == v1alpha1.ModeDrain:
		o.report.Staying = append(o.report.Staying, a.about(pod, v1alpha1.BlockTolerates, "tolerates the taint by name for ever, and stays"))
	case !hasRealTaints(o.Hold) && safeOnlyByComparison(pod, o.Hold):
		o.holdsRealTaintBack = true
		blocker := a.about(pod, v1alpha1.BlockComparison, "is safe only by a Gt or Lt toleration, which the controller manager "+
			"may ignore, so the real taint is held back; give it an Equal or Exists toleration, or use eviction.mode: Drain")
		blocker.NeedsPerson = true
		o.report.Blockers = append(o.report.Blockers, blocker)
	}
}

// spareReturning reports a pod whose workload keeps coming back, and returns whether it is left alone.
func (a *assessment) spareReturning(o *order, pod *corev1.Pod) bool {
	workload := Workload(pod)
	listed := slices.Contains(o.Returning, workload) || slices.Contains(a.Returning, workload)
	if !listed || podkind.Daemon(pod) || !arrival(pod).After(o.Since) {
		return false
	}
	blocker := a.about(pod, v1alpha1.BlockReturning,
		"belongs to "+workload+", which comes back each time it is evicted; narrow its tolerations, or keep it off the node")
	if o.Mode == v1alpha1.ModeDrain && len(a.Budgets[pod.UID]) == 0 {
		o.report.Staying = append(o.report.Staying, blocker)
		return true
	}
	blocker.NeedsPerson = true
	blocker.TimedOut, _ = a.patience(o, o.Since)
	o.report.Blockers = append(o.report.Blockers, blocker)
	if o.Mode == v1alpha1.ModeImmediate {
		return false // Kubernetes would delete it anyway.
	}
	o.remains(pod)
	o.report.Blocked++
	return true
}

// assessDue removes a pod whose time and turn have come, or reports why it cannot go.
func (a *assessment) assessDue(o *order, p leaver) {
	removal := Removal{Pod: p.Pod, Lease: o.lease, Fate: p.Fate, Delete: o.Mode == v1alpha1.ModeImmediate}
	if !removal.Delete {
		removal.Budgets = a.Budgets[p.UID]
	}
	refusal, refused := a.Refusals[p.UID]
	protected, advice := protection(p.Pod, o.lease)
	blocker := a.obstacle(removal, refusal, o.blockedSince(p.Deadline))
	if protected != "" {
		blocker = a.about(p.Pod, protected, advice)
		blocker.NeedsPerson = protected != v1alpha1.BlockDoNotDisrupt
	}
	if blocker.Reason != "" {
		o.report.Blocked++
		due := p.Deadline
		if !removal.Delete && a.Home.turnOf(p.Pod) != firstTurn {
			due = when.Later(due, a.cleared(o))
		}
		blocker = a.block(o, blocker, due)
	}
	// Even after the timeout, a pod is deleted only once an eviction has been tried or ruled out.
	forced := blocker.TimedOut && o.lease.Eviction.OnTimeout == v1alpha1.TimeoutDelete && (refused || protected != "")
	removal.Delete = removal.Delete || forced
	switch {
	case !o.active || (protected != "" && !forced):
	case !refused || (removal.Delete && !refusal.bindsDelete) || refusal.worthRetrying(p.Pod, removal.Budgets, a.now):
		// The first request goes out even if the budget shows no room: KubeVirt and Strimzi take it as their signal.
		a.remove(removal)
	default:
		a.reached(refusal.RetryAt)
	}
}

// remove adds a removal. Where several holds want one pod gone, a deletion wins over an eviction.
func (a *assessment) remove(removal Removal) {
	i := slices.IndexFunc(a.result.Removals, func(r Removal) bool { return r.Pod == removal.Pod })
	if i < 0 {
		a.result.Removals = append(a.result.Removals, removal)
	} else if removal.Delete {
		a.result.Removals[i] = removal
	}
}

// blockedSince is when the wait for something that was due at this moment began. A pause does not count.
func (o *order) blockedSince(due time.Time) time.Time { return when.Later(due, o.ResumedAt) }
