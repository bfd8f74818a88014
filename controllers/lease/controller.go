// Package lease reports on each NodeTaintLease, in its status, Events and metrics, and deletes it after deleteAfter.
package lease

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/cache"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/controllers/event"
	"github.com/taintkeeper/taintkeeper/controllers/eviction"
	"github.com/taintkeeper/taintkeeper/controllers/node"
	"github.com/taintkeeper/taintkeeper/controllers/outdated"
	"github.com/taintkeeper/taintkeeper/controllers/slots"
	"github.com/taintkeeper/taintkeeper/controllers/view"
	"github.com/taintkeeper/taintkeeper/controllers/wake"
	"github.com/taintkeeper/taintkeeper/internal/drain"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/leasestatus"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/limit"
	"github.com/taintkeeper/taintkeeper/internal/when"
)

// +kubebuilder:rbac:groups=taintkeeper.io,resources=nodetaintleases,verbs=delete
// +kubebuilder:rbac:groups=taintkeeper.io,resources=nodetaintleases/status,verbs=update

const (
	workers = 4
	// gatherTime lets the work that a change sets off go first, so that a simple lease has its status written once.
	gatherTime = 50 * time.Millisecond
	// gatherTimePerNode stretches that for a large lease, whose status costs more to work out.
	gatherTimePerNode = 200 * time.Microsecond
	// progressInterval spaces the writes that only move a count or a message.
	progressInterval = time.Second
)

// Reporter reconciles leases.
type Reporter struct {
	View    *view.View
	Guard   *slots.Guard
	Evictor *eviction.Evictor
	Writer  *node.Writer
	Events  event.Recorders

	client  client.Client
	metrics *collector
	// justWritten has the leases whose status was written within progressInterval.
	justWritten *cache.Expiring
}

// Setup starts the loop.
func (r *Reporter) Setup(mgr ctrl.Manager) error {
	r.client, r.justWritten = mgr.GetClient(), cache.NewExpiring()
	r.metrics = &collector{view: r.View, elected: mgr.Elected(), blocked: map[string]map[v1alpha1.BlockReason]int{}}
	if err := metrics.Registry.Register(r.metrics); err != nil {
		return err
	}
	return ctrl.NewControllerManagedBy(mgr).Named("lease").WithOptions(wake.Workers(workers)).
		WatchesRawSource(r.View.Source(view.Handlers{
			Lease: func(q wake.Queue, before, after *lease.Lease) { soon(q, view.Present(before, after)) },
			Node: func(q wake.Queue, before, after *ledger.Node) {
				for _, n := range view.Present(before, after) {
					soon(q, r.View.LeasesOf(n))
				}
			},
		})).
		WatchesRawSource(r.Guard.Judged.Handled(r.named)).
		WatchesRawSource(r.Evictor.Reported.Handled(r.named)).
		WatchesRawSource(r.Writer.Failures.Changed.Handled(r.named)).
		Complete(r)
}

func (r *Reporter) named(q wake.Queue, name string) { soon(q, view.Present(nil, r.View.Lease(name))) }

func soon(q wake.Queue, leases []*lease.Lease) {
	for _, l := range leases {
		q.AddAfter(l.Name, gatherTime+time.Duration(l.Status.Nodes.Selected)*gatherTimePerNode)
	}
}

// Reconcile brings one lease's status up to date.
func (r *Reporter) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	// A status costs the API server more than the node write that it tells of.
	if err := r.Writer.Backlog.GiveWay(ctx); err != nil {
		return ctrl.Result{}, err
	}
	l, now := r.View.Lease(request.Name), time.Now()
	if l == nil {
		r.metrics.recordBlocked(request.Name, nil)
		return ctrl.Result{}, nil
	}
	in, complete := r.gather(l, now)
	if !complete {
		return wake.At(l.NextChange(now)), nil
	}
	result := leasestatus.Of(in, now)
	r.metrics.recordBlocked(l.Name, result.Blockers)
	next := result.Wake
	if deleteAt := l.DeleteAt(); !deleteAt.IsZero() && result.Status.Phase == v1alpha1.LeaseExpired {
		if !now.Before(deleteAt) {
			return ctrl.Result{}, r.delete(ctx, l)
		}
		next = deleteAt
	}
	if equality.Semantic.DeepEqual(l.Status, result.Status) {
		return wake.At(next), nil
	}
	if _, recently := r.justWritten.Get(l.Name); recently && !isNews(l.Status, result.Status) {
		return wake.At(when.Sooner(next, now.Add(progressInterval/2))), nil
	}
	if err := r.writeStatus(ctx, l, result.Status); err != nil {
		return ctrl.Result{}, err
	}
	return wake.At(next), nil
}

// gather returns false while another loop has yet to give its word, as just after a start. A status written
// without it would flap. That loop wakes this one when it has.
func (r *Reporter) gather(l *lease.Lease, now time.Time) (leasestatus.Input, bool) {
	in := leasestatus.Input{Lease: l}
	if limit.Judges(l, now) {
		if in.Verdict = r.Guard.Verdict(l); in.Verdict == nil {
			return in, false
		}
	}
	for _, n := range r.View.NodesOf(l) {
		facts := leasestatus.Node{Node: n, Failure: r.Writer.Failures.Of(n.Name), Leases: func() []*lease.Lease { return r.View.LeasesOf(n) }}
		if h, _ := n.Ledger.Hold(l.Name); drain.Watches(h) {
			var reported bool
			if facts.Report, reported = r.Evictor.Report(n.Name, l.Name); !reported {
				return in, false
			}
		}
		in.Nodes = append(in.Nodes, facts)
	}
	return in, true
}

// isNews reports whether a change is one that someone may be waiting for.
func isNews(old, next v1alpha1.NodeTaintLeaseStatus) bool {
	sameTruth := func(a, b metav1.Condition) bool { return a.Type == b.Type && a.Status == b.Status }
	return old.Phase != next.Phase || old.ObservedGeneration != next.ObservedGeneration ||
		old.AdmittedGeneration != next.AdmittedGeneration || !slices.EqualFunc(old.Conditions, next.Conditions, sameTruth)
}

func (r *Reporter) writeStatus(ctx context.Context, l *lease.Lease, status v1alpha1.NodeTaintLeaseStatus) error {
	object := l.DeepCopy()
	object.Status = status
	if err := r.client.Status().Update(ctx, object); err != nil {
		return outdated.Ignore(err)
	}
	r.justWritten.Set(l.Name, nil, progressInterval)
	r.announce(l.NodeTaintLease, object)
	r.View.AwaitLease(l.Name, l.ResourceVersion)
	return nil
}

// delete names the version that it judged, so that a lease which was renewed a moment ago is spared.
func (r *Reporter) delete(ctx context.Context, l *lease.Lease) error {
	if err := r.client.Delete(ctx, l.DeepCopy(), client.Preconditions{UID: &l.UID, ResourceVersion: &l.ResourceVersion}); err != nil {
		return outdated.Ignore(err)
	}
	r.View.AwaitLease(l.Name, l.ResourceVersion)
	return nil
}
