// Package leasestatus works out a lease's status from its nodes.
package leasestatus

import (
	"fmt"
	"slices"
	"time"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/condition"
	"github.com/taintkeeper/taintkeeper/internal/drain"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/limit"
	"github.com/taintkeeper/taintkeeper/internal/phrase"
	"github.com/taintkeeper/taintkeeper/internal/when"
)

// Input is a lease with all that is known about it.
type Input struct {
	Lease *lease.Lease
	// Nodes are those that the lease selects or holds.
	Nodes []Node
	// Verdict is nil if no limit concerns the lease now.
	Verdict *limit.Verdict
}

// Node is one of a lease's nodes.
type Node struct {
	*ledger.Node
	// Leases returns all the node's leases. It is asked only of a node that is not as this lease wants it.
	Leases func() []*lease.Lease
	Report drain.Report
	// Failure is zero unless the last write to the node failed.
	Failure Failure
}

// Failure says why, and since when, a node cannot be written.
type Failure struct {
	Message string
	Since   time.Time
}

// Result is a status, with what is too long to be stored in it.
type Result struct {
	Status v1alpha1.NodeTaintLeaseStatus
	// Blockers is the whole list, of which the status has the start.
	Blockers []v1alpha1.Blocker
	// Wake is when time alone will change the status, or zero.
	Wake time.Time
}

// Of returns the lease's status.
func Of(in Input, now time.Time) Result {
	l, s := in.Lease, take(in, now)
	status := *l.Status.DeepCopy()
	status.Phase, status.ExpirationTime = phase(l, s, now), v1alpha1.NewTime(s.end)
	status.Nodes, status.Pods = s.nodes, s.pods
	status.Blockers, status.Staying = capped(s.blockers), capped(s.staying)
	if l.Spec.Permanent && in.Verdict != nil && in.Verdict.Passed() {
		status.AdmittedGeneration = l.Generation
	}
	conditions := condition.Observe(&status.Observed, l.Generation, now)
	conditions.SetHealth(health(in, s, now))
	setDrained(conditions, l, s)
	setExpired(conditions, s.end, status.Phase)
	if l.Expired(now) && s.nodes.Held > 0 && !overdue(l, s, now) {
		s.wake = when.Sooner(s.wake, l.End.Add(releaseTime))
	}
	return Result{Status: status, Blockers: s.blockers, Wake: s.wake}
}

func capped(list []v1alpha1.Blocker) []v1alpha1.Blocker {
	return slices.Clone(list[:min(len(list), v1alpha1.MaxListed)])
}

// drained reports whether the lease has all its nodes, and they are all empty.
func (s survey) drained() bool {
	return s.nodes.Held > 0 && s.nodes.Drained == s.nodes.Held && s.unsettled == 0 && s.lacking == 0
}

func phase(l *lease.Lease, s survey, now time.Time) v1alpha1.LeasePhase {
	switch {
	case overdue(l, s, now):
		return v1alpha1.LeaseOverdue
	case s.nodes.Held == 0 && l.Expired(now):
		return v1alpha1.LeaseExpired
	case s.nodes.Held == 0:
		return v1alpha1.LeasePending
	case !l.Evicts():
		return v1alpha1.LeaseActive
	case s.nodes.Drained == s.nodes.Held:
		return v1alpha1.LeaseDrained
	}
	return v1alpha1.LeaseDraining
}

// releaseTime is how long after its end a lease that is releasing its nodes goes without being called overdue.
const releaseTime = 30 * time.Second

func overdue(l *lease.Lease, s survey, now time.Time) bool {
	return s.nodes.Held > 0 && l.Expired(now) && (l.Keeps(now) || l.Paused || l.Expired(now.Add(-releaseTime)))
}

func setDrained(conditions condition.Writer, l *lease.Lease, s survey) {
	switch {
	case !l.Evicts():
		conditions.Set(v1alpha1.ConditionDrained, false, "NoEviction", "the lease has no NoExecute taint, and evicts nothing")
	case s.nodes.Held == 0:
		conditions.Set(v1alpha1.ConditionDrained, false, "NoNodeHeld", "the lease holds no node")
	case s.drained():
		conditions.Set(v1alpha1.ConditionDrained, true, "Drained", "the pods are gone and their volumes detached")
	case s.lacking > 0:
		conditions.Set(v1alpha1.ConditionDrained, false, "NodesLacking", phrase.Count(s.lacking, "named node")+" missing or exempt")
	default:
		conditions.Set(v1alpha1.ConditionDrained, false, "Draining", drainProgress(s))
	}
}

// setExpired goes by the phase, so that whoever waits for the condition finds the nodes released, unless they stay held.
func setExpired(conditions condition.Writer, end time.Time, phase v1alpha1.LeasePhase) {
	switch {
	case end.IsZero():
		conditions.Set(v1alpha1.ConditionExpired, false, "Permanent", "the lease has no end")
	case phase == v1alpha1.LeaseExpired || phase == v1alpha1.LeaseOverdue:
		conditions.Set(v1alpha1.ConditionExpired, true, "Expired", "the lease ended at "+format(end))
	default:
		conditions.Set(v1alpha1.ConditionExpired, false, "NotExpired", "the lease ends at "+format(end))
	}
}

func drainProgress(s survey) string {
	return fmt.Sprintf("%d of %s drained, %s to go", s.nodes.Drained, phrase.Count(max(s.nodes.Selected, s.nodes.Held), "node"), phrase.Count(s.pods.Remaining, "pod"))
}

func format(moment time.Time) string { return moment.UTC().Format(time.RFC3339) }
