package calendar

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	ics "github.com/arran4/golang-ical"

	"github.com/taintkeeper/taintkeeper/internal/screen"
)

// WriteICalendar exports the events. Their UIDs stay the same from one export to the next, so an import updates them.
func (c Calendar) WriteICalendar(out io.Writer) error {
	export := ics.NewCalendarFor("Taintkeeper")
	for _, e := range c.Events {
		subject := cmp.Or(e.Window, "all windows")
		event := export.AddEvent(fmt.Sprintf("%s-%d-%d-%s@taintkeeper.io", e.Kind, e.Start.Unix(), e.End.Unix(), e.Window))
		event.SetDtStampTime(c.From)
		event.SetStartAt(e.Start)
		event.SetEndAt(e.End)
		event.SetTimeTransparency(ics.TransparencyTransparent)
		if e.Kind == Blackout {
			event.SetSummary("Blackout: " + subject)
		} else {
			event.SetSummary("Maintenance: " + subject)
		}
		if e.Paused {
			event.SetStatus(ics.ObjectStatusTentative)
		}
		var lines []string
		for _, field := range [][2]string{{"Owner", e.Owner}, {"Reason", e.Reason}, {"Overlaps", strings.Join(e.Overlaps, ", ")}} {
			if field[1] != "" {
				// The library escapes what iCalendar gives a meaning to, but lets other controls through.
				lines = append(lines, field[0]+": "+screen.Text(field[1]))
			}
		}
		event.SetDescription(strings.Join(lines, "\n"))
	}
	return export.SerializeTo(out, ics.WithNewLineWindows)
}
