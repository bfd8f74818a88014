package audit

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/wellknown"
)

const (
	maxTaints = 5
	// MaxChangesPerMinute is how often a node's taints may change before they count as flapping.
	MaxChangesPerMinute = 5
)

// Nodes audits every node.
func (a *Auditor) Nodes() []Finding {
	var findings []Finding
	for _, node := range a.cluster.Nodes {
		findings = append(findings, a.Node(node)...)
	}
	return findings
}

// Node audits one node.
func (a *Auditor) Node(node *ledger.Node) []Finding {
	var findings []Finding
	for _, item := range a.Inventory(node) {
		if finding, found := a.stale(node, item); found {
			findings = append(findings, finding)
		}
	}
	if count := len(node.Spec.Taints); count > maxTaints {
		findings = append(findings, Finding{
			Check:   TooManyTaints,
			Message: fmt.Sprintf("has %d taints, and a pod must tolerate each", count),
			Remedy:  "remove those that have served their purpose, or merge them",
		})
	}
	if a.cluster.Changes[node.Name] > MaxChangesPerMinute {
		findings = append(findings, Finding{
			Check:   FlappingTaints,
			Message: fmt.Sprintf("its taints change more than %d times a minute", MaxChangesPerMinute),
			Remedy:  "look for two tools that undo each other's work, or for a failing kubelet",
		})
	}
	return finish(findings, Object{Kind: "Node", Name: node.Name}, ignoredChecks(node))
}

// StaleTaints returns the node's taints for which a Remove rule has fallen due.
func (a *Auditor) StaleTaints(node *ledger.Node) []corev1.Taint {
	var due []corev1.Taint
	for _, finding := range a.Node(node) {
		if finding.Due(a.now) {
			i := slices.IndexFunc(node.Spec.Taints, func(t corev1.Taint) bool { return t.ToString() == finding.Taint })
			due = append(due, node.Spec.Taints[i])
		}
	}
	return due
}

func (a *Auditor) stale(node *ledger.Node, item Item) (Finding, bool) {
	t := item.Taint
	rule := closest(a.rules.taints, t.Key, nil, rule{olderThan: DefaultStaleAfter})
	_, inLedger := node.Ledger.Entry(v1alpha1.NewTaint(t))
	// A rule can name another system's leftovers, but not those of Kubernetes.
	overruled := rule.named && !wellknown.OwnedByKubernetes(t.Key)
	if node.Unreadable != nil || inLedger || a.rules.expects(t.Key) ||
		item.Source == SourceLease || item.Source == SourceSystem && !overruled {
		return Finding{}, false
	}
	finding := describeStale(item)
	if !reached(rule.dueAt(item.Since), a.now) {
		finding.Check, finding.NextChange = UnownedTaint, rule.dueAt(item.Since)
	}
	if rule.remove && overruled && !v1alpha1.IsExempt(node) {
		// Anyone can write timeAdded, so a removal counts from our own record alone.
		finding.RemovalTime = rule.dueAt(a.cluster.Ages.TaintSince(node.Node, t))
	}
	return finding, true
}

func describeStale(item Item) Finding {
	finding := Finding{Check: StaleTaint, Taint: item.Taint.ToString(), Since: item.Since}
	switch {
	case item.Cordon:
		finding.Check = ForgottenCordon
		finding.Message = "is cordoned, and no lease says by whom or why"
		finding.Remedy = "uncordon it, or give the cordon an owner with kubectl taintkeeper adopt"
	case item.Source == SourceSystem:
		finding.Message = fmt.Sprintf("taint %s is left over from %s", finding.Taint, item.Owner)
		finding.Remedy = "remove it"
	default:
		finding.Message = fmt.Sprintf("taint %s has no known owner", finding.Taint)
		finding.Remedy = "remove it, give it an owner with kubectl taintkeeper adopt, or list it in expectedTaints"
	}
	return finding
}
