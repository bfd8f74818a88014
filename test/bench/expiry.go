package main

import (
	"context"
	"errors"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/test/fixture"
)

// runExpiry has 500 leases, of one node each, expire over 30 s. Stock Kubernetes has nothing of the kind.
func runExpiry(ctx context.Context, b *bench) error {
	n := b.size(500)
	var nodes []string
	scene := func(ctx context.Context, t *trial) (err error) {
		nodes, err = t.createWorkers(ctx, n)
		return err
	}
	turn := func(label string, r role, hold holder, restart func(*trial, context.Context) error) contender {
		turn := expiryTurn{punctuality: b.punctuality(label, r, restart), hold: hold}
		turn.p99.over(n, 0)
		return contender{r, func(ctx context.Context, t *trial) error { return turn.run(ctx, t, nodes) }}
	}
	return b.compareOn(ctx, scene,
		turn("floor", floor, holdByTimer, nil),
		turn("lease", ours, holdByLease, nil),
		turn("lease", ours, holdByLease, (*trial).restartOperator))
}

// A holder taints each node until its end.
type holder func(ctx context.Context, t *trial, nodes []string, ends map[string]time.Time) error

type expiryTurn struct {
	punctuality
	hold holder
}

func (turn expiryTurn) run(ctx context.Context, t *trial, nodes []string) error {
	history, err := fixture.RecordNodes(ctx, t.Client)
	if err != nil {
		return err
	}
	err = t.measure(ctx, turn.p99, func() (float64, error) {
		// The lead leaves time for every taint to go on before the first must come off.
		lead := 3*time.Second + time.Duration(len(nodes))*12*time.Millisecond
		zero := time.Now().Add(lead).Truncate(time.Second)
		ends := make(map[string]time.Time, len(nodes))
		for i, node := range nodes {
			ends[node] = zero.Add(turn.offset(i))
		}
		return turn.judge(ctx, t, zero, func(ctx context.Context) ([]float64, error) {
			if err := turn.hold(ctx, t, nodes, ends); err != nil {
				return nil, err
			}
			return awaitExpiries(ctx, history, zero, ends)
		})
	})
	return errors.Join(err, t.Client.DeleteAllOf(ctx, fixture.Lease("")))
}

func awaitExpiries(ctx context.Context, history *nodeHistory, zero time.Time, ends map[string]time.Time) (late []float64, err error) {
	// A lease that expires before it has taken its node never taints it.
	setUp, cancel := context.WithDeadline(ctx, zero)
	defer cancel()
	if _, err := awaitTainted(setUp, history, noSchedule, len(ends)); err != nil {
		return nil, errors.Join(errors.New("not every taint was on before the first was due to end"), err)
	}
	off, _, err := awaitUntainted(ctx, history, noSchedule, len(ends))
	for node, at := range off {
		late = append(late, at.Sub(ends[node]).Seconds())
	}
	return late, err
}

func holdByLease(ctx context.Context, t *trial, nodes []string, ends map[string]time.Time) error {
	leases := make([]client.Object, len(nodes))
	for i, node := range nodes {
		leases[i] = fixture.Lease(node, fixture.ForNodes(node), fixture.Tainting(noSchedule), fixture.Until(ends[node]))
	}
	// More at once could cost a watcher of leases its watch, and that would be laid to the operator.
	return fixture.EachAtMost(ctx, 4, leases, func(ctx context.Context, lease client.Object) error { return t.Client.Create(ctx, lease) })
}

func holdByTimer(ctx context.Context, t *trial, nodes []string, ends map[string]time.Time) error {
	if err := t.setTaints(ctx, nodes, noSchedule); err != nil {
		return err
	}
	return onTime(ctx, nodes,
		func(node string) time.Time { return ends[node] },
		func(ctx context.Context, node string) error { return t.setTaints(ctx, []string{node}) })
}
