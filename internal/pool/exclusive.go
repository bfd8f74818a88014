package pool

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/taint"
)

// AnyValue stands in a Reach for every value. No taint can have it.
const AnyValue = "*"

// Reach is the taints of one key and effect that a policy tolerates: those with one value, or with AnyValue.
type Reach struct {
	Key, Value string
	Effect     corev1.TaintEffect
}

// String returns the reach in kubectl's syntax for a taint.
func (r Reach) String() string { return r.taint().ToString() }

// WithValue returns the reach of the same key and effect for another value.
func (r Reach) WithValue(value string) Reach { return Reach{r.Key, value, r.Effect} }

func (r Reach) taint() *corev1.Taint {
	return &corev1.Taint{Key: r.Key, Value: r.Value, Effect: r.Effect}
}

// toleration returns one that matches exactly the reach.
func (r Reach) toleration() v1alpha1.Toleration {
	t := v1alpha1.Toleration{Key: v1alpha1.LabelKey(r.Key), Value: v1alpha1.LabelValue(r.Value), Effect: r.Effect}
	if r.Value == AnyValue {
		t.Operator, t.Value = corev1.TolerationOpExists, ""
	}
	return t
}

// overlap returns the part of the reach that a pod's toleration matches.
func (r Reach) overlap(t corev1.Toleration) (Reach, bool) {
	switch {
	case r.Value != AnyValue:
		return r, taint.Tolerates(t, *r.taint())
	case t.Key != "" && t.Key != r.Key, t.Effect != "" && t.Effect != r.Effect:
		return Reach{}, false
	case isEqual(t):
		return r.WithValue(t.Value), true
	default:
		return r, true
	}
}

// Reaches returns what the policy's tolerations match, each once.
func (p *Policy) Reaches() []Reach {
	var reaches []Reach
	for _, t := range p.Spec.Tolerations {
		value := string(t.Value)
		if t.Operator == corev1.TolerationOpExists {
			value = AnyValue
		}
		for _, effect := range taint.Effects {
			reach := Reach{string(t.Key), value, effect}
			if (t.Effect == "" || t.Effect == effect) && !slices.Contains(reaches, reach) {
				reaches = append(reaches, reach)
			}
		}
	}
	return reaches
}

// Claim is an exclusive taint.
type Claim struct {
	Reach
	// Policies are the exclusive policies that name it.
	Policies []*Policy
}

// Holder returns the policy that speaks for the claim: the first that denies, or else the first.
func (c Claim) Holder() *Policy {
	return c.Policies[max(0, slices.IndexFunc(c.Policies, func(p *Policy) bool { return p.denies(c.Reach) }))]
}

// Denied reports whether outsiders are refused, not just warned.
func (c Claim) Denied() bool { return c.Holder().denies(c.Reach) }

// Message tells an outsider whom to ask. It is one line, whatever the owner's name holds.
func (c Claim) Message() string {
	holder := c.Holder()
	return fmt.Sprintf("the taint %s is reserved by TolerationPolicy %s (owner %q): remove the toleration that matches it, or ask the owner",
		c.Reach, holder.Name, holder.Spec.Owner)
}

// indexTaints fills in Grants and Claims. Without standing, it takes each edit that is held back as accepted.
func (s *Set) indexTaints(standing bool) {
	s.Grants, s.Claims = map[Reach][]*Policy{}, nil
	claimed := map[Reach][]*Policy{}
	add := func(granting, claiming *Policy) {
		for _, reach := range granting.Reaches() {
			s.Grants[reach] = append(s.Grants[reach], granting)
			if claiming.Spec.Exclusive != nil && !slices.Contains(claimed[reach], claiming) {
				claimed[reach] = append(claimed[reach], claiming)
			}
		}
	}
	for _, policy := range s.Policies {
		add(policy, policy)
		if standing && policy.standing != nil {
			add(policy.standing, policy)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.remnants)) {
		add(s.remnants[name], s.remnants[name])
	}
	for _, reach := range slices.SortedFunc(maps.Keys(claimed), CompareReaches) {
		s.Claims = append(s.Claims, Claim{reach, claimed[reach]})
	}
}

// CompareReaches orders by key, value and effect.
func CompareReaches(a, b Reach) int {
	return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Value, b.Value), cmp.Compare(a.Effect, b.Effect))
}

// granted reports whether a policy that names the reach, exclusive or not, has the pod as a member or exempts it.
func (s *Set) granted(pod *corev1.Pod, namespace labels.Set, reach Reach) bool {
	admits := func(p *Policy) bool {
		return p.selects(pod, namespace) || slices.Contains(p.Exemptions(), pod.Namespace)
	}
	return slices.ContainsFunc(s.Grants[reach], admits) || slices.ContainsFunc(s.Grants[reach.WithValue(AnyValue)], admits)
}

// Trespasses returns the exclusive taints that the pod tolerates with no right to. This is admission's verdict on a
// new pod: it is refused if a claim is Denied, and otherwise warned.
func (s *Set) Trespasses(pod *corev1.Pod, namespace labels.Set) []Claim {
	if s.Spares(pod) {
		return nil
	}
	var trespassed []Claim
	for _, claim := range s.Claims {
		if slices.ContainsFunc(pod.Spec.Tolerations, func(t corev1.Toleration) bool {
			part, overlaps := claim.overlap(t)
			return overlaps && !s.granted(pod, namespace, part)
		}) {
			trespassed = append(trespassed, claim)
		}
	}
	return trespassed
}

// Outsider returns the claim that makes the pod an outsider on a node with this taint, whether or not it tolerates it.
func (s *Set) Outsider(pod *corev1.Pod, namespace labels.Set, on corev1.Taint) (Claim, bool) {
	reach := Reach{on.Key, on.Value, on.Effect}
	for _, claimed := range []Reach{reach, reach.WithValue(AnyValue)} {
		i, found := slices.BinarySearchFunc(s.Claims, claimed, func(c Claim, r Reach) int { return CompareReaches(c.Reach, r) })
		if found && !s.Spares(pod) && !s.granted(pod, namespace, reach) {
			return s.Claims[i], true
		}
	}
	return Claim{}, false
}
