package plugin

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/podkind"
	"github.com/taintkeeper/taintkeeper/internal/preview"
)

const (
	// inFlight bounds the requests that a verb sends side by side.
	inFlight = 16
	// fewNodes is the most nodes whose pods are asked for node by node. Beyond it, one pass over all pods is cheaper.
	fewNodes = 200
)

// listOurs lists one of our kinds.
func (a *app) listOurs(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	err := a.client.List(ctx, list, options...)
	if apierrors.IsNotFound(err) {
		return errNotInstalled
	}
	return err
}

// policy returns the TaintPolicy, or nil.
func (a *app) policy(ctx context.Context) (*v1alpha1.TaintPolicy, error) {
	policy := &v1alpha1.TaintPolicy{}
	if err := a.client.Get(ctx, client.ObjectKey{Name: v1alpha1.TaintPolicyName}, policy); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return policy, nil
}

// snapshot reads the nodes and all that bears on their taints. The gaps are what it could not read besides.
func (a *app) snapshot(ctx context.Context) (cluster *preview.Cluster, gaps []error, err error) {
	read, err := a.reader.Cluster(ctx)
	if err != nil {
		return nil, nil, err
	}
	for _, node := range read.Nodes {
		if node.Unreadable != nil {
			a.warnf("node %s: %v; its taints may have owners that are not shown", node.Name, node.Unreadable)
		}
	}
	return &preview.Cluster{Cluster: read.Cluster, Home: a.home, Unread: read.OwnErr}, read.Gaps, nil
}

// view is snapshot for a verb that is of use even with gaps, as to someone who may read only nodes and pods.
func (a *app) view(ctx context.Context) (*preview.Cluster, error) {
	cluster, gaps, err := a.snapshot(ctx)
	a.warnOfGaps(gaps)
	return cluster, err
}

// fullView is view for a verb whose answer would be wrong without the leases, windows and policies.
func (a *app) fullView(ctx context.Context) (*preview.Cluster, error) {
	cluster, gaps, err := a.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	if cluster.Unread != nil {
		return nil, cluster.Unread
	}
	a.warnOfGaps(gaps)
	return cluster, nil
}

func (a *app) warnOfGaps(gaps []error) {
	if len(gaps) > 0 {
		a.warnf("some owners, ages or coming changes may be missing: %s", a.describe(gaps[0]))
	}
}

// readPods gives the cluster the pods of these nodes, and every budget.
func (a *app) readPods(ctx context.Context, cluster *preview.Cluster, nodes sets.Set[string]) error {
	if len(nodes) == 0 {
		return nil
	}
	cluster.Pods = map[string][]*corev1.Pod{}
	var mu sync.Mutex
	keep := func(pod *corev1.Pod) {
		if name := pod.Spec.NodeName; nodes.Has(name) && !podkind.Finished(pod) {
			mu.Lock()
			defer mu.Unlock()
			cluster.Pods[name] = append(cluster.Pods[name], preview.Slim(pod))
		}
	}
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(inFlight)
	reads.Go(func() error { return a.readBudgets(ctx, cluster, corev1.NamespaceAll) })
	if len(nodes) > fewNodes {
		reads.Go(func() error { return a.reader.Pods(ctx, keep) })
		return reads.Wait()
	}
	for name := range nodes {
		reads.Go(func() error {
			var pods corev1.PodList
			err := a.client.List(ctx, &pods, client.MatchingFields{"spec.nodeName": name})
			slices.SortFunc(pods.Items, func(a, b corev1.Pod) int {
				return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
			})
			for i := range pods.Items {
				keep(&pods.Items[i])
			}
			return err
		})
	}
	return reads.Wait()
}

func (a *app) readBudgets(ctx context.Context, cluster *preview.Cluster, namespace string) error {
	var budgets policyv1.PodDisruptionBudgetList
	err := a.client.List(ctx, &budgets, client.InNamespace(namespace))
	cluster.SetBudgets(budgets.Items)
	return err
}
