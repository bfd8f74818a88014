package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

const (
	podsPerNode = 30
	namespaces  = 100
	// nodeLabel on a pod names its node, since a field selector can name only one.
	nodeLabel = "node"
)

// largeCluster measures the plugin and then the operator's memory on one cluster, which is slow to fill.
type largeCluster struct {
	nodes, emptied int
	limitMiB       float64
	// startSeconds, if set, is the target for the time from the operator's start to its first eviction.
	startSeconds float64
}

func (w largeCluster) run(ctx context.Context, b *bench) error {
	idle := b.row("floor: peak on an empty cluster", mebibytes)
	if err := b.compare(ctx, contender{ours, func(ctx context.Context, t *trial) error {
		return errors.Join(t.settle(ctx), t.addPeakMemory(ctx, idle))
	}}); err != nil {
		return err
	}
	emptied := b.size(w.emptied)
	memory := &memoryTurn{
		emptied: emptied,
		peak:    b.row("peak", mebibytes).atMost(w.limitMiB),
		atWork:  b.row("start to first eviction", seconds).over(emptied, emptied*podsPerNode),
	}
	if w.startSeconds > 0 {
		memory.atWork.atMost(w.startSeconds)
	}
	return b.onCluster(ctx, func(t *trial) (err error) {
		// Each run empties other nodes.
		if memory.full, err = t.fillCluster(ctx, max(b.size(w.nodes), emptied*b.runs), emptied*b.runs); err != nil {
			return err
		}
		return errors.Join(
			t.addPodSize(ctx, b.row("bytes of JSON in a pod", count)),
			t.timePlugin(ctx, memory.full),
			t.compare(ctx, contender{ours, memory.run}))
	})
}

func (t *trial) addPodSize(ctx context.Context, r *row) error {
	pod, err := t.Clientset.CoreV1().RESTClient().Get().Namespace("team-0").Resource("pods").Name("pod-0").
		SetHeader("Accept", "application/json").DoRaw(ctx)
	if err == nil {
		r.add(float64(len(pod)))
	}
	return err
}

// fillCluster creates n workers with 30 pods each, of the sizes that real ones have, and returns the workers' names.
// Only the first few have a simulated kubelet, which would take as long over the others' pods as the API server does.
func (t *trial) fillCluster(ctx context.Context, n, withKubelet int) ([]string, error) {
	fmt.Fprintf(os.Stderr, "%s: creating %d nodes and %d pods\n", t.bench.workload.name, n, n*podsPerNode)
	nodes, err := t.createWorkers(ctx, n, withImages)
	if err != nil {
		return nil, err
	}
	if err := fixture.Each(ctx, nodes[withKubelet:], func(ctx context.Context, node string) error {
		return fixture.EditNode(ctx, t.Client, node, fixture.NodeLabel(cluster.DeadLabel, "true"))
	}); err != nil {
		return nil, err
	}
	owners := make([]fixture.PodOption, min(namespaces, n))
	for i := range owners {
		if owners[i], err = t.createOwner(ctx, fmt.Sprint("team-", i)); err != nil {
			return nil, err
		}
	}
	serials := make([]int, n*podsPerNode)
	for i := range serials {
		serials[i] = i
	}
	// Each pod is built as it is sent, since all of them would take gigabytes.
	err = fixture.Each(ctx, serials, func(ctx context.Context, i int) error {
		node, team := nodes[i/podsPerNode], i%len(owners)
		pod := fixture.Pod(fmt.Sprint("team-", team), fmt.Sprint("pod-", i),
			owners[team], fixture.InApp("app"), fixture.OnNode(node), fixture.PodLabel(nodeLabel, node), withSettings)
		if err := t.Client.Create(ctx, pod); err != nil || i/podsPerNode < withKubelet {
			return err
		}
		return t.Client.Status().Update(ctx, running(pod))
	})
	if err != nil {
		return nil, err
	}
	return nodes, t.settle(ctx)
}

// running gives a pod the status that its kubelet would.
func running(pod *corev1.Pod) *corev1.Pod {
	pod.ResourceVersion = "" // The simulated kubelet may not have seen its node taken away yet.
	now, container := metav1.Now(), pod.Spec.Containers[0]
	pod.Status.Phase, pod.Status.StartTime = corev1.PodRunning, &now
	for _, truth := range []corev1.PodConditionType{corev1.PodInitialized, corev1.ContainersReady, corev1.PodReady} {
		pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: truth, Status: corev1.ConditionTrue, LastTransitionTime: now})
	}
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{{
		Name: container.Name, Image: container.Image, Ready: true, State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: now}},
	}}
	return pod
}

// withImages lists as many images as a kubelet does, which is most of a real node's size.
func withImages(node *corev1.Node) {
	for i := range 50 {
		image := fmt.Sprint("example.invalid/team/service-", i)
		node.Status.Images = append(node.Status.Images, corev1.ContainerImage{
			Names: []string{image + "@sha256:" + strings.Repeat("0", 64), image + ":v1.2.3"}, SizeBytes: 100 << 20,
		})
	}
}

// withSettings brings a running pod to about 9 KB of JSON.
func withSettings(pod *corev1.Pod) {
	container := &pod.Spec.Containers[0]
	for i := range 36 {
		container.Env = append(container.Env, corev1.EnvVar{Name: fmt.Sprint("SERVICE_SETTING_", i), Value: strings.Repeat("x", 45)})
	}
}
