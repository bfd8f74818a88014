package wake

import (
	"context"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"
)

const (
	// burst is how long others give way to a backlog. One that lasts longer may never end, as when every write is refused.
	burst        = 2 * time.Second
	backlogCheck = 10 * time.Millisecond
)

// Backlog lets other loops give way to one controller while it has more work than workers. The zero Backlog is ready to use.
type Backlog struct {
	mu     sync.Mutex
	exists func() bool
	// since is when the present backlog was first seen, or zero.
	since time.Time
}

// Source ties the backlog to the controller that it is given to. It adds no work.
func (b *Backlog) Source(workers int) source.Source {
	return source.Func(func(_ context.Context, requests workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		b.mu.Lock()
		defer b.mu.Unlock()
		// The length includes names that came again while a worker had them.
		b.exists = func() bool { return requests.Len() > workers }
		return nil
	})
}

// GiveWay returns once there is no backlog, or it has lasted for longer than a burst. It fails only with the context.
func (b *Backlog) GiveWay(ctx context.Context) error {
	return wait.PollUntilContextCancel(ctx, backlogCheck, true, func(context.Context) (bool, error) { return !b.bursting(), nil })
}

func (b *Backlog) bursting() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.exists == nil || !b.exists() {
		b.since = time.Time{}
		return false
	}
	if b.since.IsZero() {
		b.since = time.Now()
	}
	return time.Since(b.since) < burst
}
