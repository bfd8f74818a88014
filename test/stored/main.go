// Stored runs the operator on a local cluster, and saves what it leaves there as this release's fixture.
// The tests beside it require every later release to read every fixture.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/ages"
	"github.com/taintkeeper/taintkeeper/test/cluster"
)

// kinds is in the order in which a fixture is restored.
var kinds = []schema.GroupVersionKind{
	corev1.SchemeGroupVersion.WithKind("Node"),
	corev1.SchemeGroupVersion.WithKind("ConfigMap"),
	appsv1.SchemeGroupVersion.WithKind("Deployment"),
	v1alpha1.GroupVersion.WithKind("TaintPolicy"),
	v1alpha1.GroupVersion.WithKind("TolerationPolicy"),
	v1alpha1.GroupVersion.WithKind("MaintenanceWindow"),
	v1alpha1.GroupVersion.WithKind("NodeTaintLease"),
}

func main() {
	cluster.Main(func(ctx context.Context) error {
		if len(os.Args) != 2 {
			return errors.New("name the release, as in: go run ./test/stored v0.1.0")
		}
		ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
		defer cancel()
		return cluster.With(ctx, cluster.Options{}, func(c *cluster.Cluster) error {
			if err := stage(ctx, c); err != nil {
				return err
			}
			root, err := cluster.Root()
			if err != nil {
				return err
			}
			return save(ctx, c, filepath.Join(root, "test", "stored", "testdata", os.Args[1]+".yaml"))
		})
	})
}

func save(ctx context.Context, c *cluster.Cluster, path string) error {
	all := &unstructured.UnstructuredList{}
	all.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("List"))
	for _, kind := range kinds {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(kind)
		if err := c.Client.List(ctx, list); err != nil {
			return err
		}
		for _, object := range list.Items {
			if kind.Kind != "ConfigMap" || object.GetName() == ages.ConfigMapName {
				object.SetManagedFields(nil)
				object.SetResourceVersion("")
				all.Items = append(all.Items, object)
			}
		}
	}
	text, err := yaml.Marshal(all)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return fmt.Errorf("a release's fixture is written once: %w", err)
	}
	_, err = file.Write(text)
	return errors.Join(err, file.Close())
}
