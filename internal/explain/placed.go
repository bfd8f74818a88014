package explain

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/drain"
	"github.com/taintkeeper/taintkeeper/internal/inventory"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/preview"
	"github.com/taintkeeper/taintkeeper/internal/taint"
)

// Placed says when a pod must leave its node.
type Placed struct {
	Node        string `json:"node"`
	NodeMissing bool   `json:"nodeMissing,omitempty"`
	Terminating bool   `json:"terminating,omitempty"`
	// Evictions has one entry for each lease, window or other NoExecute taint that bears on the pod, the soonest first.
	Evictions []Eviction `json:"evictions,omitempty"`
	// FailoverSeconds is how long it would stay on a node that became unreachable. Nil stands for ever.
	FailoverSeconds *int64 `json:"failoverSeconds,omitempty"`
}

// Eviction is what one NoExecute taint means for the pod.
type Eviction struct {
	inventory.Entry
	Outcome preview.Outcome `json:"outcome"`
	Due     time.Time       `json:"due,omitzero"`
	Why     string          `json:"why"`
	// Upcoming is true if the lease or window has yet to take the node, so that Due is only the earliest time.
	Upcoming bool      `json:"upcoming,omitempty"`
	Paused   bool      `json:"paused,omitempty"`
	NearMiss *NearMiss `json:"nearMiss,omitempty"`
	// Toleration is one that would let the pod stay, if it came first.
	Toleration corev1.Toleration `json:"toleration"`
}

func (e explainer) placed(pod *corev1.Pod) *Placed {
	p := &Placed{Node: pod.Spec.NodeName, Terminating: pod.DeletionTimestamp != nil}
	unreachable := corev1.Taint{Key: corev1.TaintNodeUnreachable, Effect: corev1.TaintEffectNoExecute}
	if stay := taint.Stay(pod.Spec.Tolerations, unreachable); stay != taint.Forever {
		p.FailoverSeconds = new(int64(stay / time.Second))
	}
	i := slices.IndexFunc(e.Nodes, func(node *ledger.Node) bool { return node.Name == p.Node })
	if p.NodeMissing = i < 0; p.NodeMissing {
		return p
	}
	node := e.Nodes[i]
	acting := sets.New[string]()
	for _, l := range e.holders(node) {
		p.Evictions = append(p.Evictions, e.underLease(pod, node, l, e.now)...)
		if !l.Paused {
			acting.Insert(l.Name)
		}
	}
	for _, next := range e.upcoming(node) {
		taken, _ := e.Take(node, next.lease, next.Start)
		for _, eviction := range e.underLease(pod, taken, next.lease, next.Start) {
			eviction.Upcoming = true
			p.Evictions = append(p.Evictions, eviction)
		}
	}
	for _, entry := range inventory.Of(e.auditor, node) {
		// Kubernetes acts on a real taint by its own rules, even if the lease is paused or gone. That is no news only
		// while the lease that put it there acts by the same ones.
		recorded, _ := node.Ledger.Entry(v1alpha1.NewTaint(entry.Taint))
		if entry.Taint.Effect == corev1.TaintEffectNoExecute && (!acting.Has(entry.Lease) || recorded.Origin != ledger.Ours) {
			p.Evictions = slices.DeleteFunc(p.Evictions, func(other Eviction) bool {
				return other.Paused && other.Lease == entry.Lease && other.Name() == entry.Name()
			})
			p.Evictions = append(p.Evictions, e.underKubernetes(pod, entry))
		}
	}
	slices.SortStableFunc(p.Evictions, func(a, b Eviction) int {
		if a.Due.IsZero() || b.Due.IsZero() {
			return b.Due.Compare(a.Due)
		}
		return a.Due.Compare(b.Due)
	})
	return p
}

// holders returns the leases that hold the node. For one that could not be read, the ledger's record stands in.
func (e explainer) holders(node *ledger.Node) []*lease.Lease {
	var holders []*lease.Lease
	for _, h := range node.Ledger.Holds {
		if l := lease.Named(e.Leases, h.Lease); l != nil {
			holders = append(holders, l)
		} else if e.Unread != nil {
			holders = append(holders, e.standIn(node, h))
		}
	}
	return holders
}

func (e explainer) standIn(node *ledger.Node, h ledger.Hold) *lease.Lease {
	object := &v1alpha1.NodeTaintLease{Spec: v1alpha1.NodeTaintLeaseSpec{Permanent: h.Permanent(), Eviction: &v1alpha1.Eviction{Mode: h.Mode}}}
	object.Name, object.Spec.NodeNames = h.Lease, []string{node.Name}
	for _, claim := range h.Claims {
		object.Spec.Taints = append(object.Spec.Taints, claim.Taint)
	}
	l := lease.Parse(object, e.Policy)
	l.Start, l.End, l.Paused = h.Since, h.Until, l.Paused || h.Paused
	return l
}

func (e explainer) underLease(pod *corev1.Pod, node *ledger.Node, l *lease.Lease, at time.Time) []Eviction {
	h, _ := node.Ledger.Hold(l.Name)
	if !h.Evicts() {
		return nil
	}
	verdict := e.Judge(pod, node, l, at)
	i := slices.IndexFunc(h.Claims, func(c ledger.Claim) bool {
		return c.Evicts() && cmp.Or(verdict.Taint, c.String()) == c.String()
	})
	if i < 0 {
		return nil
	}
	eviction := newEviction(pod, inventory.Entry{Taint: h.Claims[i].Core(), Nodes: []string{node.Name}, Since: h.Claims[i].Since}.HeldBy(h))
	eviction.Outcome, eviction.Due, eviction.Why, eviction.Paused = verdict.Outcome, verdict.Due, verdict.Why, l.Paused
	return []Eviction{eviction}
}

func (e explainer) underKubernetes(pod *corev1.Pod, entry inventory.Entry) Eviction {
	eviction := newEviction(pod, entry)
	// An Immediate hold has Kubernetes' own rules.
	claim := ledger.Claim{Taint: v1alpha1.NewTaint(entry.Taint), Since: cmp.Or(entry.Since, e.now)}
	switch fate := e.Home.FateOf(pod, ledger.Hold{Claims: []ledger.Claim{claim}, Mode: v1alpha1.ModeImmediate}); fate.Outcome {
	case drain.Ignored:
		eviction.Outcome, eviction.Why = preview.Stays, "is a mirror pod or a window's Job, and goes on running"
	case drain.Stays:
		eviction.Outcome, eviction.Why = preview.Stays, "tolerates the taint for ever"
	case drain.Leaves:
		eviction.Outcome, eviction.Due = preview.Goes, fate.Deadline.UTC()
		eviction.Why = "is deleted by Kubernetes, whatever its budget says; the time is an estimate, since Kubernetes does not show its timers"
	}
	return eviction
}

func newEviction(pod *corev1.Pod, entry inventory.Entry) Eviction {
	eviction := Eviction{Entry: entry, Toleration: tolerationFor(entry.Taint)}
	if taint.FirstMatch(pod.Spec.Tolerations, entry.Taint) < 0 {
		eviction.NearMiss = nearest(pod, entry.Taint)
	}
	return eviction
}
