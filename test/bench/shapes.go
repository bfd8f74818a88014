package main

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

// A shape is a job unlike those that the targets name. It runs at a tenth of its size and at its size,
// to show how time and calls grow with the work.
type shape struct {
	size int
	// label has a %d for the size.
	label string
	job   func(ctx context.Context, t *trial, r *row, n int) error
}

func (s shape) run(ctx context.Context, b *bench) error {
	var contenders []contender
	for _, n := range []int{b.size(s.size / 10), b.size(s.size)} {
		r, peak := b.row(fmt.Sprintf(s.label, n), seconds), b.row(fmt.Sprintf(s.label+": peak", n), mebibytes)
		contenders = append(contenders, contender{ours, func(ctx context.Context, t *trial) error {
			if err := s.job(ctx, t, r, n); err != nil {
				return err
			}
			return t.addPeakMemory(ctx, peak)
		}})
	}
	return b.compare(ctx, contenders...)
}

// leaseEachNode creates a lease for each of n nodes, until all are tainted.
func leaseEachNode(ctx context.Context, t *trial, r *row, n int) error {
	nodes, err := t.createWorkers(ctx, n)
	if err != nil {
		return err
	}
	var leases []client.Object
	for _, node := range nodes {
		leases = append(leases, fixture.Lease(node, fixture.ForNodes(node), fixture.Tainting(noSchedule), fixture.MaxNodes("1")))
	}
	history, err := fixture.RecordNodes(ctx, t.Client)
	if err != nil {
		return err
	}
	return t.time(ctx, r.over(n, 0),
		func() error { return t.create(ctx, leases...) },
		func() (time.Time, error) { return awaitTainted(ctx, history, noSchedule, n) })
}

// taintBusyNodes taints n nodes that each post their status every five seconds.
func taintBusyNodes(ctx context.Context, t *trial, r *row, n int) error {
	nodes, err := t.createWorkers(ctx, n)
	if err != nil {
		return err
	}
	history, err := fixture.RecordNodes(ctx, t.Client)
	if err != nil {
		return err
	}
	return t.measure(ctx, r.over(n, 0), func() (float64, error) {
		beating, stop := context.WithCancel(ctx)
		defer stop()
		go t.postStatus(beating, nodes, 5*time.Second)
		start := time.Now()
		if err := leaseTainter.on(ctx, t, nodes, noSchedule); err != nil {
			return 0, err
		}
		end, err := awaitTainted(ctx, history, noSchedule, n)
		return end.Sub(start).Seconds(), err
	})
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

// emptyUnderBudgets empties ten nodes of n pods, whose budgets allow them all to go. perBudget of them share a budget.
func emptyUnderBudgets(perBudget int) func(context.Context, *trial, *row, int) error {
	return func(ctx context.Context, t *trial, r *row, n int) error {
		nodes, err := t.createWorkers(ctx, 10)
		if err != nil {
			return err
		}
		var budgets []client.Object
		pods, err := t.runPods(ctx, n, nodes, func(i int, pod *corev1.Pod) {
			app := fmt.Sprint("app-", i/perBudget)
			if fixture.InApp(app)(pod); i%perBudget == 0 {
				budgets = append(budgets, fixture.Budget(namespace, app, fixture.MinAvailable(0)))
			}
		})
		if err != nil {
			return err
		}
		if err := fixture.Deploy(ctx, t.Client, budgets...); err != nil {
			return err
		}
		history, err := fixture.RecordPods(ctx, t.Client, namespace)
		if err != nil {
			return err
		}
		return t.timeEmptying(ctx, r.over(len(nodes), n), history, emptyByLease(v1alpha1.ModeDrain), nodes, pods)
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
