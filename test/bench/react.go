package main

import (
	"context"
	"fmt"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

// runReact times one taint from its request until it is on the node, 200 times over:
// on an idle cluster, and while budgets block 50 drains.
func runReact(ctx context.Context, b *bench) error {
	samples, blocked := b.size(200), b.size(50)
	turn := func(label string, by tainter, blocked int) reactTurn {
		return reactTurn{
			samples: samples, blocked: blocked, by: by,
			p50: b.row(label+": p50", milliseconds), p99: b.row(label+": p99", milliseconds).over(samples, 0),
		}
	}
	kubectl, bare := turn("kubectl taint", kubectlTainter, 0), turn("floor", floorTainter, 0)
	idle, busy := turn("lease", leaseTainter, 0), turn(fmt.Sprintf("lease, %d drains blocked", blocked), leaseTainter, blocked)
	idle.p99.atMost(0.050)
	busy.p99.atMost(0.050)
	for _, turn := range []reactTurn{bare, idle, busy} {
		turn.p50.beside(kubectl.p50)
	}
	return b.compare(ctx, contender{stock, kubectl.run}, contender{floor, bare.run}, contender{ours, idle.run}, contender{ours, busy.run})
}

type reactTurn struct {
	samples, blocked int
	by               tainter
	p50, p99         *row
}

func (turn reactTurn) run(ctx context.Context, t *trial) error {
	nodes, err := t.createWorkers(ctx, 1)
	if err != nil {
		return err
	}
	if turn.blocked > 0 {
		if err := blockDrains(ctx, t, turn.blocked); err != nil {
			return err
		}
	}
	history, err := fixture.RecordNodes(ctx, t.Client)
	if err != nil {
		return err
	}
	return t.measure(ctx, turn.p99, func() (_ float64, err error) {
		took := make([]float64, turn.samples)
		for i := range took {
			if took[i], err = turn.sample(ctx, t, history, nodes, fmt.Sprintf("%s=%d:NoSchedule", taintKey, i)); err != nil {
				return 0, err
			}
		}
		turn.p50.add(percentile(took, 50))
		return percentile(took, 99), nil
	})
}

// sample times the way on, and then leaves the node clean.
func (turn reactTurn) sample(ctx context.Context, t *trial, history *nodeHistory, nodes []string, taint string) (float64, error) {
	start := time.Now()
	if err := turn.by.on(ctx, t, nodes, taint); err != nil {
		return 0, err
	}
	end, err := awaitTainted(ctx, history, taint, 1)
	if err != nil {
		return 0, err
	}
	if err := turn.by.off(ctx, t, nodes, taint); err != nil {
		return 0, err
	}
	_, _, err = awaitUntainted(ctx, history, taint, 1)
	return end.Sub(start).Seconds(), err
}

// blockDrains leases n more nodes, each with a pod that a budget of its own will not let go, and waits until each lease says so.
func blockDrains(ctx context.Context, t *trial, n int) error {
	nodes := fixture.Nodes("blocked", n)
	objects := append(fixture.Objects(nodes), fixture.Namespace(namespace))
	var leases []client.Object
	for _, node := range fixture.Names(nodes) {
		objects = append(objects, fixture.Pod(namespace, node, fixture.OnNode(node)), fixture.Budget(namespace, node, fixture.MinAvailable(1)))
		leases = append(leases, drainLease(node, v1alpha1.ModeStaged, node))
	}
	if err := fixture.Deploy(ctx, t.Client, objects...); err != nil {
		return err
	}
	history, err := fixture.Record[*v1alpha1.NodeTaintLease](ctx, t.Client, &v1alpha1.NodeTaintLeaseList{})
	if err != nil {
		return err
	}
	defer history.Stop()
	if err := t.create(ctx, leases...); err != nil {
		return err
	}
	blocked := map[string]bool{}
	_, err = history.Await(ctx, func(c fixture.Change[*v1alpha1.NodeTaintLease]) bool {
		if c.Object.Status.Pods.Blocked > 0 {
			blocked[c.Object.Name] = true
		}
		return len(blocked) == n
	})
	return err
}
