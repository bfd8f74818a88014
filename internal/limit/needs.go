package limit

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/taint"
)

// Applies reports whether any limit concerns the lease.
func Applies(l *lease.Lease) bool {
	return l.Disruptive() || l.Spec.MaxNodes != nil || closesBySelector(l)
}

func closesBySelector(l *lease.Lease) bool { return l.Closes() && l.Spec.NodeSelector != nil }

// NeedsGrant reports whether the lease must pass the limits before the node is written as it wants:
// it does not hold the node, or an edit has made it more harmful than its hold.
func NeedsGrant(l *lease.Lease, node *ledger.Node) bool {
	if !Applies(l) {
		return false
	}
	hold, held := node.Ledger.Hold(l.Name)
	switch {
	case !held:
		return true
	case hold.Occupies() || hold.WasDown:
		return false
	case l.Disruptive():
		return disruptsMore(l, hold)
	default:
		return closesBySelector(l) && !closes(hold)
	}
}

func disruptsMore(l *lease.Lease, hold ledger.Hold) bool {
	if (l.Spec.Cordon && !hold.Cordon) || l.Eviction.Mode != hold.Mode {
		return true
	}
	return slices.ContainsFunc(l.Spec.Taints, func(t v1alpha1.Taint) bool {
		_, claimed := hold.Claim(t)
		return t.Effect == corev1.TaintEffectNoExecute && !claimed
	})
}

func closes(hold ledger.Hold) bool {
	return hold.Cordon || slices.ContainsFunc(hold.Claims, func(c ledger.Claim) bool { return taint.Repels(c.Core()) })
}
