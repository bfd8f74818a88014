// Package event writes Kubernetes Events at a pace that does not compete with the work that they tell of.
package event

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/record"
	ctrl "sigs.k8s.io/controller-runtime"
)

// +kubebuilder:rbac:groups="",resources=events,verbs=create;patch

const (
	perSecond = 100
	// lull is how long routine Events give way to the work that keeps making more of them.
	lull = 200 * time.Millisecond
)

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
	prompt, promptErr := newSink(mgr)
	bulk, bulkErr := newSink(mgr)
	if err := errors.Join(promptErr, bulkErr); err != nil {
		return Recorders{}, err
	}
	recorder := func(sink record.EventSink, onEvent func(*corev1.Event)) record.EventRecorder {
		broadcaster := record.NewBroadcaster(record.WithContext(ctx))
		broadcaster.StartEventWatcher(onEvent)
		broadcaster.StartRecordingToSink(sink)
		return broadcaster.NewRecorder(mgr.GetScheme(), corev1.EventSource{Component: "taintkeeper"})
	}
	polite := &politeSink{EventSink: bulk}
	return Recorders{Prompt: recorder(prompt, func(*corev1.Event) {}), Bulk: recorder(polite, polite.noteWork)}, nil
}

func newSink(mgr ctrl.Manager) (record.EventSink, error) {
	config := rest.CopyConfig(mgr.GetConfig())
	config.QPS, config.Burst = perSecond, 1
	client, err := typedcorev1.NewForConfigAndClient(config, mgr.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	return &typedcorev1.EventSinkImpl{Interface: client.Events("")}, nil
}

// politeSink slows to one Event in each lull while new ones keep coming.
type politeSink struct {
	record.EventSink
	lastWork atomic.Int64
}

func (s *politeSink) noteWork(*corev1.Event) { s.lastWork.Store(time.Now().UnixNano()) }

func (s *politeSink) Create(event *corev1.Event) (*corev1.Event, error) {
	<-time.After(time.Until(time.Unix(0, s.lastWork.Load()).Add(lull)))
	return s.EventSink.Create(event)
}
