package audit

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
	"github.com/taintkeeper/taintkeeper/internal/taint"
	"github.com/taintkeeper/taintkeeper/internal/wellknown"
)

const (
	maxTaints = 5
	// MaxChangesPerMinute is how often a node's taints may change before they count as flapping.
	MaxChangesPerMinute = 5
)

// Source is the kind of owner that a taint has.
type Source string

// The sources.
const (
	// SourceLease is a lease that holds the taint, or is about to.
	SourceLease Source = "Lease"
	// SourceSystem is a well-known system, or an object that declares the taint, such as a Karpenter NodePool.
	SourceSystem Source = "System"
	// SourceExpected is the policy's expectedTaints.
	SourceExpected Source = "Expected"
	// SourceUnknown is no owner that we know of.
	SourceUnknown Source = "Unknown"
)

// Item is a taint on a node, or the node's cordon, with all that is known about it.
type Item struct {
	Taint corev1.Taint
	// Cordon is true for the taint that stands for the cordon.
	Cordon bool
	Source Source
	// Owner is the first lease's owner, or the system's name.
	Owner string
	// Holds are those of the leases that hold it.
	Holds []ledger.Hold
	// Since is when it was added, at the latest, or zero if that is unknown.
	Since time.Time
}

// Inventory lists the node's taints and its cordon, ours or not.
func (a *Auditor) Inventory(node *ledger.Node) []Item {
	var items []Item
	for _, t := range nodes.Taints(node.Node) {
		item := Item{Taint: t, Cordon: t.Key == corev1.TaintNodeUnschedulable && node.Spec.Unschedulable}
		for _, hold := range node.Ledger.Holds {
			if item.Cordon && hold.Cordon || claims(hold, t) {
				item.Holds = append(item.Holds, hold)
			}
		}
		item.Source, item.Owner = a.owner(node, item)
		item.Since = a.since(node, item)
		items = append(items, item)
	}
	return items
}

func claims(hold ledger.Hold, t corev1.Taint) bool {
	return slices.ContainsFunc(hold.Claims, func(c ledger.Claim) bool {
		return slices.Contains(Declared(v1alpha1.Taints{c.Taint}), bare(t))
	})
}

func (a *Auditor) owner(node *ledger.Node, item Item) (Source, string) {
	if len(item.Holds) > 0 {
		return SourceLease, item.Holds[0].Owner
	}
	for _, l := range a.known.leasesFor(node.Name, item.Taint) {
		if l.Keeps(a.now) && l.Covers(node.Node) {
			return SourceLease, l.Spec.Owner
		}
	}
	system, known := wellknown.OwnerOf(item.Taint.Key)
	maker, made := a.known.maker(item.Taint)
	switch tool := nodes.BusyWith(node.Node); {
	case item.Cordon && tool != "":
		return SourceSystem, tool
	case known && !item.Cordon:
		return SourceSystem, system.Name
	case made:
		return SourceSystem, maker.String()
	case a.rules.expects(item.Taint.Key):
		return SourceExpected, ""
	}
	return SourceUnknown, ""
}

func (a *Auditor) since(node *ledger.Node, item Item) time.Time {
	if since := a.cluster.Ages.TaintSince(node.Node, item.Taint); !since.IsZero() {
		return since
	}
	if entry, found := node.Ledger.Entry(v1alpha1.NewTaint(item.Taint)); found {
		return entry.Since
	}
	if item.Taint.TimeAdded != nil {
		return item.Taint.TimeAdded.Time
	}
	if len(item.Holds) > 0 {
		return item.Holds[0].Since
	}
	return time.Time{}
}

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

// untolerated returns the taints that keep a pod with these tolerations off a node.
func untolerated(taints []corev1.Taint, tolerations []corev1.Toleration) []corev1.Taint {
	return slices.DeleteFunc(slices.Clone(taints), func(t corev1.Taint) bool {
		return !taint.Repels(t) || taint.FirstMatch(tolerations, t) >= 0
	})
}
