// Package wake lets one loop ask another to look at an object, by name.
package wake

import (
	"context"
	"sync"
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"
)

// Queue is a controller's queue, keyed by the name of a cluster-scoped object.
type Queue struct {
	Requests workqueue.TypedRateLimitingInterface[reconcile.Request]
}

// Add asks for a reconcile now.
func (q Queue) Add(name string) { q.AddAfter(name, 0) }

// AddAfter asks for a reconcile no later than this. Requests for one name fold into the earliest.
func (q Queue) AddAfter(name string, delay time.Duration) {
	q.Requests.AddAfter(reconcile.Request{Name: name}, delay)
}

// Signal passes names to the controllers that listen. Names sent before a controller starts are dropped,
// since it then looks at everything anyway. The zero Signal is ready to use.
type Signal struct {
	mu        sync.RWMutex
	listeners []func(name string)
}

// Send never blocks.
func (s *Signal) Send(name string) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, listener := range s.listeners {
		listener(name)
	}
}

// Source makes a controller listen. It reconciles a name this long after it was sent.
func (s *Signal) Source(delay time.Duration) source.Source {
	return s.Handled(func(q Queue, name string) { q.AddAfter(name, delay) })
}

// Handled is Source for a controller that decides itself what to do about a name.
func (s *Signal) Handled(handle func(q Queue, name string)) source.Source {
	return source.Func(func(_ context.Context, requests workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.listeners = append(s.listeners, func(name string) { handle(Queue{requests}, name) })
		return nil
	})
}

// At asks for the next reconcile at a moment, or for none if that is zero.
func At(moment time.Time) reconcile.Result {
	if moment.IsZero() {
		return reconcile.Result{}
	}
	return reconcile.Result{RequeueAfter: max(time.Until(moment), time.Nanosecond)}
}

// Workers returns the options of a controller. The default back-off grows to 1,000 s, which would leave a node
// closed for a quarter of an hour after an outage has ended.
func Workers(count int) controller.Options {
	return controller.Options{
		MaxConcurrentReconciles: count,
		RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](20*time.Millisecond, 5*time.Second),
	}
}
