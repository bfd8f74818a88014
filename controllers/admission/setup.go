// Package admission puts TolerationPolicies in force. Every replica serves the webhook; the leader keeps the
// certificate, registers the webhook and the admission policies, and reports in each policy's status.
package admission

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/taintkeeper/taintkeeper/controllers/view"
	"github.com/taintkeeper/taintkeeper/controllers/wake"
	"github.com/taintkeeper/taintkeeper/internal/registration"
)

// Objects are created by server-side apply, which is the one way to limit "create" to a name. The Secret is never
// deleted, but OpenShift lets only those who could delete an object change its owner.
//
// +kubebuilder:rbac:groups=taintkeeper.io,resources=tolerationpolicies,verbs=get;list;watch
// +kubebuilder:rbac:groups=taintkeeper.io,resources=tolerationpolicies/status,verbs=update;patch
// +kubebuilder:rbac:groups="",resources=namespaces,verbs=get;list;watch
// +kubebuilder:rbac:groups=apps,resources=daemonsets,verbs=list
// +kubebuilder:rbac:groups=rbac.authorization.k8s.io,resources=clusterroles,resourceNames=taintkeeper-anchor,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=admissionregistration.k8s.io,resources=mutatingwebhookconfigurations,resourceNames=taintkeeper,verbs=get;list;watch;create;patch;update;delete
// +kubebuilder:rbac:groups=admissionregistration.k8s.io,resources=validatingadmissionpolicies;validatingadmissionpolicybindings,resourceNames=taintkeeper-exclusive-deny;taintkeeper-exclusive-warn;taintkeeper-node-annotations,verbs=get;list;watch;create;patch;update;delete
// +kubebuilder:rbac:groups="",resources=secrets,resourceNames=taintkeeper-webhook-certificate,verbs=get;list;watch;create;patch;update;delete,namespace=taintkeeper-system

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
