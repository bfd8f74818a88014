package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

const (
	namespace  = "bench"
	taintKey   = "example.com/bench"
	noSchedule = taintKey + ":NoSchedule"
	noExecute  = taintKey + ":NoExecute"
	// poolLabel, with the value worker, is on the nodes that a workload acts on.
	poolLabel = "pool"
	worker    = "worker"
)

type (
	podHistory  = fixture.History[*corev1.Pod]
	nodeHistory = fixture.History[*corev1.Node]
	podChange   = fixture.Change[*corev1.Pod]
	nodeChange  = fixture.Change[*corev1.Node]
)

// createWorkers creates n workers and returns their names. Two spare nodes take whatever has to move.
func (t *trial) createWorkers(ctx context.Context, n int, options ...fixture.NodeOption) ([]string, error) {
	workers := fixture.Nodes(worker, n, append(options, fixture.NodeLabel(poolLabel, worker))...)
	return fixture.Names(workers), t.create(ctx, fixture.Objects(slices.Concat(workers, fixture.Nodes("spare", 2)))...)
}

// createOwner creates a namespace, and in it a controller for pods that never replaces one.
// Replacements would time the controller manager and the scheduler.
func (t *trial) createOwner(ctx context.Context, namespace string) (fixture.PodOption, error) {
	owner := &corev1.ConfigMap{Namespace: namespace, Name: "owner"}
	err := t.create(ctx, fixture.Namespace(namespace), owner)
	return fixture.OwnedBy(owner, corev1.SchemeGroupVersion.WithKind("ConfigMap")), err
}

// runPods deals n pods out over the nodes, each as shape leaves it, and waits until they run.
func (t *trial) runPods(ctx context.Context, n int, nodes []string, shape func(int, *corev1.Pod)) ([]*corev1.Pod, error) {
	owned, err := t.createOwner(ctx, namespace)
	if err != nil {
		return nil, err
	}
	pods := make([]*corev1.Pod, n)
	for i := range pods {
		pods[i] = fixture.Pod(namespace, fmt.Sprint("pod-", i), owned, fixture.InApp("app"), fixture.OnNode(nodes[i%len(nodes)]))
		if shape != nil {
			shape(i, pods[i])
		}
	}
	return pods, fixture.Deploy(ctx, t.Client, fixture.Objects(pods)...)
}

// drainLease builds a lease that empties these nodes, however much of the cluster they are.
func drainLease(name string, mode v1alpha1.EvictionMode, nodes ...string) *v1alpha1.NodeTaintLease {
	return fixture.Lease(name, fixture.ForNodes(nodes...), fixture.Tainting(noExecute), fixture.InMode(mode), fixture.MaxNodes("100%"))
}

// awaitEmpty returns when the last pod left these nodes.
func awaitEmpty(ctx context.Context, pods *podHistory, nodes ...string) (time.Time, error) {
	watched, present := sets.New(nodes...), sets.New[string]()
	last, err := pods.Await(ctx, func(c podChange) bool {
		if !watched.Has(c.Object.Spec.NodeName) {
			return false
		}
		if c.Gone() {
			return present.Delete(c.Object.Name).Len() == 0
		}
		present.Insert(c.Object.Name)
		return false
	})
	return last.At, err
}

// awaitTainted returns when the taint was first on n nodes.
func awaitTainted(ctx context.Context, nodes *nodeHistory, taint string, n int) (time.Time, error) {
	tainted := sets.New[string]()
	last, err := nodes.Await(ctx, func(c nodeChange) bool {
		return fixture.HasTaint(c.Object, taint) && tainted.Insert(c.Object.Name).Len() == n
	})
	return last.At, err
}

// awaitUntainted waits until the taint has been on n nodes and come off again, and returns when it left each.
func awaitUntainted(ctx context.Context, nodes *nodeHistory, taint string, n int) (off map[string]time.Time, last time.Time, err error) {
	tainted := sets.New[string]()
	off = map[string]time.Time{}
	change, err := nodes.Await(ctx, func(c nodeChange) bool {
		if name := c.Object.Name; fixture.HasTaint(c.Object, taint) {
			tainted.Insert(name)
		} else if tainted.Has(name) && off[name].IsZero() {
			off[name] = c.At
		}
		return len(off) == n
	})
	return off, change.At, err
}
