// Package purge works out a node with everything of ours taken off.
package purge

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/hold"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
	"github.com/taintkeeper/taintkeeper/internal/taint"
)

// Node is one node's purge.
type Node struct {
	// After still has our conditions, which take a write of their own: see hold.Conditions.
	Before, After *corev1.Node
	// Removes names what comes off.
	Removes []string
	// Left says what has to stay, and what to do about it.
	Left string
}

// Plan releases the node as the operator would if every lease were gone, and drops our other annotations.
func Plan(node *ledger.Node, now time.Time) Node {
	released, err := hold.Make(hold.Input{Node: node}, now)
	p := Node{Before: node.Node, After: released.Node.DeepCopy()}
	switch {
	case err != nil:
		p.Left = err.Error()
	case node.Unreadable != nil:
		p.Left = node.Unreadable.Error() + "; remove it, and the taints that it stood for, by hand"
	case released.Ledger.Cordon != "":
		p.Left = "our cordon stays while " + nodes.BusyWith(node.Node) + " is at work"
	}
	for _, t := range node.Spec.Taints {
		if !taint.Contains(p.After.Spec.Taints, t) {
			p.Removes = append(p.Removes, t.ToString())
		}
	}
	if node.Spec.Unschedulable && !p.After.Spec.Unschedulable {
		p.Removes = append(p.Removes, "the cordon")
	}
	p.Removes = append(p.Removes, slices.DeleteFunc(slices.Clone(node.Ledger.Marks), func(key string) bool {
		return p.After.Labels[key] != "" || p.After.Annotations[key] != ""
	})...)
	delete(p.After.Annotations, v1alpha1.MaintainedAnnotation)
	delete(p.After.Annotations, v1alpha1.ExemptAnnotation)
	for _, key := range []string{v1alpha1.LedgerAnnotation, v1alpha1.MaintainedAnnotation, v1alpha1.ExemptAnnotation} {
		_, had := node.Annotations[key]
		if _, has := p.After.Annotations[key]; had && !has {
			p.Removes = append(p.Removes, key)
		}
	}
	if _, changed := hold.Conditions(ledger.Read(p.After), now); changed {
		p.Removes = append(p.Removes, "our conditions")
	}
	return p
}
