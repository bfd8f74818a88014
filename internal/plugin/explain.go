package plugin

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/internal/explain"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/preview"
	"github.com/taintkeeper/taintkeeper/internal/screen"
)

func (a *app) explain() *cobra.Command {
	var o output
	cmd := &cobra.Command{
		Use:   "explain (pod/NAME | node/NAME)",
		Short: "Say why a pod is Pending, when it must go, or who holds a node",
		Long: `For a Pending pod: which taints keep it off the nodes that it selects, whose
they are, and which toleration would match. If taints are not the cause, it says
so and passes on the scheduler's message.

For a running pod: when it will be evicted, by what, and what stands in the way.

For a node: who holds it, who may run there, and what is coming.`,
		Example: `  kubectl taintkeeper explain pod/web-0 -n shop
  kubectl taintkeeper explain node/worker-3`,
		Args:              expect(1, 2),
		ValidArgsFunction: a.complete(podKind, nodeKind),
		RunE: a.connected(func(ctx context.Context, args []string) error {
			object, err := a.resolve(ctx, strings.Join(args, "/"), podKind, nodeKind)
			if err != nil {
				return err
			}
			cluster, err := a.view(ctx)
			if err != nil {
				return err
			}
			if pod, isPod := object.(*corev1.Pod); isPod {
				return a.explainPod(ctx, cluster, pod, o)
			}
			return a.explainNode(ctx, cluster, object.GetName(), o)
		}),
	}
	o.addTo(cmd, formatWide)
	return cmd
}

func (a *app) explainPod(ctx context.Context, cluster *preview.Cluster, pod *corev1.Pod, o output) error {
	if pod.Spec.NodeName != "" {
		if err := a.readBudgets(ctx, cluster, pod.Namespace); err != nil {
			a.warnf("budgets are left out: %s", a.describe(err))
		}
	}
	report := explain.Pod(cluster, pod, a.Now())
	name := "Pod " + pod.Namespace + "/" + pod.Name
	switch {
	case o.forPrograms():
		return o.write(a.out, report)
	case report.Pending != nil:
		a.printPending(name, report.Pending, o)
	case report.Placed != nil:
		a.printPlaced(name, report.Placed, o)
	default:
		a.out.Printf(screen.Bold, "%s has finished (%s), so taints no longer matter to it.", name, report.Phase)
	}
	return nil
}

func (a *app) explainNode(ctx context.Context, cluster *preview.Cluster, name string, o output) error {
	i := slices.IndexFunc(cluster.Nodes, func(node *ledger.Node) bool { return node.Name == name })
	if i < 0 {
		return a.notFound(ctx, name, []*kind{nodeKind})
	}
	if node := cluster.Nodes[i]; slices.ContainsFunc(node.Ledger.Holds, ledger.Hold.Evicts) {
		if err := a.readPods(ctx, cluster, sets.New(name)); err != nil {
			a.warnf("its pods are left out: %s", a.describe(err))
			cluster.Pods = nil
		}
	}
	report := explain.Node(cluster, cluster.Nodes[i], a.Now())
	if o.forPrograms() {
		return o.write(a.out, report)
	}
	a.printNode(report, o)
	return nil
}
