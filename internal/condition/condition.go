// Package condition writes status conditions by the rules of kstatus, the same way for every kind.
package condition

import (
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
)

// maxMessage keeps a message that quotes users or other programs well inside the API's limit.
const maxMessage = 2048

// Health is the one verdict from which Ready, Reconciling and Stalled all follow, so that they cannot disagree.
type Health struct {
	// Type is the one of those three conditions that is true.
	Type    string
	Reason  string
	Message string
}

// Ready says that the cluster is as the object wants it now.
func Ready(reason, message string) Health { return Health{v1alpha1.ConditionReady, reason, message} }

// Reconciling says that the operator is getting there, or is waiting for something that will come by itself.
func Reconciling(reason, message string) Health {
	return Health{v1alpha1.ConditionReconciling, reason, message}
}

// Stalled says that a person is needed.
func Stalled(reason, message string) Health {
	return Health{v1alpha1.ConditionStalled, reason, message}
}

// Writer sets conditions on one status, for one generation and moment.
type Writer struct {
	status *v1alpha1.Observed
	now    time.Time
}

// Observe records that the status describes this generation, and returns the writer of its conditions.
func Observe(status *v1alpha1.Observed, generation int64, now time.Time) Writer {
	status.ObservedGeneration = generation
	return Writer{status: status, now: now}
}

// SetHealth sets Ready. Reconciling and Stalled are present only while true.
func (w Writer) SetHealth(health Health) {
	w.Set(v1alpha1.ConditionReady, health.Type == v1alpha1.ConditionReady, health.Reason, health.Message)
	for _, abnormal := range []string{v1alpha1.ConditionReconciling, v1alpha1.ConditionStalled} {
		if health.Type == abnormal {
			w.Set(abnormal, true, health.Reason, health.Message)
		} else {
			w.Remove(abnormal)
		}
	}
}

// Set sets one condition. Its transition time moves only when its truth changes.
func (w Writer) Set(conditionType string, truth bool, reason, message string) {
	status := metav1.ConditionFalse
	if truth {
		status = metav1.ConditionTrue
	}
	meta.SetStatusCondition(&w.status.Conditions, metav1.Condition{
		Type:               conditionType,
		Status:             status,
		Reason:             reason,
		Message:            Clip(message),
		ObservedGeneration: w.status.ObservedGeneration,
		LastTransitionTime: metav1.NewTime(w.now.Truncate(time.Second)),
	})
}

// Remove takes one condition off.
func (w Writer) Remove(conditionType string) {
	meta.RemoveStatusCondition(&w.status.Conditions, conditionType)
}

// Clip shortens a message to what a status should carry.
func Clip(message string) string {
	if runes := []rune(message); len(runes) > maxMessage {
		return string(runes[:maxMessage-1]) + "…"
	}
	return message
}
