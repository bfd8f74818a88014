package rollout

import (
	"fmt"
	"maps"
	"time"

	"k8s.io/utils/ptr"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/condition"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
)

// Step is what to do about one turn. The writes are safe to interrupt if they are made in the order of the fields.
type Step struct {
	// Turn is the turn as it was read.
	Turn *Turn
	// Next is its state once the writes are made.
	Next State

	// Record is to be written to the node.
	Record *Record
	// Update is the lease as it should be, if that differs.
	Update *v1alpha1.NodeTaintLease
	// Delete ends the turn by deleting its lease.
	Delete bool
	// StartJob makes the turn's Job.
	StartJob bool

	// Events tell of the writes, once they are made.
	Events []Event
	// Waits says what the turn waits for.
	Waits string
}

// Event is news about a window.
type Event struct {
	Warning         bool
	Reason, Message string
}

// stepper takes one turn as far as it can go now.
type stepper struct {
	*decision
	Step
	node *Node
	// lease is a copy, to edit. It is shallow but for its annotations, since most steps change nothing.
	lease *v1alpha1.NodeTaintLease
}

func (d *decision) step(turn *Turn) Step {
	s := &stepper{decision: d, Turn: turn, Next: turn.State, node: d.Nodes[turn.Node], lease: new(*turn.Lease)}
	s.lease.Annotations = maps.Clone(turn.Lease.Annotations)
	switch {
	case s.node == nil || s.node.UID != turn.NodeUID:
		s.drop("NodeGone", "the node was deleted, which frees its slot")
	case v1alpha1.IsExempt(s.node):
		s.drop("NodeReleased", "released, since it is marked "+v1alpha1.ExemptAnnotation)
	case s.node.Unreadable != nil:
		s.Waits = s.node.Unreadable.Error()
	default:
		s.advance()
	}
	if !s.Delete && s.edited() {
		s.Next.writeTo(s.lease, d.Now)
		s.Update = s.lease.DeepCopy()
	}
	return s.Step
}

// edited compares only what a step can change, since every pass does so for every node in hand.
func (s *stepper) edited() bool {
	old := s.Turn.Lease
	return s.Next != s.Turn.State || !maps.Equal(s.lease.Annotations, old.Annotations) || !ptr.Equal(s.lease.Spec.Eviction, old.Spec.Eviction)
}

func (s *stepper) advance() {
	s.follow()
	s.beginWork()
	s.noteJob()
	if s.carryPause() {
		s.Waits = "paused"
		return
	}
	if s.Next.Failed() {
		s.heedPerson()
	}
	for stage := v1alpha1.TurnStage(""); stage != s.Next.Stage && !s.Next.Failed() && !s.Delete; {
		switch stage = s.Next.Stage; stage {
		case v1alpha1.StageDraining:
			s.drain()
		case v1alpha1.StageWorking:
			s.work()
		case v1alpha1.StageReturning:
			s.comeBack()
		case v1alpha1.StageSoaking:
			s.soak()
		}
	}
	if s.Next.Failed() && !s.Delete {
		s.standStill()
	}
}

// follow takes over edits to the window. What ends the work is fixed once the work has begun.
func (s *stepper) follow() {
	if s.window == nil || s.window.Invalid != nil || s.Next.Failed() {
		return
	}
	spec, draining := s.window.Spec, s.Next.Stage == v1alpha1.StageDraining
	s.Next.Soak, s.Next.Work.Timeout = spec.Rollout.Soak, spec.Work.Timeout
	if draining {
		s.Next.Work, s.lease.Spec.Eviction = spec.Work, s.window.Eviction()
	}
	switch unfinished := s.Now.Before(s.Next.Closes); {
	case s.open && (draining || (unfinished && !s.opening.Scheduled.After(s.Next.Since))):
		s.Next.Closes = s.opening.End
	case !s.open && unfinished:
		s.Next.Closes = s.Now.Truncate(time.Second)
	}
}

