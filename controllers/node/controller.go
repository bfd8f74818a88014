// Package node is the one writer of nodes: for each it works out what all leases want, and writes taints, cordon and
// ledger in one patch that carries the resourceVersion.
package node

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/cache"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/taintkeeper/taintkeeper/controllers/event"
	"github.com/taintkeeper/taintkeeper/controllers/slots"
	"github.com/taintkeeper/taintkeeper/controllers/view"
	"github.com/taintkeeper/taintkeeper/controllers/wake"
	"github.com/taintkeeper/taintkeeper/internal/hold"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/when"
)

// +kubebuilder:rbac:groups="",resources=nodes;nodes/status,verbs=patch

// workers bounds the node writes that are in flight, or on their way to watchers. A watcher's buffer holds as many.
const workers = 20

// Evictor tells how far the emptying of a node has come.
type Evictor interface {
	Progress(node string) hold.Progress
	// Progressed carries the nodes whose progress has changed.
	Progressed() source.Source
}

// Sweeper has stale taints removed through the writer.
type Sweeper interface {
	// Due returns the taints to take off the node now. Those that a lease relies on stay regardless.
	Due(node *ledger.Node, now time.Time) []corev1.Taint
	// Swept is called once they are off.
	Swept(node *ledger.Node, taints []corev1.Taint)
	// FallingDue carries the nodes on which a taint has fallen due.
	FallingDue() source.Source
}

// Writer reconciles nodes.
type Writer struct {
	View    *view.View
	Guard   *slots.Guard
	Evictor Evictor
	Sweeper Sweeper
	Events  event.Recorders

	Failures Failures
	Backlog  wake.Backlog

	live     client.Reader
	patcher  patcher
	releases releaseCheck
	// throttled has the nodes for which the API server has asked us to come back later, with the time.
	throttled *cache.Expiring
}

// Setup starts the loop.
func (w *Writer) Setup(mgr ctrl.Manager) (err error) {
	if w.patcher, err = newPatcher(mgr); err != nil {
		return err
	}
	w.live = mgr.GetAPIReader()
	w.releases, w.throttled = newReleaseCheck(w.live), cache.NewExpiring()
	return ctrl.NewControllerManagedBy(mgr).Named("node").WithOptions(wake.UrgentFirst(wake.Workers(workers), w.View.HasNarrowLease)).
		WatchesRawSource(w.Backlog.Source(workers)).
		WatchesRawSource(w.View.NodeSource(func(*ledger.Node) bool { return true })).
		WatchesRawSource(w.Guard.Granted.Source(0)).
		WatchesRawSource(w.Evictor.Progressed()).
		WatchesRawSource(w.Sweeper.FallingDue()).
		Complete(w)
}

// Reconcile makes one node what its leases want.
func (w *Writer) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	node := w.View.Node(request.Name)
	if node == nil {
		w.Failures.set(request.Name, nil)
		return ctrl.Result{}, nil
	}
	if until, throttled := w.throttled.Get(node.Name); throttled {
		return wake.At(until.(time.Time)), nil
	}
	next, err := w.write(ctx, node)
	if w.View.Node(node.Name) != node {
		w.View.AwaitNode(node.Name)
	}
	if apierrors.IsConflict(err) && w.catchUp(ctx, node) {
		return wake.At(time.Now()), nil
	}
	err = client.IgnoreNotFound(err)
	if w.Failures.set(node.Name, err) {
		for _, l := range w.View.LeasesOf(node) {
			w.Failures.Changed.Send(l.Name)
		}
	}
	if seconds, asked := apierrors.SuggestsClientDelay(err); asked && seconds > 0 {
		delay := when.RetryAfter(seconds)
		w.throttled.Set(node.Name, time.Now().Add(delay), delay)
		return ctrl.Result{RequeueAfter: delay}, nil
	}
	if err != nil {
		return ctrl.Result{}, err
	}
	return wake.At(next), nil
}

// catchUp reports whether the view has a later version of the node, reading it live if the watch lags.
// Losing a race is routine, and is then retried at once.
func (w *Writer) catchUp(ctx context.Context, stale *ledger.Node) bool {
	live := &corev1.Node{}
	if w.View.Node(stale.Name) == stale && w.live.Get(ctx, client.ObjectKeyFromObject(stale), live) == nil {
		w.View.Observe(live)
	}
	return w.View.Node(stale.Name) != stale
}

// write brings the node in line, and returns when time alone will call for another look.
func (w *Writer) write(ctx context.Context, node *ledger.Node) (time.Time, error) {
	if node.Unreadable != nil {
		w.reportUnreadable(node)
		return time.Time{}, nil //nolint:nilerr // No retry can help. An edit of the node brings us back.
	}
	in := hold.Input{Node: node, Leases: w.View.LeasesOf(node), Progress: w.Evictor.Progress(node.Name)}
	now := time.Now()
	in.Stale = w.Sweeper.Due(node, now)
	var giveBack func()
	in.Granted, giveBack = w.Guard.Claim(node, in.Leases)
	plan, err := hold.Make(in, now)
	if err == nil {
		err = w.releases.confirm(ctx, in, plan)
	}
	if err != nil || !plan.Changed {
		giveBack()
		return plan.Wake, errors.Join(err, w.writeConditions(ctx, node))
	}
	written, err := w.patcher.send(ctx, node.Node, plan.Node)
	if err != nil {
		if refused(err) {
			giveBack()
		}
		return time.Time{}, fmt.Errorf("writing the node: %w", err)
	}
	// The view now has a changed node, which brings us back here for its conditions.
	w.announce(ctx, node, w.View.Observe(written), plan)
	return plan.Wake, nil
}

func (w *Writer) writeConditions(ctx context.Context, node *ledger.Node) error {
	conditions, changed := hold.Conditions(node, time.Now())
	if !changed {
		return nil
	}
	written, err := w.patcher.sendConditions(ctx, node.Node, conditions)
	if err != nil {
		return fmt.Errorf("writing the node's conditions: %w", err)
	}
	w.View.Observe(written)
	return nil
}

// refused reports whether a write certainly did not land. After a time-out or a server error it may have.
func refused(err error) bool {
	status, answered := errors.AsType[*apierrors.StatusError](err)
	return answered && status.Status().Code >= http.StatusBadRequest && status.Status().Code < http.StatusInternalServerError
}
