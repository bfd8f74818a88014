package node

import (
	"context"
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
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
	body, err := mergePatch(before, after)
	if err != nil {
		return nil, err
	}
	return patchOnce(ctx, p.api.Patch(types.MergePatchType), before.Name, body)
}

// sendConditions is send for the conditions. Those that a trimmed node lacks are left as they are.
func (p patcher) sendConditions(ctx context.Context, before *corev1.Node, conditions []corev1.NodeCondition) (*corev1.Node, error) {
	after := *before
	after.Status.Conditions = conditions
	patch := client.StrategicMergeFrom(before, client.MergeFromWithOptimisticLock{})
	body, err := patch.Data(&after)
	if err != nil {
		return nil, err
	}
	return patchOnce(ctx, p.api.Patch(patch.Type()).SubResource("status"), before.Name, body)
}

func patchOnce(ctx context.Context, request *rest.Request, node string, body []byte) (*corev1.Node, error) {
	written := &corev1.Node{}
	return written, request.Resource("nodes").Name(node).Param("fieldManager", "taintkeeper").Body(body).MaxRetries(0).Do(ctx).Into(written)
}

// mergePatch covers the four fields that a plan sets. To compare whole nodes as JSON costs twice as much as to plan one.
func mergePatch(before, after *corev1.Node) ([]byte, error) {
	var patch struct {
		Metadata struct {
			ResourceVersion string             `json:"resourceVersion"`
			Labels          map[string]*string `json:"labels,omitempty"`
			Annotations     map[string]*string `json:"annotations,omitempty"`
		} `json:"metadata"`
		Spec struct {
			Taints        []corev1.Taint `json:"taints"`
			Unschedulable bool           `json:"unschedulable"`
		} `json:"spec"`
	}
	patch.Metadata.ResourceVersion = before.ResourceVersion
	patch.Metadata.Labels, patch.Metadata.Annotations = changed(before.Labels, after.Labels), changed(before.Annotations, after.Annotations)
	patch.Spec.Taints, patch.Spec.Unschedulable = after.Spec.Taints, after.Spec.Unschedulable
	return json.Marshal(patch)
}

// changed returns the entries that differ, with nil for one that is gone.
func changed(before, after map[string]string) map[string]*string {
	changes := map[string]*string{}
	for key := range before {
		if _, kept := after[key]; !kept {
			changes[key] = nil
		}
	}
	for key, value := range after {
		if old, had := before[key]; !had || old != value {
			changes[key] = new(value)
		}
	}
	return changes
}
