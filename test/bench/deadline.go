package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

// punctuality is how one contender keeps deadlines that are spread over some seconds.
type punctuality struct {
	spread int
	// p99 and earliest are of the lateness, which is negative for something that happened early.
	p99, earliest *row
	// restart, if set, is called halfway through.
	restart func(*trial, context.Context) error
}

func (b *bench) punctuality(label string, r role, restart func(*trial, context.Context) error) punctuality {
	if restart != nil {
		label += ", restarted"
	}
	p := punctuality{
		spread: min(max(b.size(30), 4), 30), restart: restart,
		p99: b.row(label+": late, p99", milliseconds), earliest: b.row(label+": late, least", milliseconds),
	}
	if r == ours {
		p.p99.atMost(0.250)
		p.earliest.neverBelow(0)
	}
	return p
}

// offset spreads deadlines evenly over the whole seconds from 1 on.
func (p punctuality) offset(i int) time.Duration { return time.Duration(1+i%p.spread) * time.Second }

// judge runs a job whose deadlines count from zero, and that returns how late each was met, in seconds.
func (p punctuality) judge(ctx context.Context, t *trial, zero time.Time, job func(context.Context) ([]float64, error)) (float64, error) {
	group, ctx := errgroup.WithContext(ctx)
	if p.restart != nil {
		group.Go(func() error {
			if err := sleepUntil(ctx, zero.Add(time.Duration(p.spread)*time.Second/2)); err != nil {
				return err
			}
			return p.restart(t, ctx)
		})
	}
	var late []float64
	group.Go(func() (err error) {
		late, err = job(ctx)
		return err
	})
	if err := group.Wait(); err != nil {
		return 0, err
	}
	p.earliest.add(slices.Min(late))
	return percentile(late, 99), nil
}

// runDeadline has 500 pods leave 10 nodes at tolerationSeconds that are spread over 30 s.
// A pod's lateness runs from the request, plus its seconds, until a watch shows it terminating.
func runDeadline(ctx context.Context, b *bench) error {
	turn := func(label string, r role, empty emptier, restart func(*trial, context.Context) error) contender {
		turn := deadlineTurn{punctuality: b.punctuality(label, r, restart), nodes: b.size(10), pods: b.size(500), empty: empty}
		turn.p99.over(turn.nodes, turn.pods)
		return contender{r, turn.run}
	}
	return b.compare(ctx,
		turn("plain NoExecute", stock, plainNoExecute, (*trial).RestartControllerManager),
		turn("floor", floor, evictOnTime, nil),
		turn("lease", ours, emptyByLease(v1alpha1.ModeStaged), nil),
		turn("lease", ours, emptyByLease(v1alpha1.ModeStaged), (*trial).restartOperator))
}

type deadlineTurn struct {
	punctuality
	nodes, pods int
	empty       emptier
}

func (turn deadlineTurn) run(ctx context.Context, t *trial) error {
	nodes, err := t.createWorkers(ctx, turn.nodes)
	if err != nil {
		return err
	}
	pods, err := t.runPods(ctx, turn.pods, nodes, func(i int, pod *corev1.Pod) {
		fixture.ToleratingFor(taintKey, int64(turn.offset(i).Seconds()))(pod)
	})
	if err != nil {
		return err
	}
	history, err := fixture.RecordPods(ctx, t.Client, namespace)
	if err != nil {
		return err
	}
	return t.measure(ctx, turn.p99, func() (float64, error) {
		zero := time.Now()
		return turn.judge(ctx, t, zero, func(ctx context.Context) ([]float64, error) {
			if err := turn.empty(ctx, t, nodes, pods); err != nil {
				return nil, err
			}
			return awaitDepartures(ctx, history, zero, len(pods))
		})
	})
}

func awaitDepartures(ctx context.Context, history *podHistory, zero time.Time, n int) (late []float64, err error) {
	seen := map[string]bool{}
	_, err = history.Await(ctx, func(c podChange) bool {
		if c.Leaving() && !seen[c.Object.Name] {
			seen[c.Object.Name] = true
			late = append(late, c.At.Sub(zero.Add(tolerated(c.Object))).Seconds())
		}
		return len(late) == n
	})
	if err != nil {
		err = fmt.Errorf("%d of %d pods left: %w", len(late), n, err)
	}
	return late, err
}

func evictOnTime(ctx context.Context, t *trial, nodes []string, pods []*corev1.Pod) error {
	zero := time.Now()
	if err := t.setTaints(ctx, nodes, noSchedule); err != nil {
		return err
	}
	return onTime(ctx, pods, func(pod *corev1.Pod) time.Time { return zero.Add(tolerated(pod)) }, t.evict)
}

// tolerated reads the pod's own toleration, which comes before those that admission adds.
func tolerated(pod *corev1.Pod) time.Duration {
	return time.Duration(*pod.Spec.Tolerations[0].TolerationSeconds) * time.Second
}
