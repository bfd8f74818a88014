package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
)

var (
	errNoOperator = errors.New("no operator responded")
	errTimedOut   = errors.New("timed out")
	errDeleted    = errors.New("it was deleted")
)

// follower is shown an object as it is, and again whenever it changes, until it has seen enough.
type follower[T client.Object] func(object T) (enough bool, err error)

// patience bounds a wait.
type patience struct {
	// check is called once in each operator timeout, and ends the wait with its error.
	check func(context.Context) error
	// timeout is zero for no limit.
	timeout time.Duration
}

// watchEach lists, and then watches, until visit has seen enough. A deleted object comes with gone set.
func (a *app) watchEach(ctx context.Context, list client.ObjectList, fields client.MatchingFields, p patience,
	listed func() (bool, error), visit func(object client.Object, gone bool) (bool, error),
) error {
	if p.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, p.timeout, errTimedOut)
		defer cancel()
	}
	for {
		err := a.client.List(ctx, list, fields)
		var enough bool
		if err == nil {
			enough, err = listed()
		}
		if err == nil && !enough {
			err = a.watchFrom(ctx, list, fields, p, visit)
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		// After a long break the server no longer has the changes since, and a new list is the way back.
		if !apierrors.IsResourceExpired(err) && !apierrors.IsGone(err) {
			return err
		}
	}
}

func (a *app) watchFrom(ctx context.Context, list client.ObjectList, fields client.MatchingFields, p patience,
	visit func(client.Object, bool) (bool, error),
) error {
	watcher, err := watchtools.NewRetryWatcherWithContext(ctx, list.GetResourceVersion(), &cache.ListWatch{
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			return a.client.Watch(ctx, list, fields, &client.ListOptions{Raw: &options})
		},
	})
	if err != nil {
		return err
	}
	defer watcher.Stop()
	silence := time.NewTicker(max(a.operatorTimeout, time.Millisecond))
	defer silence.Stop()
	for {
		select {
		case <-silence.C:
			if err := p.check(ctx); err != nil {
				return err
			}
		case event, open := <-watcher.ResultChan():
			if !open {
				return errors.New("the watch ended; run kubectl taintkeeper status to see how things stand")
			}
			if event.Type == watch.Error {
				return apierrors.FromObject(event.Object)
			}
			if enough, err := visit(event.Object.(client.Object), event.Type == watch.Deleted); enough || err != nil {
				return err
			}
		}
	}
}

// follow shows one of our objects to the follower, from when an operator has seen its present spec.
func follow[T client.Object](ctx context.Context, a *app, list client.ObjectList, name string, timeout time.Duration, show follower[T]) error {
	seen, life := false, &pulse{app: a}
	check := func(ctx context.Context) error {
		if !seen {
			return errNoOperator
		}
		return life.check(ctx)
	}
	visit := func(object client.Object, gone bool) (bool, error) {
		if gone {
			return false, errDeleted
		}
		if observed(object).ObservedGeneration < object.GetGeneration() {
			return false, nil
		}
		seen, life.missed = true, 0
		return show(object.(T))
	}
	listed := func() (bool, error) {
		objects, err := meta.ExtractList(list)
		if err != nil || len(objects) == 0 {
			return false, cmp.Or(err, errDeleted)
		}
		return visit(objects[0].(client.Object), false)
	}
	return a.watchEach(ctx, list, client.MatchingFields{"metadata.name": name}, patience{check, timeout}, listed, visit)
}

func observed(object runtime.Object) v1alpha1.Observed {
	switch o := object.(type) {
	case *v1alpha1.NodeTaintLease:
		return o.Status.Observed
	case *v1alpha1.MaintenanceWindow:
		return o.Status.Observed
	}
	return v1alpha1.Observed{}
}

// ready returns an object's Ready condition, which has the reason and message of Stalled and Reconciling too.
func ready(status v1alpha1.Observed) metav1.Condition {
	if condition := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady); condition != nil {
		return *condition
	}
	return metav1.Condition{}
}

func stalled(status v1alpha1.Observed) bool {
	return meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionStalled)
}

// explainWait turns the ways in which a wait for an object can end into what to do next.
func (a *app) explainWait(err error, word, name string) error {
	switch {
	case errors.Is(err, errNoOperator):
		return fmt.Errorf("no operator has picked up %s %s after %s; it is stored and waits for one: check kubectl -n %s get pods",
			word, name, a.operatorTimeout, a.home.Namespace)
	case errors.Is(err, errTimedOut):
		return nof("Timed out. The %s goes on; follow it with kubectl taintkeeper status %[1]s/%s --watch", word, name)
	case errors.Is(err, errDeleted):
		return nof("The %s %s was deleted.", word, name)
	}
	return err
}
