package plugin

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/phrase"
	"github.com/taintkeeper/taintkeeper/internal/screen"
)

func (a *app) add() *cobra.Command {
	r := &request{timeout: time.Minute}
	cmd := &cobra.Command{
		Use:   "add (NODE... | -l SELECTOR) KEY[=VALUE]:EFFECT...",
		Short: "Taint nodes, with an owner, a reason and an end",
		Long: `Create a lease that taints nodes, and wait until the taints are on. A NoExecute
taint comes on in stages, so that no disruption budget is broken.

With --dry-run -o yaml it prints a manifest for Git. One that evicts or cordons
gets a startTime, so that creating it again later does not replay it.`,
		Example: `  # Keep new pods off a node for four hours
  kubectl taintkeeper add worker-3 bad-disk=nvme0:NoSchedule \
    --for 4h --reason "Replace NVMe, INC-4211"

  # Write the manifest of a dedicated pool
  kubectl taintkeeper add -l pool=gpu dedicated=gpu:NoSchedule --permanent \
    --owner ml-platform --reason "GPUs are for training" --dry-run -o yaml`,
		ValidArgsFunction: a.complete(nodeKind),
		RunE: func(cmd *cobra.Command, args []string) error {
			l, err := r.draft(args, a.Now())
			if err != nil {
				return err
			}
			if len(l.Spec.Taints) == 0 && !l.Spec.Cordon {
				return errors.New("no taint is given; write one like bad-disk=nvme0:NoSchedule, or add --cordon")
			}
			return a.submit(cmd.Context(), r, l, a.awaitHeld(r.timeout))
		},
	}
	r.addTo(cmd)
	return cmd
}

// awaitHeld waits until a lease has its nodes, but not until they are empty.
func (a *app) awaitHeld(timeout time.Duration) func(context.Context, *screen.Screen, string) error {
	return func(ctx context.Context, out *screen.Screen, name string) error {
		return follow(ctx, a, &v1alpha1.NodeTaintLeaseList{}, name, timeout, func(l *v1alpha1.NodeTaintLease) (bool, error) {
			state, nodes := ready(l.Status.Observed), l.Status.Nodes
			switch {
			case state.Status == metav1.ConditionTrue:
				return true, a.settled(out, l)
			case l.Status.Phase == v1alpha1.LeaseDraining && nodes.Held == nodes.Selected && state.Reason != string(v1alpha1.BlockConflict):
				out.Printf(screen.Green, "%s closed. Follow the evictions with kubectl taintkeeper status lease/%s --watch", phrase.Count(nodes.Held, "node"), name)
				return true, nil
			case state.Reason == "Progressing":
				return false, nil
			}
			return true, notInForce(l)
		})
	}
}

// settled reports on a lease that is Ready, which it also is with no node to hold.
func (a *app) settled(out *screen.Screen, l *v1alpha1.NodeTaintLease) error {
	state := ready(l.Status.Observed)
	if l.Status.Nodes.Held == 0 && !l.Spec.StartTime.Get().After(a.Now()) {
		return notInForce(l)
	}
	out.Printf(screen.Green, "%s", sentence(state.Message))
	return nil
}

func notInForce(l *v1alpha1.NodeTaintLease) error {
	return answerNof("Lease %s is not carried out: %s. It stays, and goes ahead when it can; to withdraw it: kubectl taintkeeper release lease/%[1]s",
		l.Name, ready(l.Status.Observed).Message)
}
