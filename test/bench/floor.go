package main

import (
	"context"
	"encoding/json"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/taintkeeper/taintkeeper/test/fixture"
)

// evictionsInFlight is higher than for other calls because an eviction mostly waits. Twice as many are no faster.
const evictionsInFlight = 32

// setTaints replaces the taints of each node in one blind write, which is safe only because nothing else writes here.
func (t *trial) setTaints(ctx context.Context, nodes []string, taints ...string) error {
	var patch struct {
		Spec struct {
			Taints []corev1.Taint `json:"taints"`
		} `json:"spec"`
	}
	for _, taint := range taints {
		patch.Spec.Taints = append(patch.Spec.Taints, fixture.Taint(taint))
	}
	body, err := json.Marshal(patch)
	if err != nil {
		return err
	}
	return fixture.Each(ctx, nodes, func(ctx context.Context, node string) error {
		_, err := t.Clientset.CoreV1().Nodes().Patch(ctx, node, types.MergePatchType, body, metav1.PatchOptions{})
		return err
	})
}

func (t *trial) evict(ctx context.Context, pod *corev1.Pod) error {
	return t.Clientset.CoreV1().Pods(pod.Namespace).EvictV1(ctx, &policyv1.Eviction{Name: pod.Name})
}

// onTime calls do for each item at its moment.
func onTime[T any](ctx context.Context, items []T, moment func(T) time.Time, do func(context.Context, T) error) error {
	return fixture.EachAtMost(ctx, len(items), items, func(ctx context.Context, item T) error {
		if err := sleepUntil(ctx, moment(item)); err != nil {
			return err
		}
		return do(ctx, item)
	})
}

func sleepUntil(ctx context.Context, moment time.Time) error {
	select {
	case <-time.After(time.Until(moment)):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
