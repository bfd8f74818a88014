package drain

import (
	"fmt"
	"slices"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
)

// conclude decides, once every hold's pods are assessed, which holds are drained and whether the real taints go on.
func (a *assessment) conclude(orders []*order) {
	for _, o := range orders {
		awaitsRealTaint := o.Mode == v1alpha1.ModeStaged && !hasRealTaints(o.Hold)
		switch {
		case o.holdsRealTaintBack || (!awaitsRealTaint && o.report.Remaining > 0):
		case o.Drained():
			a.result.Progress.Drained = append(a.result.Progress.Drained, o.Lease)
		case !o.active || !a.volumesDetached(o) || !a.settled(o) || !a.reached(a.ReturnAwaitedUntil):
		case !awaitsRealTaint:
			a.result.Progress.Drained = append(a.result.Progress.Drained, o.Lease)
			a.result.Advances = true
		case a.othersAllowRealTaint(o, orders):
			a.result.Progress.Enforce = append(a.result.Progress.Enforce, o.Lease)
			a.result.Advances = true
		}
	}
}

func (a *assessment) volumesDetached(o *order) bool {
	for _, volume := range a.Attached {
		a.result.WaitsForVolumes = true
		a.block(o, v1alpha1.Blocker{
			Node: a.Node.Name, Reason: v1alpha1.BlockVolumeAttached,
			Message: fmt.Sprintf("%s: volume %s is still attached; if it stays so, check its CSI driver", a.Node.Name, volume),
		}, a.cleared(o))
	}
	return len(a.Attached) == 0
}

// settled reports whether the scheduler has had time to see the taints that close the node for the hold.
func (a *assessment) settled(o *order) bool {
	for _, claim := range o.Claims {
		if !claim.Evicts() {
			continue
		}
		entry, found := a.Node.Ledger.Entry(claim.Closing())
		if !found {
			entry, _ = a.Node.Ledger.Entry(claim.Taint)
		}
		if !a.reached(entry.Since.Add(SettleTime)) {
			return false
		}
	}
	return true
}

// othersAllowRealTaint checks the whole node, since a real taint also deletes the pods, and the storage and network
// agents, that another hold still counts on.
func (a *assessment) othersAllowRealTaint(o *order, orders []*order) bool {
	i := slices.IndexFunc(orders, func(other *order) bool { return other.Mode == v1alpha1.ModeDrain || other.holdsRealTaintBack })
	if i < 0 {
		return true
	}
	why := "is still waiting for pods"
	if orders[i].Mode == v1alpha1.ModeDrain {
		why = "is in Drain mode and keeps the node's DaemonSet pods"
	}
	a.block(o, v1alpha1.Blocker{
		Node: a.Node.Name, Reason: v1alpha1.BlockOtherLease,
		Message: fmt.Sprintf("%s: the real taint waits for lease %s, which %s", a.Node.Name, orders[i].Lease, why),
	}, a.cleared(o))
	return false
}
