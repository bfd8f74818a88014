package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/phrase"
	"github.com/taintkeeper/taintkeeper/internal/preview"
	"github.com/taintkeeper/taintkeeper/internal/screen"
)

func (a *app) status() *cobra.Command {
	var o output
	var watch bool
	var timeout time.Duration
	cmd := &cobra.Command{
		Use:   "status [LEASE | WINDOW]",
		Short: "Show how leases and rolls stand, or follow one",
		Long: `Show every lease and window, or one in detail. With --watch, follow that one
until it is at rest. The exit code is then 1 if it needs a person, or has not
done all its nodes.`,
		Example: `  kubectl taintkeeper status
  kubectl taintkeeper status window/patch-workers --watch`,
		Args:              expect(0, 1),
		ValidArgsFunction: a.complete(leaseKind, windowKind),
		RunE: a.connected(func(ctx context.Context, args []string) error {
			switch {
			case watch && (len(args) == 0 || o.forPrograms()):
				return errors.New("--watch follows one lease or window, as text; name one, and leave out -o")
			case len(args) == 0:
				return a.showOverview(ctx, o)
			}
			object, err := a.resolve(ctx, args[0], leaseKind, windowKind)
			if err != nil {
				return err
			}
			return a.showStatus(ctx, object, o, watch, timeout)
		}),
	}
	o.addTo(cmd, formatWide)
	cmd.Flags().BoolVarP(&watch, "watch", "w", false, "Follow it until it is at rest or needs a person")
	cmd.Flags().DurationVar(&timeout, "timeout", 0, "Stop following after this long")
	return cmd
}

func (a *app) showStatus(ctx context.Context, object client.Object, o output, watch bool, timeout time.Duration) error {
	l, isLease := object.(*v1alpha1.NodeTaintLease)
	switch {
	case o.forPrograms():
		return o.write(a.out, withKind(object))
	case watch && isLease:
		return a.explainWait(a.followLease(ctx, a.out, l.Name, timeout), "lease", l.Name)
	case watch:
		return a.explainWait(a.followWindow(ctx, object.GetName(), timeout), "window", object.GetName())
	case isLease:
		a.printLease(l)
	default:
		a.printWindow(object.(*v1alpha1.MaintenanceWindow))
	}
	return nil
}

// withKind gives the object back the kind that decoding has taken from it.
func withKind(object client.Object) client.Object {
	object.GetObjectKind().SetGroupVersionKind(kindOf(object).api)
	object.SetManagedFields(nil)
	return object
}

// state returns what an object's status says, and how much that should stand out.
func state(object client.Object) (string, screen.Style) {
	status := observed(object)
	switch {
	case status.ObservedGeneration < object.GetGeneration():
		return "no operator has seen it as it is now", screen.Yellow
	case stalled(status):
		return ready(status).Message, screen.Red
	case v1alpha1.IsPaused(object):
		return ready(status).Message, screen.Yellow
	}
	return ready(status).Message, screen.Plain
}

func (a *app) printHead(object client.Object, headline string, who v1alpha1.Accountability, nodes v1alpha1.NodeSelection) {
	message, style := state(object)
	if observed(object).ObservedGeneration < 0 {
		headline = "not begun"
	}
	a.out.Printf(cmp.Or(style, screen.Bold), "%s - %s", reference(object), headline)
	if l, isLease := object.(*v1alpha1.NodeTaintLease); !isLease || len(l.Status.Blockers) == 0 || !strings.HasPrefix(message, l.Status.Blockers[0].Message) {
		a.out.Field("State", message)
	}
	a.out.Field("Paused", pauseNote(object))
	a.out.Field("Owner", who.Owner)
	a.out.Field("Reason", who.Reason)
	a.out.Field("Nodes", describeNodes(nodes))
}

func (a *app) printLease(l *v1alpha1.NodeTaintLease) {
	a.printHead(l, leaseProgress(l), l.Spec.Accountability, l.Spec.NodeSelection)
	parsed := lease.Parse(l, nil)
	a.out.Field("Carries", strings.Join(preview.Carries(l.Spec.Taints, l.Spec.Cordon), ", "))
	a.out.Field("Eviction", string(parsed.Eviction.Mode))
	a.out.Field("Window", l.Labels[v1alpha1.WindowLabel])
	a.printEnd(parsed.End)
	a.out.Section("Waiting for:", screen.Yellow, messages(l.Status.Blockers))
	a.out.Section("Staying:", screen.Plain, messages(l.Status.Staying))
}

func (a *app) printWindow(w *v1alpha1.MaintenanceWindow) {
	a.printHead(w, fmt.Sprintf("%s: %s", w.Status.Phase, windowProgress(w)), w.Spec.Accountability, w.Spec.NodeSelection)
	now := a.Now()
	if closing := w.Status.ClosingTime; closing != nil {
		a.out.Field("Closes", phrase.Moment(closing.Get(), now))
	}
	if next := w.Status.NextStart; next != nil {
		a.out.Field("Opens", phrase.Moment(next.Get(), now))
	}
	turns := screen.NewTable("NODE", "STAGE", "FOR", "STATE")
	for _, turn := range w.Status.Turns {
		style, stage := screen.Plain, string(turn.Stage)
		if turn.Failed {
			style, stage = screen.Red, stage+" failed"
		}
		turns.Add(style, turn.Node, stage, phrase.Span(now.Sub(turn.Since.Get())), turn.Message)
	}
	history := screen.NewTable("RUN", "RESULT", "DETAILS")
	for _, run := range w.Status.History {
		history.Add(screen.Plain, phrase.Clock(run.StartTime.Get(), now), string(run.Result), run.Message)
	}
	a.out.Tables(true, turns, history)
}
