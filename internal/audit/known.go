package audit

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
	"github.com/taintkeeper/taintkeeper/internal/pool"
	"github.com/taintkeeper/taintkeeper/internal/taint"
)

// known holds every taint that a toleration could be meant for.
type known struct {
	rules rules
	// byKey holds the taints that are on a node, or that something will put there.
	byKey map[string]sets.Set[corev1.Taint]
	// spelt holds the keys, beside the well-known ones, that are taken to be spelt right.
	spelt sets.Set[string]
	// leases and makers say who declares a taint. Only an audit of nodes needs the first, which is the costly one.
	leases func() map[wanted][]*lease.Lease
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

func newKnown(c Cluster, rules rules) *known {
	k := &known{
		rules:   rules,
		byKey:   map[string]sets.Set[corev1.Taint]{},
		spelt:   sets.New(v1alpha1.MaintenanceTaintKey),
		leases:  sync.OnceValue(func() map[wanted][]*lease.Lease { return byWant(c.Leases) }),
		makers:  map[corev1.Taint]Object{},
		passing: sets.New[corev1.Taint](),
		matches: memo[corev1.Toleration, match]{},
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
	}
}

func byWant(leases []*lease.Lease) map[wanted][]*lease.Lease {
	index := make(map[wanted][]*lease.Lease, len(leases))
	for _, l := range leases {
		for _, t := range Declared(l.Spec.Taints) {
			if l.Spec.NodeSelector != nil {
				index[wanted{taint: t}] = append(index[wanted{taint: t}], l)
			}
			for _, name := range l.Spec.NodeNames {
				index[wanted{t, name}] = append(index[wanted{t, name}], l)
			}
		}
	}
	return index
}

// leasesFor returns the leases that declare the taint and may cover the node. There can be one for each node of the
// cluster, so those that name other nodes are not looked at.
func (k *known) leasesFor(node string, t corev1.Taint) []*lease.Lease {
	return slices.Concat(k.leases()[wanted{bare(t), node}], k.leases()[wanted{taint: bare(t)}])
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
	for _, effect := range taint.Effects {
		// A template that garbles the effect may mean any.
		if effect == t.Effect || !slices.Contains(taint.Effects, t.Effect) {
			k.byKey[t.Key].Insert(corev1.Taint{Key: t.Key, Value: t.Value, Effect: effect})
		}
	}
}
