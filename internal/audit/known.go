package audit

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
	"github.com/taintkeeper/taintkeeper/internal/pool"
	"github.com/taintkeeper/taintkeeper/internal/taint"
	"github.com/taintkeeper/taintkeeper/internal/wellknown"
)

// known holds every taint that a toleration could be meant for.
type known struct {
	rules rules
	// byKey holds the taints that are on a node, or that something will put there.
	byKey map[string]sets.Set[corev1.Taint]
	// spelt holds the keys, beside the well-known ones, that are taken to be spelt right.
	spelt sets.Set[string]
	// leases and makers say who declares a taint.
	leases map[wanted][]*lease.Lease
	makers map[corev1.Taint]Object
	// passing holds the taints of windows and of leases that will end, which therefore mark no pool.
	passing sets.Set[corev1.Taint]

	matches memo[corev1.Toleration, match]
}

// wanted is a taint on a node that leases name, or with no node, one that leases with a selector declare.
type wanted struct {
	taint corev1.Taint
	node  string
}

// match is how a toleration stands to the known taints.
type match struct {
	// used is true if it matches a taint, or has a key that needs none.
	used bool
	// misses are the taints that it nearly matches, closest first.
	misses []miss
}

type miss struct {
	taint corev1.Taint
	fix   Fix
}

func newKnown(c Cluster, rules rules) *known {
	k := &known{
		rules:   rules,
		byKey:   map[string]sets.Set[corev1.Taint]{},
		spelt:   sets.New(v1alpha1.MaintenanceTaintKey),
		leases:  map[wanted][]*lease.Lease{},
		makers:  map[corev1.Taint]Object{},
		passing: sets.New[corev1.Taint](),
	}
	for _, node := range c.Nodes {
		for _, t := range nodes.Taints(node.Node) {
			k.add(t)
		}
	}
	for _, l := range c.Leases {
		k.addLease(l)
	}
	for i := range c.Windows {
		for _, t := range Declared(c.Windows[i].Spec.Taints) {
			k.add(t)
			k.passing.Insert(t)
		}
	}
	for i := range c.TolerationPolicies {
		k.addPolicy(&c.TolerationPolicies[i])
	}
	for _, template := range c.Templates {
		for _, t := range template.Taints {
			k.add(t)
			k.makers[bare(t)] = template.Object
		}
	}
	for _, pattern := range rules.expected {
		if !strings.HasSuffix(string(pattern), "*") {
			k.spelt.Insert(string(pattern))
		}
	}
	return k
}

func (k *known) addLease(l *lease.Lease) {
	for _, t := range Declared(l.Spec.Taints) {
		k.add(t)
		if !l.Spec.Permanent {
			k.passing.Insert(t)
		}
		if l.Spec.NodeSelector != nil {
			k.leases[wanted{taint: t}] = append(k.leases[wanted{taint: t}], l)
		}
		for _, name := range l.Spec.NodeNames {
			k.leases[wanted{t, name}] = append(k.leases[wanted{t, name}], l)
		}
	}
}

// leasesFor returns the leases that declare the taint and may cover the node. There can be one for each node of the
// cluster, so those that name other nodes are not looked at.
func (k *known) leasesFor(node string, t corev1.Taint) []*lease.Lease {
	return slices.Concat(k.leases[wanted{bare(t), node}], k.leases[wanted{taint: bare(t)}])
}

// addPolicy takes what a TolerationPolicy tolerates for taints that exist, or soon will.
func (k *known) addPolicy(policy *v1alpha1.TolerationPolicy) {
	maker := Object{Kind: "TolerationPolicy", Name: policy.Name}
	for _, reach := range (&pool.Policy{TolerationPolicy: policy}).Reaches() {
		t := corev1.Taint{Key: reach.Key, Value: reach.Value, Effect: reach.Effect}
		k.makers[t] = maker
		if reach.Value == pool.AnyValue {
			k.spelt.Insert(reach.Key)
		} else {
			k.add(t)
		}
	}
}

// maker returns the object that declares the taint.
func (k *known) maker(t corev1.Taint) (Object, bool) {
	object := cmp.Or(k.makers[bare(t)], k.makers[corev1.Taint{Key: t.Key, Value: pool.AnyValue, Effect: t.Effect}])
	return object, object != Object{}
}

// Declared returns the taints that a lease or a window can put on a node: NoExecute comes as NoSchedule first.
func Declared(taints v1alpha1.Taints) []corev1.Taint {
	var all []corev1.Taint
	for _, declared := range taints {
		all = append(all, declared.Core())
		if declared.Effect == corev1.TaintEffectNoExecute {
			all = append(all, ledger.Claim{Taint: declared}.Closing().Core())
		}
	}
	return all
}

// bare drops the time, so that equal taints compare equal.
func bare(t corev1.Taint) corev1.Taint {
	t.TimeAdded = nil
	return t
}

func (k *known) add(t corev1.Taint) {
	if k.byKey[t.Key] == nil {
		k.byKey[t.Key] = sets.New[corev1.Taint]()
	}
	for _, effect := range effects {
		// A template that garbles the effect may mean any.
		if effect == t.Effect || !slices.Contains(effects, t.Effect) {
			k.byKey[t.Key].Insert(corev1.Taint{Key: t.Key, Value: t.Value, Effect: effect})
		}
	}
}

func (k *known) match(t corev1.Toleration) match {
	t.TolerationSeconds = nil
	return k.matches.get(t, func() match {
		if t.Key == "" || wellknown.Listed(t.Key) && wellknown.OwnedByKubernetes(t.Key) || len(k.tolerated(t)) > 0 {
			return match{used: true}
		}
		_, owned := wellknown.OwnerOf(t.Key)
		return match{used: owned || k.spelt.Has(t.Key) || k.rules.expects(t.Key), misses: k.misses(t)}
	})
}

// tolerated returns the known taints that a toleration with a key matches, sorted.
func (k *known) tolerated(t corev1.Toleration) []corev1.Taint {
	var candidates []corev1.Taint
	if t.Operator == corev1.TolerationOpExists || taint.IsComparison(t) {
		candidates = k.byKey[t.Key].UnsortedList()
	} else {
		// A key may have a value for each tenant, so an equal one is looked up and not searched for.
		for _, effect := range effects {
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
