package plugin

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/screen"
	"github.com/taintkeeper/taintkeeper/internal/when"
)

func (a *app) renew() *cobra.Command {
	var end term
	var wait bool
	cmd := &cobra.Command{
		Use:   "renew (LEASE | NODE)",
		Short: "Give a lease a new end",
		Long: `Give a lease a new end. No taint comes off, and no pod's deadline moves. --for
counts from now, or from the lease's start if that is still to come. A node
stands for the one lease that holds it.`,
		Example:           "  kubectl taintkeeper renew worker-3 --for 2h",
		ValidArgsFunction: a.complete(leaseKind),
		RunE: func(cmd *cobra.Command, args []string) error {
			// The end comes first, since "--for 4 hours" also leaves an argument too many.
			if err := cmp.Or(end.applyTo(&v1alpha1.NodeTaintLeaseSpec{}, a.Now()), expect(1, 1)(cmd, args), a.connect()); err != nil {
				return err
			}
			var l *v1alpha1.NodeTaintLease
			err := retry.RetryOnConflict(retry.DefaultBackoff, func() (err error) {
				l, err = a.moveEnd(cmd.Context(), args[0], end)
				return err
			})
			if err != nil || !wait {
				return err
			}
			seen := func(*v1alpha1.NodeTaintLease) (bool, error) { return true, nil }
			return a.explainWait(follow(cmd.Context(), a, &v1alpha1.NodeTaintLeaseList{}, l.Name, time.Minute, seen), "lease", l.Name)
		},
	}
	end.addTo(cmd.Flags())
	cmd.Flags().BoolVar(&wait, "wait", true, "Wait for the operator to see the change")
	return cmd
}

func (a *app) moveEnd(ctx context.Context, arg string, end term) (*v1alpha1.NodeTaintLease, error) {
	old, err := a.resolveLease(ctx, arg)
	if err != nil {
		return nil, err
	}
	if window := old.Labels[v1alpha1.WindowLabel]; window != "" {
		return nil, fmt.Errorf("window %s sets the end of lease %s; edit the window's work.timeout or schedule instead", window, old.Name)
	}
	l, now, was := old.DeepCopy(), a.Now(), lease.Parse(old, nil)
	if err := end.applyTo(&l.Spec, now); err != nil {
		return nil, err
	}
	if l.Spec.Duration != "" && was.Started(now) {
		// The API keeps whole seconds, and rounding down would end the lease early.
		l.Spec.ExpirationTime, l.Spec.Duration = v1alpha1.NewTime(now.Add(l.Spec.Duration.Or(0)+time.Second-1)), ""
	}
	if l.Spec.Permanent {
		l.Spec.DeleteAfter = ""
	}
	if err := a.client.Patch(ctx, l, client.MergeFromWithOptions(old, client.MergeFromWithOptimisticLock{})); err != nil {
		return nil, err
	}
	renewed := lease.Parse(l, nil)
	a.out.Printf(screen.Plain, "lease/%s renewed %s", l.Name, a.ending(renewed.End))
	switch {
	case was.Expired(now) && !was.Keeps(now):
		a.warnf("the lease had expired, and now takes its nodes again")
	case when.Sooner(was.End, renewed.End) != was.End:
		a.warnf("that is sooner than before: it was to last %s", a.ending(was.End))
	}
	a.warnIfManaged("lease", l, "will undo this")
	return l, nil
}
