package main

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

// An emptier sets about getting the pods off the nodes. It need not wait for them to go.
type emptier func(ctx context.Context, t *trial, nodes []string, pods []*corev1.Pod) error

// timeEmptying measures until the last pod is gone from the nodes.
func (t *trial) timeEmptying(ctx context.Context, r *row, history *podHistory, empty emptier, nodes []string, pods []*corev1.Pod) error {
	return t.time(ctx, r,
		func() error { return empty(ctx, t, nodes, pods) },
		func() (time.Time, error) { return awaitEmpty(ctx, history, nodes...) })
}

// kubectlDrain runs one kubectl drain for each node, all at once.
func kubectlDrain(ctx context.Context, t *trial, nodes []string, _ []*corev1.Pod) error {
	return fixture.EachAtMost(ctx, len(nodes), nodes, func(ctx context.Context, node string) error {
		return t.kubectl(ctx, "drain", node, "--ignore-daemonsets")
	})
}

// plainNoExecute leaves the pods to the controller manager.
func plainNoExecute(ctx context.Context, t *trial, nodes []string, _ []*corev1.Pod) error {
	return t.setTaints(ctx, nodes, noExecute)
}

func emptyByLease(mode v1alpha1.EvictionMode) emptier {
	return func(ctx context.Context, t *trial, nodes []string, _ []*corev1.Pod) error {
		return t.create(ctx, drainLease("empty", mode, nodes...))
	}
}
