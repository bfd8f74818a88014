package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/phrase"
	"github.com/taintkeeper/taintkeeper/internal/schedule"
	"github.com/taintkeeper/taintkeeper/internal/when"
)

// maxNamed caps the names in one message.
const maxNamed = 5

func report(start, end time.Time, result v1alpha1.RunResult, message string) v1alpha1.RunReport {
	return v1alpha1.RunReport{StartTime: *v1alpha1.NewTime(start), EndTime: *v1alpha1.NewTime(end), Result: result, Message: message}
}

func (r *run) progress() string {
	text := fmt.Sprintf("%d of %d nodes done", r.done, r.counts().Total)
	if len(r.failed) > 0 {
		text += "; failed or skipped: " + phrase.Some(r.failed, maxNamed)
	}
	return text
}

// recordHistory reports what has ended since status was last written, and moves status past it.
func (d *decision) recordHistory(plan *Plan, r *run) {
	if closed := d.closed(r); closed != nil {
		plan.Reports = append(plan.Reports, *closed)
	}
	if ended := r.ended; ended != nil {
		plan.Reports = append(plan.Reports, d.finished(ended))
	}
	if d.window.Invalid == nil {
		d.recordLost(plan, cmp.Or(r.ended, r))
	}
	for _, entry := range plan.Reports {
		plan.Status.History = slices.Insert(plan.Status.History, 0, entry)
		warning := entry.Result == v1alpha1.RunFailed || entry.Result == v1alpha1.RunMissed
		plan.Events = append(plan.Events, Event{Warning: warning, Reason: "Run" + string(entry.Result), Message: entry.Message})
	}
	plan.Status.History = plan.Status.History[:min(len(plan.Status.History), v1alpha1.MaxHistory)]
}

// finished reports on a run. It gives the causes of failures, since Events are gone by the time that anyone looks.
func (d *decision) finished(r *run) v1alpha1.RunReport {
	entry := report(r.start, r.end, v1alpha1.RunSucceeded, r.progress())
	for _, name := range r.failed[:min(len(r.failed), maxNamed)] {
		entry.Result = v1alpha1.RunFailed
		if node := d.Nodes[name]; node != nil {
			entry.Message += fmt.Sprintf(". %s: %.*s", name, maxFailure, node.Record(d.Name).Failure)
		}
	}
	return entry
}

// closed reports on the opening that status last saw, if it has closed without finishing a run.
func (d *decision) closed(r *run) *v1alpha1.RunReport {
	start, end := d.window.Status.LastStart.Get(), d.window.Status.ClosingTime.Get()
	if start.IsZero() || end.IsZero() || (d.open && (d.Now.Before(end) || d.opening.Scheduled.Equal(start))) {
		return nil
	}
	draining := slices.ContainsFunc(d.turns, func(t *Turn) bool { return t.Stage == v1alpha1.StageDraining })
	entry := report(start, when.Sooner(end, d.Now), v1alpha1.RunIncomplete, "Closed with "+r.progress())
	switch {
	case r.ended != nil || !r.end.Before(start) || r.start.After(end):
		return nil
	case !r.inProgress():
		entry.Result, entry.Message = v1alpha1.RunSkipped, "No run began: the window was paused or halted, or selected no node"
	case len(r.pending) == 0 && !draining && !d.halted:
		// Only work that has begun is left, and the run's own report follows.
		return nil
	}
	return &entry
}

// recordLost reports the openings that passed unseen or under a blackout. Alike ones in a row share an entry.
func (d *decision) recordLost(plan *Plan, r *run) {
	status := d.window.Status
	seen := status.LastStart.Get()
	// Openings that ended before the window existed, or had this schedule, were never its to miss.
	duration, edited := d.window.Spec.Schedule.Duration.Or(0), status.ObservedGeneration != d.window.Generation
	switch born := d.window.CreationTimestamp.Time; {
	case born.IsZero() || (edited && d.window.Generation > 1):
		seen = when.Later(seen, d.Now.Add(-duration))
	case status.LastStart == nil:
		seen = when.Later(seen, born.Add(-duration))
	}
	var inARow int
	all := d.window.Schedule.LostSince(seen, d.Now)
	for _, lost := range all {
		seen = lost.Start
		if lost.Blackout == nil && !r.lastActive.Before(lost.Start) && r.lastActive.Before(lost.End) {
			// The operator was at work in it, and died before status said so.
			continue
		}
		entry := report(lost.Start, lost.End, v1alpha1.RunMissed, "Missed while the operator was not running, and not made up")
		if b := lost.Blackout; b != nil {
			entry.Result, entry.Message = v1alpha1.RunSkipped, "Skipped for "+describeBlackout(*b)
		}
		if last := len(plan.Reports) - 1; inARow > 0 && plan.Reports[last].Result == entry.Result {
			inARow++
			plan.Reports[last].EndTime, plan.Reports[last].Message = entry.EndTime, fmt.Sprintf("%s (%d openings)", entry.Message, inARow)
		} else {
			inARow, plan.Reports = 1, append(plan.Reports, entry)
		}
	}
	switch {
	case d.open:
		plan.Status.LastStart = v1alpha1.NewTime(d.opening.Scheduled)
	case len(all) > 0 || edited:
		plan.Status.LastStart = v1alpha1.NewTime(seen)
	}
}

func describeBlackout(b schedule.Blackout) string {
	text := "a blackout until " + b.End.Format(time.RFC3339)
	if b.Reason != "" {
		text += fmt.Sprintf(" (%.200s)", b.Reason)
	}
	return text
}
