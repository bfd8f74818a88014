package cleanup

import (
	"context"
	"errors"
	"time"

	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/controllers/view"
	"github.com/taintkeeper/taintkeeper/controllers/wake"
	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/scan"
)

// +kubebuilder:rbac:groups=taintkeeper.io,resources=maintenancewindows;tolerationpolicies,verbs=list;watch
// +kubebuilder:rbac:groups=taintkeeper.io,resources=taintpolicies/status,verbs=patch

// headStart is how long the other loops have a new leader to themselves. Evictions and expiries may be overdue by
// then, and the audit begins by reading every workload and pod.
const headStart = time.Second

type requests = workqueue.TypedRateLimitingInterface[reconcile.Request]

// Setup starts the loop.
func (c *Cleaner) Setup(mgr ctrl.Manager) error {
	c.client, c.live = mgr.GetClient(), mgr.GetAPIReader()
	var err error
	if c.reader, err = scan.New(mgr.GetConfig(), c.Home.Namespace, c.Home.WorkNamespace); err != nil {
		return err
	}
	c.gather.Store(int64(passPace.least))
	c.templates.doubted = make(chan struct{})
	c.collector.view, c.collector.elected = c.View, mgr.Elected()
	return errors.Join(
		metrics.Registry.Register(&c.collector),
		ctrl.NewControllerManagedBy(mgr).Named("cleanup").WithOptions(wake.Workers(1)).
			WatchesRawSource(source.Func(c.start)).
			WatchesRawSource(c.View.Source(view.Handlers{Node: c.nodeChanged, Lease: c.leaseChanged, Policy: c.policyChanged})).
			Watches(&v1alpha1.MaintenanceWindow{}, c.onEdits()).
			Watches(&v1alpha1.TolerationPolicy{}, c.onEdits()).
			Complete(c),
	)
}

// start begins the loop, and the reading that goes on beside it, on the leader alone. Until then wake does nothing.
func (c *Cleaner) start(ctx context.Context, queue requests) error {
	time.AfterFunc(headStart, func() {
		c.index.follow(ctx, c.reader, c.workloadEdited, c.wake)
		go c.templates.poll(ctx, c.reader, c.wake)
		c.queue.Store(&wake.Queue{Requests: queue})
		c.wake()
	})
	return nil
}

// wake asks for a pass soon. Many changes in a row share one.
func (c *Cleaner) wake() {
	if queue := c.queue.Load(); queue != nil {
		queue.AddAfter(v1alpha1.TaintPolicyName, time.Duration(c.gather.Load()))
	}
}

func (c *Cleaner) nodeChanged(_ wake.Queue, before, after *ledger.Node) {
	if c.clocks.see(before, after) {
		c.pods.outdate()
	}
	if before != nil && c.changes.record(before, after, c.sweeps.clearedOn(before)) {
		c.departed.add(func(d *departure) { d.Nodes = append(d.Nodes, before) })
	}
	c.wake()
}

func (c *Cleaner) leaseChanged(_ wake.Queue, before, after *lease.Lease) {
	if !view.Edited(before, after) {
		return
	}
	if before != nil {
		c.departed.add(func(d *departure) { d.Leases = append(d.Leases, before) })
	}
	c.wake()
}

func (c *Cleaner) policyChanged(_ wake.Queue, before, after *v1alpha1.TaintPolicy) {
	if before == nil || after == nil || edited(before, after) {
		c.depart(before)
	}
	c.wake()
}

// onEdits hears of the objects that come, go or change their spec.
func (c *Cleaner) onEdits() handler.EventHandler {
	return handler.Funcs{
		CreateFunc: func(context.Context, event.CreateEvent, requests) { c.depart(nil) },
		DeleteFunc: func(_ context.Context, e event.DeleteEvent, _ requests) { c.depart(e.Object) },
		UpdateFunc: func(_ context.Context, e event.UpdateEvent, _ requests) {
			if edited(e.ObjectOld, e.ObjectNew) {
				c.depart(e.ObjectOld)
			}
		},
	}
}

func edited(before, after client.Object) bool {
	return before.GetUID() != after.GetUID() || before.GetGeneration() != after.GetGeneration()
}

// depart notes a change to one of our objects, given what it was before, if anything.
func (c *Cleaner) depart(before client.Object) {
	c.departed.add(func(d *departure) { d.note(before) })
	c.pods.outdate()
	c.wake()
}

func (c *Cleaner) workloadEdited(w audit.Workload) {
	c.departed.add(func(d *departure) { d.workloads = append(d.workloads, w) })
}
