package eviction

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes"
)

// PodReader returns a node's pods, trimmed, or false, with the cause if there is one, if they have not been listed yet.
type PodReader func() (pods []*corev1.Pod, listed bool, err error)

// FollowPods watches one node's pods for another loop, until the context ends.
func FollowPods(ctx context.Context, api kubernetes.Interface, node string, changed func()) PodReader {
	return watchPods(ctx, api, node, changed).list
}
