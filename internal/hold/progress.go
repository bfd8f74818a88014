package hold

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
)

// maxReturning caps the workloads that a hold records as returning, which keeps the ledger small.
const maxReturning = 64

// Progress is what the evictor has seen of a node's pods, for the node writer to record.
type Progress struct {
	// Basis is the state of the node on which it was judged.
	Basis Basis
	// Enforce names the Staged leases that step to their real taints.
	Enforce []string
	// Cleared names the leases that are blocked only by what comes after the ordinary pods.
	Cleared []string
	// Drained names the leases for which the node is empty.
	Drained []string
	// Returning names the workloads that keep coming back.
	Returning []string
}

// Basis identifies a node with one state of its ledger.
type Basis struct {
	node   types.UID
	ledger string
}

// BasisOf returns the node's present basis.
func BasisOf(node *ledger.Node) Basis {
	return Basis{node: node.UID, ledger: node.Annotations[v1alpha1.LedgerAnnotation]}
}

// Equal reports whether two say the same.
func (p Progress) Equal(other Progress) bool {
	return p.Basis == other.Basis && slices.Equal(p.Enforce, other.Enforce) && slices.Equal(p.Cleared, other.Cleared) &&
		slices.Equal(p.Drained, other.Drained) && slices.Equal(p.Returning, other.Returning)
}

func (p Progress) describes(node *ledger.Node) bool {
	return p.Basis.ledger != "" && p.Basis == BasisOf(node)
}

// advance records the progress in the holds.
func (p *planner) advance(holds []ledger.Hold) []ledger.Hold {
	holds = slices.Clone(holds)
	for i := range holds {
		hold := &holds[i]
		lapsed := hold.Provisional() && !hold.Permanent() && !p.now.Before(hold.Until)
		if !hold.Evicts() || p.frozen.Has(hold.Lease) || lapsed {
			continue
		}
		hold.ClearedAt = p.since(hold.ClearedAt, slices.Contains(p.Progress.Cleared, hold.Lease))
		hold.DrainedAt = p.since(hold.DrainedAt, slices.Contains(p.Progress.Drained, hold.Lease))
		if hold.Provisional() && hold.Drained() {
			hold.WorkBegun, hold.BootID = true, p.Node.Status.NodeInfo.BootID
		}
		for _, workload := range p.Progress.Returning {
			if len(hold.Returning) < maxReturning && !slices.Contains(hold.Returning, workload) {
				hold.Returning = append(slices.Clip(hold.Returning), workload)
			}
		}
		if hold.Mode == v1alpha1.ModeStaged && slices.Contains(p.Progress.Enforce, hold.Lease) && len(p.plan.Obstacles[hold.Lease]) == 0 {
			hold.Claims = slices.Clone(hold.Claims)
			for j := range hold.Claims {
				hold.Claims[j].Enforced = hold.Claims[j].Evicts()
			}
		}
	}
	return holds
}

// since returns from when on something has been true, or zero if it is not.
func (p *planner) since(recorded time.Time, truth bool) time.Time {
	if !truth {
		return time.Time{}
	}
	return cmp.Or(recorded, p.stamp)
}
