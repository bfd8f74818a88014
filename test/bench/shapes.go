package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

// A shape is a job unlike those that the targets name. The operator does it at a tenth of its size and at its size,
// to show how time, calls and memory grow with the work.
type shape struct {
	size int
	// label has a %d for the size.
	label string
	// stock and floor are nil where there is none. They run at the full size only.
	stock, floor, ours shapeJob
}

type shapeJob func(ctx context.Context, t *trial, r *row, n int) error

var (
	manyLeases  = shape{size: 5000, label: "%d leases of one node", floor: leaseEachNode(true), ours: leaseEachNode(false)}
	foundLeases = shape{size: 5000, label: "%d leases found at the start", ours: findLeases}
	busyNodes   = shape{
		size: 1000, label: "%d nodes that post status",
		stock: taintBusyNodes(kubectlTainter), floor: taintBusyNodes(floorTainter), ours: taintBusyNodes(leaseTainter),
	}
	oneBudget   = emptying(200, "%d pods under one budget", podsUnderOneBudget)
	tightBudget = emptying(200, "%d replicas, a tenth at a time", replicasUnderTightBudget)
	manyBudgets = emptying(2000, "%d budgets of one pod", podsWithBudgetEach).withFloor(podScene(podsWithBudgetEach).emptiedBy(evictAll))
	wideDrain   = shape{
		size: 1500, label: "%d nodes of two pods",
		floor: podScene(twoPodsEach).emptiedBy(evictAll), ours: podScene(twoPodsEach).emptiedBy(emptyByLease(v1alpha1.ModeDrain)),
	}
	manyWindows = rolling(300, "%d nodes in windows of three", 3, windowForEachLane)
	largeRoll   = rolling(1000, "%d nodes, a tenth at a time", 10, oneWindow)
)

func (s shape) withFloor(job shapeJob) shape {
	s.floor = job
	return s
}

func (s shape) run(ctx context.Context, b *bench) error {
	full, tenth := b.size(s.size), b.size(s.size/10)
	baseline := b.row("stock", seconds)
	var contenders []contender
	compete := func(as role, job shapeJob, r *row, n int) {
		if job != nil {
			contenders = append(contenders, contender{as, func(ctx context.Context, t *trial) error { return job(ctx, t, r, n) }})
		}
	}
	compete(stock, s.stock, baseline, full)
	compete(floor, s.floor, b.row("floor", seconds).beside(baseline), full)
	compete(ours, s.ours, b.row(fmt.Sprintf(s.label, tenth), seconds), tenth)
	compete(ours, s.ours, b.row(fmt.Sprintf(s.label, full), seconds).beside(baseline), full)
	return b.compare(ctx, contenders...)
}

// recordedWorkers creates n workers, and records every change to a node from then on.
func (t *trial) recordedWorkers(ctx context.Context, n int) ([]string, *nodeHistory, error) {
	nodes, err := t.createWorkers(ctx, n)
	if err != nil {
		return nil, nil, err
	}
	history, err := fixture.RecordNodes(ctx, t.Client)
	return nodes, history, err
}

// leaseEachNode creates a lease for each of n nodes, until all are tainted. Where no operator runs, the client does that too.
func leaseEachNode(byHand bool) shapeJob {
	return func(ctx context.Context, t *trial, r *row, n int) error {
		nodes, history, err := t.recordedWorkers(ctx, n)
		if err != nil {
			return err
		}
		lease := func(ctx context.Context, node string) error {
			err := t.leaseNode(ctx, node)
			if err != nil || !byHand {
				return err
			}
			return t.setTaints(ctx, []string{node}, noSchedule)
		}
		return t.time(ctx, r.over(n, 0),
			func() error { return fixture.Each(ctx, nodes, lease) },
			func() (time.Time, error) { return awaitTainted(ctx, history, noSchedule, n) })
	}
}

// findLeases starts the operator on a lease for each of n nodes. Unlike in leaseEachNode, every write that it times is the operator's.
func findLeases(ctx context.Context, t *trial, r *row, n int) error {
	nodes, history, err := t.recordedWorkers(ctx, n)
	if err != nil {
		return err
	}
	if err := errors.Join(t.operator.Stop(ctx), fixture.Each(ctx, nodes, t.leaseNode)); err != nil {
		return err
	}
	return t.time(ctx, r.over(n, 0),
		func() error { return t.operator.Start(ctx) },
		func() (time.Time, error) { return awaitTainted(ctx, history, noSchedule, n) })
}

func (t *trial) leaseNode(ctx context.Context, node string) error {
	return t.Client.Create(ctx, fixture.Lease(node, fixture.ForNodes(node), fixture.Tainting(noSchedule), fixture.MaxNodes("1")))
}

// taintBusyNodes taints n nodes that each post their status every five seconds.
func taintBusyNodes(by tainter) shapeJob {
	return func(ctx context.Context, t *trial, r *row, n int) error {
		nodes, history, err := t.recordedWorkers(ctx, n)
		if err != nil {
			return err
		}
		return t.measure(ctx, r.over(n, 0), func() (float64, error) {
			beating, stop := context.WithCancel(ctx)
			defer stop()
			go t.postStatus(beating, nodes, 5*time.Second)
			start := time.Now()
			if err := by.on(ctx, t, nodes, noSchedule); err != nil {
				return 0, err
			}
			end, err := awaitTainted(ctx, history, noSchedule, n)
			return end.Sub(start).Seconds(), err
		})
	}
}

// postStatus has the nodes post a heartbeat in turn, each once in a period, until the context ends.
func (t *trial) postStatus(ctx context.Context, nodes []string, period time.Duration) {
	ticker := time.NewTicker(period / time.Duration(len(nodes)))
	defer ticker.Stop()
	for i := 0; ctx.Err() == nil; i++ {
		<-ticker.C
		patch := fmt.Appendf(nil, `{"status":{"conditions":[{"type":"Ready","lastHeartbeatTime":%q}]}}`, time.Now().Add(period).Format(time.RFC3339))
		go t.Clientset.CoreV1().Nodes().PatchStatus(ctx, nodes[i%len(nodes)], patch) //nolint:errcheck // It is only background load.
	}
}
