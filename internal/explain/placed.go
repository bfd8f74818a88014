package explain

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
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
	for _, l := range e.holders(node) {
		p.Evictions = append(p.Evictions, e.underLease(pod, node, l, e.now)...)
	}
	for _, next := range e.upcoming(node) {
		taken, _ := e.Take(node, next.lease, next.Start)
		for _, eviction := range e.underLease(pod, taken, next.lease, next.Start) {
			eviction.Upcoming = true
			p.Evictions = append(p.Evictions, eviction)
		}
	}
	for _, entry := range inventory.Of(e.auditor, node) {
		// Kubernetes acts on a real taint by its own rules, unless a lease has put it there by the same ones.
		recorded, _ := node.Ledger.Entry(v1alpha1.NewTaint(entry.Taint))
		if entry.Taint.Effect == corev1.TaintEffectNoExecute && (entry.Lease == "" || recorded.Origin != ledger.Ours) {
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

func (e explainer) holders(node *ledger.Node) []*lease.Lease {
	return slices.DeleteFunc(slices.Clone(e.Leases), func(l *lease.Lease) bool {
		_, held := node.Ledger.Hold(l.Name)
		return !held
	})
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
	stay := taint.Stay(pod.Spec.Tolerations, entry.Taint)
	if stay == taint.Forever {
		eviction.Outcome, eviction.Why = preview.Stays, "tolerates the taint for ever"
		return eviction
	}
	from := cmp.Or(entry.Since, e.now)
	if pod.CreationTimestamp.After(from) {
		from = pod.CreationTimestamp.Time
	}
	eviction.Outcome, eviction.Due = preview.Goes, from.Add(stay).UTC()
	eviction.Why = "is deleted by Kubernetes, whatever its budget says; the time is an estimate, since Kubernetes does not show its timers"
	return eviction
}

func newEviction(pod *corev1.Pod, entry inventory.Entry) Eviction {
	eviction := Eviction{Entry: entry, Toleration: tolerationFor(entry.Taint)}
	if taint.FirstMatch(pod.Spec.Tolerations, entry.Taint) < 0 {
		eviction.NearMiss = nearest(pod, entry.Taint)
	}
	return eviction
}
