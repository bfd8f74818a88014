package node

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// patcher sends each plan once. Told to come back later, client-go would repeat the same patch up to ten times: its
// clocks would have begun long before its taints, and its lease may have ended. A fresh plan is made instead.
type patcher struct{ api rest.Interface }

func newPatcher(mgr ctrl.Manager) (patcher, error) {
	config := rest.CopyConfig(mgr.GetConfig())
	config.ContentType = runtime.ContentTypeProtobuf
	core, err := typedcorev1.NewForConfigAndClient(config, mgr.GetHTTPClient())
	if err != nil {
		return patcher{}, err
	}
	return patcher{core.RESTClient()}, nil
}

// send writes the difference if the node is still as before, and returns it as stored.
func (p patcher) send(ctx context.Context, before, after *corev1.Node) (*corev1.Node, error) {
	patch := client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})
	body, err := patch.Data(after)
	if err != nil {
		return nil, err
	}
	written := &corev1.Node{}
	return written, p.api.Patch(patch.Type()).Resource("nodes").Name(before.Name).Param("fieldManager", "taintkeeper").
		Body(body).MaxRetries(0).Do(ctx).Into(written)
}
