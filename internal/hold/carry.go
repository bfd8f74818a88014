package hold

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
	"github.com/taintkeeper/taintkeeper/internal/taint"
)

// Carried returns the taints that a node carries for a hold at its present stage.
func Carried(hold ledger.Hold) []v1alpha1.Taint {
	var taints []v1alpha1.Taint
	for _, claim := range hold.Claims {
		if claim.Evicts() && staysClosed(hold, claim) {
			taints = append(taints, claim.Closing())
		}
		if !claim.Evicts() || claim.Enforced || hold.Mode == v1alpha1.ModeImmediate {
			taints = append(taints, claim.Taint)
		}
	}
	return taints
}

// staysClosed reports whether a NoExecute claim needs its NoSchedule taint. Beside the real taint, that keeps a pod
// with a timed toleration from landing again. A pool must let its own pods land.
func staysClosed(hold ledger.Hold, claim ledger.Claim) bool {
	switch {
	case hold.Mode == v1alpha1.ModeImmediate:
		return len(hold.Returning) > 0 && !hold.Permanent()
	case claim.Enforced:
		return !hold.Permanent()
	}
	return true
}

// carryTaints returns the node's taints and the ledger's record of them. Taints of others keep their order and times.
func (p *planner) carryTaints(holds []ledger.Hold) (taints []corev1.Taint, entries []ledger.Entry) {
	carriers, claimants := map[v1alpha1.Taint][]ledger.Hold{}, map[v1alpha1.Taint][]ledger.Hold{}
	for _, hold := range holds {
		for _, t := range Carried(hold) {
			carriers[t] = append(carriers[t], hold)
		}
		for _, claim := range hold.Claims {
			claimants[claim.Taint] = append(claimants[claim.Taint], hold)
		}
	}
	for _, onNode := range p.Node.Spec.Taints {
		t := v1alpha1.NewTaint(onNode)
		entry, recorded := p.Node.Ledger.Entry(t)
		if !recorded {
			entry = ledger.Entry{Taint: t, Origin: ledger.Found, Since: p.stamp}
		}
		users := carriers[t]
		if entry.Origin != ledger.Ours {
			// A Drain never writes the real taint, but one that it finds is still the lease's to adopt.
			users = slices.Concat(users, claimants[t])
		}
		switch {
		case len(users) > 0:
			entry.Origin = p.origin(entry.Origin, users)
			entries = append(entries, entry)
		case entry.Origin.Removable():
			continue
		case !recorded && taint.Contains(p.Stale, onNode):
			p.plan.Swept = append(p.plan.Swept, onNode)
			continue
		}
		taints = append(taints, onNode)
	}
	return p.addMissing(holds, taints, entries)
}

func (p *planner) addMissing(holds []ledger.Hold, taints []corev1.Taint, entries []ledger.Entry) ([]corev1.Taint, []ledger.Entry) {
	for _, hold := range holds {
		for _, t := range Carried(hold) {
			added := t.Core()
			if _, occupied := taint.Find(taints, added); occupied || p.frozen.Has(hold.Lease) {
				continue
			}
			if t.Effect == corev1.TaintEffectNoExecute {
				added.TimeAdded = new(metav1.NewTime(p.stamp))
			}
			if _, hadIt := p.Node.Ledger.Entry(t); hadIt {
				p.restored(hold, "taint "+t.String())
			}
			taints = append(taints, added)
			entries = append(entries, ledger.Entry{Taint: t, Origin: ledger.Ours, Since: p.stamp})
		}
	}
	return taints, entries
}

// origin applies adoption to something that these holds rely on. It outlasts the adopter's end, but not its change of mind.
func (p *planner) origin(was ledger.Origin, users []ledger.Hold) ledger.Origin {
	recanted := func(hold ledger.Hold) bool {
		old, _ := p.Node.Ledger.Hold(hold.Lease)
		return old.Adopts
	}
	switch {
	case was == ledger.Ours:
		return ledger.Ours
	case slices.ContainsFunc(users, func(hold ledger.Hold) bool { return hold.Adopts }):
		return ledger.Adopted
	case was == ledger.Adopted && !slices.ContainsFunc(users, recanted):
		return ledger.Adopted
	}
	return ledger.Found
}

// carryCordon returns whether the node is cordoned, and the ledger's record of that.
func (p *planner) carryCordon(holds []ledger.Hold) (bool, ledger.Origin) {
	users := slices.DeleteFunc(slices.Clone(holds), func(hold ledger.Hold) bool { return !hold.Cordon })
	was := p.Node.Ledger.Cordon
	switch {
	case !p.Node.Spec.Unschedulable:
		i := slices.IndexFunc(users, func(hold ledger.Hold) bool { return !p.frozen.Has(hold.Lease) })
		if i < 0 {
			return false, ""
		}
		if was != "" {
			p.restored(users[i], "the cordon")
		}
		return true, ledger.Ours
	case len(users) > 0:
		return true, p.origin(was, users)
	case !was.Removable():
		return true, ""
	case nodes.BusyWith(p.Node.Node) != "":
		// The other tool counts on the cordon, and may leave it on for having found it there. It stays on our books.
		return true, was
	}
	return false, ""
}
