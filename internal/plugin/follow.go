package plugin

import (
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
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

// follow shows one of our objects to the follower, from when an operator has seen its present spec.
func follow[T client.Object](ctx context.Context, a *app, list client.ObjectList, name string, timeout time.Duration, show follower[T]) error {
	seen, life := false, &pulse{app: a}
	check := func(ctx context.Context) error {
		if !seen {
			return errNoOperator
		}
		return life.check(ctx)
	}
	enough := func(found map[string]client.Object) (bool, error) {
		object, exists := found[name]
		if !exists {
			return false, errDeleted
		}
		if observed(object).ObservedGeneration < object.GetGeneration() {
			return false, nil
		}
		seen, life.missed = true, 0
		return show(object.(T))
	}
	return a.await(ctx, vigil{list: list, scope: client.MatchingFields{"metadata.name": name}, enough: enough, check: check, timeout: timeout})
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
		return answerNof("Timed out. The %s goes on; follow it with kubectl taintkeeper status %[1]s/%s --watch", word, name)
	case errors.Is(err, errDeleted):
		return answerNof("The %s %s was deleted.", word, name)
	}
	return err
}
