package window

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/controllers/follow"
)

const byLabel = "label"

// lister is the part of a typed client that a watch needs.
type lister[L runtime.Object] interface {
	List(context.Context, metav1.ListOptions) (L, error)
	Watch(context.Context, metav1.ListOptions) (watch.Interface, error)
}

// optionalWatch follows a kind from the first time that it is read. Unlike the manager's cache it never blocks, and a
// missing right is something to report and not a reason to stop.
type optionalWatch[T any] struct {
	store    toolscache.Indexer
	informer toolscache.Controller
	// settled is called when the kind has been read, or has turned out not to be readable.
	settled func()

	start   sync.Once
	problem atomic.Pointer[error]
}

type watchOptions[T any] struct {
	// label, if set, limits the watch to objects that have it. They are then read by its value.
	label string
	trim  func(*T) *T
	// changed is called for each object that is added, edited or deleted.
	changed func(client.Object)
	settled func()
}

func newOptionalWatch[T any, L runtime.Object](api lister[L], options watchOptions[T]) *optionalWatch[T] {
	w := &optionalWatch[T]{}
	source := &toolscache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) {
			o.LabelSelector = options.label
			list, err := api.List(ctx, o)
			w.setProblem(err)
			return list, err
		},
		WatchFuncWithContext: func(ctx context.Context, o metav1.ListOptions) (watch.Interface, error) {
			o.LabelSelector = options.label
			watcher, err := api.Watch(ctx, o)
			if err == nil {
				w.setProblem(nil)
			}
			return watcher, err
		},
	}
	w.settled = func() {
		options.settled()
		// Whoever was told of an object before now could not read it.
		for _, object := range w.store.List() {
			options.changed(object.(client.Object))
		}
	}
	labelValue := func(object any) ([]string, error) {
		return []string{object.(client.Object).GetLabels()[options.label]}, nil
	}
	store, informer := toolscache.NewInformerWithOptions(toolscache.InformerOptions{
		ListerWatcher: source,
		ObjectType:    any(new(T)).(runtime.Object),
		Indexers:      toolscache.Indexers{byLabel: labelValue},
		Transform:     follow.Trimming(options.trim),
		Handler:       follow.Changes(func(before, after client.Object) { options.changed(cmp.Or(after, before)) }),
	})
	w.store, w.informer = store.(toolscache.Indexer), informer
	return w
}

func (w *optionalWatch[T]) setProblem(err error) {
	if old := w.problem.Swap(&err); err != nil || (old != nil && *old != nil) {
		w.settled()
	}
}

// read returns the objects whose label has the value, which is empty for a watch with no label.
// If they are not known it returns false, with the cause if there is one.
func (w *optionalWatch[T]) read(ctx context.Context, value string) (objects []*T, known bool, err error) {
	w.start.Do(func() {
		go w.informer.RunWithContext(ctx)
		go func() {
			if toolscache.WaitFor(ctx, "", w.informer.HasSyncedChecker()) {
				w.settled()
			}
		}()
	})
	if problem := w.problem.Load(); problem != nil && *problem != nil {
		return nil, false, *problem
	}
	if !w.informer.HasSynced() {
		return nil, false, nil
	}
	found, err := w.store.ByIndex(byLabel, value)
	for _, object := range found {
		objects = append(objects, object.(*T))
	}
	return objects, err == nil, err
}
