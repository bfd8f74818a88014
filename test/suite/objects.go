package suite

import (
	"context"
	"slices"

	"github.com/onsi/ginkgo/v2"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

// Create is fixture.Create, and fails the spec on an error, as do the other methods that return none.
func (e *Env) Create(ctx context.Context, objects ...client.Object) {
	ginkgo.GinkgoHelper()
	succeed(fixture.Create(ctx, e.Client, objects...))
}

// Deploy creates the objects and waits until pods run, workloads are ready and budgets have counted their pods.
func (e *Env) Deploy(ctx context.Context, objects ...client.Object) {
	ginkgo.GinkgoHelper()
	succeed(fixture.Deploy(ctx, e.Client, objects...))
}

// CreateNodes creates the Ready nodes prefix-1 to prefix-n, and returns their names.
func (e *Env) CreateNodes(ctx context.Context, prefix string, n int, options ...fixture.NodeOption) []string {
	ginkgo.GinkgoHelper()
	nodes := fixture.Nodes(prefix, n, options...)
	e.Create(ctx, fixture.Objects(nodes)...)
	return fixture.Names(nodes)
}

// Edit reads the object afresh, calls change and writes it, starting again after a conflict.
func (e *Env) Edit(ctx context.Context, object client.Object, change func()) {
	ginkgo.GinkgoHelper()
	succeed(fixture.Edit(ctx, e.Client, object, change))
}

// Delete deletes the objects and does not wait for them to go.
func (e *Env) Delete(ctx context.Context, objects ...client.Object) {
	ginkgo.GinkgoHelper()
	for _, object := range objects {
		succeed(e.Client.Delete(ctx, object))
	}
}

// A Getter reads something live. Call it, or pass it on: Eventually(ctx, getter).
type Getter[T any] func(context.Context) (T, error)

// Live reads the live version of any object, and leaves the one given as it is.
func Live[T client.Object](e *Env, object T) Getter[T] {
	return func(ctx context.Context) (T, error) {
		live := object.DeepCopyObject().(T)
		return live, e.Client.Get(ctx, client.ObjectKeyFromObject(object), live)
	}
}

// Exists reads whether this very object, by its UID, is still in the API, even if terminating.
func (e *Env) Exists(object client.Object) Getter[bool] {
	return func(ctx context.Context) (bool, error) {
		live, err := Live(e, object)(ctx)
		return err == nil && live.GetUID() == object.GetUID(), client.IgnoreNotFound(err)
	}
}

// Node reads a node.
func (e *Env) Node(name string) Getter[*corev1.Node] {
	return Live(e, &corev1.Node{Name: name})
}

// Lease reads a lease.
func (e *Env) Lease(name string) Getter[*v1alpha1.NodeTaintLease] {
	return Live(e, &v1alpha1.NodeTaintLease{Name: name})
}

// Taints reads a node's taints, each as "key=value:Effect".
func (e *Env) Taints(node string) Getter[[]string] {
	return func(ctx context.Context) ([]string, error) {
		live, err := e.Node(node)(ctx)
		return fixture.TaintsOf(live), err
	}
}

// Pods reads the pods of the spec's namespace that are labelled app=name, terminating ones included.
func (e *Env) Pods(app string) Getter[[]corev1.Pod] {
	return e.listPods(client.MatchingLabels{fixture.AppLabel: app})
}

// PodsOn reads the pods of the spec's namespace that are on a node, terminating ones included.
func (e *Env) PodsOn(node string) Getter[[]corev1.Pod] {
	return e.listPods(client.MatchingFields{"spec.nodeName": node})
}

func (e *Env) listPods(filter client.ListOption) Getter[[]corev1.Pod] {
	return func(ctx context.Context) ([]corev1.Pod, error) {
		var pods corev1.PodList
		err := e.Client.List(ctx, &pods, client.InNamespace(e.Namespace), filter)
		return pods.Items, err
	}
}

// Events reads the Events about this very object.
func (e *Env) Events(object client.Object) Getter[[]corev1.Event] {
	return func(ctx context.Context) ([]corev1.Event, error) {
		var events corev1.EventList
		err := e.Client.List(ctx, &events, client.MatchingFields{"involvedObject.name": object.GetName()})
		return slices.DeleteFunc(events.Items, func(event corev1.Event) bool {
			return event.InvolvedObject.UID != object.GetUID()
		}), err
	}
}

// RecordNodes records every change to a node until the spec ends.
func (e *Env) RecordNodes(ctx context.Context) *fixture.History[*corev1.Node] {
	ginkgo.GinkgoHelper()
	return Record[*corev1.Node](ctx, e, &corev1.NodeList{})
}

// RecordPods records every change to a pod of the spec's namespace until the spec ends.
func (e *Env) RecordPods(ctx context.Context) *fixture.History[*corev1.Pod] {
	ginkgo.GinkgoHelper()
	return Record[*corev1.Pod](ctx, e, &corev1.PodList{}, client.InNamespace(e.Namespace))
}

// Record records any kind until the spec ends, and fails the spec if the record has a gap.
func Record[T client.Object](ctx context.Context, e *Env, list client.ObjectList, options ...client.ListOption) *fixture.History[T] {
	ginkgo.GinkgoHelper()
	// The context of a BeforeEach ends before the spec does.
	history, err := fixture.Record[T](context.WithoutCancel(ctx), e.Client, list, options...)
	succeed(err)
	ginkgo.DeferCleanup(func() error {
		history.Stop()
		return history.Err()
	})
	return history
}

// Await returns the first change in a history that matches, and fails the spec if none comes within Timeout.
func Await[T client.Object](ctx context.Context, history *fixture.History[T], match func(fixture.Change[T]) bool) fixture.Change[T] {
	ginkgo.GinkgoHelper()
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	change, err := history.Await(ctx, match)
	succeed(err)
	return change
}
