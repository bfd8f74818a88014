package main

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

// runEvict empties 10 nodes of 500 pods that no budget covers.
func runEvict(ctx context.Context, b *bench) error {
	nodeCount, podCount := b.size(10), b.size(500)
	turn := func(r *row, empty emptier) func(context.Context, *trial) error {
		return func(ctx context.Context, t *trial) error {
			nodes, err := t.createWorkers(ctx, nodeCount)
			if err != nil {
				return err
			}
			pods, err := t.runPods(ctx, podCount, nodes, nil)
			if err != nil {
				return err
			}
			history, err := fixture.RecordPods(ctx, t.Client, namespace)
			if err != nil {
				return err
			}
			return t.timeEmptying(ctx, r, history, empty, nodes, pods)
		}
	}
	drains := b.row("kubectl drain, all at once", seconds)
	contenders := []contender{
		{stock, turn(drains, kubectlDrain)},
		{stock, turn(b.row("plain NoExecute", seconds).beside(drains), plainNoExecute)},
		{floor, turn(b.row("floor", seconds).beside(drains), evictAll)},
		{floor, turn(b.row("floor, deleting", seconds).beside(drains), deleteAll)},
	}
	for _, mode := range []v1alpha1.EvictionMode{v1alpha1.ModeStaged, v1alpha1.ModeDrain, v1alpha1.ModeImmediate} {
		r := b.row("lease, "+string(mode), seconds).fasterThan(drains, 4).over(nodeCount, podCount)
		contenders = append(contenders, contender{ours, turn(r, emptyByLease(mode))})
	}
	return b.compare(ctx, contenders...)
}

func evictAll(ctx context.Context, t *trial, nodes []string, pods []*corev1.Pod) error {
	if err := t.setTaints(ctx, nodes, noSchedule); err != nil {
		return err
	}
	return fixture.EachAtMost(ctx, evictionsInFlight, pods, t.evict)
}

func deleteAll(ctx context.Context, t *trial, nodes []string, pods []*corev1.Pod) error {
	if err := t.setTaints(ctx, nodes, noExecute); err != nil {
		return err
	}
	return fixture.EachAtMost(ctx, evictionsInFlight, pods, func(ctx context.Context, pod *corev1.Pod) error {
		return client.IgnoreNotFound(t.Client.Delete(ctx, pod))
	})
}
