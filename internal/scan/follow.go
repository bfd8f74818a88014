package scan

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	watchtools "k8s.io/client-go/tools/watch"
)

// Follower is told of every object of a kind, and keeps what it likes.
type Follower interface {
	// Set passes an object as listed, or as changed since.
	Set(object runtime.Object)
	Delete(object runtime.Object)
	// Listed says that every object that exists has been passed.
	Listed()
}

// Follow lists the objects in pages and then passes on each change, until the watch cannot be resumed. A watch that
// has expired, as after a restart of the API server, is no failure. An informer would hold the whole list at once.
func (r Resource) Follow(ctx context.Context, follower Follower) error {
	version, err := r.each(ctx, follower.Set)
	if err != nil {
		return err
	}
	follower.Listed()
	watcher, err := watchtools.NewRetryWatcherWithContext(ctx, version, r.source)
	if err != nil {
		return fmt.Errorf("watching %s: %w", r.Name, err)
	}
	defer watcher.Stop()
	for event := range watcher.ResultChan() {
		switch event.Type {
		case watch.Error:
			err := apierrors.FromObject(event.Object)
			if apierrors.IsResourceExpired(err) || apierrors.IsGone(err) {
				return nil
			}
			return fmt.Errorf("watching %s: %w", r.Name, err)
		case watch.Deleted:
			follower.Delete(event.Object)
		default:
			follower.Set(event.Object)
		}
	}
	return ctx.Err()
}
