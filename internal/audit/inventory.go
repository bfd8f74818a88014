package audit

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
	"github.com/taintkeeper/taintkeeper/internal/wellknown"
)

// Source is the kind of owner that a taint has.
type Source string

// The sources.
const (
	// SourceLease is a lease that holds the taint, or is about to.
	SourceLease Source = "Lease"
	// SourceSystem is a well-known system, or an object that declares the taint, such as a Karpenter NodePool.
	SourceSystem Source = "System"
	// SourceExpected is the policy's expectedTaints.
	SourceExpected Source = "Expected"
	// SourceUnknown is no owner that we know of.
	SourceUnknown Source = "Unknown"
)

// Item is a taint on a node, or the node's cordon, with all that is known about it.
type Item struct {
	Taint corev1.Taint
	// Cordon is true for the taint that stands for the cordon.
	Cordon bool
	Source Source
	// Owner is the first lease's owner, or the system's name.
	Owner string
	// Holds are those of the leases that hold it.
	Holds []ledger.Hold
	// Since is when it was added, at the latest, or zero if that is unknown.
	Since time.Time
}

// Inventory lists the node's taints and its cordon, ours or not.
func (a *Auditor) Inventory(node *ledger.Node) []Item {
	var items []Item
	for _, t := range nodes.Taints(node.Node) {
		item := Item{Taint: t, Cordon: t.Key == corev1.TaintNodeUnschedulable && node.Spec.Unschedulable}
		for _, hold := range node.Ledger.Holds {
			if item.Cordon && hold.Cordon || claims(hold, t) {
				item.Holds = append(item.Holds, hold)
			}
		}
		item.Source, item.Owner = a.owner(node, item)
		item.Since = a.since(node, item)
		items = append(items, item)
	}
	return items
}

func claims(hold ledger.Hold, t corev1.Taint) bool {
	return slices.ContainsFunc(hold.Claims, func(c ledger.Claim) bool {
		return slices.Contains(Declared(v1alpha1.Taints{c.Taint}), bare(t))
	})
}

func (a *Auditor) owner(node *ledger.Node, item Item) (Source, string) {
	if len(item.Holds) > 0 {
		return SourceLease, item.Holds[0].Owner
	}
	for _, l := range a.known.leasesFor(node.Name, item.Taint) {
		if l.Keeps(a.now) && l.Covers(node.Node) {
			return SourceLease, l.Spec.Owner
		}
	}
	system, known := wellknown.OwnerOf(item.Taint.Key)
	maker, made := a.known.maker(item.Taint)
	switch tool := nodes.BusyWith(node.Node); {
	case item.Cordon && tool != "":
		return SourceSystem, tool
	case known && !item.Cordon:
		return SourceSystem, system.Name
	case made:
		return SourceSystem, maker.String()
	case a.rules.expects(item.Taint.Key):
		return SourceExpected, ""
	}
	return SourceUnknown, ""
}

func (a *Auditor) since(node *ledger.Node, item Item) time.Time {
	if since := a.cluster.Ages.TaintSince(node.Node, item.Taint); !since.IsZero() {
		return since
	}
	if entry, found := node.Ledger.Entry(v1alpha1.NewTaint(item.Taint)); found {
		return entry.Since
	}
	if item.Taint.TimeAdded != nil {
		return item.Taint.TimeAdded.Time
	}
	if len(item.Holds) > 0 {
		return item.Holds[0].Since
	}
	return time.Time{}
}
