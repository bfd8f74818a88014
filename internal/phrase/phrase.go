// Package phrase words numbers, lists and times for messages.
package phrase

import (
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"
)

// Count writes a number with its noun, as in "1 node" and "3 nodes".
func Count[N int | int32](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Some lists at most that many names, and counts the rest.
func Some(names []string, most int) string {
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s +%d more", strings.Join(names[:most], ", "), len(names)-most)
}

// Span writes a length of time as kubectl writes ages, but to the nearest minute, and with 2h for its 120m.
func Span(length time.Duration) string {
	if length = max(length, 0).Round(time.Second); length >= 10*time.Minute {
		length = length.Round(time.Minute)
	}
	if length >= time.Hour && length < 3*time.Hour {
		return strings.Replace(strings.TrimSuffix(length.String(), "0s"), "h0m", "h", 1)
	}
	return duration.HumanDuration(length)
}

// Clock writes a moment in the zone of now, with its year if that is another.
func Clock(moment, now time.Time) string {
	if moment = moment.In(now.Location()); moment.Year() != now.Year() {
		return moment.Format("Mon 2 Jan 2006 15:04 MST")
	}
	return moment.Format("Mon 2 Jan 15:04 MST")
}

// Moment is Clock with the distance from now.
func Moment(moment, now time.Time) string {
	if moment.After(now) {
		return fmt.Sprintf("%s (in %s)", Clock(moment, now), Span(moment.Sub(now)))
	}
	return fmt.Sprintf("%s (%s ago)", Clock(moment, now), Span(now.Sub(moment)))
}
