package hold

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
)

// place is where a taint goes: a node has one value for each key and effect.
type place struct {
	key    v1alpha1.LabelKey
	effect corev1.TaintEffect
}

func placeOf(t v1alpha1.Taint) place { return place{t.Key, t.Effect} }

// tenant is the taint in a place, and the lease that has it there, if any.
type tenant struct {
	taint v1alpha1.Taint
	lease string
}

type tenancy map[place]tenant

// resolveConflicts drops the claims that would change a taint's value under someone else, and sorts the holds
// for the ledger. Taints that are not ours come first, then standing claims, then new ones by the age of their lease.
func (p *planner) resolveConflicts(holds []ledger.Hold) []ledger.Hold {
	taken := tenancy{}
	for _, onNode := range p.Node.Spec.Taints {
		t := v1alpha1.NewTaint(onNode)
		if entry, _ := p.Node.Ledger.Entry(t); !entry.Origin.Removable() {
			taken[placeOf(t)] = tenant{taint: t}
		}
	}
	for _, standing := range []bool{true, false} {
		for i, hold := range holds {
			old, _ := p.Node.Ledger.Hold(hold.Lease)
			holds[i].Claims = slices.DeleteFunc(slices.Clone(hold.Claims), func(claim ledger.Claim) bool {
				_, had := old.Claim(claim.Taint)
				stands := had && (!claim.Evicts() || old.Mode == hold.Mode)
				return stands == standing && !p.settle(taken, hold, claim, standing)
			})
		}
	}
	for i := range holds {
		if !slices.ContainsFunc(holds[i].Claims, ledger.Claim.Evicts) {
			holds[i].Drain = ledger.Drain{}
		}
	}
	holds = slices.DeleteFunc(holds, func(h ledger.Hold) bool { return len(h.Claims) == 0 && !h.Cordon })
	slices.SortFunc(holds, func(a, b ledger.Hold) int { return cmp.Compare(a.Lease, b.Lease) })
	return holds
}

// settle gives the claim the places that it needs now and will need later, and reports any conflict.
// A new claim must have them all. One that stands gives way only where its own taint has been overwritten.
func (p *planner) settle(taken tenancy, hold ledger.Hold, claim ledger.Claim, standing bool) bool {
	needs := []v1alpha1.Taint{claim.Taint}
	switch {
	case !claim.Evicts() || hold.Mode == v1alpha1.ModeImmediate:
	case !claim.Enforced:
		needs = []v1alpha1.Taint{claim.Closing(), claim.Taint}
	case !hold.Permanent():
		needs = append(needs, claim.Closing())
	}
	for i, need := range needs {
		other, occupied := taken[placeOf(need)]
		tolerable := standing && i > 0
		if !occupied || other.taint == need || (tolerable && hold.Mode == v1alpha1.ModeDrain) {
			continue
		}
		p.obstruct(hold.Lease, v1alpha1.BlockConflict, conflictMessage(claim, other))
		if !tolerable {
			return false
		}
	}
	for _, need := range needs {
		if _, occupied := taken[placeOf(need)]; !occupied {
			taken[placeOf(need)] = tenant{taint: need, lease: hold.Lease}
		}
	}
	return true
}

func conflictMessage(claim ledger.Claim, other tenant) string {
	if other.lease == "" {
		return fmt.Sprintf("taint %s conflicts with %s, which no lease put there; use the same value, or remove that taint",
			claim.Taint, other.taint)
	}
	return fmt.Sprintf("taint %s conflicts with %s of lease %s; use the same value, or release that lease",
		claim.Taint, other.taint, other.lease)
}
