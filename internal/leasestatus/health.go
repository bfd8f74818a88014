package leasestatus

import (
	"fmt"
	"time"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/condition"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/phrase"
)

// health gives the first thing that a reader should know about the lease.
func health(in Input, s survey, now time.Time) condition.Health {
	l := in.Lease
	settled := s.unsettled == 0 && len(s.blockers) == 0 && (!l.Evicts() || s.nodes.Drained == s.nodes.Held)
	switch {
	case overdue(l, s, now):
		return condition.Stalled("Overdue", overdueMessage(in, s))
	case l.Expired(now) && settled && s.nodes.Held == 0:
		return condition.Ready("Expired", "the lease ended at "+format(l.End)+" and holds no node")
	case l.Invalid != nil:
		return condition.Stalled("InvalidSpec", l.Invalid.Error())
	case l.RecreatedBy != "":
		return condition.Stalled("NeedsStartTime", fmt.Sprintf(
			"%s may create this lease again, and a bare duration would then replay the drain; set startTime or expirationTime", l.RecreatedBy))
	case settled:
		return atRest(l, s, now)
	case l.Paused:
		return condition.Reconciling("Paused", "paused: no node is taken and no pod evicted until "+
			v1alpha1.PausedAnnotation+" is removed from the lease and the TaintPolicy")
	case len(s.blockers) > 0 && s.blockers[0].NeedsPerson:
		return condition.Stalled(string(s.blockers[0].Reason), summary(s.blockers))
	case in.Verdict != nil && !in.Verdict.Passed():
		return in.Verdict.Refusal
	case len(s.blockers) > 0:
		return condition.Reconciling(string(s.blockers[0].Reason), summary(s.blockers))
	case s.unsettled > 0:
		return condition.Reconciling("Progressing", phrase.Count(s.unsettled, "node")+" to be written")
	}
	return condition.Reconciling("Draining", drainProgress(s))
}

func overdueMessage(in Input, s survey) string {
	message := fmt.Sprintf("the lease ended at %s and still holds %s; renew it, or delete it to release",
		format(in.Lease.End), phrase.Count(s.nodes.Held, "node"))
	if s.cameBack > 0 && in.Verdict != nil && !in.Verdict.Passed() {
		message += ". A node that has come back is not drained yet: " + in.Verdict.Refusal.Message
	}
	return message
}

func atRest(l *lease.Lease, s survey, now time.Time) condition.Health {
	remarks := ""
	if s.exempt > 0 {
		remarks += fmt.Sprintf("; %s marked %s", phrase.Count(s.exempt, "node"), v1alpha1.ExemptAnnotation)
	}
	if l.Paused {
		remarks += "; paused"
	}
	switch {
	case !l.Started(now):
		return condition.Ready("NotStarted", "the lease begins at "+format(l.Start)+remarks)
	case s.nodes.Held == 0 && s.exempt > 0:
		return condition.Ready("NodesExempt", "the lease holds no node"+remarks)
	case s.nodes.Held == 0:
		return condition.Ready("NoNodesMatch", "the selector matches no node; one that comes to match is taken"+remarks)
	case l.Evicts():
		return condition.Ready("Drained", phrase.Count(s.nodes.Held, "node")+" held and drained"+remarks)
	}
	return condition.Ready("Held", phrase.Count(s.nodes.Held, "node")+" held"+remarks)
}

func summary(blockers []v1alpha1.Blocker) string {
	if len(blockers) == 1 {
		return blockers[0].Message
	}
	return fmt.Sprintf("%s (and %d more: see status.blockers)", blockers[0].Message, len(blockers)-1)
}
