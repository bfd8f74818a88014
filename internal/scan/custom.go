package scan

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/cache"
)

// group is an API group of custom resources. It has no versions if the cluster lacks it.
type group struct {
	client dynamic.Interface
	name   string
	// versions come with the preferred one first.
	versions []metav1.GroupVersionForDiscovery
}

// group asks discovery, which everyone may. To a user without rights, a list says Forbidden even if the kind is absent.
func (r *Reader) group(ctx context.Context, name string) (group, error) {
	var found metav1.APIGroup
	err := r.typed.Discovery().RESTClient().Get().AbsPath("/apis", name).Do(ctx).Into(&found)
	if err != nil && !apierrors.IsNotFound(err) {
		return group{}, fmt.Errorf("looking for %s: %w", name, err)
	}
	return group{r.custom, name, found.Versions}, nil
}

// list returns all objects of a resource, at the first version that serves it, or none if no version does.
func list[T any](ctx context.Context, g group, resource string) ([]T, error) {
	for _, version := range g.versions {
		name := schema.GroupVersionResource{Group: g.name, Version: version.Version, Resource: resource}
		source := Resource{name.GroupResource().String(), &cache.ListWatch{
			ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
				return g.client.Resource(name).List(ctx, options)
			},
		}}
		if items, err := decodeAll[T](ctx, source); len(items) > 0 || !apierrors.IsNotFound(err) {
			return items, err
		}
	}
	return nil, nil
}

func decodeAll[T any](ctx context.Context, source Resource) ([]T, error) {
	var items []T
	var undecodable error
	_, err := source.each(ctx, func(object runtime.Object) {
		loose := object.(*unstructured.Unstructured)
		loose.SetManagedFields(nil)
		var item T
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(loose.Object, &item); err != nil {
			undecodable = fmt.Errorf("reading %s %s: %w", source.Name, loose.GetName(), err)
			return
		}
		items = append(items, item)
	})
	if err != nil {
		return items, err
	}
	return items, undecodable
}
