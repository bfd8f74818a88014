package cleanup

import (
	"context"
	"maps"
	"reflect"
	"sync"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/internal/scan"
)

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
