package plugin

import (
	"context"
	"slices"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/screen"
)

func (a *app) drain() *cobra.Command {
	r := &request{cordon: true, mode: choice{value: string(v1alpha1.ModeDrain)}}
	cmd := &cobra.Command{
		Use:   "drain (NODE... | -l SELECTOR) [TAINT...]",
		Short: "Cordon and empty nodes within their budgets",
		Long: `Create a lease that cordons nodes and evicts their pods, and follow it until
they are empty. DaemonSet pods stay. Unless you give a NoExecute taint, the
lease carries taintkeeper.io/maintenance:NoExecute.

The operator does the work, so the drain goes on if you press Ctrl-C. The exit
code is 1 if it needs a person or --timeout passes, and 2 if the operator's
leader stops. Where no leader can be seen, a long silence gets a warning.`,
		Example: `  # Empty a node, and keep it empty for four hours
  kubectl taintkeeper drain worker-3 --for 4h --reason "Replace NVMe"

  # Put it back in service sooner
  kubectl taintkeeper release worker-3`,
		ValidArgsFunction: a.complete(nodeKind),
		RunE: func(cmd *cobra.Command, args []string) error {
			l, err := r.draft(args, a.Now())
			if err != nil {
				return err
			}
			if !slices.ContainsFunc(l.Spec.Taints, func(t v1alpha1.Taint) bool { return t.Effect == corev1.TaintEffectNoExecute }) {
				l.Spec.Taints = append(l.Spec.Taints, v1alpha1.Taint{Key: v1alpha1.MaintenanceTaintKey, Effect: corev1.TaintEffectNoExecute})
			}
			return a.submit(cmd.Context(), r, l, func(ctx context.Context, out *screen.Screen, name string) error {
				return a.followLease(ctx, out, name, r.timeout)
			})
		},
	}
	r.addTo(cmd)
	return cmd
}
