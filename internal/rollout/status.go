package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/condition"
)

// maxTurnMessage keeps twenty listed turns small.
const maxTurnMessage = 400

// describe fills in the plan's status.
func (d *decision) describe(plan *Plan, r *run, next choice) {
	old := d.window.Status
	plan.Status = *old.DeepCopy()
	status := &plan.Status
	status.Nodes, status.Turns = r.counts(), listTurns(plan.Steps)
	status.NextStart, status.ClosingTime = nil, v1alpha1.NewTime(d.opening.End)
	if !r.start.IsZero() {
		status.Run = &v1alpha1.WindowRun{StartTime: *v1alpha1.NewTime(r.start), EndTime: v1alpha1.NewTime(r.end)}
	}
	if d.window.Invalid == nil {
		upcoming, _ := d.window.Schedule.Next(d.Now)
		status.NextStart = v1alpha1.NewTime(upcoming.Start)
	}
	d.recordHistory(plan, r)

	var health condition.Health
	status.Phase, health = d.judge(plan, r, next)
	conditions := condition.Observe(&status.Observed, d.window.Generation, d.Now)
	conditions.SetHealth(health)
	reason, message := d.openness()
	conditions.Set(v1alpha1.ConditionOpen, d.open, reason, message)

	if d.open && (old.ClosingTime == nil || !old.LastStart.Get().Equal(d.opening.Scheduled)) {
		plan.Events = append(plan.Events, Event{Reason: "Opened", Message: message})
	}
	was := meta.FindStatusCondition(old.Conditions, v1alpha1.ConditionReady)
	if stalled := health.Type == v1alpha1.ConditionStalled; (stalled || health.Reason == "GateClosed") && (was == nil || was.Reason != health.Reason) {
		plan.Events = append(plan.Events, Event{Warning: stalled, Reason: health.Reason, Message: health.Message})
	}
}

func listTurns(steps []Step) []v1alpha1.NodeTurn {
	var failed, others []v1alpha1.NodeTurn
	for _, step := range steps {
		turn := v1alpha1.NodeTurn{
			Node: step.Turn.Node, Lease: step.Turn.Lease.Name, Stage: step.Next.Stage, Failed: step.Next.Failed(),
			Since: v1alpha1.NewTime(step.Next.Since), Message: fmt.Sprintf("%.*s", maxTurnMessage, step.Waits),
		}
		if turn.Failed {
			failed = append(failed, turn)
		} else {
			others = append(others, turn)
		}
	}
	turns := slices.Concat(failed, others)
	return turns[:min(len(turns), v1alpha1.MaxListed)]
}

func (d *decision) openness() (reason, message string) {
	if d.open {
		return "Open", "Open until " + d.opening.End.Format(time.RFC3339)
	}
	if d.window.Invalid == nil {
		if b, dark := d.window.Schedule.BlackoutAt(d.Now); dark {
			return "Blackout", "Closed for " + describeBlackout(b)
		}
	}
	return "Closed", "Closed"
}

// judge sums the window up. What needs a person comes first.
func (d *decision) judge(plan *Plan, r *run, next choice) (v1alpha1.WindowPhase, condition.Health) {
	if err := d.window.Invalid; err != nil {
		return v1alpha1.WindowInvalid, condition.Stalled("InvalidSpec", err.Error())
	}
	if i := slices.IndexFunc(d.turns, (*Turn).Halts); i >= 0 {
		return v1alpha1.WindowHalted, condition.Stalled("Halted", d.turns[i].Advice())
	}
	phase, health := d.activity(plan, r, next)
	if i := slices.IndexFunc(d.turns, (*Turn).Failed); i >= 0 {
		return phase, condition.Stalled("NodeFailed", d.turns[i].Advice())
	}
	for _, turn := range d.turns {
		if node := d.Nodes[turn.Node]; node != nil && node.Unreadable != nil {
			return phase, condition.Stalled("LedgerUnreadable", node.Name+": "+node.LeftAlone())
		}
	}
	if phase == v1alpha1.WindowCompleted || phase == v1alpha1.WindowExpired {
		return phase, health
	}
	return phase, cmp.Or(d.setupFault(), health)
}

