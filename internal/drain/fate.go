package drain

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/podkind"
	"github.com/taintkeeper/taintkeeper/internal/taint"
	"github.com/taintkeeper/taintkeeper/internal/when"
)

// Outcome is what a hold means for a pod in the end.
type Outcome int

// The outcomes.
const (
	// Ignored pods are neither evicted nor waited for: mirror and finished pods, our Jobs', and DaemonSets' in Drain.
	Ignored Outcome = iota
	// Stays means that the pod tolerates the hold's taints for ever.
	Stays
	// Leaves means that the pod must go at its deadline.
	Leaves
)

// Fate is what one hold means for one pod.
type Fate struct {
	Outcome Outcome
	// Deadline is when a pod that leaves is due, and Taint is the taint that sets it.
	Deadline time.Time
	Taint    v1alpha1.Taint
}

// FateOf judges a pod under a hold that evicts.
func (h Home) FateOf(pod *corev1.Pod, hold ledger.Hold) Fate {
	draining := hold.Mode == v1alpha1.ModeDrain
	if podkind.Mirror(pod) || podkind.Finished(pod) || h.isWork(pod) || (draining && podkind.Daemon(pod)) {
		return Fate{Outcome: Ignored}
	}
	tolerations := pod.Spec.Tolerations
	if draining {
		// A pod that tolerates everything has said nothing about this taint.
		tolerations = without(tolerations, func(t corev1.Toleration) bool { return t.Key == "" && t.TolerationSeconds == nil })
	}
	return fateUnder(pod, tolerations, hold)
}

// fateUnder applies Kubernetes' rule: the first matching toleration for each taint, and the soonest end over the taints.
func fateUnder(pod *corev1.Pod, tolerations []corev1.Toleration, hold ledger.Hold) Fate {
	fate := Fate{Outcome: Stays}
	for _, claim := range hold.Claims {
		if !claim.Evicts() {
			continue
		}
		stay := taint.Stay(tolerations, claim.Core())
		if stay == taint.Forever {
			continue
		}
		deadline := when.Later(claim.Since, arrival(pod)).Add(stay)
		if stay == 0 {
			// With no time to count there is no rounding to allow for.
			deadline = when.Later(claim.Since, arrival(pod).Add(-time.Second))
		}
		if fate.Outcome == Stays || deadline.Before(fate.Deadline) {
			fate = Fate{Outcome: Leaves, Deadline: deadline, Taint: claim.Taint}
		}
	}
	return fate
}

// safeOnlyByComparison reports whether a pod that stays would be deleted by a controller manager that has Gt and Lt off.
func safeOnlyByComparison(pod *corev1.Pod, hold ledger.Hold) bool {
	return fateUnder(pod, without(pod.Spec.Tolerations, taint.IsComparison), hold).Outcome == Leaves
}

func without(tolerations []corev1.Toleration, drop func(corev1.Toleration) bool) []corev1.Toleration {
	if !slices.ContainsFunc(tolerations, drop) {
		return tolerations
	}
	return slices.DeleteFunc(slices.Clone(tolerations), drop)
}

// protection says why a Drain may not evict the pod, or returns "".
func protection(pod *corev1.Pod, l *lease.Lease) (v1alpha1.BlockReason, string) {
	hasEmptyDir := slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.EmptyDir != nil })
	switch {
	case l.Eviction.Mode != v1alpha1.ModeDrain:
	case pod.Annotations[doNotDisrupt] == "true":
		return v1alpha1.BlockDoNotDisrupt, "is marked " + doNotDisrupt + "; wait for it to finish, or remove the annotation"
	case pod.Annotations[safeToEvict] == "false":
		return v1alpha1.BlockDoNotDisrupt, `is marked safe-to-evict: "false"; wait for it to finish, or remove the annotation`
	case Workload(pod) == "" && l.Eviction.UnmanagedPods != v1alpha1.PodEvict:
		return v1alpha1.BlockUnmanaged, "has no controller to make it again; delete it, or set eviction.unmanagedPods: Evict"
	case hasEmptyDir && l.Eviction.EmptyDirPods == v1alpha1.PodBlock:
		return v1alpha1.BlockEmptyDir, "would lose its emptyDir; delete it, or set eviction.emptyDirPods: Evict"
	}
	return "", ""
}
