package main

import (
	"context"

	"github.com/taintkeeper/taintkeeper/test/cluster"
)

// A role says whose way of doing the job a contender is.
type role int

const (
	stock role = iota
	floor
	plugin
	// ours is the only role that has the operator running.
	ours
)

// A contender is one way of doing a workload's job.
type contender struct {
	role role
	run  func(context.Context, *trial) error
}

// compare gives each contender its turn on a cluster of its own, round after round,
// so that none inherits another's backlog and a slow spell of the machine falls on all.
func (b *bench) compare(ctx context.Context, contenders ...contender) error {
	return b.rounds(contenders, func(c contender) error {
		return b.onCluster(ctx, func(t *trial) error { return t.play(ctx, c) })
	})
}

// compareOn is compare on one cluster, for a scene that is slow to build and that each turn leaves as it found it.
func (b *bench) compareOn(ctx context.Context, scene func(context.Context, *trial) error, contenders ...contender) error {
	return b.onCluster(ctx, func(t *trial) error {
		if err := scene(ctx, t); err != nil {
			return err
		}
		return t.compare(ctx, contenders...)
	})
}

func (t *trial) compare(ctx context.Context, contenders ...contender) error {
	return t.bench.rounds(contenders, func(c contender) error { return t.play(ctx, c) })
}

func (b *bench) rounds(contenders []contender, play func(contender) error) error {
	for range b.runs {
		for _, c := range contenders {
			if (c.role == stock && b.noStock) || (c.role == floor && b.noFloor) {
				continue
			}
			if err := play(c); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *bench) onCluster(ctx context.Context, use func(*trial) error) error {
	return cluster.With(ctx, cluster.Options{ForTiming: true, ControllerManagerArgs: b.workload.controllerManagerArgs}, func(c *cluster.Cluster) error {
		return use(&trial{Cluster: c, bench: b})
	})
}
