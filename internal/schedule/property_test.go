package schedule_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/schedule"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

// Days on which clocks do something awkward.
var awkward = []struct{ zone, day string }{
	{"Europe/Berlin", "2027-03-28"}, {"Europe/Berlin", "2027-10-31"},
	{"Europe/Berlin", "2040-12-31"},                                        // a leap year's end, past the listed changes
	{"America/Santiago", "2027-04-04"}, {"America/Santiago", "2027-09-05"}, // at midnight
	{"Australia/Lord_Howe", "2027-04-04"}, {"Australia/Lord_Howe", "2027-10-03"}, // by half an hour
	{"Antarctica/Troll", "2027-03-28"}, {"Antarctica/Troll", "2027-10-31"}, // by two hours
	{"Pacific/Chatham", "2027-04-04"}, {"Pacific/Chatham", "2027-09-26"}, // at 02:45
	{"Pacific/Apia", "2011-12-30"}, // a whole day skipped
}

// field is a cron field as a list of values. Empty means any.
type field []int

func (f field) matches(value int) bool { return len(f) == 0 || slices.Contains(f, value) }

func (f field) String() string {
	if len(f) == 0 {
		return "*"
	}
	return strings.ReplaceAll(strings.Trim(fmt.Sprint([]int(f)), "[]"), " ", ",")
}

// walk lists the starts by watching the zone's clock minute by minute: a start is a minute at which the clock
// reaches or passes a matching reading for the first time.
func walk(from, to time.Time, zone *time.Location, matches func(reading time.Time) bool) []time.Time {
	read := func(moment time.Time) time.Time {
		l := moment.In(zone)
		return time.Date(l.Year(), l.Month(), l.Day(), l.Hour(), l.Minute(), 0, 0, time.UTC)
	}
	var starts []time.Time
	highest := read(from)
	for moment := from; moment.Before(to); moment = moment.Add(time.Minute) {
		hit := false
		for highest.Before(read(moment)) {
			highest = highest.Add(time.Minute)
			hit = hit || matches(highest)
		}
		if hit {
			starts = append(starts, moment)
		}
	}
	return starts
}

func TestTheScheduleAgreesWithAMinuteByMinuteWalk(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		place := rapid.SampledFrom(awkward).Draw(t, "place")
		zone, err := time.LoadLocation(place.zone)
		if err != nil {
			t.Fatal(err)
		}
		minutes := field(rapid.SliceOfN(rapid.IntRange(0, 59), 0, 3).Draw(t, "minutes"))
		hours := field(rapid.SliceOfN(rapid.SampledFrom([]int{0, 1, 2, 3, 4, 12, 23}), 0, 3).Draw(t, "hours"))
		weekdays := field(rapid.SliceOfN(rapid.IntRange(0, 6), 0, 4).Draw(t, "weekdays"))
		duration := time.Duration(rapid.IntRange(1, 600).Draw(t, "duration")) * time.Minute
		day := at(place.day + "T00:00:00Z")
		minute := func(n int) time.Time { return day.Add(time.Duration(n) * time.Minute) }
		var blackouts []v1alpha1.Blackout
		for range rapid.IntRange(0, 3).Draw(t, "blackouts") {
			start := rapid.IntRange(-1440, 1440).Draw(t, "start")
			blackouts = append(blackouts, fixture.Blackout(minute(start), minute(start+rapid.IntRange(1, 300).Draw(t, "length"))))
		}
		s, err := schedule.Parse(v1alpha1.Schedule{
			Cron: fmt.Sprintf("%v %v * * %v", minutes, hours, weekdays), TimeZone: place.zone, Duration: v1alpha1.NewDuration(duration),
		}, blackouts)
		if err != nil {
			t.Fatal(err)
		}
		starts := walk(minute(-3*1440), minute(2*1440), zone, func(r time.Time) bool {
			return minutes.matches(r.Minute()) && hours.matches(r.Hour()) && weekdays.matches(int(r.Weekday()))
		})

		var scheduled, previous time.Time
		next, _ := s.Next(minute(-1441))
		change := minute(-1440)
		for n := -1440; n < 1440; n++ {
			now := minute(n)
			for len(starts) > 0 && !starts[0].After(now) {
				scheduled, starts = starts[0], starts[1:]
			}
			var want time.Time
			if now.Before(scheduled.Add(duration)) && !slices.ContainsFunc(blackouts, func(b v1alpha1.Blackout) bool {
				return !now.Before(b.StartTime.Get()) && now.Before(b.EndTime.Get())
			}) {
				want = scheduled
			}
			if got, _ := s.At(now); !got.Scheduled.Equal(want) {
				t.Fatalf("at %v the opening is that of %v, want %v", now, got.Scheduled, want)
			}
			if opens := !want.IsZero() && !want.Equal(previous); n > -1440 && opens != next.Start.Equal(now) {
				t.Fatalf("at %v opens=%v, but the next start was %v", now, opens, next.Start)
			}
			if !want.Equal(previous) && change.After(now) {
				t.Fatalf("the window changed at %v, before its timer at %v", now, change)
			}
			if next.Start.Equal(now) {
				next, _ = s.Next(now)
			}
			if change.Equal(now) {
				change = s.NextChange(now)
			}
			previous = want
		}
	})
}
