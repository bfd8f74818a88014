package plugin

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/calendar"
	"github.com/taintkeeper/taintkeeper/internal/phrase"
	"github.com/taintkeeper/taintkeeper/internal/screen"
)

const (
	maxDays = 1000
	// fewEvents is how many events are listed under the timeline without -o wide.
	fewEvents = 30
)

func (a *app) calendar() *cobra.Command {
	var o output
	var days int
	cmd := &cobra.Command{
		Use:   "calendar [WINDOW...]",
		Short: "Draw the coming openings and blackouts",
		Long: `Draw the coming openings and blackouts as a timeline, in your own time zone, and
mark where windows are open together. -o ics exports them as iCalendar.`,
		Example: `  kubectl taintkeeper calendar
  kubectl taintkeeper calendar --days 90 -o ics > maintenance.ics`,
		ValidArgsFunction: a.complete(windowKind),
		RunE: a.connected(func(ctx context.Context, args []string) error {
			c, err := a.layOut(ctx, args, days)
			if err != nil {
				return err
			}
			for _, gap := range c.Gaps {
				a.warnf("%s", gap)
			}
			switch {
			case o.forPrograms():
				return o.write(a.out, c)
			case o.value == formatICS:
				return c.WriteICalendar(a.out.Raw())
			case len(c.Events) == 0:
				a.errs.Printf(screen.Plain, "No window opens in the next %s.", phrase.Count(days, "day"))
			default:
				a.printTimeline(c)
				a.printEvents(c.Events, o)
			}
			return nil
		}),
	}
	o.addTo(cmd, formatWide, formatICS)
	cmd.Flags().IntVar(&days, "days", 14, "How far to look ahead")
	return cmd
}

func (a *app) layOut(ctx context.Context, args []string, days int) (calendar.Calendar, error) {
	if days < 1 || days > maxDays {
		return calendar.Calendar{}, fmt.Errorf("--days %d is out of range; write a number from 1 to %d", days, maxDays)
	}
	var windows v1alpha1.MaintenanceWindowList
	for _, arg := range args {
		object, err := a.resolve(ctx, arg, windowKind)
		if err != nil {
			return calendar.Calendar{}, err
		}
		if !slices.ContainsFunc(windows.Items, func(w v1alpha1.MaintenanceWindow) bool { return w.Name == object.GetName() }) {
			windows.Items = append(windows.Items, *object.(*v1alpha1.MaintenanceWindow))
		}
	}
	if len(args) == 0 {
		if err := a.listOurs(ctx, &windows); err != nil {
			return calendar.Calendar{}, err
		}
	}
	policy, err := a.policy(ctx)
	now := a.Now()
	return calendar.Make(windows.Items, policy, now, now.AddDate(0, 0, days)), err
}

func (a *app) printTimeline(c calendar.Calendar) {
	width, margin := cmp.Or(a.out.Width, 80), 0
	for _, window := range c.Windows {
		margin = min(max(margin, len(window)+1), width/3)
	}
	cells := max(width-margin, 1)
	a.out.Verbatim(screen.Bold, strings.Repeat(" ", margin)+c.Axis(cells))
	for _, window := range c.Windows {
		label := window
		if len(label) >= margin {
			a.out.Verbatim(screen.Plain, label)
			label = ""
		}
		a.out.Verbatim(screen.Plain, fmt.Sprintf("%-*s%s", margin, label, c.Row(window, cells)))
	}
	a.out.Verbatim(screen.Plain, strings.Repeat(" ", margin)+calendar.Legend)
}

func (a *app) printEvents(events []calendar.Event, o output) {
	table := screen.NewTable(o.columns([]string{"START", "FOR", "WINDOW", "WHAT"}, "OWNER")...)
	shown := events
	if !o.wide() {
		shown = events[:min(len(events), fewEvents)]
	}
	for _, e := range shown {
		style, what := screen.Plain, e.Reason
		if e.Kind == calendar.Blackout {
			what = strings.TrimSuffix("blackout: "+what, ": ")
		}
		if e.Paused {
			style, what = screen.Yellow, "PAUSED; "+what
		}
		if len(e.Overlaps) > 0 {
			style, what = screen.Yellow, "OVERLAPS "+o.names(e.Overlaps, 3)+"; "+what
		}
		table.Add(style, phrase.Clock(e.Start, a.Now()), string(v1alpha1.NewDuration(e.End.Sub(e.Start))), cmp.Or(e.Window, "(all)"), what, e.Owner)
	}
	a.out.Tables(true, table)
	if more := len(events) - len(shown); more > 0 {
		a.out.Printf(screen.Plain, "-o wide shows %d more.", more)
	}
}
