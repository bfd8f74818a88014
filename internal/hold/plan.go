// Package hold works out what one node must look like for all the leases that want it.
//
// It goes in three steps: which leases hold the node (holds.go), which of their claims can stand side by side
// (conflicts.go), and what the node then carries (carry.go and marks.go).
package hold

import (
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/when"
)

// Input is what a node's plan is made from.
type Input struct {
	Node *ledger.Node
	// Leases has every lease that selects the node or that its ledger names. A hold whose lease is absent is released,
	// so with no leases the plan takes everything of ours off the node.
	Leases []*lease.Lease
	// Granted names the leases that have passed the limits for this node.
	Granted sets.Set[string]
	// Progress is the evictor's latest word on the node.
	Progress Progress
	// Stale lists taints that a clean-up rule removes, unless a hold relies on them.
	Stale []corev1.Taint
}

// Plan is a node as it should be.
type Plan struct {
	// Node is the node to write, or the input node itself if that is already right.
	Node   *corev1.Node
	Ledger ledger.Ledger
	// Changed is true if Node differs from the input.
	Changed bool
	// Obstacles says, by lease, what keeps it from having the node as it wants.
	Obstacles map[string][]v1alpha1.Blocker
	// Restored lists what someone took off the node and the plan puts back.
	Restored []Restored
	// Swept lists the stale taints that the plan removes.
	Swept []corev1.Taint
	// Wake is when time alone will change the plan, or zero.
	Wake time.Time
}

// Restored is a taint, or the cordon, that was put back for a lease.
type Restored struct {
	Lease string
	What  string
}

// planner carries one plan through its steps.
type planner struct {
	Input
	now time.Time
	// stamp is now as the ledger records it, rounded up so that no deadline counted from it is early.
	stamp time.Time
	// frozen names the holds for which nothing is added or put back.
	frozen sets.Set[string]
	plan   Plan
}

// Make plans the node.
func Make(in Input, now time.Time) (Plan, error) {
	p := &planner{Input: in, now: now, stamp: now.UTC().Truncate(time.Millisecond).Add(time.Millisecond), frozen: sets.New[string]()}
	p.plan = Plan{Node: in.Node.Node, Obstacles: map[string][]v1alpha1.Blocker{}}
	for _, l := range in.Leases {
		p.wakeAt(l.NextChange(now))
	}
	if in.Node.Unreadable != nil {
		for _, l := range in.Leases {
			p.obstruct(l.Name, v1alpha1.BlockLedgerUnreadable, in.Node.LeftAlone())
		}
		return p.plan, nil
	}
	holds := p.resolveConflicts(p.chooseHolds())
	if err := p.render(holds); err != nil || p.plan.Changed || !in.Progress.describes(in.Node) {
		// Progress was judged on the node as it stands, and says nothing of a node that is about to change.
		return p.plan, err
	}
	err := p.render(p.advance(holds))
	return p.plan, err
}

// render makes the node that carries these holds.
func (p *planner) render(holds []ledger.Hold) error {
	before := p.Node.Node
	node := *before
	node.Labels, node.Annotations = maps.Clone(before.Labels), maps.Clone(before.Annotations)
	next := ledger.Ledger{Version: ledger.Version, Holds: holds}
	node.Spec.Taints, next.Taints = p.carryTaints(holds)
	node.Spec.Unschedulable, next.Cordon = p.carryCordon(holds)
	next.Marks = carryMarks(&node, p.Node.Ledger.Marks, slices.ContainsFunc(holds, forWindow))

	text, err := next.Encode()
	if err != nil {
		return err
	}
	put(&node.Annotations, v1alpha1.LedgerAnnotation, text)
	p.plan.Ledger = next
	if node.Spec.Unschedulable != before.Spec.Unschedulable || !slices.Equal(node.Spec.Taints, before.Spec.Taints) ||
		!maps.Equal(node.Annotations, before.Annotations) || !maps.Equal(node.Labels, before.Labels) {
		p.plan.Node, p.plan.Changed = &node, true
	}
	return nil
}

func (p *planner) wakeAt(moment time.Time) { p.plan.Wake = when.Sooner(p.plan.Wake, moment) }

func (p *planner) obstruct(leaseName string, reason v1alpha1.BlockReason, message string) {
	p.plan.Obstacles[leaseName] = append(p.plan.Obstacles[leaseName], v1alpha1.Blocker{
		Node: p.Node.Name, Reason: reason, Message: p.Node.Name + ": " + message, NeedsPerson: true,
	})
}

// put sets a label or an annotation. An empty value removes it.
func put(entries *map[string]string, key, value string) {
	if value == "" {
		delete(*entries, key)
		return
	}
	if *entries == nil {
		*entries = map[string]string{}
	}
	(*entries)[key] = value
}
