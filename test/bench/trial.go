package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

const (
	turnTimeout = 15 * time.Minute
	// quietPeriod is how long nothing may be written for the cluster to count as settled.
	quietPeriod = 1200 * time.Millisecond
)

// trial is a cluster, during one contender's turn.
type trial struct {
	*cluster.Cluster
	bench *bench
	// operator is nil unless the contender is ours.
	operator *cluster.Operator
	// profiler is the address of the operator's profiler, if profiles are wanted.
	profiler string
	// beforeRestart keeps the totals that a restart resets.
	beforeRestart usage
	// measured has the rows that this turn has added to.
	measured []*row
}

func (t *trial) play(ctx context.Context, c contender) error {
	ctx, cancel := context.WithTimeout(ctx, turnTimeout)
	defer cancel()
	if t.operator, t.measured = nil, nil; c.role != ours {
		return c.run(ctx, t)
	}
	if err := t.startOperator(ctx); err != nil {
		return err
	}
	if err := c.run(ctx, t); err != nil || !t.operator.Running() {
		return errors.Join(err, t.operator.Stop(ctx))
	}
	_, err := t.stopOperator(ctx)
	return err
}

// stopOperator returns the operator's peak resident memory in MiB, which it also adds to the turn's rows.
func (t *trial) stopOperator(ctx context.Context) (float64, error) {
	bytes, err := t.operator.StopForPeakMemory(ctx)
	if err != nil {
		return 0, err
	}
	peak := float64(bytes) / (1 << 20)
	for _, r := range t.measured {
		r.peak = append(r.peak, peak)
	}
	return peak, nil
}

func (t *trial) startOperator(ctx context.Context) (err error) {
	var options cluster.OperatorOptions
	if t.bench.profileDir != "" {
		addresses, err := cluster.FreeAddresses(1)
		if err != nil {
			return err
		}
		t.profiler = addresses[0]
		options.Args = []string{"--pprof-bind-address=" + t.profiler}
	}
	t.operator, err = t.StartOperator(ctx, options)
	return err
}

// restartOperator kills the operator and starts it again.
func (t *trial) restartOperator(ctx context.Context) (err error) {
	if t.beforeRestart, err = t.operatorUsage(ctx); err != nil {
		return err
	}
	return t.operator.Restart(ctx)
}

// measure lets the cluster settle, runs the job, and adds its result to the row, with what it cost the API server.
func (t *trial) measure(ctx context.Context, r *row, job func() (float64, error)) error {
	if err := t.settle(ctx); err != nil {
		return fmt.Errorf("waiting for the cluster to settle: %w", err)
	}
	before, err := t.cost(ctx)
	if err != nil {
		return err
	}
	saveProfiles := t.profile(ctx, r)
	value, err := job()
	if err := errors.Join(err, saveProfiles()); err != nil {
		return fmt.Errorf("%s: %w", r.label, err)
	}
	if err := t.awaitIdleOperator(ctx); err != nil {
		return err
	}
	after, err := t.cost(ctx)
	if err != nil {
		return err
	}
	r.add(value)
	r.dropped.add(before.watchers, after.watchers)
	if t.operator != nil {
		r.calls, r.processor = append(r.calls, after.calls-before.calls), append(r.processor, after.processor-before.processor)
		t.measured = append(t.measured, r)
	}
	return nil
}

// time measures from a request to the last change that it brings, as a watch delivered it.
func (t *trial) time(ctx context.Context, r *row, request func() error, awaitEnd func() (time.Time, error)) error {
	return t.measure(ctx, r, func() (float64, error) {
		start := time.Now()
		if err := request(); err != nil {
			return 0, err
		}
		end, err := awaitEnd()
		return end.Sub(start).Seconds(), err
	})
}

// cost holds running totals.
type cost struct {
	usage
	watchers watchers
}

// usage is the operator's requests and seconds of processor time.
type usage struct{ calls, processor float64 }

func (t *trial) cost(ctx context.Context) (cost, error) {
	watchers, serverErr := t.watchers(ctx)
	used, err := t.operatorUsage(ctx)
	return cost{used, watchers}, errors.Join(serverErr, err)
}

// awaitIdleOperator waits for the statuses and Events that follow a job, since they count among its calls.
func (t *trial) awaitIdleOperator(ctx context.Context) error {
	var last float64
	return wait.PollUntilContextCancel(ctx, quietPeriod, true, func(ctx context.Context) (bool, error) {
		used, err := t.operatorUsage(ctx)
		idle := t.operator == nil || used.calls == last
		last = used.calls
		return idle, err
	})
}

func (t *trial) operatorUsage(ctx context.Context) (usage, error) {
	if t.operator == nil || !t.operator.Running() {
		return t.beforeRestart, nil
	}
	metrics, err := t.operator.Metrics(ctx)
	return usage{
		calls:     t.beforeRestart.calls + metrics.Sum("rest_client_requests_total"),
		processor: t.beforeRestart.processor + metrics.Sum("process_cpu_seconds_total"),
	}, err
}

// settle waits until etcd's revision stands still, which is when the control plane has worked off the set-up.
func (t *trial) settle(ctx context.Context) error {
	var revision string
	return wait.PollUntilContextCancel(ctx, quietPeriod, true, func(ctx context.Context) (bool, error) {
		// For its first seconds a new kind has every create held up on purpose. That must not fall into a measurement.
		start := time.Now()
		probe := fixture.Lease("probe", fixture.ForNodes("none"), fixture.Cordoning())
		if err := t.Client.Create(ctx, probe, client.DryRunAll); err != nil || time.Since(start) > time.Second {
			return false, err
		}
		var list corev1.NamespaceList
		err := t.Client.List(ctx, &list, client.Limit(1))
		last := revision
		revision = list.ResourceVersion
		return revision == last, err
	})
}

// kubectl runs kubectl for its effect.
func (t *trial) kubectl(ctx context.Context, args ...string) error {
	_, err := t.Kubectl(ctx, args...)
	return err
}

// create is fixture.Create on the trial's cluster.
func (t *trial) create(ctx context.Context, objects ...client.Object) error {
	return fixture.Create(ctx, t.Client, objects...)
}
