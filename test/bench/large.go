package main

import (
	"context"
	"errors"
)

// largeCluster measures the plugin and then the operator's memory on one cluster, which is slow to fill.
type largeCluster struct {
	nodes, emptied int
	limitMiB       float64
	// startSeconds, if set, is the target for the time from the operator's start to its first eviction.
	startSeconds float64
}

func (w largeCluster) run(ctx context.Context, b *bench) error {
	idle := b.row("floor: peak on an empty cluster", mebibytes)
	if err := b.compare(ctx, contender{ours, func(ctx context.Context, t *trial) error {
		return errors.Join(t.settle(ctx), t.addPeakMemory(ctx, idle))
	}}); err != nil {
		return err
	}
	emptied := b.size(w.emptied)
	memory := &memoryTurn{
		emptied: emptied,
		peak:    b.row("peak", mebibytes).atMost(w.limitMiB),
		atWork:  b.row("start to first eviction", seconds).over(emptied, emptied*podsPerNode),
	}
	if w.startSeconds > 0 {
		memory.atWork.atMost(w.startSeconds)
	}
	return b.onCluster(ctx, func(t *trial) (err error) {
		// Each run empties other nodes.
		if memory.full, err = t.fillCluster(ctx, max(b.size(w.nodes), emptied*b.runs), emptied*b.runs); err != nil {
			return err
		}
		return errors.Join(
			t.addPodSize(ctx, b.row("bytes of JSON in a pod", count)),
			t.timePlugin(ctx, memory.full),
			t.compare(ctx, contender{ours, memory.run}))
	})
}

func (t *trial) addPodSize(ctx context.Context, r *row) error {
	pod, err := t.Clientset.CoreV1().RESTClient().Get().Namespace("team-0").Resource("pods").Name("pod-0").
		SetHeader("Accept", "application/json").DoRaw(ctx)
	if err == nil {
		r.add(float64(len(pod)))
	}
	return err
}
