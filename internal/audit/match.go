package audit

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/internal/taint"
	"github.com/taintkeeper/taintkeeper/internal/wellknown"
)

// match is how a toleration stands to the known taints.
type match struct {
	// used is true if it matches a taint, or has a key that needs none.
	used bool
	// pool is the first lasting taint that it gets a pod past, if there is one.
	pool string
	// misses are the taints that it nearly matches, closest first.
	misses []miss
}

type miss struct {
	taint corev1.Taint
	fix   Fix
}

func (k *known) match(t corev1.Toleration) match {
	t.TolerationSeconds = nil
	m, found := k.matches[t]
	if !found {
		m = k.judge(t)
		k.matches.put(t, m)
	}
	return m
}

func (k *known) judge(t corev1.Toleration) match {
	tolerated := k.tolerated(t)
	if i := slices.IndexFunc(tolerated, func(t corev1.Taint) bool { return taint.Repels(t) && !k.passing.Has(t) }); i >= 0 {
		return match{used: true, pool: tolerated[i].ToString()}
	}
	if len(tolerated) > 0 || t.Key == "" || wellknown.Listed(t.Key) && wellknown.OwnedByKubernetes(t.Key) {
		return match{used: true}
	}
	_, owned := wellknown.OwnerOf(t.Key)
	return match{used: owned || k.spelt.Has(t.Key) || k.rules.expects(t.Key), misses: k.misses(t)}
}

// tolerated returns the known taints that a toleration with a key matches, sorted.
func (k *known) tolerated(t corev1.Toleration) []corev1.Taint {
	var candidates []corev1.Taint
	if t.Operator == corev1.TolerationOpExists || taint.IsComparison(t) {
		candidates = k.byKey[t.Key].UnsortedList()
	} else {
		// A key may have a value for each tenant, so an equal one is looked up and not searched for.
		for _, effect := range taint.Effects {
			candidates = append(candidates, corev1.Taint{Key: t.Key, Value: t.Value, Effect: effect})
		}
	}
	matched := slices.DeleteFunc(candidates, func(c corev1.Taint) bool { return !k.byKey[t.Key].Has(c) || !taint.Tolerates(t, c) })
	slices.SortFunc(matched, compareTaints)
	return matched
}

func (k *known) misses(t corev1.Toleration) []miss {
	var misses []miss
	for _, key := range k.likelyKeys(t.Key) {
		candidates := k.byKey[key].UnsortedList()
		if key != t.Key && (len(candidates) == 0 || wellknown.OwnedByKubernetes(key)) {
			// Only the key is known, or the value and effect on today's nodes say nothing about tomorrow's.
			candidates = []corev1.Taint{{Key: key, Value: t.Value, Effect: t.Effect}}
		}
		for _, candidate := range candidates {
			if fix, near := NearMiss(t, candidate); near {
				misses = append(misses, miss{candidate, fix})
			}
		}
	}
	slices.SortFunc(misses, func(a, b miss) int {
		return cmp.Or(cmp.Compare(len(a.fix.Edits), len(b.fix.Edits)), compareTaints(a.taint, b.taint))
	})
	// Two are enough to tell whether the closest has a rival.
	misses = slices.CompactFunc(misses, func(a, b miss) bool { return slices.Equal(a.fix.Edits, b.fix.Edits) })
	return slices.Clone(misses[:min(len(misses), 2)])
}

// likelyKeys returns the keys that may have been meant by this one.
func (k *known) likelyKeys(key string) []string {
	if k.byKey[key] != nil || wellknown.Listed(key) || k.spelt.Has(key) || k.rules.expects(key) {
		return []string{key}
	}
	all := sets.KeySet(k.byKey).Union(k.spelt).Insert(slices.Collect(wellknown.Keys())...)
	return slices.DeleteFunc(all.UnsortedList(), func(other string) bool { return !alike(key, other) })
}

func compareTaints(a, b corev1.Taint) int {
	return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Value, b.Value), cmp.Compare(a.Effect, b.Effect))
}
