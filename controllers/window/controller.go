// Package window rolls MaintenanceWindows: it gathers the cluster's state, has internal/rollout decide, and writes.
package window

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/util/flowcontrol"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/controllers/event"
	"github.com/taintkeeper/taintkeeper/controllers/gate"
	"github.com/taintkeeper/taintkeeper/controllers/view"
	"github.com/taintkeeper/taintkeeper/controllers/wake"
	"github.com/taintkeeper/taintkeeper/internal/rollout"
	"github.com/taintkeeper/taintkeeper/internal/when"
)

// +kubebuilder:rbac:groups=taintkeeper.io,resources=maintenancewindows,verbs=get;list;watch
// +kubebuilder:rbac:groups=taintkeeper.io,resources=maintenancewindows/status,verbs=update
// +kubebuilder:rbac:groups=taintkeeper.io,resources=nodetaintleases,verbs=create;patch;delete
// +kubebuilder:rbac:groups="",resources=nodes,verbs=get;patch

// Roller reconciles windows, and the leases of windows that have been deleted.
type Roller struct {
	View          *view.View
	Events        event.Recorders
	WorkNamespace string
	Prometheus    gate.Server

	// lifetime bounds the watches and queries that outlast a reconcile.
	lifetime context.Context
	client   client.Client
	live     client.Reader
	gates    *gate.Keeper
	jobs     *jobWatch
	daemons  *daemonWatch
	interest *interest
	journal  journal
	// cluster is kept from one pass to the next. It has the assumed leases from the journal, since the view lacks them.
	cluster *rollout.Cluster
	assumed []string
	// changed carries the windows for which a Job, a CronJob, a DaemonSet or its pod has changed.
	changed wake.Signal
	// justWritten has the windows whose status was written within progressInterval, with the resourceVersion before that.
	justWritten *cache.Expiring
	progress    flowcontrol.PassiveRateLimiter
}

// Setup starts the loop.
func (r *Roller) Setup(ctx context.Context, mgr ctrl.Manager) error {
	api, err := kubernetes.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return err
	}
	if r.gates, err = gate.New(r.Prometheus); err != nil {
		return err
	}
	r.lifetime, r.client, r.live = ctx, mgr.GetClient(), mgr.GetAPIReader()
	r.cluster, r.interest, r.journal.unseen = rollout.NewCluster(), newInterest(), map[string]entry{}
	r.justWritten, r.progress = cache.NewExpiring(), flowcontrol.NewTokenBucketPassiveRateLimiter(progressPerSecond, progressPerSecond)
	r.jobs = newJobWatch(api, r.WorkNamespace, r.changed.Send, func() { r.interest.tell(anyWindow, r.changed.Send) })
	r.daemons = newDaemonWatch(api, r.changed.Send, func() { r.interest.tell(hasNodesInHand, r.changed.Send) })
	// Windows share slots, so one worker gives them out. It waits for nothing but the API server.
	return ctrl.NewControllerManagedBy(mgr).Named("window").WithOptions(wake.Workers(1)).
		Watches(&v1alpha1.MaintenanceWindow{}, &handler.EnqueueRequestForObject{}).
		WatchesRawSource(r.View.Source(r.interest.handlers())).
		WatchesRawSource(r.gates.Answered.Source(0)).
		WatchesRawSource(r.changed.Source(0)).
		WatchesRawSource(source.Func(r.jobs.findLeftovers)).
		Complete(r)
}

// Reconcile takes one window as far as it can go now.
func (r *Roller) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	start := time.Now()
	r.interest.deciding(request.Name)
	in, err := r.gather(ctx, request.Name)
	if err != nil {
		return ctrl.Result{}, err
	}
	plan, window := rollout.Decide(in), in.Windows[in.Name]
	r.interest.decided(in.Name, window, plan, time.Since(start))
	if plan.AskGates {
		r.gates.Refresh(r.lifetime, in.Name)
	}

	// Beginnings go first, since they rest on the whole cluster, and so go stale soonest.
	notBegun := r.begin(ctx, in, plan)
	err = errors.Join(r.carryOut(ctx, in, plan), notBegun)
	if errors.Is(err, errOutdated) {
		plan.Wake = when.Sooner(plan.Wake, time.Now().Add(outdatedRetry))
	}
	if plan.Contends && !r.journal.empty() {
		// A lease that was deleted before the view was looked at holds its slot until its entry lapses.
		plan.Wake = when.Sooner(plan.Wake, time.Now().Add(journalLasts))
	}
	failure := firstFailure(err)
	switch {
	case window == nil:
		forgetMetrics(in.Name)
	case failure == nil && errors.Is(notBegun, errOutdated):
		// Status would record a new run, where the last leader may have begun one that the cache has yet to show.
	default:
		again, err := r.report(ctx, window, plan, failure)
		plan.Wake, failure = when.Sooner(plan.Wake, again), errors.Join(failure, err)
	}
	if failure != nil {
		return ctrl.Result{}, failure
	}
	return wake.At(plan.Wake), nil
}
