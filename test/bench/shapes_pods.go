package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

// A podScene creates nodes with pods on them, for a shape of size n.
type podScene func(ctx context.Context, t *trial, n int) (nodes []string, pods []*corev1.Pod, err error)

// emptying is the shape in which kubectl drain and a lease empty the scene's nodes.
func emptying(size int, label string, scene podScene) shape {
	return shape{size: size, label: label, stock: scene.emptiedBy(kubectlDrain), ours: scene.emptiedBy(emptyByLease(v1alpha1.ModeDrain))}
}

func (scene podScene) emptiedBy(empty emptier) shapeJob {
	return func(ctx context.Context, t *trial, r *row, n int) error {
		nodes, pods, err := scene(ctx, t, n)
		if err != nil {
			return err
		}
		history, err := fixture.RecordPods(ctx, t.Client, corev1.NamespaceAll)
		if err != nil {
			return err
		}
		return t.timeEmptying(ctx, r.over(len(nodes), len(pods)), history, empty, nodes, pods)
	}
}

func twoPodsEach(ctx context.Context, t *trial, n int) ([]string, []*corev1.Pod, error) {
	nodes, err := t.createWorkers(ctx, n)
	if err != nil {
		return nil, nil, err
	}
	pods, err := t.runPods(ctx, 2*n, nodes, nil)
	return nodes, pods, err
}

// podsUnderOneBudget has a budget that allows them all to go.
func podsUnderOneBudget(ctx context.Context, t *trial, n int) ([]string, []*corev1.Pod, error) {
	nodes, err := t.createWorkers(ctx, 10)
	if err != nil {
		return nil, nil, err
	}
	pods, err := t.runPods(ctx, n, nodes, nil)
	if err != nil {
		return nil, nil, err
	}
	return nodes, pods, fixture.Deploy(ctx, t.Client, fixture.Budget(namespace, "app", fixture.MinAvailable(0)))
}

// replicasUnderTightBudget has a Deployment whose pods are replaced on the spare nodes, and are ready after 1 s.
func replicasUnderTightBudget(ctx context.Context, t *trial, n int) ([]string, []*corev1.Pod, error) {
	nodes, err := t.createWorkers(ctx, 10)
	if err != nil {
		return nil, nil, err
	}
	if err := fixture.Deploy(ctx, t.Client, fixture.Namespace(namespace),
		fixture.Deployment(namespace, "web", n, fixture.Preferring(nodes...), fixture.ReadyAfter(time.Second)),
		fixture.Budget(namespace, "web", fixture.MaxUnavailable(max(n/10, 1)))); err != nil {
		return nil, nil, err
	}
	var list corev1.PodList
	err = t.Client.List(ctx, &list, client.InNamespace(namespace))
	var pods []*corev1.Pod
	for i, pod := range list.Items {
		if slices.Contains(nodes, pod.Spec.NodeName) {
			pods = append(pods, &list.Items[i])
		}
	}
	return nodes, pods, err
}

// podsWithBudgetEach spreads the budgets over namespaces, as teams do. For each eviction, the API server reads all of its namespace's.
func podsWithBudgetEach(ctx context.Context, t *trial, n int) ([]string, []*corev1.Pod, error) {
	const podsOnNode, budgetsInNamespace = 100, 20
	nodes, err := t.createWorkers(ctx, max(n/podsOnNode, 1))
	if err != nil {
		return nil, nil, err
	}
	var owned fixture.PodOption
	pods, budgets := make([]*corev1.Pod, n), make([]client.Object, n)
	for i := range n {
		team, app := fmt.Sprint("team-", i/budgetsInNamespace), fmt.Sprint("app-", i)
		if i%budgetsInNamespace == 0 {
			if owned, err = t.createOwner(ctx, team); err != nil {
				return nil, nil, err
			}
		}
		pods[i] = fixture.Pod(team, app, owned, fixture.OnNode(nodes[i%len(nodes)]))
		budgets[i] = fixture.Budget(team, app, fixture.MinAvailable(0))
	}
	if err := fixture.Deploy(ctx, t.Client, fixture.Objects(pods)...); err != nil {
		return nil, nil, err
	}
	return nodes, pods, fixture.Deploy(ctx, t.Client, budgets...)
}
