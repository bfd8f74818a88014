package follow

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"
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

// maxListing bounds the first lists of pods in flight. After a restart, a thousand nodes may want theirs at once.
const maxListing = 16

// PodSource opens watches on the pods of single nodes.
type PodSource struct {
	api     kubernetes.Interface
	listing *semaphore.Weighted
}

// NewPodSource returns a source that reads through the client.
func NewPodSource(api kubernetes.Interface) PodSource {
	return PodSource{api: api, listing: semaphore.NewWeighted(maxListing)}
}

// Pods has the trimmed pods of one node. A bare reflector fills it, which spares each node an informer's goroutines
// and buffers, and needs no polling to learn that it has synced.
type Pods struct {
	source  PodSource
	onNode  string
	changed func()

	mu sync.RWMutex
	// pods is nil until the first list.
	pods    map[types.UID]*corev1.Pod
	failure error
}

// listThenWatch turns streamed lists off: they wait for the API server's cache to prove itself current.
type listThenWatch struct{ *toolscache.ListWatch }

func (listThenWatch) IsWatchListSemanticsUnSupported() bool { return true }

// OnNode follows the node's pods until the context ends.
func (s PodSource) OnNode(ctx context.Context, node string, changed func()) *Pods {
	w := &Pods{source: s, onNode: fields.OneTermEqualSelector("spec.nodeName", node).String(), changed: changed}
	source := listThenWatch{&toolscache.ListWatch{ListWithContextFunc: w.relist, WatchFuncWithContext: w.watch}}
	go toolscache.NewNamedReflector("pods on "+node, source, &corev1.Pod{}, podStore{w}, 0).RunWithContext(ctx)
	return w
}

func (w *Pods) relist(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
	if err := w.source.listing.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer w.source.listing.Release(1)
	pods, err := w.list(ctx, options)
	if err != nil {
		w.edit(func() { w.failure = err })
	}
	return pods, err
}

func (w *Pods) list(ctx context.Context, options metav1.ListOptions) (*corev1.PodList, error) {
	options.FieldSelector = w.onNode
	pods, err := w.source.api.CoreV1().Pods(corev1.NamespaceAll).List(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("listing the node's pods: %w", err)
	}
	return pods, nil
}

func (w *Pods) watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	options.FieldSelector = w.onNode
	return w.source.api.CoreV1().Pods(corev1.NamespaceAll).Watch(ctx, options)
}

// List returns the pods by name, or false, with the cause if there is one, if they have not been listed yet.
func (w *Pods) List() (pods []*corev1.Pod, listed bool, err error) {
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

// ListLive asks the API server for the pods as they are at this moment.
func (w *Pods) ListLive(ctx context.Context) ([]*corev1.Pod, error) {
	list, err := w.list(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	pods := make([]*corev1.Pod, len(list.Items))
	for i := range list.Items {
		pods[i] = &list.Items[i]
	}
	return sorted(pods), nil
}

func sorted(pods []*corev1.Pod) []*corev1.Pod {
	slices.SortFunc(pods, func(a, b *corev1.Pod) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return pods
}

// Get returns the pod as it now is, or nil.
func (w *Pods) Get(uid types.UID) *corev1.Pod {
	w.mu.RLock()
	defer w.mu.RUnlock()
	return w.pods[uid]
}

// Has reports whether some pod matches.
func (w *Pods) Has(matches func(*corev1.Pod) bool) bool {
	w.mu.RLock()
	defer w.mu.RUnlock()
	for _, pod := range w.pods {
		if matches(pod) {
			return true
		}
	}
	return false
}

func (w *Pods) edit(change func()) {
	w.mu.Lock()
	change()
	w.mu.Unlock()
	w.changed()
}

// podStore is the side of Pods that its reflector writes to.
type podStore struct{ *Pods }

func (w podStore) put(object any) {
	pod := drain.TrimPod(object.(*corev1.Pod))
	w.pods[pod.UID] = pod
}

func (w podStore) Add(object any) error { return w.Update(object) }

func (w podStore) Update(object any) error {
	w.edit(func() { w.put(object) })
	return nil
}

func (w podStore) Delete(object any) error {
	w.edit(func() { delete(w.pods, object.(*corev1.Pod).UID) })
	return nil
}

func (w podStore) Replace(objects []any, _ string) error {
	w.edit(func() {
		w.pods = make(map[types.UID]*corev1.Pod, len(objects))
		for _, object := range objects {
			w.put(object)
		}
	})
	return nil
}

func (w podStore) Resync() error { return nil }
