package main

import (
	"context"
	"time"

	"github.com/taintkeeper/taintkeeper/test/fixture"
)

// A tainter puts a taint on nodes and takes it off. Those that work by label take every worker.
type tainter struct {
	on, off func(ctx context.Context, t *trial, nodes []string, taint string) error
}

var (
	floorTainter = tainter{
		on: func(ctx context.Context, t *trial, nodes []string, taint string) error {
			return t.setTaints(ctx, nodes, taint)
		},
		off: func(ctx context.Context, t *trial, nodes []string, _ string) error { return t.setTaints(ctx, nodes) },
	}
	kubectlTainter = tainter{
		on: func(ctx context.Context, t *trial, _ []string, taint string) error {
			return t.kubectl(ctx, "taint", "nodes", "-l", poolLabel+"="+worker, taint)
		},
		off: func(ctx context.Context, t *trial, _ []string, taint string) error {
			return t.kubectl(ctx, "taint", "nodes", "-l", poolLabel+"="+worker, taint+"-")
		},
	}
	leaseTainter = tainter{
		on: func(ctx context.Context, t *trial, _ []string, taint string) error {
			return t.create(ctx, fixture.Lease("taint", fixture.Selecting(poolLabel, worker), fixture.Tainting(taint), fixture.MaxNodes("100%")))
		},
		off: func(ctx context.Context, t *trial, _ []string, _ string) error {
			return t.Client.Delete(ctx, fixture.Lease("taint"))
		},
	}
)

// runTaint puts one NoSchedule taint onto 1,000 nodes, and takes it off again.
func runTaint(ctx context.Context, b *bench) error {
	n := b.size(1000)
	var nodes []string
	turn := func(on, off *row, by tainter) func(context.Context, *trial) error {
		return func(ctx context.Context, t *trial) error {
			history, err := fixture.RecordNodes(ctx, t.Client)
			if err != nil {
				return err
			}
			if err := t.time(ctx, on,
				func() error { return by.on(ctx, t, nodes, noSchedule) },
				func() (time.Time, error) { return awaitTainted(ctx, history, noSchedule, n) }); err != nil {
				return err
			}
			return t.time(ctx, off,
				func() error { return by.off(ctx, t, nodes, noSchedule) },
				func() (time.Time, error) {
					_, last, err := awaitUntainted(ctx, history, noSchedule, n)
					return last, err
				})
		}
	}
	scene := func(ctx context.Context, t *trial) (err error) {
		nodes, err = t.createWorkers(ctx, n)
		return err
	}
	on, off := b.row("kubectl taint: on", seconds), b.row("kubectl taint: off", seconds)
	return b.compareOn(ctx, scene,
		contender{stock, turn(on, off, kubectlTainter)},
		contender{floor, turn(b.row("floor: on", seconds).beside(on), b.row("floor: off", seconds).beside(off), floorTainter)},
		contender{ours, turn(
			b.row("lease: on", seconds).fasterThan(on, 2).over(n, 0),
			b.row("lease: off", seconds).fasterThan(off, 2).over(n, 0), leaseTainter)})
}
