package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/apimachinery/pkg/util/uuid"

	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

const (
	podsPerNode = 30
	namespaces  = 100
	// nodeLabel on a pod names its node, since a field selector can name only one.
	nodeLabel = "node"
)

// fillCluster creates n workers with 30 running pods each, of the sizes that real ones have, and returns the workers' names.
// Only the first few have a simulated kubelet, which would otherwise compete for the cores.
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
	models := make([]*corev1.Pod, min(namespaces, n))
	for i := range models {
		if models[i], err = t.modelPod(ctx, fmt.Sprint("team-", i)); err != nil {
			return nil, err
		}
	}
	if err := t.storeCopies(ctx, models, nodes); err != nil {
		return nil, err
	}
	return nodes, t.awaitIdleServer(ctx)
}

// awaitIdleServer waits for the components that fell behind the filling to read the pods again, which writes nothing.
func (t *trial) awaitIdleServer(ctx context.Context) error {
	const period, idleShare = 5 * time.Second, 0.1
	var last float64
	return wait.PollUntilContextTimeout(ctx, period, turnTimeout, true, func(ctx context.Context) (bool, error) {
		metrics, err := t.APIServerMetrics(ctx)
		used := metrics.Sum("process_cpu_seconds_total") - last
		last += used
		return used < idleShare*period.Seconds(), err
	})
}

// modelPod creates a namespace, and returns a running pod of it as the API server stores one.
func (t *trial) modelPod(ctx context.Context, namespace string) (*corev1.Pod, error) {
	owned, err := t.createOwner(ctx, namespace)
	if err != nil {
		return nil, err
	}
	pod := fixture.Pod(namespace, "model", owned, fixture.InApp("app"), fixture.OnNode("none"), fixture.PodLabel(nodeLabel, "none"), withSettings)
	if err := t.Client.Create(ctx, pod); err != nil {
		return nil, err
	}
	err = t.Client.Status().Update(ctx, running(pod))
	return pod, errors.Join(err, t.Clientset.CoreV1().Pods(namespace).Delete(ctx, pod.Name, *metav1.NewDeleteOptions(0)))
}

// storeCopies fills each node with copies of the models. It writes to etcd, which is several times faster than the API.
func (t *trial) storeCopies(ctx context.Context, models []*corev1.Pod, nodes []string) error {
	etcd, err := clientv3.New(clientv3.Config{Endpoints: []string{t.EtcdURL()}, Logger: zap.NewNop()})
	if err != nil {
		return err
	}
	defer etcd.Close()
	codec := protobuf.NewSerializer(t.Client.Scheme(), t.Client.Scheme())
	for n, node := range nodes {
		copies := make([]*corev1.Pod, podsPerNode)
		for i := range copies {
			serial := n*podsPerNode + i
			pod := models[serial%len(models)].DeepCopy()
			pod.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("Pod"))
			pod.Name, pod.UID, pod.ResourceVersion = fmt.Sprint("pod-", serial), uuid.NewUUID(), ""
			pod.Spec.NodeName, pod.Labels[nodeLabel] = node, node
			copies[i] = pod
		}
		if err := fixture.Each(ctx, copies, func(ctx context.Context, pod *corev1.Pod) error {
			stored, err := runtime.Encode(codec, pod)
			if err == nil {
				_, err = etcd.Put(ctx, "/registry/pods/"+pod.Namespace+"/"+pod.Name, string(stored))
			}
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}

// running gives a pod the status that its kubelet would.
func running(pod *corev1.Pod) *corev1.Pod {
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
