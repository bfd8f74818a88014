package admission

import (
	"context"
	"fmt"
	"sync"

	"golang.org/x/sync/singleflight"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/controllers/follow"
	"github.com/taintkeeper/taintkeeper/internal/pool"
)

// catalog gives the webhook the policies and a namespace's labels from memory, or live when memory is behind.
type catalog struct {
	policies, namespaces, live client.Reader
	ownNamespaces              []string
	listing                    singleflight.Group

	mu       sync.Mutex
	compiled *compiled
}

type compiled struct {
	*pool.Set
	byRevision map[string]pool.Scope
}

func newCatalog(mgr ctrl.Manager, ownNamespaces ...string) (*catalog, error) {
	// This cache watches nothing until it is first read, which is only once there is a policy.
	namespaces, err := newCache(mgr, cache.Options{DefaultTransform: follow.Trimming(func(n *metav1.PartialObjectMetadata) *metav1.PartialObjectMetadata {
		n.Annotations, n.ManagedFields = nil, nil
		return n
	})})
	return &catalog{policies: mgr.GetCache(), namespaces: namespaces, live: mgr.GetAPIReader(), ownNamespaces: ownNamespaces}, err
}

func (c *catalog) policyChanged(before, after client.Object) {
	if before != nil && after != nil && before.GetUID() == after.GetUID() && before.GetGeneration() == after.GetGeneration() {
		return
	}
	if after == nil {
		forgetAdmissions(before.GetName())
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.compiled = nil
}

// current returns the cached policies, compiled once for each change to a spec. It has none until the cache has started.
func (c *catalog) current() *compiled {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.compiled == nil {
		_, set, err := c.read(context.Background(), c.policies)
		if err != nil {
			return &compiled{Set: pool.Compile(nil)}
		}
		c.compiled = &compiled{Set: set, byRevision: map[string]pool.Scope{}}
		for _, scope := range set.Scopes() {
			c.compiled.byRevision[scope.Revision()] = scope
		}
	}
	return c.compiled
}

func (c *catalog) read(ctx context.Context, from client.Reader) ([]v1alpha1.TolerationPolicy, *pool.Set, error) {
	var list v1alpha1.TolerationPolicyList
	if err := from.List(ctx, &list, client.UnsafeDisableDeepCopy); err != nil {
		return nil, nil, fmt.Errorf("listing TolerationPolicies: %w", err)
	}
	return list.Items, pool.Compile(list.Items, c.ownNamespaces...), nil
}

// lookUp returns what is needed to admit a pod. The API server calls because the namespace is in the scope of this
// revision. If memory says otherwise it may be behind, and a pod admitted by it would miss its policy for life.
func (c *catalog) lookUp(ctx context.Context, revision, namespace string) (*pool.Set, labels.Set, error) {
	current := c.current()
	set := current.Set
	if scope, known := current.byRevision[revision]; !known {
		fresh, err, _ := c.listing.Do("", func() (any, error) {
			// Others share the result, so it must outlive this caller.
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeout)
			defer cancel()
			_, set, err := c.read(ctx, c.live)
			return set, err
		})
		if err != nil {
			return nil, nil, err
		}
		set = fresh.(*pool.Set)
	} else if cached, err := namespaceLabels(ctx, c.namespaces, namespace); err == nil && scope.Holds(cached) {
		return set, cached, nil
	}
	live, err := namespaceLabels(ctx, c.live, namespace)
	return set, live, err
}

func namespaceLabels(ctx context.Context, from client.Reader, name string) (labels.Set, error) {
	namespace := &metav1.PartialObjectMetadata{}
	namespace.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("Namespace"))
	if err := from.Get(ctx, client.ObjectKey{Name: name}, namespace); err != nil {
		return nil, fmt.Errorf("reading namespace %s: %w", name, err)
	}
	return namespace.Labels, nil
}

// warm starts the watch on namespaces, so that the first pod need not wait for it. If it fails, pods read live.
func (c *catalog) warm(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	_, _ = namespaceLabels(ctx, c.namespaces, metav1.NamespaceDefault)
}
