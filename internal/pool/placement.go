package pool

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
)

const (
	affinityPath  = "/spec/affinity/nodeAffinity"
	requiredPath  = affinityPath + "/requiredDuringSchedulingIgnoredDuringExecution"
	preferredPath = affinityPath + "/preferredDuringSchedulingIgnoredDuringExecution"
	// preferredWeight is the highest that Kubernetes allows.
	preferredWeight = 100
)

type requirement = corev1.NodeSelectorRequirement

// Requirements spells a selector out as a list, in a fixed order. A nil selector has none.
func Requirements(selector *v1alpha1.Selector) []corev1.NodeSelectorRequirement {
	if selector == nil {
		return nil
	}
	var all []requirement
	for _, key := range slices.Sorted(maps.Keys(selector.MatchLabels)) {
		all = append(all, requirement{Key: key, Operator: corev1.NodeSelectorOpIn, Values: []string{string(selector.MatchLabels[key])}})
	}
	for _, r := range selector.MatchExpressions {
		all = append(all, requirement{Key: string(r.Key), Operator: corev1.NodeSelectorOperator(r.Operator), Values: r.Values})
	}
	return all
}

// place adds every placement that can hold together with those of higher priority.
func (in *Injection) place() {
	var accepted []requirement
	for _, policy := range placing(in.Selecting) {
		wanted := Requirements(&policy.Spec.Placement.NodeSelector)
		together := slices.Concat(accepted, wanted)
		// A placement that contradicts itself is kept, so that its pods wait instead of running anywhere.
		if len(accepted) > 0 && !satisfiable(together) {
			continue
		}
		accepted = together
		before := len(in.Patch)
		if policy.Requires() {
			in.require(wanted)
		} else {
			in.prefer(wanted)
		}
		if len(in.Patch) > before {
			in.Changes = append(in.Changes, Change{Policy: policy, Placement: policy.Spec.Placement})
		}
	}
}

// placing returns the policies that have a placement. Within a priority, a preference yields to a requirement.
func placing(policies []*Policy) []*Policy {
	placing := slices.DeleteFunc(slices.Clone(policies), func(p *Policy) bool { return p.Spec.Placement == nil })
	rank := func(p *Policy) int {
		if p.Requires() {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(placing, func(a, b *Policy) int {
		return cmp.Or(cmp.Compare(b.Spec.Priority, a.Spec.Priority), cmp.Compare(rank(a), rank(b)))
	})
	return placing
}

// satisfiable reports whether any set of labels could meet all the requirements.
func satisfiable(all []requirement) bool {
	for _, r := range all {
		allows := func(value string) bool {
			return !slices.ContainsFunc(all, func(other requirement) bool { return other.Key == r.Key && !admits(other, value) })
		}
		forbidsKey := func(other requirement) bool {
			return other.Key == r.Key && other.Operator == corev1.NodeSelectorOpDoesNotExist
		}
		if r.Operator == corev1.NodeSelectorOpIn && !slices.ContainsFunc(r.Values, allows) ||
			r.Operator == corev1.NodeSelectorOpExists && slices.ContainsFunc(all, forbidsKey) {
			return false
		}
	}
	return true
}

func admits(r requirement, value string) bool {
	switch r.Operator {
	case corev1.NodeSelectorOpIn:
		return slices.Contains(r.Values, value)
	case corev1.NodeSelectorOpNotIn:
		return !slices.Contains(r.Values, value)
	default:
		return r.Operator == corev1.NodeSelectorOpExists
	}
}

func (in *Injection) nodeAffinity() *corev1.NodeAffinity {
	return ensure(in, affinityPath, &ensure(in, "/spec/affinity", &in.Pod.Spec.Affinity).NodeAffinity)
}

// require adds the requirements to every term, since a node need only meet one of them.
func (in *Injection) require(wanted []requirement) {
	required := ensure(in, requiredPath, &in.nodeAffinity().RequiredDuringSchedulingIgnoredDuringExecution)
	if len(required.NodeSelectorTerms) == 0 {
		appendTo(in, requiredPath+"/nodeSelectorTerms", &required.NodeSelectorTerms, corev1.NodeSelectorTerm{MatchExpressions: slices.Clip(wanted)})
		return
	}
	for i := range required.NodeSelectorTerms {
		term := &required.NodeSelectorTerms[i]
		// An empty term matches no node. Filling it would let the pod onto nodes that it never asked for.
		if len(term.MatchExpressions)+len(term.MatchFields) == 0 {
			continue
		}
		for _, r := range wanted {
			if !slices.ContainsFunc(term.MatchExpressions, func(own requirement) bool { return same(own, r) }) {
				appendTo(in, fmt.Sprintf("%s/nodeSelectorTerms/%d/matchExpressions", requiredPath, i), &term.MatchExpressions, r)
			}
		}
	}
}

func (in *Injection) prefer(wanted []requirement) {
	preferred := &in.nodeAffinity().PreferredDuringSchedulingIgnoredDuringExecution
	if !slices.ContainsFunc(*preferred, func(own corev1.PreferredSchedulingTerm) bool {
		return len(own.Preference.MatchFields) == 0 && slices.EqualFunc(own.Preference.MatchExpressions, wanted, same)
	}) {
		appendTo(in, preferredPath, preferred,
			corev1.PreferredSchedulingTerm{Weight: preferredWeight, Preference: corev1.NodeSelectorTerm{MatchExpressions: wanted}})
	}
}

func same(a, b requirement) bool {
	return a.Key == b.Key && a.Operator == b.Operator && sets.New(a.Values...).Equal(sets.New(b.Values...))
}