// setupFault returns what a person must mend outside the nodes, or the zero Health.
func (d *decision) setupFault() condition.Health {
	if fault := d.fault(); fault != "" {
		return condition.Stalled("CannotWork", fault)
	}
	if len(d.window.Spec.Gates) > 0 && d.Gates.State == GatesBroken {
		return condition.Stalled("GateBroken", d.Gates.Message)
	}
	// Just after a start nothing has answered yet, which is no sign that a fault has been mended.
	unanswered := map[string]bool{
		"CannotWork": d.window.Spec.Work.CronJobName != "" && !d.Jobs.Known,
		"GateBroken": d.Gates.State == GatesUnknown,
	}
	was := meta.FindStatusCondition(d.window.Status.Conditions, v1alpha1.ConditionStalled)
	if was != nil && was.ObservedGeneration == d.window.Generation && unanswered[was.Reason] {
		return condition.Stalled(was.Reason, was.Message)
	}
	return condition.Health{}
}

// activity says what the window is doing, faults aside.
func (d *decision) activity(plan *Plan, r *run, next choice) (v1alpha1.WindowPhase, condition.Health) {
	nextStart := plan.Status.NextStart.Get()
	switch {
	case d.window.Paused:
		return v1alpha1.WindowPaused, condition.Ready("Paused",
			"No node begins or is released until "+v1alpha1.PausedAnnotation+" is taken off the window and the TaintPolicy")
	case d.open && (r.inHand > 0 || len(next.nodes) > 0):
		return v1alpha1.WindowRolling, condition.Reconciling("Rolling", r.progress()+inHand(plan.Steps, next))
	case r.inHand > 0:
		return v1alpha1.WindowFinishing, condition.Reconciling("Finishing", "Closed with "+r.progress()+inHand(plan.Steps, next))
	case d.open && r.inProgress():
		return v1alpha1.WindowWaiting, condition.Reconciling(cmp.Or(next.reason, "Waiting"), next.message)
	case r.counts().Total == 0 && (d.open || !nextStart.IsZero()):
		return v1alpha1.WindowScheduled, condition.Ready("NoNodes", "The window selects no node, exempt ones aside")
	case !nextStart.IsZero():
		message := "Opens at " + nextStart.Format(time.RFC3339)
		if r.inProgress() {
			message += ", to go on from " + r.progress()
		}
		return v1alpha1.WindowScheduled, condition.Ready("Scheduled", message)
	case !r.end.IsZero():
		return v1alpha1.WindowCompleted, condition.Ready("Completed", r.progress())
	}
	return v1alpha1.WindowExpired, condition.Ready("Expired", "Will not open again, with "+r.progress()+"; set a new schedule.startTime to go on")
}

// inHand says what the first node in hand waits for, and whether a gate keeps more from joining it.
func inHand(steps []Step, next choice) string {
	var text string
	if i := slices.IndexFunc(steps, func(s Step) bool { return s.Waits != "" && !s.Next.Failed() }); i >= 0 {
		text = "; " + steps[i].Turn.Node + ": " + steps[i].Waits
	}
	if next.reason == "GateClosed" {
		text += "; " + next.message
	}
	return text
}

// Advice says what went wrong with a failed turn, and what a person can do about it.
func (t *Turn) Advice() string {
	command := func(annotation string) string {
		return fmt.Sprintf("`kubectl annotate nodetaintlease %s %s=true`", t.Lease.Name, annotation)
	}
	where := "It stays held, and counts against the limit"
	switch {
	case t.givenUp():
		where = "It was released"
	case t.Released():
		where = "It was released, and counts against the limit"
	}
	text := fmt.Sprintf("%s failed: %.1000s. %s. To try again: %s. If you have seen to it yourself: %s.",
		t.Node, t.Failure, where, command(v1alpha1.RetryAnnotation), command(v1alpha1.DoneAnnotation))
	if t.Skipped {
		return text
	}
	return text + " To go on without it: " + command(v1alpha1.SkipAnnotation) + "."
}
