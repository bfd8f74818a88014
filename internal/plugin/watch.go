package plugin

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// vigil is a wait for some objects to reach a state.
type vigil struct {
	list  client.ObjectList
	scope client.ListOption
	// matters picks the objects to keep in sight. Nil picks all.
	matters func(client.Object) bool
	// enough is shown them by name, as they are and after each change, until it has seen enough.
	enough func(map[string]client.Object) (bool, error)
	// check, if set, is called once in each operator timeout, and ends the wait with its error.
	check func(context.Context) error
	// timeout is zero for no limit.
	timeout time.Duration
}

// await lists, and then watches, until the vigil is over.
func (a *app) await(ctx context.Context, v vigil) error {
	if v.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, v.timeout, errTimedOut)
		defer cancel()
	}
	for {
		err := a.listAndWatch(ctx, v)
		if err != nil && ctx.Err() != nil {
			return context.Cause(ctx)
		}
		// After a long break the server no longer has the changes since, and a new list is the way back.
		if !apierrors.IsResourceExpired(err) && !apierrors.IsGone(err) {
			return err
		}
	}
}

func (a *app) listAndWatch(ctx context.Context, v vigil) error {
	if err := a.client.List(ctx, v.list, v.scope); err != nil {
		return err
	}
	inSight := map[string]client.Object{}
	if err := meta.EachListItem(v.list, func(item runtime.Object) error { v.note(inSight, watch.Added, item); return nil }); err != nil {
		return err
	}
	if enough, err := v.enough(inSight); enough || err != nil {
		return err
	}
	watcher, err := watchtools.NewRetryWatcherWithContext(ctx, v.list.GetResourceVersion(), &cache.ListWatch{
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			return a.client.Watch(ctx, v.list, v.scope, &client.ListOptions{Raw: &options})
		},
	})
	if err != nil {
		return err
	}
	defer watcher.Stop()
	return v.watch(ctx, inSight, watcher.ResultChan(), max(a.operatorTimeout, time.Millisecond))
}

func (v vigil) watch(ctx context.Context, inSight map[string]client.Object, events <-chan watch.Event, checkEvery time.Duration) error {
	var checks <-chan time.Time
	if v.check != nil {
		checks = time.Tick(checkEvery)
	}
	for {
		select {
		case <-checks:
			if err := v.check(ctx); err != nil {
				return err
			}
		case event, open := <-events:
			if !open {
				return errors.New("the watch ended; run kubectl taintkeeper status to see how things stand")
			}
			if event.Type == watch.Error {
				return apierrors.FromObject(event.Object)
			}
			v.note(inSight, event.Type, event.Object)
			if enough, err := v.enough(inSight); enough || err != nil {
				return err
			}
		}
	}
}

func (v vigil) note(inSight map[string]client.Object, change watch.EventType, item runtime.Object) {
	if object := item.(client.Object); change != watch.Deleted && (v.matters == nil || v.matters(object)) {
		inSight[object.GetName()] = object
	} else {
		delete(inSight, object.GetName())
	}
}
