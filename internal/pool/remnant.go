package pool

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
)

// recall reads from the status how much of the policy's Deny has been vetted.
func (p *Policy) recall() {
	p.Denying = p.WantsDeny() && equality.Semantic.DeepEqual(p.Status.VettedDeny, p.denyTerms())
	if !p.Denying {
		p.standing = remnant(p.TolerationPolicy)
	}
}

// remnant returns what stands of an edited Deny until the edit is accepted: a policy with the members and exemptions
// from before, and with the taints that were denied then and are still named. It returns nil if nothing stands.
func remnant(object *v1alpha1.TolerationPolicy) *Policy {
	edited, vetted := &Policy{TolerationPolicy: object}, object.Status.VettedDeny
	if !edited.WantsDeny() || vetted == nil {
		return nil
	}
	var before []Reach
	for _, denied := range vetted.Taints {
		before = append(before, Reach(denied))
	}
	spec := v1alpha1.TolerationPolicySpec{
		Accountability: object.Spec.Accountability, Membership: vetted.Membership,
		Exclusive: &v1alpha1.Exclusive{ExemptNamespaces: vetted.ExemptNamespaces},
	}
	for _, reach := range intersect(before, edited.Reaches()) {
		spec.Tolerations = append(spec.Tolerations, reach.toleration())
	}
	left, err := parse(&v1alpha1.TolerationPolicy{ObjectMeta: object.ObjectMeta, Spec: spec})
	// A status that cannot be read was not written by us, and the Deny counts as new.
	if err != nil || len(spec.Tolerations) == 0 {
		return nil
	}
	left.Denying = true
	return left
}

// intersect returns reaches for exactly the taints that both lists match.
func intersect(a, b []Reach) []Reach {
	within := func(list []Reach, r Reach) bool {
		return slices.Contains(list, r) || slices.Contains(list, r.WithValue(AnyValue))
	}
	var both []Reach
	for _, r := range slices.Concat(a, b) {
		if within(a, r) && within(b, r) && !within(both, r) {
			both = append(both, r)
		}
	}
	return both
}

// denies reports whether the policy refuses outsiders on a reach that it claims.
func (p *Policy) denies(reach Reach) bool {
	return p.Denying || p.standing != nil && slices.Contains(p.standing.Reaches(), reach)
}

// vettedDeny returns the terms on which the policy refuses outsiders, or nil if it refuses none.
func (p *Policy) vettedDeny() *v1alpha1.DenyTerms {
	switch {
	case p.Denying:
		return p.denyTerms()
	case p.standing != nil:
		return p.standing.denyTerms()
	default:
		return nil
	}
}

func (p *Policy) denyTerms() *v1alpha1.DenyTerms {
	terms := &v1alpha1.DenyTerms{Membership: p.Spec.Membership, ExemptNamespaces: p.Exemptions()}
	for _, reach := range p.Reaches() {
		terms.Taints = append(terms.Taints, v1alpha1.DeniedTaint(reach))
	}
	return terms
}
