package schedule_test

import (
	"os/exec"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/schedule"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

func at(text string) time.Time {
	moment, err := time.Parse(time.RFC3339, text)
	if err != nil {
		panic(err)
	}
	return moment.UTC()
}

func parse(t *testing.T, cron, zone string, duration v1alpha1.Duration, blackouts ...v1alpha1.Blackout) *schedule.Schedule {
	t.Helper()
	s, err := schedule.Parse(v1alpha1.Schedule{Cron: cron, TimeZone: zone, Duration: duration}, blackouts)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return s
}

func TestWhenACronScheduleOpens(t *testing.T) {
	for _, c := range []struct {
		name, cron, zone, after string
		want                    []string
	}{
		{"a skipped time opens once, when the clocks jump", "30 2 * * *", "Europe/Berlin", "2027-03-27T12:00:00Z",
			[]string{"2027-03-28T03:00:00+02:00", "2027-03-29T02:30:00+02:00"}},
		{"a repeated time opens once, the first time", "30 2 * * *", "Europe/Berlin", "2027-10-30T12:00:00Z",
			[]string{"2027-10-31T02:30:00+02:00", "2027-11-01T02:30:00+01:00"}},
		{"the second Tuesday", "0 9 * * TUE#2", "UTC", "2027-01-01T00:00:00Z",
			[]string{"2027-01-12T09:00:00Z", "2027-02-09T09:00:00Z"}},
		{"the last Friday", "0 9 * * fri#L", "UTC", "2027-01-01T00:00:00Z", []string{"2027-01-29T09:00:00Z"}},
		{"the last day", "0 9 L * *", "UTC", "2027-02-01T00:00:00Z", []string{"2027-02-28T09:00:00Z"}},
		{"either day, when both are restricted", "0 0 5 JAN MON", "UTC", "2027-01-01T00:00:00Z",
			[]string{"2027-01-04T00:00:00Z", "2027-01-05T00:00:00Z", "2027-01-11T00:00:00Z"}},
		{"a leap day", "0 0 29 2 *", "Asia/Kathmandu", "2027-01-01T00:00:00Z", []string{"2028-02-29T00:00:00+05:45"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			s, after := parse(t, c.cron, c.zone, "10m"), at(c.after)
			for _, want := range c.want {
				opening, _ := s.Next(after)
				NewWithT(t).Expect(opening.Start).To(Equal(at(want)))
				after = opening.Start
			}
		})
	}
}

func TestAnOpeningRunsPastMidnight(t *testing.T) {
	s := parse(t, "0 22 * * SAT", "Europe/Berlin", "6h")
	for moment, want := range map[string]bool{
		"2027-01-09T01:00:00+01:00": false,
		"2027-01-09T21:59:59+01:00": false,
		"2027-01-09T22:00:00+01:00": true,
		"2027-01-10T01:00:00+01:00": true,
		"2027-01-10T04:00:00+01:00": false,
	} {
		_, open := s.At(at(moment))
		NewWithT(t).Expect(open).To(Equal(want), moment)
	}
}

func TestASingleOpeningResumesAfterABlackoutAndNeverComesAgain(t *testing.T) {
	g, start := NewWithT(t), at("2027-01-09T22:00:00Z")
	s, err := schedule.Parse(v1alpha1.Schedule{StartTime: v1alpha1.NewTime(start), Duration: "6h"},
		[]v1alpha1.Blackout{fixture.Blackout(start.Add(time.Hour), start.Add(2*time.Hour))})
	g.Expect(err).NotTo(HaveOccurred())

	first, _ := s.Next(start.Add(-time.Hour))
	g.Expect(first).To(Equal(schedule.Opening{Scheduled: start, Start: start, End: start.Add(time.Hour)}))
	second, _ := s.Next(first.Start)
	g.Expect(second).To(Equal(schedule.Opening{Scheduled: start, Start: start.Add(2 * time.Hour), End: start.Add(6 * time.Hour)}))
	_, again := s.Next(second.Start)
	g.Expect(again).To(BeFalse())
	g.Expect(s.NextChange(second.End)).To(BeZero())
}

func TestLostOpeningsAreOverOrCovered(t *testing.T) {
	g := NewWithT(t)
	s := parse(t, "0 22 * * *", "UTC", "1h", fixture.Blackout(at("2027-01-02T00:00:00Z"), at("2027-01-03T22:30:00Z")))
	lost := s.LostSince(at("2027-01-01T00:00:00Z"), at("2027-01-04T22:30:00Z"))
	g.Expect(lost).To(HaveExactElements(
		HaveField("Blackout", BeNil()), HaveField("Blackout.Reason", "freeze"), HaveField("Blackout", BeNil())))
}

func TestBadSchedulesNameTheirFault(t *testing.T) {
	for _, c := range []struct{ cron, zone, duration, want string }{
		{"0 0 * * *", "Europe/Atlantis", "1h", `timeZone: "Europe/Atlantis"`},
		{"0 0 * * *", "Local", "1h", "timeZone"},
		{"0 0 * * *", "", "1h", "timeZone"},
		{"0 0 30 2 *", "UTC", "1h", "never comes"},
		{"61 0 * * *", "UTC", "1h", "61"},
		{"0 0 0 * * *", "UTC", "1h", "cron"},
		{"@daily", "UTC", "1h", "cron"},
		{"TZ=UTC 0 0 * * *", "UTC", "1h", "write it in timeZone"},
		{"", "UTC", "1h", "exactly one"},
		{"0 0 * * *", "UTC", "0s", "duration"},
		{"0 0 * * *", "UTC", "4 hours", "duration"},
	} {
		_, err := schedule.Parse(v1alpha1.Schedule{Cron: c.cron, TimeZone: c.zone, Duration: v1alpha1.Duration(c.duration)}, nil)
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(c.want)), "%+v", c)
	}
}

// A host's own zone files would hide the loss of the embedded ones from every other test.
func TestZoneDataIsLinkedIn(t *testing.T) {
	g := NewWithT(t)
	linked, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(strings.Fields(string(linked))).To(ContainElement("time/tzdata"))
}

func FuzzAnAcceptedCronOpensInTheFuture(f *testing.F) {
	for _, seed := range []string{"0 22 * * SAT", "*/0 * * * *", "0 0 L-40 2 MON#5", "5-1 22-2 ? NOV-FEB 7", ", , , , ,"} {
		f.Add(seed)
	}
	now := at("2027-10-31T00:30:00Z")
	f.Fuzz(func(t *testing.T, cron string) {
		s, err := schedule.Parse(v1alpha1.Schedule{Cron: cron, TimeZone: "Europe/Berlin", Duration: "1h"}, nil)
		if err != nil {
			return
		}
		if opening, found := s.Next(now); !found || !opening.Start.After(now) {
			t.Fatalf("%q was accepted, and next opens at %v", cron, opening.Start)
		}
	})
}
