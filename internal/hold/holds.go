package hold

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
)

// maxHoldBytes bounds a node's holds, about 200 ordinary ones. With the taint entries that they bring, the ledger
// stays inside the 256 KiB that a node's annotations may have, so that a release can always be written.
const maxHoldBytes = 64 << 10

// chooseHolds returns the holds that the leases ask for, oldest lease first.
func (p *planner) chooseHolds() []ledger.Hold {
	room := maxHoldBytes
	for _, old := range p.Node.Ledger.Holds {
		room -= encodedSize(old)
	}
	var holds []ledger.Hold
	for _, l := range slices.SortedFunc(slices.Values(p.Leases), lease.CompareAge) {
		old, held := p.Node.Ledger.Hold(l.Name)
		hold, wanted := p.holdFor(l, old, held)
		if !wanted {
			continue
		}
		growth := encodedSize(hold) - encodedSize(old)
		if growth > max(room, 0) {
			p.obstruct(l.Name, v1alpha1.BlockLedgerFull,
				fmt.Sprintf("the ledger is full at %d KiB; release other leases on this node", maxHoldBytes>>10))
			if !held {
				continue
			}
			old.Until = hold.Until
			hold, growth = old, 0
		}
		room -= growth
		holds = append(holds, hold)
	}
	return holds
}

func encodedSize(hold ledger.Hold) int {
	if hold.Lease == "" {
		return 0
	}
	text, _ := json.Marshal(hold) // A hold that cannot be encoded fails the plan when the ledger is.
	return len(text)
}

// holdFor returns the lease's hold on the node, if it is to have one.
func (p *planner) holdFor(l *lease.Lease, old ledger.Hold, held bool) (ledger.Hold, bool) {
	permitted := !NeedsGrant(l, p.Node) || p.Granted.Has(l.Name)
	switch {
	case l.DeletionTimestamp != nil || l.Exempts(p.Node.Node):
		return ledger.Hold{}, false
	case !held:
		if !l.Takes(p.now) || !l.Covers(p.Node.Node) || !permitted {
			return ledger.Hold{}, false
		}
		old = ledger.Hold{Lease: l.Name, Since: p.stamp, WasDown: l.Disruptive()}
	case l.Paused || (l.Invalid != nil && l.Keeps(p.now)):
		p.frozen.Insert(l.Name)
		old.Paused = old.Evicts() && !old.Drained()
		return p.refresh(old), true
	case !l.Covers(p.Node.Node) || !l.KeepsOn(old.Until, p.now):
		return ledger.Hold{}, false
	}
	hold := describe(l, old)
	if old.Paused {
		hold.Paused, hold.ResumedAt = false, p.stamp
	}
	if permitted {
		hold = p.claim(l, hold)
		hold.WasDown = hold.WasDown && nodes.Down(p.Node.Node)
	}
	if hold.Until.After(p.now) {
		p.wakeAt(hold.Until)
	}
	return p.refresh(hold), true
}

// describe copies the parts of a lease that harm no pod, and so need no grant.
func describe(l *lease.Lease, hold ledger.Hold) ledger.Hold {
	hold.Owner, hold.Reason, hold.Window = l.Spec.Owner, l.Spec.Reason, l.Labels[v1alpha1.WindowLabel]
	hold.Until = l.EndOn(hold.Until)
	hold.Adopts = l.Spec.AdoptionPolicy == v1alpha1.AdoptIfPresent
	return hold
}

// claim brings a hold's taints, cordon and mode in line with its lease. Claims that it already had keep their clocks.
func (p *planner) claim(l *lease.Lease, old ledger.Hold) ledger.Hold {
	hold := old
	hold.Cordon, hold.Mode, hold.Claims = l.Spec.Cordon, l.Eviction.Mode, nil
	if hold.Mode != old.Mode {
		hold.DrainedAt = time.Time{}
	}
	for _, declared := range l.Spec.Taints {
		if declared.Key == corev1.TaintNodeOutOfService && !nodes.Down(p.Node.Node) && !p.Node.Carries(declared) {
			p.obstruct(l.Name, v1alpha1.BlockNodeIsReady,
				"the node is Ready, and "+corev1.TaintNodeOutOfService+" would force-detach volumes in use; shut the node down first")
			continue
		}
		claim, had := old.Claim(declared)
		if !had {
			claim = ledger.Claim{Taint: declared, Since: p.stamp}
			if claim.Evicts() {
				hold.DrainedAt = time.Time{}
			}
		}
		// A node that Immediate has emptied is where Staged would have brought it.
		claim.Enforced = claim.Enforced || (had && old.Mode == v1alpha1.ModeImmediate && old.Drained())
		hold.Claims = append(hold.Claims, claim)
	}
	return hold
}

// refresh updates what a hold records about its real taints.
func (p *planner) refresh(hold ledger.Hold) ledger.Hold {
	hold.Claims = slices.Clone(hold.Claims)
	for i, claim := range hold.Claims {
		staged := claim.Evicts() && hold.Mode == v1alpha1.ModeStaged
		if staged && claim.Enforced && !p.Node.Carries(claim.Taint) {
			// Pods may have landed since someone removed the real taint, so it starts again from the first stage.
			hold.DrainedAt = time.Time{}
			p.restored(hold, "taint "+claim.String())
		}
		hold.Claims[i].Enforced = staged && p.Node.Carries(claim.Taint) && (claim.Enforced || p.enforcedAnyway(claim.Taint))
	}
	return hold
}

// enforcedAnyway reports whether a real taint on the node was there first or has been staged by another hold.
// Either way nothing is left for staging to protect.
func (p *planner) enforcedAnyway(t v1alpha1.Taint) bool {
	if entry, _ := p.Node.Ledger.Entry(t); entry.Origin != ledger.Ours {
		return true
	}
	return slices.ContainsFunc(p.Node.Ledger.Holds, func(other ledger.Hold) bool {
		claim, _ := other.Claim(t)
		return claim.Enforced
	})
}

func (p *planner) restored(hold ledger.Hold, what string) {
	if !p.frozen.Has(hold.Lease) {
		p.plan.Restored = append(p.plan.Restored, Restored{Lease: hold.Lease, What: what})
	}
}
