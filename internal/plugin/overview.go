package plugin

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/phrase"
	"github.com/taintkeeper/taintkeeper/internal/screen"
)

// overview is every lease and window, and the policy or nil.
type overview struct {
	leases  v1alpha1.NodeTaintLeaseList
	windows v1alpha1.MaintenanceWindowList
	policy  *v1alpha1.TaintPolicy
}

func (a *app) readOverview(ctx context.Context) (all overview, err error) {
	if err := a.listOurs(ctx, &all.leases); err != nil {
		return all, err
	}
	if err := a.listOurs(ctx, &all.windows); err != nil {
		return all, err
	}
	all.policy, err = a.policy(ctx)
	return all, err
}

func (all overview) objects() []client.Object {
	var objects []client.Object
	for i := range all.leases.Items {
		objects = append(objects, withKind(&all.leases.Items[i]))
	}
	for i := range all.windows.Items {
		objects = append(objects, withKind(&all.windows.Items[i]))
	}
	return objects
}

func (a *app) showOverview(ctx context.Context, o output) error {
	all, err := a.readOverview(ctx)
	if err != nil {
		return err
	}
	if all.policy.Paused() {
		a.warnf("the whole cluster is paused (%s); kubectl taintkeeper resume --all undoes that", pauseNote(all.policy))
	}
	if o.forPrograms() {
		return o.write(a.out, listOf(all.objects()))
	}
	if len(all.objects()) == 0 {
		a.errs.Printf(screen.Plain, "There is no lease and no window.")
	}
	now := a.Now()
	leases := screen.NewTable(o.columns([]string{"LEASE", "PHASE", "NODES", "LEFT", "STATE"}, "OWNER", "REASON")...)
	for i := range all.leases.Items {
		l := &all.leases.Items[i]
		message, style := state(l)
		leases.Add(style, l.Name, cmp.Or(string(l.Status.Phase), "-"), fmt.Sprintf("%d/%d", l.Status.Nodes.Held, l.Status.Nodes.Selected),
			timeLeft(lease.Parse(l, nil).End, now, "ended"), message, l.Spec.Owner, l.Spec.Reason)
	}
	windows := screen.NewTable(o.columns([]string{"WINDOW", "PHASE", "DONE", "OPENS", "STATE"}, "OWNER", "REASON")...)
	for i := range all.windows.Items {
		w := &all.windows.Items[i]
		message, style := state(w)
		opens := "-"
		if w.Status.ClosingTime != nil {
			opens = "open"
		} else if next := w.Status.NextStart; next != nil {
			opens = "in " + phrase.Span(next.Sub(now))
		}
		windows.Add(style, w.Name, cmp.Or(string(w.Status.Phase), "-"), fmt.Sprintf("%d/%d", w.Status.Nodes.Done, w.Status.Nodes.Total),
			opens, message, w.Spec.Owner, w.Spec.Reason)
	}
	a.out.Tables(false, leases, windows)
	return nil
}

// timeLeft says how long a lease has left, or once its end has passed, the given word.
func timeLeft(end, now time.Time, past string) string {
	switch {
	case end.IsZero():
		return "no end"
	case !end.After(now):
		return past
	}
	return phrase.Span(end.Sub(now))
}
