// Package scan reads a live cluster for the audit, for the operator and the plugin alike. It asks for small pages, in
// protobuf where the server has it, and holds on to no pod. It needs no operator and no CRD.
package scan

import (
	"context"
	"fmt"

	"k8s.io/utils/ptr"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/podkind"
)

const (
	// smallestPage keeps a page of pods or nodes near a megabyte on the wire.
	smallestPage = 100
	// mostPages makes pages grow with a long list, to 500 for 150,000 pods. For each page the API server walks
	// all that remains of the list, so with pages of one size its work would grow with the square of the length.
	mostPages = 300
)

// Reader reads one cluster.
type Reader struct {
	// OnlyNamespace, if set, narrows the workloads and pods to one namespace.
	OnlyNamespace string

	namespace, workNamespace string
	typed                    kubernetes.Interface
	custom                   dynamic.Interface
}

// New returns a reader. The namespaces are the operator's own, whether or not it is installed.
func New(config *rest.Config, namespace, workNamespace string) (*Reader, error) {
	config = rest.CopyConfig(config)
	// Each list has one request in flight, which paces it by how busy the server is.
	config.QPS, config.RateLimiter = -1, nil
	// Only a newer version of someone else's kind could be announced, which is no news for our user.
	config.WarningHandlerWithContext = rest.NoWarnings{}
	config.ContentType = runtime.ContentTypeProtobuf
	config.AcceptContentTypes = runtime.ContentTypeProtobuf + "," + runtime.ContentTypeJSON
	r := &Reader{namespace: namespace, workNamespace: workNamespace}
	var err error
	if r.typed, err = kubernetes.NewForConfig(config); err != nil {
		return nil, err
	}
	r.custom, err = dynamic.NewForConfig(config)
	return r, err
}

// Resource is a built-in kind that can be listed and followed.
type Resource struct {
	Name   string
	source *cache.ListWatch
}

// resource takes no selector, since with one the API server would not say how long the list is.
func resource(client rest.Interface, name, namespace string) Resource {
	return Resource{name, cache.NewListWatchFromClient(client, name, namespace, fields.Everything())}
}

// WorkloadResources returns the kinds whose templates are audited.
func (r *Reader) WorkloadResources() []Resource {
	apps, batch := r.typed.AppsV1().RESTClient(), r.typed.BatchV1().RESTClient()
	return []Resource{
		resource(apps, "deployments", r.OnlyNamespace),
		resource(apps, "statefulsets", r.OnlyNamespace),
		resource(apps, "daemonsets", r.OnlyNamespace),
		resource(batch, "cronjobs", r.OnlyNamespace),
	}
}

// NamespaceResource returns the namespaces.
func (r *Reader) NamespaceResource() Resource {
	return resource(r.typed.CoreV1().RESTClient(), "namespaces", "")
}

// Workloads passes on each Deployment, StatefulSet, DaemonSet and CronJob.
func (r *Reader) Workloads(ctx context.Context, visit func(audit.Workload)) error {
	for _, kind := range r.WorkloadResources() {
		_, err := kind.each(ctx, func(object runtime.Object) {
			if w, ok := audit.WorkloadOf(object); ok {
				visit(w)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Pods passes on each pod that has not finished, namespace by namespace. To keep a pod is to keep its whole page.
func (r *Reader) Pods(ctx context.Context, visit func(*corev1.Pod)) error {
	pods := resource(r.typed.CoreV1().RESTClient(), "pods", r.OnlyNamespace)
	_, err := pods.each(ctx, func(object runtime.Object) {
		if pod := object.(*corev1.Pod); !podkind.Finished(pod) {
			visit(pod)
		}
	})
	return err
}

// Audit passes on every finding about the auditor's nodes and the cluster's workloads and pods, in no order.
func (r *Reader) Audit(ctx context.Context, auditor *audit.Auditor, report func(...audit.Finding)) error {
	report(auditor.Nodes()...)
	if err := r.Workloads(ctx, func(w audit.Workload) { report(auditor.Workload(w)...) }); err != nil {
		return err
	}
	return r.Pods(ctx, func(pod *corev1.Pod) { report(auditor.Pod(pod)...) })
}

// each visits every object as of one moment, and returns that moment's resourceVersion. Unlike client-go's pager it
// reads no page ahead and never falls back on one whole list, so that one page is all the memory that it takes.
func (r Resource) each(ctx context.Context, visit func(runtime.Object)) (string, error) {
	options := metav1.ListOptions{Limit: smallestPage}
	for {
		page, err := r.source.ListWithContext(ctx, options)
		if err == nil {
			err = meta.EachListItem(page, func(object runtime.Object) error { visit(object); return nil })
		}
		var list metav1.ListInterface
		if err == nil {
			list, err = meta.ListAccessor(page)
		}
		if err != nil {
			return "", fmt.Errorf("reading %s: %w", r.Name, err)
		}
		if options.Continue = list.GetContinue(); options.Continue == "" {
			return list.GetResourceVersion(), nil
		}
		options.Limit = max(options.Limit, ptr.Deref(list.GetRemainingItemCount(), 0)/mostPages)
	}
}
