package admission

import (
	"context"
	"fmt"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	toolscache "k8s.io/client-go/tools/cache"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/controllers/follow"
	"github.com/taintkeeper/taintkeeper/controllers/wake"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/registration"
)

// watch wakes the controller for any change to a policy, the anchor, or an object that it registers.
func (r *reconciler) watch(ctx context.Context, mgr ctrl.Manager) error {
	informer, err := mgr.GetCache().GetInformer(ctx, &v1alpha1.TolerationPolicy{})
	if err != nil {
		return fmt.Errorf("watching TolerationPolicies (is config/crd applied?): %w", err)
	}
	_, err = informer.AddEventHandler(r.onChange(func(before, after client.Object) {
		r.catalog.policyChanged(before, after)
		r.server.consider()
	}))
	if err != nil {
		return err
	}
	secret, err := watchOne(mgr, registration.Secret(r.namespace), r.onChange(r.server.secretChanged))
	if err != nil {
		return err
	}
	r.server.secretRead = secret.HasSynced
	for _, object := range append(registration.Objects(), anchor()) {
		kind, err := mgr.GetClient().GroupVersionKindFor(object)
		if err != nil {
			return err
		}
		metadata := &metav1.PartialObjectMetadata{Name: object.GetName()}
		metadata.SetGroupVersionKind(kind)
		if _, err := watchOne(mgr, metadata, r.onChange(func(_, _ client.Object) {})); err != nil {
			return err
		}
	}
	return nil
}

// onChange calls first, with nil for a side that does not exist, and then wakes the controller.
func (r *reconciler) onChange(first func(before, after client.Object)) toolscache.ResourceEventHandler {
	return follow.Changes(func(before, after client.Object) {
		first(before, after)
		r.changed.Send(everything)
	})
}

// nodeChanged wakes the controller when a node enters or leaves a placement.
func (r *reconciler) nodeChanged(q wake.Queue, before, after *ledger.Node) {
	for _, policy := range r.catalog.current().Policies {
		if (before != nil && policy.Places(before.Node)) != (after != nil && policy.Places(after.Node)) {
			q.AddAfter(everything, time.Second)
			return
		}
	}
}

func anchor() *rbacv1.ClusterRole {
	return &rbacv1.ClusterRole{Name: registration.AnchorName}
}

// watchOne watches one object by name, which is all that our role allows. Nothing waits for this watch,
// so that leases work on even where it is refused.
func watchOne(mgr ctrl.Manager, object client.Object, handler toolscache.ResourceEventHandler) (toolscache.ResourceEventHandlerRegistration, error) {
	options := cache.Options{
		DefaultFieldSelector: fields.OneTermEqualSelector("metadata.name", object.GetName()),
		DefaultTransform:     cache.TransformStripManagedFields(),
	}
	if namespace := object.GetNamespace(); namespace != "" {
		options.DefaultNamespaces = map[string]cache.Config{namespace: {}}
	}
	one, err := newCache(mgr, options)
	if err != nil {
		return nil, err
	}
	informer, err := one.GetInformer(context.Background(), object)
	if err != nil {
		return nil, fmt.Errorf("watching %s: %w", object.GetName(), err)
	}
	return informer.AddEventHandler(handler)
}

// newCache returns a cache beside the manager's own, which runs on every replica.
func newCache(mgr ctrl.Manager, options cache.Options) (cache.Cache, error) {
	options.HTTPClient, options.Scheme, options.Mapper = mgr.GetHTTPClient(), mgr.GetScheme(), mgr.GetRESTMapper()
	created, err := cache.New(mgr.GetConfig(), options)
	if err != nil {
		return nil, err
	}
	return created, mgr.Add(everyReplica(created.Start))
}

// everyReplica is work that does not wait for the leadership.
type everyReplica func(context.Context) error

func (run everyReplica) Start(ctx context.Context) error { return run(ctx) }

func (everyReplica) NeedLeaderElection() bool { return false }
