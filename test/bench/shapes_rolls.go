package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

// A laneRoller sets about rolling empty nodes, as many at once as there are lanes. It need not wait for the end.
type laneRoller func(ctx context.Context, t *trial, lanes [][]string) error

// rolling is the shape in which nodes are rolled in lanes of a given length.
func rolling(size int, label string, length int, byWindows laneRoller) shape {
	return shape{
		size: size, label: label,
		stock: sideBySide(rollByKubectl).job(length), floor: sideBySide(rollByHand).job(length), ours: byWindows.job(length),
	}
}

// job measures until each node has been cordoned and opened again, with no limit but the lanes.
func (roll laneRoller) job(length int) shapeJob {
	return func(ctx context.Context, t *trial, r *row, n int) error {
		policy := &v1alpha1.TaintPolicy{Name: v1alpha1.TaintPolicyName}
		policy.Spec.MaxUnavailable = v1alpha1.NewNodeCount("100%")
		if err := t.create(ctx, policy); err != nil {
			return err
		}
		nodes, history, err := t.recordedWorkers(ctx, n)
		if err != nil {
			return err
		}
		lanes := slices.Collect(slices.Chunk(nodes, length))
		return t.time(ctx, r.over(n, 0),
			func() error { return roll(ctx, t, lanes) },
			func() (time.Time, error) { return awaitUncordoned(ctx, history, n, len(lanes)) })
	}
}

func sideBySide(roll roller) laneRoller {
	return func(ctx context.Context, t *trial, lanes [][]string) error {
		return fixture.EachAtMost(ctx, len(lanes), lanes, func(ctx context.Context, lane []string) error { return roll(ctx, t, lane) })
	}
}

func windowForEachLane(ctx context.Context, t *trial, lanes [][]string) error {
	windows := make([]client.Object, len(lanes))
	for i, lane := range lanes {
		windows[i] = fixture.Window(fmt.Sprint("window-", i), lane, v1alpha1.DoneDrained)
	}
	return t.create(ctx, windows...)
}

func oneWindow(ctx context.Context, t *trial, lanes [][]string) error {
	return t.create(ctx, fixture.Window("roll", slices.Concat(lanes...), v1alpha1.DoneDrained, fixture.AtATime("10%")))
}
