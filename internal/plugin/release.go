package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/phrase"
	"github.com/taintkeeper/taintkeeper/internal/screen"
)

func (a *app) release() *cobra.Command {
	var wait, force bool
	cmd := &cobra.Command{
		Use:   "release (LEASE | NODE)...",
		Short: "End leases now, and give their nodes back",
		Long: `Delete leases, and wait until their taints and cordons are off. What was on a
node first, or what another lease holds too, stays. A node stands for the one
lease that holds it.`,
		Example: `  kubectl taintkeeper release worker-3
  kubectl taintkeeper release lease/bad-disk`,
		Args:              expect(1, -1),
		ValidArgsFunction: a.complete(leaseKind),
		RunE: a.connected(func(ctx context.Context, args []string) error {
			names, err := a.deleteLeases(ctx, args, force)
			if err != nil || !wait {
				return err
			}
			return a.awaitRelease(ctx, names)
		}),
	}
	cmd.Flags().BoolVar(&wait, "wait", true, "Wait for the operator to give the nodes back")
	cmd.Flags().BoolVar(&force, "force", false, "Release a node that a window has in hand")
	return cmd
}

// deleteLeases deletes none unless every argument is good.
func (a *app) deleteLeases(ctx context.Context, args []string, force bool) (sets.Set[string], error) {
	var leases []*v1alpha1.NodeTaintLease
	names := sets.New[string]()
	for _, arg := range args {
		l, err := a.resolveLease(ctx, arg)
		if err != nil {
			return nil, err
		}
		if window := l.Labels[v1alpha1.WindowLabel]; window != "" && !force {
			return nil, fmt.Errorf("lease %s is a turn of window %s, and its node may be half repaired; use kubectl taintkeeper done, or --force", l.Name, window)
		}
		if !names.Has(l.Name) {
			leases, names = append(leases, l), names.Insert(l.Name)
		}
	}
	for _, l := range leases {
		if err := a.client.Delete(ctx, l, client.Preconditions{UID: &l.UID}); client.IgnoreNotFound(err) != nil {
			return nil, err
		}
		a.out.Printf(screen.Plain, "lease/%s deleted", l.Name)
		a.warnIfManaged("lease", l, "will create it again")
	}
	return names, nil
}

// awaitRelease waits until no node's ledger has one of the leases.
func (a *app) awaitRelease(ctx context.Context, leases sets.Set[string]) error {
	nodes := &metav1.PartialObjectMetadataList{}
	nodes.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("NodeList"))
	var held map[string]client.Object
	var lastCount int
	err := a.await(ctx, vigil{
		list: nodes, scope: &client.ListOptions{},
		matters: func(node client.Object) bool {
			record, _ := ledger.Decode(node.GetAnnotations()[v1alpha1.LedgerAnnotation]) // Nothing is released from an unreadable one.
			return slices.ContainsFunc(record.Holds, func(h ledger.Hold) bool { return leases.Has(h.Lease) })
		},
		enough: func(still map[string]client.Object) (bool, error) {
			held, lastCount = still, cmp.Or(lastCount, len(still))
			return len(held) == 0, nil
		},
		check: func(context.Context) error {
			if lastCount == len(held) {
				return errNoOperator
			}
			lastCount = len(held)
			return nil
		},
	})
	if errors.Is(err, errNoOperator) {
		return fmt.Errorf("no operator has released %s after %s; check kubectl -n %s get pods, or use purge if it is gone for good",
			phrase.Some(slices.Sorted(maps.Keys(held)), 3), a.operatorTimeout, a.home.Namespace)
	}
	if err == nil {
		a.out.Printf(screen.Green, "Released.")
	}
	return err
}
