package window

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/record"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/controllers/outdated"
	"github.com/taintkeeper/taintkeeper/internal/condition"
	"github.com/taintkeeper/taintkeeper/internal/rollout"
)

// Status writes that only move a count or a message are spaced for each window, and capped for all together.
const (
	progressInterval  = time.Second
	progressPerSecond = 10
)

// report writes the window's status, or returns when to come back for that.
func (r *Roller) report(ctx context.Context, window *rollout.Window, plan rollout.Plan, failure error) (time.Time, error) {
	status := plan.Status
	if failure != nil && !meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionStalled) {
		// Starting from the stored conditions keeps their times still while the failure lasts.
		open := *meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionOpen)
		status.Conditions = slices.Clone(window.Status.Conditions)
		meta.SetStatusCondition(&status.Conditions, open)
		condition.Observe(&status.Observed, window.Generation, time.Now()).SetHealth(condition.Reconciling("WriteFailed", failure.Error()))
	}
	setMetrics(window.Name, status)
	if equality.Semantic.DeepEqual(window.Status, status) {
		return time.Time{}, nil
	}
	replaced, recently := r.justWritten.Get(window.Name)
	if replaced == window.ResourceVersion || (!isNews(window.Status, status) && (recently || !r.progress.TryAccept())) {
		return time.Now().Add(progressInterval / 2), nil
	}
	object := window.DeepCopy()
	object.Status = status
	switch err := r.client.Status().Update(ctx, object); {
	case outdated.Is(err):
		return time.Time{}, nil
	case err != nil:
		return time.Time{}, fmt.Errorf("writing status: %w", err)
	}
	r.justWritten.Set(window.Name, window.ResourceVersion, progressInterval)
	countRuns(window.Name, plan.Reports)
	r.announce(window, r.Events.Prompt, plan.Events...)
	return time.Time{}, nil
}

// isNews reports whether a change is one that someone may be waiting for, or that later passes build on.
func isNews(old, next v1alpha1.MaintenanceWindowStatus) bool {
	essence := func(status v1alpha1.MaintenanceWindowStatus) v1alpha1.MaintenanceWindowStatus {
		conditions := make([]metav1.Condition, len(status.Conditions))
		for i, c := range status.Conditions {
			conditions[i] = metav1.Condition{Type: c.Type, Status: c.Status}
		}
		status.Conditions, status.Nodes, status.Turns = conditions, v1alpha1.WindowNodeCounts{}, nil
		return status
	}
	return !equality.Semantic.DeepEqual(essence(old), essence(next))
}

// announce puts Events on the window, unless it has been deleted. A recorder allows each object only a few dozen in a
// burst, so the routine ones about nodes go through another than those about runs, and warnings never wait behind them.
func (r *Roller) announce(window *rollout.Window, routine record.EventRecorder, events ...rollout.Event) {
	if window == nil {
		return
	}
	for _, e := range events {
		if e.Warning {
			r.Events.Prompt.Event(window.MaintenanceWindow, corev1.EventTypeWarning, e.Reason, e.Message)
		} else {
			routine.Event(window.MaintenanceWindow, corev1.EventTypeNormal, e.Reason, e.Message)
		}
	}
}
