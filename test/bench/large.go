package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/test/fixture"
)

const (
	podsPerNode = 30
	namespaces  = 100
	// nodeLabel on a pod names its node, since a field selector can name only one.
	nodeLabel = "node"
)

// fillCluster creates n workers with 30 pods each, of the sizes that real ones have, and returns the workers' names.
func (t *trial) fillCluster(ctx context.Context, n int) ([]string, error) {
	fmt.Fprintf(os.Stderr, "%s: creating %d nodes and %d pods\n", t.bench.workload, n, n*podsPerNode)
	nodes, err := t.createWorkers(ctx, n, withImages)
	if err != nil {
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
		return t.Client.Create(ctx, fixture.Pod(fmt.Sprint("team-", team), fmt.Sprint("pod-", i),
			owners[team], fixture.InApp("app"), fixture.OnNode(node), fixture.PodLabel(nodeLabel, node), withSettings))
	})
	if err != nil {
		return nil, err
	}
	return nodes, t.settle(ctx)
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
