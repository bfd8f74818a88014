// Package admission puts TolerationPolicies in force. Every replica serves the webhook; the leader keeps the
// certificate, registers the webhook and the admission policies, and reports in each policy's status.
package admission

import (
	"cmp"
	"context"
	"errors"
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
	"github.com/taintkeeper/taintkeeper/controllers/view"
	"github.com/taintkeeper/taintkeeper/controllers/wake"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/registration"
)

// Objects are created by server-side apply, which is the one way to limit "create" to a name.
//
// +kubebuilder:rbac:groups=taintkeeper.io,resources=tolerationpolicies,verbs=get;list;watch
// +kubebuilder:rbac:groups=taintkeeper.io,resources=tolerationpolicies/status,verbs=update;patch
// +kubebuilder:rbac:groups="",resources=namespaces,verbs=get;list;watch
// +kubebuilder:rbac:groups=apps,resources=daemonsets,verbs=list
// +kubebuilder:rbac:groups=rbac.authorization.k8s.io,resources=clusterroles,resourceNames=taintkeeper-anchor,verbs=get;list;watch
// +kubebuilder:rbac:groups=admissionregistration.k8s.io,resources=mutatingwebhookconfigurations,resourceNames=taintkeeper,verbs=get;list;watch;create;patch;update;delete
// +kubebuilder:rbac:groups=admissionregistration.k8s.io,resources=validatingadmissionpolicies;validatingadmissionpolicybindings,resourceNames=taintkeeper-exclusive-deny;taintkeeper-exclusive-warn;taintkeeper-node-annotations,verbs=get;list;watch;create;patch;update;delete
// +kubebuilder:rbac:groups="",resources=secrets,resourceNames=taintkeeper-webhook-certificate,verbs=get;list;watch;create;patch;update,namespace=taintkeeper-system

const (
	// everything is the one key of the controller: all policies share the registered objects.
	everything = "admission"
	// gather lets a burst of changes, as from one kubectl apply, become one registration.
	gather = 50 * time.Millisecond
)

// Options are the operator's settings for admission.
type Options struct {
	// Namespace and WorkNamespace are the operator's own.
	Namespace, WorkNamespace string
	// URL is where the API server calls the webhook. Without it, it calls the Service.
	URL string
	// BindAddress is where to listen, if not where URL implies.
	BindAddress string
}

// Setup adds the webhook and its controller to the manager.
func Setup(ctx context.Context, mgr ctrl.Manager, cluster *view.View, options Options) error {
	endpoint, err := registration.NewEndpoint(options.Namespace, options.URL)
	if err != nil {
		return fmt.Errorf("--webhook-url: %w", err)
	}
	policies, err := newCatalog(mgr, options.Namespace, options.WorkNamespace)
	if err != nil {
		return err
	}
	prober, err := newProber(mgr)
	if err != nil {
		return err
	}
	webhook := newServer(cmp.Or(options.BindAddress, endpoint.BindAddress()), policies)
	r := &reconciler{
		client: mgr.GetClient(), live: mgr.GetAPIReader(), view: cluster, catalog: policies, server: webhook,
		prober: prober, endpoint: endpoint, namespace: options.Namespace,
	}
	return errors.Join(
		r.watch(ctx, mgr),
		mgr.Add(everyReplica(webhook.run)),
		mgr.AddReadyzCheck("webhook", webhook.ready),
		ctrl.NewControllerManagedBy(mgr).Named("admission").WithOptions(wake.Workers(1)).
			WatchesRawSource(r.changed.Source(gather)).
			WatchesRawSource(cluster.Source(view.Handlers{Node: r.nodeChanged})).
			WatchesRawSource(atStart).
			Complete(r),
	)
}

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
	errs := []error{err, watchOne(mgr, registration.Secret(r.namespace), r.onChange(r.server.secretChanged))}
	for _, object := range append(registration.Objects(), anchor()) {
		kind, err := mgr.GetClient().GroupVersionKindFor(object)
		metadata := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Name: object.GetName()}}
		metadata.SetGroupVersionKind(kind)
		errs = append(errs, err, watchOne(mgr, metadata, r.onChange(func(_, _ client.Object) {})))
	}
	return errors.Join(errs...)
}

// onChange calls first, with nil for a side that does not exist, and then wakes the controller.
func (r *reconciler) onChange(first func(before, after client.Object)) toolscache.ResourceEventHandler {
	notify := func(before, after any) {
		if tombstone, missed := before.(toolscache.DeletedFinalStateUnknown); missed {
			before = tombstone.Obj
		}
		old, _ := before.(client.Object)
		current, _ := after.(client.Object)
		first(old, current)
		r.changed.Send(everything)
	}
	return toolscache.ResourceEventHandlerFuncs{
		AddFunc:    func(object any) { notify(nil, object) },
		UpdateFunc: notify,
		DeleteFunc: func(object any) { notify(object, nil) },
	}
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
	return &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: registration.AnchorName}}
}

// watchOne watches one object by name, which is all that our role allows. Nothing waits for this watch,
// so that leases work on even where it is refused.
func watchOne(mgr ctrl.Manager, object client.Object, handler toolscache.ResourceEventHandler) error {
	options := cache.Options{
		DefaultFieldSelector: fields.OneTermEqualSelector("metadata.name", object.GetName()),
		DefaultTransform:     cache.TransformStripManagedFields(),
	}
	if namespace := object.GetNamespace(); namespace != "" {
		options.DefaultNamespaces = map[string]cache.Config{namespace: {}}
	}
	one, err := newCache(mgr, options)
	if err != nil {
		return err
	}
	informer, err := one.GetInformer(context.Background(), object)
	if err != nil {
		return fmt.Errorf("watching %s: %w", object.GetName(), err)
	}
	_, err = informer.AddEventHandler(handler)
	return err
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
