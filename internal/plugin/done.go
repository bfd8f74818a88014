package plugin

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/rollout"
	"github.com/taintkeeper/taintkeeper/internal/screen"
)

func (a *app) done() *cobra.Command {
	var again, skip bool
	cmd := &cobra.Command{
		Use:   "done NODE...",
		Short: "Tell a window that the work on a node is done",
		Long: `Tell the window that has a node in hand that the work on it is done. The node
is released once it is Ready. If its turn has failed, done says that you have
seen to it yourself; --retry and --skip are the other two answers.`,
		Example: `  kubectl taintkeeper done worker-3

  # The roll has halted on worker-4: go on without it
  kubectl taintkeeper done worker-4 --skip`,
		Args:              expect(1, -1),
		ValidArgsFunction: a.complete(nodeKind),
		RunE: a.connected(func(ctx context.Context, args []string) error {
			signal, outcome := v1alpha1.DoneAnnotation, "marked done"
			switch {
			case again && skip:
				return errors.New("--retry and --skip are two answers; give one")
			case again:
				signal, outcome = v1alpha1.RetryAnnotation, "is to be tried again"
			case skip:
				signal, outcome = v1alpha1.SkipAnnotation, "is to be skipped"
			}
			var failures []error
			for _, arg := range args {
				node := strings.TrimPrefix(arg, "node/")
				if err := retry.RetryOnConflict(retry.DefaultBackoff, func() error { return a.signal(ctx, node, signal, outcome) }); err != nil {
					failures = append(failures, err)
				}
			}
			return a.partly(failures, "nothing was changed there")
		}),
	}
	cmd.Flags().BoolVar(&again, "retry", false, "Try the step that failed again")
	cmd.Flags().BoolVar(&skip, "skip", false, "Go on without the node; if work had begun, it stays held")
	return cmd
}

func (a *app) signal(ctx context.Context, node, signal, outcome string) error {
	turn, err := a.turnOf(ctx, node)
	switch {
	case err != nil:
		return err
	case turn.Failed():
	case signal != v1alpha1.DoneAnnotation:
		return fmt.Errorf("the turn of node %s has not failed, so there is nothing to retry or skip; see kubectl taintkeeper status window/%s", node, turn.Window())
	case turn.Stage == v1alpha1.StageDraining:
		// The operator would discard the signal.
		return fmt.Errorf("node %s is still draining, so its work has not begun; see kubectl taintkeeper status lease/%s", node, turn.Lease.Name)
	case turn.Stage != v1alpha1.StageWorking:
		a.out.Printf(screen.Plain, "node/%s is done already, and on its way back", node)
		return nil
	}
	l := turn.Lease.DeepCopy()
	metav1.SetMetaDataAnnotation(&l.ObjectMeta, signal, "true")
	if err := a.client.Patch(ctx, l, client.MergeFromWithOptions(turn.Lease, client.MergeFromWithOptimisticLock{})); err != nil {
		return err
	}
	a.out.Printf(screen.Plain, "node/%s %s in window %s", node, outcome, turn.Window())
	if v1alpha1.IsPaused(l) {
		a.warnf("the turn is paused, and goes on when it is resumed")
	}
	return nil
}

// turnOf finds the node's turn. Beside one that is under way, another window may have given up on the node.
func (a *app) turnOf(ctx context.Context, node string) (*rollout.Turn, error) {
	var leases v1alpha1.NodeTaintLeaseList
	if err := a.listOurs(ctx, &leases, client.HasLabels{v1alpha1.WindowLabel}); err != nil {
		return nil, err
	}
	var found *rollout.Turn
	for i := range leases.Items {
		if turn, err := rollout.ReadTurn(&leases.Items[i]); err == nil && turn.Node == node && (found == nil || found.Released()) {
			found = turn
		}
	}
	if found == nil {
		return nil, fmt.Errorf("no window has node %q in hand; kubectl taintkeeper status shows the rolls", node)
	}
	return found, nil
}
