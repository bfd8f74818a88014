// Package schedule says when a maintenance window is open.
package schedule

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"time"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/when"
)

// Schedule is a window's openings, less its blackouts.
type Schedule struct {
	// next returns the first scheduled start after a time, or zero if there is none.
	next      func(after time.Time) time.Time
	duration  time.Duration
	blackouts []Blackout
}

// Opening is a stretch of time in which a window is open. End is the first moment outside it.
type Opening struct {
	// Scheduled is the start that the schedule names. Start is later if a blackout covered that.
	Scheduled  time.Time
	Start, End time.Time
}

// Blackout is a stretch of time in which a window stays closed. Blackouts that touch are joined into one.
type Blackout struct {
	Start, End time.Time
	Reason     string
}

// Parse reads a schedule. The error names the field at fault.
func Parse(spec v1alpha1.Schedule, blackouts []v1alpha1.Blackout) (*Schedule, error) {
	duration, err := spec.Duration.Parse()
	if err != nil {
		return nil, fmt.Errorf("spec.schedule.duration: %w", err)
	}
	if duration <= 0 {
		return nil, errors.New("spec.schedule.duration: write a duration above zero")
	}
	s := &Schedule{duration: duration, blackouts: join(blackouts)}
	switch {
	case (spec.Cron == "") == (spec.StartTime == nil):
		return nil, errors.New("spec.schedule: write exactly one of cron and startTime")
	case spec.StartTime != nil:
		s.next = once(spec.StartTime.Get().Truncate(time.Second).UTC())
	default:
		if s.next, err = recurring(spec.Cron, spec.TimeZone); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func once(start time.Time) func(time.Time) time.Time {
	return func(after time.Time) time.Time {
		if start.After(after) {
			return start
		}
		return time.Time{}
	}
}

func join(specs []v1alpha1.Blackout) []Blackout {
	sorted := slices.SortedFunc(slices.Values(specs), func(a, b v1alpha1.Blackout) int {
		return a.StartTime.Get().Compare(b.StartTime.Get())
	})
	var joined []Blackout
	for _, spec := range sorted {
		// Status holds whole seconds, and is compared with these.
		b := Blackout{spec.StartTime.Get().Truncate(time.Second).UTC(), spec.EndTime.Get().Truncate(time.Second).UTC(), spec.Reason}
		switch last := len(joined) - 1; {
		case !b.Start.Before(b.End):
		case last >= 0 && !b.Start.After(joined[last].End):
			joined[last].End = when.Later(joined[last].End, b.End)
		default:
			joined = append(joined, b)
		}
	}
	return joined
}

// At returns the opening that holds the moment. Where openings overlap, that is the one that started last.
func (s *Schedule) At(now time.Time) (Opening, bool) {
	scheduled := s.scheduledAt(now)
	if _, dark := s.BlackoutAt(now); dark || scheduled.IsZero() {
		return Opening{}, false
	}
	opening := Opening{Scheduled: scheduled, Start: scheduled, End: scheduled.Add(s.duration)}
	i := s.blackoutsOver(now)
	if i > 0 {
		opening.Start = when.Later(opening.Start, s.blackouts[i-1].End)
	}
	if i < len(s.blackouts) {
		opening.End = when.Sooner(opening.End, s.blackouts[i].Start)
	}
	return opening, true
}

// scheduledAt returns the last start whose duration reaches past the moment, or zero.
func (s *Schedule) scheduledAt(now time.Time) time.Time {
	noneLeft := func(after time.Time) bool {
		next := s.next(after)
		return next.IsZero() || next.After(now)
	}
	if noneLeft(now.Add(-s.duration)) {
		return time.Time{}
	}
	first := s.next(now.Add(-s.duration))
	if noneLeft(first) {
		return first
	}
	// A long opening may overlap any number of later ones, so bisect.
	second := func(n int) time.Time { return first.Add(time.Duration(n) * time.Second) }
	return second(sort.Search(int(now.Sub(first)/time.Second), func(n int) bool { return noneLeft(second(n)) }))
}

// Next returns the first opening that starts after the moment.
func (s *Schedule) Next(after time.Time) (Opening, bool) {
	for {
		start := s.next(after)
		if i := s.blackoutsOver(after); i < len(s.blackouts) {
			if b := s.blackouts[i]; start.IsZero() || !start.Before(b.Start) {
				start = b.End
			}
		}
		if start.IsZero() {
			return Opening{}, false
		}
		if opening, open := s.At(start); open {
			return opening, true
		}
		after = start
	}
}

// BlackoutAt returns the blackout in force at the moment.
func (s *Schedule) BlackoutAt(now time.Time) (Blackout, bool) {
	if i := s.blackoutsOver(now); i < len(s.blackouts) && !now.Before(s.blackouts[i].Start) {
		return s.blackouts[i], true
	}
	return Blackout{}, false
}

// blackoutsOver counts the blackouts that have ended.
func (s *Schedule) blackoutsOver(now time.Time) int {
	return sort.Search(len(s.blackouts), func(i int) bool { return s.blackouts[i].End.After(now) })
}

// NextChange returns the next moment at which an opening or a blackout starts or ends, or zero if there is none.
func (s *Schedule) NextChange(now time.Time) time.Time {
	change := s.next(now)
	if scheduled := s.scheduledAt(now); !scheduled.IsZero() {
		change = when.Sooner(change, scheduled.Add(s.duration))
	}
	if b, dark := s.BlackoutAt(now); dark {
		return when.Sooner(change, b.End)
	}
	if i := s.blackoutsOver(now); i < len(s.blackouts) {
		return when.Sooner(change, s.blackouts[i].Start)
	}
	return change
}

// Lost is a scheduled opening that can no longer be used.
type Lost struct {
	Start, End time.Time
	// Blackout is set if one covers all of it. Otherwise it is over.
	Blackout *Blackout
}

// maxLost bounds the work after a long absence.
const maxLost = 1000

// LostSince returns, oldest first, up to 1,000 of the openings scheduled after a time that have started and
// can no longer be used.
func (s *Schedule) LostSince(after, now time.Time) []Lost {
	var lost []Lost
	for start := s.next(after); !start.IsZero() && !start.After(now) && len(lost) < maxLost; start = s.next(start) {
		opening := Lost{Start: start, End: start.Add(s.duration)}
		if b, dark := s.BlackoutAt(start); dark && !b.End.Before(opening.End) {
			opening.Blackout = &b
		} else if opening.End.After(now) {
			break
		}
		lost = append(lost, opening)
	}
	return lost
}
