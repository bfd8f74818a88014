package cleanup

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/removal"
	"github.com/taintkeeper/taintkeeper/internal/scan"
)

// +kubebuilder:rbac:groups=apps,resources=deployments;statefulsets;daemonsets,verbs=get;list;watch
// +kubebuilder:rbac:groups=batch,resources=cronjobs,verbs=get;list;watch
// +kubebuilder:rbac:groups="",resources=namespaces,verbs=list;watch

// workload is what is kept of a workload.
type workload struct {
	audit.Workload
	rolledOut bool
}

// trimWorkload passes over the workloads that the audit can say nothing about, which most are.
func trimWorkload(object runtime.Object) (workload, bool) {
	w, _ := audit.WorkloadOf(object)
	return workload{w, removal.RolledOut(object)}, !w.Plain() || !w.Removed.Time.IsZero()
}

// index follows the workloads and the namespaces' labels, so that a new orphan or a new rule needs no reading.
type index struct {
	workloads  []*shelf[workload]
	namespaces *shelf[labels.Set]
}

func (x *index) follow(ctx context.Context, reader *scan.Reader, edited func(audit.Workload), changed func()) {
	for _, resource := range reader.WorkloadResources() {
		s := &shelf[workload]{trim: trimWorkload, changed: changed, replaced: func(w workload) { edited(w.Workload) }}
		x.workloads = append(x.workloads, s)
		go s.follow(ctx, resource)
	}
	x.namespaces = &shelf[labels.Set]{changed: changed, replaced: func(labels.Set) {},
		trim: func(object runtime.Object) (labels.Set, bool) { return object.(*corev1.Namespace).Labels, true }}
	go x.namespaces.follow(ctx, reader.NamespaceResource())
}

func (x *index) fill(p *pass) {
	p.cluster.Namespaces, p.listed = x.namespaces.contents(p)
	for _, s := range x.workloads {
		kept, listed := s.contents(p)
		p.workloads, p.listed = slices.AppendSeq(p.workloads, maps.Values(kept)), p.listed && listed
	}
}

// shelf keeps a trimmed part of the objects of one kind, by namespace and name.
type shelf[T any] struct {
	trim func(runtime.Object) (trimmed T, keep bool)
	// changed is told of any change, and replaced of each new state of an object that was kept.
	changed  func()
	replaced func(T)

	mu   sync.Mutex
	kept map[string]T
	// unconfirmed are the kept objects that the list under way has yet to show.
	unconfirmed sets.Set[string]
	listed      bool
	failure     error
}

func (s *shelf[T]) follow(ctx context.Context, resource scan.Resource) {
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		s.edit(func() bool {
			s.unconfirmed = sets.KeySet(s.kept)
			return false
		})
		err := resource.Follow(ctx, s)
		s.edit(func() bool {
			s.failure = err
			return err != nil
		})
	}, retryAfter)
}

func (s *shelf[T]) edit(change func() bool) {
	s.mu.Lock()
	if s.kept == nil {
		s.kept = map[string]T{}
	}
	changed := change()
	s.mu.Unlock()
	if changed {
		s.changed()
	}
}

func keyOf(object runtime.Object) string {
	named := object.(client.Object)
	if named.GetNamespace() == "" {
		return named.GetName()
	}
	return named.GetNamespace() + "/" + named.GetName()
}

func (s *shelf[T]) Set(object runtime.Object) {
	key := keyOf(object)
	trimmed, keep := s.trim(object)
	s.edit(func() bool {
		s.unconfirmed.Delete(key)
		old, had := s.kept[key]
		if !had && !keep || had && reflect.DeepEqual(old, trimmed) {
			return false
		}
		if had {
			s.replaced(trimmed)
		}
		if s.kept[key] = trimmed; !keep {
			delete(s.kept, key)
		}
		return true
	})
}

func (s *shelf[T]) Delete(object runtime.Object) {
	s.edit(func() bool {
		_, had := s.kept[keyOf(object)]
		delete(s.kept, keyOf(object))
		return had
	})
}

func (s *shelf[T]) Listed() {
	s.edit(func() bool {
		maps.DeleteFunc(s.kept, func(key string, _ T) bool { return s.unconfirmed.Has(key) })
		s.unconfirmed, s.listed, s.failure = nil, true, nil
		return true
	})
}

// contents returns a copy of what is kept, and whether that has ever been whole. It tells the pass of a failure.
func (s *shelf[T]) contents(p *pass) (map[string]T, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p.noteRead(s.listed, s.failure)
	return maps.Clone(s.kept), s.listed
}
