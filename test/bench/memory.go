package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

// memoryTurn starts the operator on a large cluster where a lease is waiting, and reads its peak resident memory
// once the lease's nodes are empty and an audit is done.
type memoryTurn struct {
	// full names the nodes that still have their pods.
	full         []string
	emptied      int
	peak, atWork *row
}

func (turn *memoryTurn) run(ctx context.Context, t *trial) error {
	nodes := turn.full[:turn.emptied]
	turn.full = turn.full[turn.emptied:]
	onNodes, err := labels.Parse(fmt.Sprintf("%s in (%s)", nodeLabel, strings.Join(nodes, ",")))
	if err != nil {
		return err
	}
	history, err := fixture.Record[*corev1.Pod](ctx, t.Client, &corev1.PodList{}, client.MatchingLabelsSelector{Selector: onNodes})
	if err != nil {
		return err
	}
	if err := t.operator.Stop(ctx); err != nil {
		return err
	}
	lease := drainLease("empty", v1alpha1.ModeStaged, nodes...)
	if err := t.create(ctx, lease); err != nil {
		return err
	}
	if err := t.time(ctx, turn.atWork, func() error { return t.operator.Start(ctx) }, func() (time.Time, error) {
		first, err := history.Await(ctx, podChange.Leaving)
		if err != nil {
			return time.Time{}, err
		}
		_, err = awaitEmpty(ctx, history, nodes...)
		return first.At, errors.Join(err, t.awaitAudit(ctx))
	}); err != nil {
		return err
	}
	return errors.Join(t.Client.Delete(ctx, lease), t.settle(ctx), t.addPeakMemory(ctx, turn.peak))
}

func (t *trial) awaitAudit(ctx context.Context) error {
	err := wait.PollUntilContextCancel(ctx, time.Second, true, func(ctx context.Context) (bool, error) {
		metrics, err := t.operator.Metrics(ctx)
		return metrics.Sum("taintkeeper_audit_timestamp_seconds") > 0, err
	})
	if err != nil {
		return fmt.Errorf("waiting for the audit: %w", err)
	}
	return nil
}

// addPeakMemory stops the operator.
func (t *trial) addPeakMemory(ctx context.Context, r *row) error {
	peak, err := t.stopOperator(ctx)
	if err == nil {
		r.add(peak)
	}
	return err
}
