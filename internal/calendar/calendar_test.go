package calendar

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	ics "github.com/arran4/golang-ical"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
)

var monday = time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC)

func window(name, cron string, duration v1alpha1.Duration) v1alpha1.MaintenanceWindow {
	var w v1alpha1.MaintenanceWindow
	w.Name, w.Spec.NodeNames, w.Spec.Schedule = name, []string{"n"}, v1alpha1.Schedule{Cron: cron, TimeZone: "UTC", Duration: duration}
	return w
}

func oneDay(windows ...v1alpha1.MaintenanceWindow) Calendar {
	return Make(windows, nil, monday, monday.AddDate(0, 0, 1))
}

func TestOpeningsThatShareTimeOverlapAndThoseThatTouchDoNot(t *testing.T) {
	dark := window("dark", "0 12 * * *", "6h")
	dark.Spec.Blackouts = []v1alpha1.Blackout{{StartTime: *v1alpha1.NewTime(monday.Add(14 * time.Hour)), EndTime: *v1alpha1.NewTime(monday.Add(16 * time.Hour))}}
	c := oneDay(window("night", "0 22 * * SUN", "4h"), window("early", "0 1 * * *", "2h"), window("next", "0 3 * * *", "1m"), dark)
	for name, want := range map[string]string{
		"night": "!!......................", "early": ".!!.....................", "next": "...#....................", "dark": "............##xx##......",
	} {
		if got := c.Row(name, 24); got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
	if !slices.Equal(c.Events[0].Overlaps, []string{"early"}) {
		t.Errorf("got %+v", c.Events[0])
	}
}

func TestAWindowDoesNotOverlapItself(t *testing.T) {
	if c := oneDay(window("always", "0 * * * *", "2h")); len(c.Events) != 1 || len(c.Events[0].Overlaps) > 0 || c.Events[0].End.Before(c.To) {
		t.Errorf("got %+v", c.Events)
	}
}

func TestWhatIsLeftOutIsNamed(t *testing.T) {
	c := Make([]v1alpha1.MaintenanceWindow{window("bad", "0 0 30 2 *", "1h"), window("busy", "* * * * *", "30s")}, nil, monday, monday.AddDate(1, 0, 0))
	if gaps := fmt.Sprint(c.Gaps); len(c.Events) != MaxOpenings || !strings.Contains(gaps, "bad never opens") || !strings.Contains(gaps, "busy opens too often") {
		t.Errorf("got %d events and %s", len(c.Events), gaps)
	}
}

func TestICalendarKeepsAReasonAsText(t *testing.T) {
	w := window("patch", "0 22 * * *", "6h")
	w.Spec.Reason = "a,b;c\\n\r\nEND:VEVENT\rBEGIN:VEVENT " + strings.Repeat("東", 60)
	var out strings.Builder
	if err := oneDay(w).WriteICalendar(&out); err != nil {
		t.Fatal(err)
	}
	for line := range strings.SplitSeq(out.String(), "\r\n") {
		if len(line) > 75 || strings.ContainsAny(line, "\r\n") {
			t.Errorf("not a content line: %q", line)
		}
	}
	parsed, err := ics.ParseCalendar(strings.NewReader(out.String()))
	if err != nil || len(parsed.Events()) != 2 {
		t.Fatalf("%v:\n%s", err, out.String())
	}
	event := parsed.Events()[1]
	start, _ := event.GetStartAt()
	want := "Reason: " + strings.NewReplacer("\r", " ", "\n", " ").Replace(w.Spec.Reason)
	if got := event.GetProperty(ics.ComponentPropertyDescription).Value; got != want || !start.Equal(monday.Add(22*time.Hour)) {
		t.Errorf("got %q from %s", got, start)
	}
}
