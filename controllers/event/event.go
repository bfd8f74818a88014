// Package event writes Kubernetes Events at a pace that does not compete with the work that they tell of.
package event

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/record"
	ctrl "sigs.k8s.io/controller-runtime"
)

// +kubebuilder:rbac:groups="",resources=events,verbs=create;patch

const perSecond = 100

// Recorders are two queues of Events, so that a thousand tainted nodes do not delay one warning.
// Each sends one at a time and never blocks its caller; a backlog of over a thousand is dropped.
type Recorders struct {
	// Prompt is for Events on our own kinds, and for warnings.
	Prompt record.EventRecorder
	// Bulk is for the routine Event on each node or pod.
	Bulk record.EventRecorder
}

// New starts the recorders. They stop with the context.
func New(ctx context.Context, mgr ctrl.Manager) (Recorders, error) {
	prompt, err := newRecorder(ctx, mgr)
	if err != nil {
		return Recorders{}, err
	}
	bulk, err := newRecorder(ctx, mgr)
	return Recorders{Prompt: prompt, Bulk: bulk}, err
}

func newRecorder(ctx context.Context, mgr ctrl.Manager) (record.EventRecorder, error) {
	config := rest.CopyConfig(mgr.GetConfig())
	config.QPS, config.Burst = perSecond, 1
	client, err := typedcorev1.NewForConfigAndClient(config, mgr.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	broadcaster := record.NewBroadcaster(record.WithContext(ctx))
	broadcaster.StartRecordingToSink(&typedcorev1.EventSinkImpl{Interface: client.Events("")})
	return broadcaster.NewRecorder(mgr.GetScheme(), corev1.EventSource{Component: "taintkeeper"}), nil
}
