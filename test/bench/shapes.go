package main

import (
	"context"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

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
	manyLeases = shape{size: 5000, label: "%d leases of one node", floor: leaseEachNode(true), ours: leaseEachNode(false)}
	busyNodes  = shape{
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
	manyWindows = shape{size: 100, label: "%d windows of three nodes", ours: rollManyWindows}
	largeRoll   = shape{size: 1000, label: "%d nodes, a tenth at a time", ours: rollManyNodes}
)

func (s shape) withFloor(job shapeJob) shape {
	s.floor = job
	return s
}

func (s shape) run(ctx context.Context, b *bench) error {
	full := b.size(s.size)
	baseline := b.row("stock", seconds)
	var contenders []contender
	compete := func(as role, job shapeJob, r *row) {
		if job != nil {
			contenders = append(contenders, contender{as, func(ctx context.Context, t *trial) error { return job(ctx, t, r, full) }})
		}
	}
	compete(stock, s.stock, baseline)
	compete(floor, s.floor, b.row("floor", seconds).beside(baseline))
	for _, n := range []int{b.size(s.size / 10), full} {
		r, peak := b.row(fmt.Sprintf(s.label, n), seconds), b.row(fmt.Sprintf(s.label+": peak", n), mebibytes)
		if n == full {
			r.beside(baseline)
		}
		contenders = append(contenders, contender{ours, func(ctx context.Context, t *trial) error {
			if err := s.ours(ctx, t, r, n); err != nil {
				return err
			}
			return t.addPeakMemory(ctx, peak)
		}})
	}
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
			err := t.Client.Create(ctx, fixture.Lease(node, fixture.ForNodes(node), fixture.Tainting(noSchedule), fixture.MaxNodes("1")))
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

// rollManyWindows opens n windows at once, each over three empty nodes of its own.
func rollManyWindows(ctx context.Context, t *trial, r *row, n int) error {
	const each = 3
	nodes, err := t.createWorkers(ctx, n*each)
	if err != nil {
		return err
	}
	var windows []client.Object
	for i := range n {
		windows = append(windows, fixture.Window(fmt.Sprint("window-", i), nodes[i*each:(i+1)*each], v1alpha1.DoneDrained))
	}
	return t.timeRolling(ctx, r, nodes, windows...)
}

// rollManyNodes rolls n empty nodes, a tenth at a time.
func rollManyNodes(ctx context.Context, t *trial, r *row, n int) error {
	nodes, err := t.createWorkers(ctx, n)
	if err != nil {
		return err
	}
	window := fixture.Window("roll", nodes, v1alpha1.DoneDrained, fixture.AtATime("10%"))
	return t.timeRolling(ctx, r, nodes, window)
}

// timeRolling measures until each node has been cordoned and opened again, with no limit but the windows' own.
func (t *trial) timeRolling(ctx context.Context, r *row, nodes []string, windows ...client.Object) error {
	policy := &v1alpha1.TaintPolicy{ObjectMeta: metav1.ObjectMeta{Name: v1alpha1.TaintPolicyName}}
	policy.Spec.MaxUnavailable = v1alpha1.NewNodeCount("100%")
	if err := t.create(ctx, policy); err != nil {
		return err
	}
	history, err := fixture.RecordNodes(ctx, t.Client)
	if err != nil {
		return err
	}
	return t.time(ctx, r.over(len(nodes), 0), func() error { return t.create(ctx, windows...) }, func() (time.Time, error) {
		cordoned, returned := sets.New[string](), sets.New[string]()
		last, err := history.Await(ctx, func(c nodeChange) bool {
			if name := c.Object.Name; c.Object.Spec.Unschedulable {
				cordoned.Insert(name)
			} else if cordoned.Has(name) {
				returned.Insert(name)
			}
			return returned.Len() == len(nodes)
		})
		return last.At, err
	})
}
