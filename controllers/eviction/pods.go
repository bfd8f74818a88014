package eviction

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes"
	toolscache "k8s.io/client-go/tools/cache"

	"github.com/taintkeeper/taintkeeper/internal/drain"
)

// podWatch follows the pods of one node. It is a reflector's store, which spares each node an informer's goroutines
// and buffers, and needs no polling to learn that it has synced.
type podWatch struct {
	source  toolscache.ListerWatcherWithContext
	changed func()

	mu sync.RWMutex
	// pods is nil until the first list.
	pods    map[types.UID]*corev1.Pod
	failure error
}

// listThenWatch turns streamed lists off: they wait for the API server's cache to prove itself current.
type listThenWatch struct{ *toolscache.ListWatch }

func (listThenWatch) IsWatchListSemanticsUnSupported() bool { return true }

func watchPods(ctx context.Context, api kubernetes.Interface, node string, changed func()) *podWatch {
	w := &podWatch{changed: changed}
	onNode := fields.OneTermEqualSelector("spec.nodeName", node).String()
	source := listThenWatch{&toolscache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			options.FieldSelector = onNode
			pods, err := api.CoreV1().Pods("").List(ctx, options)
			if err != nil {
				w.edit(func() { w.failure = fmt.Errorf("listing the node's pods: %w", err) })
			}
			return pods, err
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			options.FieldSelector = onNode
			return api.CoreV1().Pods("").Watch(ctx, options)
		},
	}}
	w.source = source
	go toolscache.NewNamedReflector("pods on "+node, source, &corev1.Pod{}, w, 0).RunWithContext(ctx)
	return w
}

// list returns the pods by name, or false, with the cause if there is one, if they have not been listed yet.
func (w *podWatch) list() (pods []*corev1.Pod, listed bool, err error) {
	w.mu.RLock()
	defer w.mu.RUnlock()
	if w.pods == nil {
		return nil, false, w.failure
	}
	for _, pod := range w.pods {
		pods = append(pods, pod)
	}
	return sorted(pods), true, nil
}

// listLive asks the API server for the pods as they are at this moment.
func (w *podWatch) listLive(ctx context.Context) ([]*corev1.Pod, error) {
	list, err := w.source.ListWithContext(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	items := list.(*corev1.PodList).Items
	pods := make([]*corev1.Pod, len(items))
	for i := range items {
		pods[i] = &items[i]
	}
	return sorted(pods), nil
}

func sorted(pods []*corev1.Pod) []*corev1.Pod {
	slices.SortFunc(pods, func(a, b *corev1.Pod) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return pods
}

// get returns the pod as it now is, or nil.
func (w *podWatch) get(uid types.UID) *corev1.Pod {
	w.mu.RLock()
	defer w.mu.RUnlock()
	return w.pods[uid]
}

func (w *podWatch) has(matches func(*corev1.Pod) bool) bool {
	w.mu.RLock()
	defer w.mu.RUnlock()
	for _, pod := range w.pods {
		if matches(pod) {
			return true
		}
	}
	return false
}

func (w *podWatch) edit(change func()) {
	w.mu.Lock()
	change()
	w.mu.Unlock()
	w.changed()
}

func (w *podWatch) put(object any) {
	pod := drain.TrimPod(object.(*corev1.Pod))
	w.pods[pod.UID] = pod
}

// Add is part of toolscache.ReflectorStore, as are the methods below.
func (w *podWatch) Add(object any) error { return w.Update(object) }

func (w *podWatch) Update(object any) error {
	w.edit(func() { w.put(object) })
	return nil
}

func (w *podWatch) Delete(object any) error {
	w.edit(func() { delete(w.pods, object.(*corev1.Pod).UID) })
	return nil
}

func (w *podWatch) Replace(objects []any, _ string) error {
	w.edit(func() {
		w.pods = make(map[types.UID]*corev1.Pod, len(objects))
		for _, object := range objects {
			w.put(object)
		}
	})
	return nil
}

func (w *podWatch) Resync() error { return nil }
