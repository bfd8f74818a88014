package plugin

import (
	"context"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/screen"
)

func (a *app) resume() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:   "resume (LEASE | WINDOW)... | --all",
		Short: "Undo a pause",
		Long: `Undo a pause. --all undoes pause --all, and leaves alone the leases and windows
that were paused by name.`,
		Example: `  kubectl taintkeeper resume --all
  kubectl taintkeeper resume window/patch-workers`,
		ValidArgsFunction: a.complete(leaseKind, windowKind),
		RunE: a.connected(func(ctx context.Context, args []string) error {
			targets, err := a.steered(ctx, args, all)
			if err != nil {
				return err
			}
			if all {
				return a.resumeAll(ctx)
			}
			return a.resumeEach(ctx, targets)
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "Undo pause --all")
	return cmd
}

func (a *app) resumeEach(ctx context.Context, targets []client.Object) error {
	for _, target := range targets {
		if !v1alpha1.IsPaused(target) {
			a.out.Printf(screen.Plain, "%s was not paused", reference(target))
			continue
		}
		if err := a.setPause(ctx, target, ""); err != nil {
			return err
		}
		a.out.Printf(screen.Plain, "%s resumed", reference(target))
	}
	policy, err := a.policy(ctx)
	if err == nil && policy.Paused() {
		return answerNof("The whole cluster is still paused (%s). To go on: kubectl taintkeeper resume --all", pauseNote(policy))
	}
	return err
}

func (a *app) resumeAll(ctx context.Context) error {
	all, err := a.readOverview(ctx)
	if err != nil {
		return err
	}
	outcome := "was not paused"
	if all.policy.Paused() {
		if err := a.setPause(ctx, all.policy, ""); err != nil {
			return err
		}
		outcome = "is resumed"
	}
	a.out.Printf(screen.Plain, "The cluster %s.", outcome)
	for _, object := range all.objects() {
		// A window's leases follow it.
		if note := pauseNote(object); note != "" && object.GetLabels()[v1alpha1.WindowLabel] == "" {
			a.warnf("%s stays paused (%s); resume it by name", reference(object), note)
		}
	}
	return nil
}
