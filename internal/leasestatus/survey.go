package leasestatus

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/condition"
	"github.com/taintkeeper/taintkeeper/internal/drain"
	"github.com/taintkeeper/taintkeeper/internal/hold"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/when"
)

// survey sums up a lease's nodes.
type survey struct {
	nodes v1alpha1.LeaseNodeCounts
	pods  v1alpha1.LeasePodCounts
	// unsettled counts the nodes that are not yet written as the lease wants them, and exempt those freed from it.
	unsettled, exempt int
	// cameBack counts the nodes that were taken while down, and now need a slot to be drained.
	cameBack int
	// lacking counts the named nodes that are missing or exempt. Whoever waits for Drained means those too.
	lacking           int
	blockers, staying []v1alpha1.Blocker
	end, wake         time.Time
}

func take(in Input, now time.Time) survey {
	s := survey{end: in.Lease.End, wake: in.Lease.NextChange(now)}
	missing := sets.New(in.Lease.Spec.NodeNames...)
	for _, node := range in.Nodes {
		missing.Delete(node.Name)
		s.add(in.Lease, node, now)
	}
	s.lacking = max(len(in.Lease.Spec.NodeNames)-int(s.nodes.Selected), 0)
	if in.Lease.Started(now) && !in.Lease.Expired(now) {
		for name := range missing {
			s.blockers = append(s.blockers, v1alpha1.Blocker{
				Node: name, Reason: v1alpha1.BlockNodeNotFound, Message: name + ": there is no such node; it is taken when it appears",
			})
		}
	}
	slices.SortFunc(s.blockers, mostPressingFirst)
	slices.SortFunc(s.staying, mostPressingFirst)
	return s
}

func (s *survey) add(l *lease.Lease, node Node, now time.Time) {
	h, held := node.Ledger.Hold(l.Name)
	covered := l.Covers(node.Node.Node)
	if covered {
		s.nodes.Selected++
	} else if l.Nodes.Matches(node.Node.Node) {
		s.exempt++
	}
	if held {
		s.nodes.Held++
		s.end = when.Sooner(s.end, l.EndOn(h.Until))
		s.addDrain(h, node.Report)
		if h.WasDown && hold.NeedsGrant(l, node.Node) {
			s.cameBack++
		}
	}
	wanted := covered && l.Keeps(now) && (held || !l.Expired(now))
	if wanted != held || (held && !satisfies(node.Node, h, l)) {
		s.unsettled++
	} else if !h.Evicts() || h.Drained() {
		return
	}
	if wanted && hold.MayBeObstructed(l, node.Node) {
		// The writer's own plan says what stands in its way. A plan that fails shows up as the writer's failure.
		plan, _ := hold.Make(hold.Input{Node: node.Node, Leases: node.Leases(), Granted: sets.New(l.Name)}, now)
		s.blockers = append(s.blockers, plan.Obstacles[l.Name]...)
	}
	if node.Failure.Message != "" {
		s.addFailure(l, node, now)
	}
}

func (s *survey) addFailure(l *lease.Lease, node Node, now time.Time) {
	limit := node.Failure.Since.Add(l.Patience())
	exhausted := !now.Before(limit)
	if !exhausted {
		s.wake = when.Sooner(s.wake, limit)
	}
	s.blockers = append(s.blockers, v1alpha1.Blocker{
		Node: node.Name, Reason: v1alpha1.BlockWriteRefused, Message: condition.Clip(node.Name + ": " + node.Failure.Message),
		NeedsPerson: exhausted, TimedOut: exhausted && l.Eviction.Timeout != "",
	})
}

func (s *survey) addDrain(h ledger.Hold, report drain.Report) {
	if h.Drained() && report.Remaining == 0 {
		s.nodes.Drained++
	}
	s.pods.Remaining += int32(report.Remaining)
	s.pods.Blocked += int32(report.Blocked)
	s.pods.Staying += int32(len(report.Staying))
	s.blockers = append(s.blockers, report.Blockers...)
	s.staying = append(s.staying, report.Staying...)
}

// satisfies reports whether the hold is the lease as it now stands, and the node carries all of it.
func satisfies(node *ledger.Node, h ledger.Hold, l *lease.Lease) bool {
	recorded := h.Owner == l.Spec.Owner && h.Reason == l.Spec.Reason && h.Until.Equal(l.End) &&
		h.Cordon == l.Spec.Cordon && h.Mode == l.Eviction.Mode &&
		slices.EqualFunc(h.Claims, l.Spec.Taints, func(c ledger.Claim, t v1alpha1.Taint) bool { return c.Taint == t })
	missing := func(t v1alpha1.Taint) bool { return !node.Carries(t) }
	return recorded && (node.Spec.Unschedulable || !h.Cordon) && !slices.ContainsFunc(hold.Carried(h), missing)
}

func mostPressingFirst(a, b v1alpha1.Blocker) int {
	rank := func(blocker v1alpha1.Blocker) int {
		switch {
		case blocker.TimedOut:
			return 0
		case blocker.NeedsPerson:
			return 1
		case blocker.Reason != v1alpha1.BlockTerminating:
			return 2
		}
		return 3
	}
	return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Node, b.Node), cmp.Compare(a.Pod, b.Pod), cmp.Compare(a.Message, b.Message))
}
