package admission

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/controllers/outdated"
	"github.com/taintkeeper/taintkeeper/controllers/view"
	"github.com/taintkeeper/taintkeeper/controllers/wake"
	"github.com/taintkeeper/taintkeeper/internal/condition"
	"github.com/taintkeeper/taintkeeper/internal/pool"
	"github.com/taintkeeper/taintkeeper/internal/registration"
	"github.com/taintkeeper/taintkeeper/internal/when"
)

const (
	// patience is how long admission may fail to come into force before policies are Stalled.
	patience = 30 * time.Second
	// The probe is repeated soon at first, and less often the longer it has failed.
	soonest, latest = 100 * time.Millisecond, 10 * time.Second
)

type reconciler struct {
	client    client.Client
	live      client.Reader
	view      *view.View
	catalog   *catalog
	server    *server
	prober    *prober
	endpoint  registration.Endpoint
	namespace string
	changed   wake.Signal

	// What follows only saves probes and paces retries. A new leader finds it out again.

	// proven are the tokens that the probe last returned in full, if nothing has been written since.
	proven sets.Set[string]
	// trusted is the certificate bundle with which the API server last called us.
	trusted string
	// waitingSince is when admission was first found not to be in force.
	waitingSince time.Time
}

// atStart runs the controller once even in a cluster with nothing to watch, to remove what should not be registered.
var atStart = source.Func(func(_ context.Context, requests workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	wake.Queue{Requests: requests}.Add(everything)
	return nil
})

// Reconcile registers all policies together, and then reports on each.
func (r *reconciler) Reconcile(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
	now := time.Now()
	objects, set, err := r.catalog.read(ctx, r.client)
	if err != nil {
		return reconcile.Result{}, err
	}
	outcome := r.register(ctx, set, now)
	admission, next := r.judge(ctx, outcome, now)
	if set.NeedsVetting() {
		// DaemonSets are not watched, so a Deny that they hold back is looked at again.
		next = when.Sooner(next, now.Add(latest))
	}
	if err := r.report(ctx, objects, set, admission, now); err != nil {
		return reconcile.Result{}, err
	}
	return wake.At(next), nil
}

// judge turns the outcome of a registration into a verdict, and the time at which to look again.
func (r *reconciler) judge(ctx context.Context, o outcome, now time.Time) (pool.Admission, time.Time) {
	admission := pool.Admission{Excluding: o.excluding, Withdrawn: o.unanchored}
	if o.err == nil {
		r.waitingSince = time.Time{}
		admission.Health = condition.Ready(pool.ReasonInForce, "The API server applies the policy to new pods")
		if o.unanchored {
			admission.Health = condition.Stalled("AnchorMissing", fmt.Sprintf("Nothing is registered, because the ClusterRole %s, "+
				"whose removal takes the registration along, does not exist; apply config/rbac", registration.AnchorName))
		}
		return admission, o.certificateDue
	}
	if r.waitingSince.IsZero() {
		r.waitingSince = now
	}
	waited := now.Sub(r.waitingSince)
	message := "Admission is not in force: " + o.err.Error()
	switch {
	case errors.Is(o.err, errNoNamespace):
		admission.Health = condition.Stalled("NamespaceMissing", fmt.Sprintf("%s; create %s, or pass --namespace", message, r.namespace))
	case waited < patience:
		admission.Health = condition.Reconciling("Registering", message)
	default:
		admission.Health = condition.Stalled("NotInForce", message)
		log.FromContext(ctx).Error(o.err, "Admission is not in force")
	}
	return admission, time.Now().Add(min(max(waited/4, soonest), latest))
}

func (r *reconciler) report(ctx context.Context, objects []v1alpha1.TolerationPolicy, set *pool.Set, admission pool.Admission, now time.Time) error {
	if len(objects) == 0 {
		return nil
	}
	var nodes []*corev1.Node
	for _, node := range r.view.Nodes() {
		nodes = append(nodes, node.Node)
	}
	var errs []error
	for _, policy := range set.Policies {
		errs = append(errs, r.writeStatus(ctx, policy.TolerationPolicy, policy.NextStatus(admission, nodes, now)))
	}
	for i := range objects {
		if set.Rejected[objects[i].Name] != nil {
			errs = append(errs, r.writeStatus(ctx, &objects[i], set.RejectedStatus(&objects[i], now)))
		}
	}
	return errors.Join(errs...)
}

func (r *reconciler) writeStatus(ctx context.Context, cached *v1alpha1.TolerationPolicy, status v1alpha1.TolerationPolicyStatus) error {
	if equality.Semantic.DeepEqual(cached.Status, status) {
		return nil
	}
	policy := cached.DeepCopy()
	policy.Status = *status.DeepCopy()
	if err := outdated.Ignore(r.client.Status().Update(ctx, policy)); err != nil {
		return fmt.Errorf("writing the status of TolerationPolicy %s: %w", policy.Name, err)
	}
	return nil
}
