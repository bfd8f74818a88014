package main

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

// runBudget empties a node that holds every replica of an app with maxUnavailable: 1, whose pods are ready after 1 s.
func runBudget(ctx context.Context, b *bench) error {
	replicas := max(b.size(6), 2)
	drain := b.row("kubectl drain", seconds)
	contenders := []contender{
		{stock, budgetTurn{replicas: replicas, took: drain, empty: kubectlDrain}.run},
		{floor, budgetTurn{replicas: replicas, took: b.row("floor", seconds).beside(drain), empty: evictAsBudgetOpens}.run},
	}
	for _, mode := range []v1alpha1.EvictionMode{v1alpha1.ModeStaged, v1alpha1.ModeDrain} {
		label := "lease, " + string(mode)
		contenders = append(contenders, contender{ours, budgetTurn{
			replicas: replicas,
			took:     b.row(label, seconds).fasterThan(drain, 4.5).over(1, replicas),
			fewest:   b.row(label+": fewest ready", count).neverBelow(float64(replicas - 1)),
			empty:    emptyByLease(mode),
		}.run})
	}
	return b.compare(ctx, contenders...)
}

type budgetTurn struct {
	replicas int
	took     *row
	// fewest may be nil.
	fewest *row
	empty  emptier
}

func (turn budgetTurn) run(ctx context.Context, t *trial) error {
	nodes, err := t.createWorkers(ctx, 1)
	if err != nil {
		return err
	}
	if err := fixture.Deploy(ctx, t.Client, fixture.Namespace(namespace),
		fixture.Deployment(namespace, "web", turn.replicas, fixture.Preferring(nodes...), fixture.ReadyAfter(time.Second)),
		fixture.Budget(namespace, "web", fixture.MaxUnavailable(1))); err != nil {
		return err
	}
	history, err := fixture.RecordPods(ctx, t.Client, namespace)
	if err != nil {
		return err
	}
	var pods []*corev1.Pod
	for _, change := range history.Changes() {
		if change.Object.Spec.NodeName != nodes[0] {
			return errors.New("the scheduler did not put every replica on one node")
		}
		pods = append(pods, change.Object)
	}
	if err := t.timeEmptying(ctx, turn.took, history, turn.empty, nodes, pods); err != nil {
		return err
	}
	if turn.fewest != nil {
		turn.fewest.add(float64(fixture.FewestReady(history, "web")))
	}
	return nil
}

// evictAsBudgetOpens closes the nodes, and evicts the next pod whenever the budget shows room.
func evictAsBudgetOpens(ctx context.Context, t *trial, nodes []string, pods []*corev1.Pod) error {
	if err := t.setTaints(ctx, nodes, noSchedule); err != nil {
		return err
	}
	return t.evictWithinBudget(ctx, "web", pods)
}

// evictWithinBudget evicts the next of an app's pods whenever its budget shows room.
func (t *trial) evictWithinBudget(ctx context.Context, app string, pods []*corev1.Pod) error {
	budgets, err := fixture.Record[*policyv1.PodDisruptionBudget](ctx, t.Client, &policyv1.PodDisruptionBudgetList{},
		client.MatchingFields{"metadata.name": app})
	if err != nil {
		return err
	}
	defer budgets.Stop()
	var failure error
	_, err = budgets.Await(ctx, func(c fixture.Change[*policyv1.PodDisruptionBudget]) bool {
		if c.Object.Status.DisruptionsAllowed == 0 {
			return false
		}
		if err := t.evict(ctx, pods[0]); err == nil {
			pods = pods[1:]
		} else if !apierrors.IsTooManyRequests(err) {
			failure = err
		}
		return len(pods) == 0 || failure != nil
	})
	return errors.Join(failure, err)
}