// carryPause makes the lease's pause follow the window's, and reports whether the turn is paused by either.
func (s *stepper) carryPause() bool {
	if why := s.lease.Annotations[v1alpha1.PausedAnnotation]; why == pausedByWindow || why == pausedToRelease {
		delete(s.lease.Annotations, v1alpha1.PausedAnnotation)
	}
	if (s.PolicyPaused || (s.window != nil && s.window.Paused)) && !v1alpha1.IsPaused(s.lease) {
		s.lease.Annotations[v1alpha1.PausedAnnotation] = pausedByWindow
	}
	paused := v1alpha1.IsPaused(s.lease)
	if s.Next.Paused && !paused {
		// The pause must not have used up the stage's time.
		s.Next.Since = s.Now
	}
	s.Next.Paused = paused
	return paused
}

// heedPerson acts on what a person has said about a failure.
func (s *stepper) heedPerson() {
	done, retry := s.take(v1alpha1.DoneAnnotation), s.take(v1alpha1.RetryAnnotation)
	switch stage := s.Next.Stage; {
	case done && stage == v1alpha1.StageWorking:
		s.enter(v1alpha1.StageReturning)
	case done && stage == v1alpha1.StageReturning && !nodes.Down(s.node.Core()):
		s.enter(v1alpha1.StageSoaking)
	case done:
		s.finish()
	case retry && stage == v1alpha1.StageDraining:
		s.drop("NodeRetried", "it goes back among the nodes that are left")
	case retry:
		s.enter(stage)
		if stage == v1alpha1.StageWorking {
			s.Next.Retries, s.Next.JobSeen, s.Next.JobSucceeded = s.Next.Retries+1, false, false
		}
		s.tell(false, "NodeRetried", "trying again")
	}
}

// standStill keeps a failed turn as it is, and lets the roll go on past it if the window or a person says so.
func (s *stepper) standStill() {
	s.Waits = s.Next.Failure
	switch skip := s.take(v1alpha1.SkipAnnotation); {
	case s.window == nil:
		// A lease that holds nothing is there to halt a roll, and none is left to halt.
		s.Delete = s.Next.Released()
		if s.Next.Stage == v1alpha1.StageSoaking {
			s.record(s.Next.Failure)
		}
	case !s.Next.Skipped && (skip || s.window.Spec.Rollout.OnFailure == v1alpha1.FailureSkip):
		s.Next.Skipped, s.Delete = true, s.Next.givenUp()
		s.record(s.Next.Failure)
		s.tell(true, "NodeSkipped", "the roll goes on without it")
	}
}

// take reports whether the lease carries the signal, and uses it up.
func (s *stepper) take(annotation string) bool {
	signalled := v1alpha1.Signalled(s.lease, annotation)
	if signalled {
		delete(s.lease.Annotations, annotation)
	}
	return signalled
}

func (s *stepper) enter(stage v1alpha1.TurnStage) {
	s.Next.Stage, s.Next.Since, s.Next.HealthySince = stage, s.Now, time.Time{}
	s.Next.Failure, s.Next.GivingUp, s.Next.Skipped = "", "", false
}

// await says what the stage waits for, and fails it at its deadline.
func (s *stepper) await(what string) {
	s.Waits = "waits for " + what
	if deadline := s.Next.deadline(); deadline.IsZero() || s.Now.Before(deadline) {
		s.wakeAt(deadline)
	} else {
		s.fail(fmt.Sprintf("waited %s for %s", v1alpha1.NewDuration(s.Next.timeout()), what))
	}
}

func (s *stepper) fail(why string) {
	// What was said before this failure is no answer to it.
	s.take(v1alpha1.DoneAnnotation)
	s.take(v1alpha1.RetryAnnotation)
	s.Next.Failure, s.Next.GivingUp, s.StartJob = condition.Clip(why), "", false
	s.tell(true, "NodeFailed", why)
}

func (s *stepper) finish() {
	s.record("")
	s.drop("NodeDone", "done, and back in service")
}

func (s *stepper) drop(reason, message string) {
	s.Delete = true
	s.tell(false, reason, message)
}

func (s *stepper) record(failure string) {
	failure = fmt.Sprintf("%.*s", maxFailure, failure)
	if old := s.node.Record(s.Name); !old.Run.Equal(s.Next.Run) || old.Failure != failure {
		s.Record = &Record{Window: s.Name, Run: s.Next.Run, Finished: s.Now.Truncate(time.Second), Failure: failure}
	}
}

func (s *stepper) tell(warning bool, reason, message string) {
	s.Events = append(s.Events, Event{Warning: warning, Reason: reason, Message: s.Turn.Node + ": " + message})
}
