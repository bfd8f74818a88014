package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
	"github.com/taintkeeper/taintkeeper/internal/phrase"
	"github.com/taintkeeper/taintkeeper/internal/when"
)

const (
	// untakenAfter is how long a lease may wait for its node before the gates are asked again on its behalf.
	untakenAfter = 2 * time.Second
	// afterDeletion is how long a drain may go on once onTimeout: Delete has come into force.
	afterDeletion = 30 * time.Minute
)

// beginWork moves on from Draining whatever else has happened, since outside tooling may be at work already.
func (s *stepper) beginWork() {
	hold, _ := s.node.Ledger.Hold(s.lease.Name)
	if s.Next.Stage == v1alpha1.StageDraining && !s.Next.Failed() && hold.WorkBegun {
		s.enter(v1alpha1.StageWorking)
		s.Next.BootID = hold.BootID
		s.tell(false, "NodeDrained", "drained; the work is done when: "+string(s.Next.Work.DoneWhen))
	}
}

func (s *stepper) drain() {
	if s.take(v1alpha1.DoneAnnotation) {
		s.tell(true, "SignalIgnored", v1alpha1.DoneAnnotation+" came before the node was drained; set it again once the work is done")
	}
	hold, held := s.node.Ledger.Hold(s.lease.Name)
	withdrawal, failure := s.withdrawal(held), cmp.Or(s.Next.GivingUp, s.drainFailure(hold))
	switch {
	case withdrawal == "" && failure == "":
		s.Waits = "waits to be drained"
		if ready := meta.FindStatusCondition(s.lease.Status.Conditions, v1alpha1.ConditionReady); ready != nil {
			s.Waits += ": " + ready.Message
		}
		s.wakeAt(s.Next.Closes)
		if due := s.Next.Since.Add(untakenAfter); !held {
			s.wakeAt(due)
			s.untaken = s.untaken || !s.Now.Before(due)
		}
	case held && hold.Evicts() && (!hold.Paused || !v1alpha1.IsPaused(s.Turn.Lease)):
		// The node could be called drained, and its work begin, in the instant before a release. Once the ledger shows
		// a pause that the lease still has, it cannot.
		s.lease.Annotations[v1alpha1.PausedAnnotation] = pausedToRelease
		s.Waits, s.Next.GivingUp = "waits for its drain to stop", failure
	case failure != "":
		s.fail(failure)
	default:
		s.drop("NodeReleased", "released before its work began, since "+withdrawal)
	}
}

// withdrawal says why a node whose work has not begun is to be let go, or returns "".
func (s *stepper) withdrawal(held bool) string {
	switch {
	case s.window == nil:
		return "the window was deleted"
	case !s.Now.Before(s.Next.Closes):
		return "the window closed"
	case s.window.Invalid == nil && !s.window.Nodes.Matches(s.node.Core()):
		return "the window no longer selects it"
	case held:
		return ""
	// The lease is still waiting for room under the cluster's limits, so the node has not truly begun.
	case s.halted:
		return "the roll is halted"
	case len(s.window.Spec.Gates) > 0 && s.Gates.State >= GatesClosed:
		return "a gate closed"
	case nodes.BusyWith(s.node.Core()) != "":
		return nodes.BusyWith(s.node.Core()) + " is at work on it"
	case s.window.Invalid != nil:
		return ""
	}
	if limit := s.lostSlot(s.node); limit != "" {
		return limit + " no longer has room for it"
	}
	return ""
}

// drainFailure says why the drain is to be given up, or returns "".
func (s *stepper) drainFailure(hold ledger.Hold) string {
	if v1alpha1.Signalled(s.lease, v1alpha1.SkipAnnotation) {
		return "a person skipped it"
	}
	blockers, eviction := s.lease.Status.Blockers, s.lease.Spec.Eviction
	i := slices.IndexFunc(blockers, func(b v1alpha1.Blocker) bool { return b.TimedOut })
	// Status may still show the timeout from before an edit.
	if i < 0 || eviction == nil || s.lease.Status.ObservedGeneration != s.lease.Generation {
		return ""
	}
	if eviction.OnTimeout == v1alpha1.TimeoutDelete {
		if end := when.Later(hold.Since, hold.ResumedAt).Add(eviction.Timeout.Or(0) + afterDeletion); s.Now.Before(end) {
			s.wakeAt(end)
			return ""
		}
	}
	return fmt.Sprintf("its drain timed out after %s (%s)", eviction.Timeout, blockers[i].Message)
}

// comeBack releases the node once nothing is at work on it and it is Ready.
func (s *stepper) comeBack() {
	switch tool := nodes.BusyWith(s.node.Core()); {
	case len(s.running[s.lease.Name]) > 0 || (s.Next.JobSeen && !s.Jobs.Known):
		s.await("its Job to stop")
	case nodes.Down(s.node.Core()):
		s.await("the node to be Ready")
	case tool != "":
		s.await(tool + " to finish")
	default:
		s.enter(v1alpha1.StageSoaking)
	}
}

func (s *stepper) soak() {
	_, held := s.node.Ledger.Hold(s.lease.Name)
	daemons := s.Daemons[s.node.Name]
	var waits string
	switch {
	case held:
		waits = "the node to be released"
	case nodes.Down(s.node.Core()):
		waits = "the node to be Ready"
	case daemons.Problem != nil:
		waits = "its DaemonSet pods to be read: " + daemons.Problem.Error()
	case !daemons.Known:
		// As after a restart. That is no news of the node, so the soak neither starts over nor fails.
		s.Waits = "waits for its DaemonSet pods to be read"
		return
	case len(daemons.Missing) > 0:
		waits = "a ready pod of DaemonSet " + phrase.Some(daemons.Missing, maxNamed)
	default:
		s.stayHealthy()
		return
	}
	s.Next.HealthySince = time.Time{}
	s.await(waits)
}

func (s *stepper) stayHealthy() {
	if s.Next.HealthySince.IsZero() {
		s.Next.HealthySince = s.Now
	}
	since, soak := s.Next.HealthySince, s.Next.Soak.Or(0)
	if ready := nodes.Condition(s.node.Core(), corev1.NodeReady); ready != nil && soak > 0 {
		// The node may have been down and back while the operator was not looking.
		since = when.Later(since, ready.LastTransitionTime.Time)
	}
	if end := since.Add(soak); s.Now.Before(end) {
		s.Waits = "soaks until " + end.UTC().Format(time.RFC3339)
		s.wakeAt(end)
	} else {
		s.finish()
	}
}
