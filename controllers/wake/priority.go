package wake

import (
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// UrgentFirst has a controller take the urgent names before all others, whoever asked for them.
func UrgentFirst(options controller.Options, urgent func(name string) bool) controller.Options {
	options.NewQueue = func(name string, limiter workqueue.TypedRateLimiter[reconcile.Request]) workqueue.TypedRateLimitingInterface[reconcile.Request] {
		return urgentFirst{priorityqueue.New(name, func(o *priorityqueue.Opts[reconcile.Request]) { o.RateLimiter = limiter }), urgent}
	}
	return options
}

type urgentFirst struct {
	priorityqueue.PriorityQueue[reconcile.Request]
	urgent func(name string) bool
}

func (q urgentFirst) Add(request reconcile.Request) { q.AddAfter(request, 0) }

func (q urgentFirst) AddAfter(request reconcile.Request, delay time.Duration) {
	q.AddWithOpts(priorityqueue.AddOpts{After: delay}, request)
}

func (q urgentFirst) AddWithOpts(options priorityqueue.AddOpts, requests ...reconcile.Request) {
	for _, request := range requests {
		if options.Priority = nil; q.urgent(request.Name) {
			options.Priority = new(1)
		}
		q.PriorityQueue.AddWithOpts(options, request)
	}
}
