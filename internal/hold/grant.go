package hold

import (
	"reflect"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
	"github.com/taintkeeper/taintkeeper/internal/taint"
)

// NeedsGrant reports whether the lease must pass the limits before the node is written as it wants:
// it does not hold the node, an edit has made it more harmful than its hold, or it took the node for free and would
// now evict from it.
func NeedsGrant(l *lease.Lease, node *ledger.Node) bool {
	if !l.Limited() {
		return false
	}
	hold, held := node.Ledger.Hold(l.Name)
	switch {
	case !held:
		return true
	case hold.WasDown:
		return l.Evicts() && !hold.Drained() && !nodes.Down(node.Node)
	case hold.Occupies():
		return l.Evicts() && !hold.Evicts()
	case l.Disruptive():
		return disruptsMore(l, hold)
	default:
		return l.ClosesBySelector() && !closes(hold)
	}
}

// UsesGrant reports whether a grant would change the lease's hold on the node. One that an obstacle makes useless
// would only keep a slot from other leases. Holders are the other leases that the node's ledger names.
func UsesGrant(l *lease.Lease, node *ledger.Node, holders []*lease.Lease, now time.Time) bool {
	if !MayBeObstructed(l, node) {
		return true
	}
	planned := func(granted ...string) ledger.Hold {
		plan, _ := Make(Input{Node: node, Leases: append(slices.Clip(holders), l), Granted: sets.New(granted...)}, now)
		hold, _ := plan.Ledger.Hold(l.Name)
		return hold
	}
	return !reflect.DeepEqual(planned(l.Name), planned())
}

// MayBeObstructed is false if no plan could report an obstacle for the lease on the node, which is the usual case
// and much quicker to tell.
func MayBeObstructed(l *lease.Lease, node *ledger.Node) bool {
	contested := func(t v1alpha1.Taint) bool {
		return t.Key == corev1.TaintNodeOutOfService ||
			slices.ContainsFunc(node.Spec.Taints, func(other corev1.Taint) bool { return other.Key == string(t.Key) })
	}
	return node.Unreadable != nil || len(node.Ledger.Holds) > 0 || slices.ContainsFunc(l.Spec.Taints, contested)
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
