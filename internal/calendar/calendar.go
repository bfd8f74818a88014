// Package calendar lays out the coming openings and blackouts of maintenance windows.
package calendar

import (
	"cmp"
	"slices"
	"time"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/rollout"
)

// MaxOpenings is how many openings of one window a calendar holds: more than one an hour for a year.
const MaxOpenings = 10_000

// Kind tells an opening from a blackout.
type Kind string

// The kinds.
const (
	Opening  Kind = "Opening"
	Blackout Kind = "Blackout"
)

// Event is a stretch of time in which a window is open, or kept closed.
type Event struct {
	Kind Kind `json:"kind"`
	// Window is empty for a blackout of the whole cluster.
	Window string    `json:"window,omitempty"`
	Start  time.Time `json:"start"`
	End    time.Time `json:"end"`
	Owner  string    `json:"owner,omitempty"`
	Reason string    `json:"reason,omitempty"`
	Paused bool      `json:"paused,omitempty"`
	// Overlaps names the other windows that are open during some of this opening.
	Overlaps []string `json:"overlaps,omitempty"`
}

// Calendar is all that happens between two moments.
type Calendar struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
	// Windows names those that have a row.
	Windows []string `json:"windows"`
	// Events are ordered by their start.
	Events []Event `json:"events"`
	// Gaps says what the calendar leaves out.
	Gaps []string `json:"gaps,omitempty"`
}

// Make lays out the windows under the cluster's policy, which may be nil.
func Make(windows []v1alpha1.MaintenanceWindow, policy *v1alpha1.TaintPolicy, from, to time.Time) Calendar {
	c := Calendar{From: from, To: to, Windows: []string{}, Events: []Event{}}
	if policy != nil {
		c.addBlackouts("", policy.Spec.Blackouts)
	}
	for i := range windows {
		w := rollout.Parse(&windows[i], policy)
		if w.Invalid != nil {
			c.Gaps = append(c.Gaps, "window "+w.Name+" never opens: "+w.Invalid.Error())
			continue
		}
		c.Windows = append(c.Windows, w.Name)
		c.addBlackouts(w.Name, w.Spec.Blackouts)
		c.addOpenings(w)
	}
	slices.SortFunc(c.Events, func(a, b Event) int {
		return cmp.Or(a.Start.Compare(b.Start), cmp.Compare(a.Window, b.Window), cmp.Compare(a.Kind, b.Kind))
	})
	c.markOverlaps()
	return c
}

func (c *Calendar) addBlackouts(window string, blackouts []v1alpha1.Blackout) {
	for _, b := range blackouts {
		if start, end := b.StartTime.Get().UTC(), b.EndTime.Get().UTC(); start.Before(c.To) && end.After(c.From) {
			c.Events = append(c.Events, Event{Kind: Blackout, Window: window, Start: start, End: end, Reason: b.Reason})
		}
	}
}

func (c *Calendar) addOpenings(w *rollout.Window) {
	opening, found := w.Schedule.At(c.From)
	if !found {
		opening, found = w.Schedule.Next(c.From)
	}
	for count := 0; found && opening.Start.Before(c.To); count++ {
		if count == MaxOpenings {
			c.Gaps = append(c.Gaps, "window "+w.Name+" opens too often to show after "+opening.Start.Format(time.RFC3339)+"; ask for fewer days")
			return
		}
		if last := len(c.Events) - 1; count > 0 && opening.Start.Before(c.Events[last].End) {
			c.Events[last].End = opening.End.UTC()
		} else {
			c.Events = append(c.Events, Event{
				Kind: Opening, Window: w.Name, Start: opening.Start.UTC(), End: opening.End.UTC(),
				Owner: w.Spec.Owner, Reason: w.Spec.Reason, Paused: w.Paused,
			})
		}
		opening, found = w.Schedule.Next(opening.Start)
	}
}

func (c *Calendar) markOverlaps() {
	var open []*Event
	note := func(e *Event, window string) {
		if i, found := slices.BinarySearch(e.Overlaps, window); !found {
			e.Overlaps = slices.Insert(e.Overlaps, i, window)
		}
	}
	for i := range c.Events {
		event := &c.Events[i]
		if event.Kind != Opening {
			continue
		}
		open = slices.DeleteFunc(open, func(other *Event) bool { return !other.End.After(event.Start) })
		for _, other := range open {
			note(event, other.Window)
			note(other, event.Window)
		}
		open = append(open, event)
	}
}
