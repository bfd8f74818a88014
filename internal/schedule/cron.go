package schedule

import (
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // The operator's image has no zone files.

	"github.com/netresearch/go-cron"
)

// searchYears is how long the rarest day, a fifth Monday in February, can stay away.
const searchYears = 40

// With DowOrDom, a restricted day of month and day of week mean "either", as in a CronJob.
var parser = cron.MustNewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.DowOrDom |
	cron.DowNth | cron.DowLast | cron.DomL).WithMaxSearchYears(searchYears)

// recurring returns the starts of a cron expression in a zone.
//
// The library fires twice in an hour that the clocks repeat. So it is only shown wall-clock readings, written as UTC,
// which never jump, and each reading that it picks becomes one moment in the zone.
func recurring(expression, zoneName string) (func(time.Time) time.Time, error) {
	zone, err := time.LoadLocation(zoneName)
	if err != nil || zoneName == "" || zoneName == "Local" {
		return nil, fmt.Errorf("spec.schedule.timeZone: %q is not a time zone: write an IANA name, such as Europe/Berlin or UTC", zoneName)
	}
	if strings.Contains(expression, "=") {
		return nil, fmt.Errorf("spec.schedule.cron: %q names a zone: write it in timeZone", expression)
	}
	readings, err := parser.Parse(strings.TrimSpace(expression))
	if err != nil {
		return nil, fmt.Errorf("spec.schedule.cron: %q: %w", expression, err)
	}
	if readings.Next(time.Unix(0, 0).UTC()).IsZero() {
		return nil, fmt.Errorf("spec.schedule.cron: %q names a day that never comes", expression)
	}
	return func(after time.Time) time.Time {
		reading := after.UTC().Add(offset(after, zone))
		for {
			if reading = readings.Next(reading); reading.IsZero() {
				return reading
			}
			if start := firstMoment(reading, zone); start.After(after) {
				return start
			}
		}
	}, nil
}

// firstMoment returns when the zone's clocks first show the reading or, if they skip it, when they jump over it.
// time.Date leaves both cases open.
func firstMoment(reading time.Time, zone *time.Location) time.Time {
	const day = 24 * time.Hour
	before, after := offset(reading.Add(-day), zone), offset(reading.Add(day), zone)
	for _, guess := range []time.Duration{before, after} {
		if moment := reading.Add(-guess); offset(moment, zone) == guess {
			return moment
		}
	}
	jump, _ := reading.Add(-before).In(zone).ZoneBounds()
	return jump.UTC()
}

func offset(moment time.Time, zone *time.Location) time.Duration {
	_, seconds := moment.In(zone).Zone()
	return time.Duration(seconds) * time.Second
}
