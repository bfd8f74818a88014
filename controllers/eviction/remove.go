package eviction

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/taintkeeper/taintkeeper/controllers/outdated"
	"github.com/taintkeeper/taintkeeper/internal/drain"
)

// requestTimeout outlasts the 30 s that an admission webhook may take.
const requestTimeout = 45 * time.Second

func newAPI(mgr ctrl.Manager) (kubernetes.Interface, error) {
	config := rest.CopyConfig(mgr.GetConfig())
	config.ContentType = runtime.ContentTypeProtobuf
	return kubernetes.NewForConfigAndClient(config, mgr.GetHTTPClient())
}

// dispatch sends a removal in the background, unless one for the pod is on its way already.
func (e *Evictor) dispatch(s *site, queued drain.Removal) {
	uid := queued.Pod.UID
	if !s.request(uid) {
		return
	}
	by := route{kind: evicting, lease: queued.Lease.Name, node: s.node}
	if queued.Delete {
		by.kind = deleting
	} else if len(queued.Budgets) > 0 {
		by.kind, by.budget = spending, queued.Budgets.String()
	}
	e.traffic.enqueue(by, func() bool {
		removal, due := e.stillDue(s, uid)
		if !due {
			s.withdraw(uid)
			e.changed.Send(s.node)
			return false
		}
		sent := time.Now()
		err := e.send(s.ctx, removal)
		e.record(s, removal, sent, err)
		return err == nil
	})
}

// stillDue decides on the pod again. While it waited for its turn, the lease may have been paused or released,
// the pod edited, or its budget spent.
func (e *Evictor) stillDue(s *site, uid types.UID) (drain.Removal, bool) {
	node, pod := e.View.Node(s.node), s.pods.Get(uid)
	if s.ctx.Err() != nil || node == nil || pod == nil {
		return drain.Removal{}, false
	}
	removals := drain.Assess(e.gather(s, node, []*corev1.Pod{pod}), time.Now()).Removals
	if len(removals) == 0 {
		return drain.Removal{}, false
	}
	return removals[0], true
}

// send makes one request. Left to itself, client-go would repeat a refused one for up to 100 s.
func (e *Evictor) send(ctx context.Context, removal drain.Removal) error {
	pod, core := removal.Pod, e.api.CoreV1().RESTClient()
	// The UID keeps a StatefulSet's new pod of the same name out of harm's way.
	options := &metav1.DeleteOptions{Preconditions: metav1.NewUIDPreconditions(string(pod.UID))}
	var request *rest.Request
	if removal.Delete {
		request = core.Delete().Body(options)
	} else {
		request = core.Post().SubResource("eviction").Body(&policyv1.Eviction{
			Namespace: pod.Namespace, Name: pod.Name, DeleteOptions: options,
		})
	}
	return request.Namespace(pod.Namespace).Resource("pods").Name(pod.Name).MaxRetries(0).Timeout(requestTimeout).Do(ctx).Error()
}

func (e *Evictor) record(s *site, removal drain.Removal, sent time.Time, err error) {
	pod, l := removal.Pod, removal.Lease
	switch {
	case s.ctx.Err() != nil && err != nil:
	case err == nil:
		s.accepted(pod.UID)
		result, reason := resultEvicted, "Evicted"
		if removal.Delete {
			result, reason = resultDeleted, "Deleted"
		}
		evictions.WithLabelValues(result).Inc()
		evictionDelay.Observe(max(sent.Sub(removal.Fate.Deadline), 0).Seconds())
		e.Events.Bulk.Eventf(pod, corev1.EventTypeNormal, reason, "%s from %s for taint %s by lease %s of %s: %s",
			reason, s.node, removal.Fate.Taint, l.Name, l.Spec.Owner, l.Spec.Reason)
	default:
		// A pod that seems gone is tried again like any other, should the watch still show it by then.
		result := resultRefused
		if outdated.Is(err) {
			result = resultGone
		}
		evictions.WithLabelValues(result).Inc()
		s.refused(removal, err)
		e.changed.Send(s.node)
	}
}
