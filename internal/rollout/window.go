// Package rollout decides what a maintenance window does next. Decide takes the cluster's state and a time, and returns
// the writes to make and the status to show.
//
// A roll keeps its state in two places. Each node in hand has a lease, whose Turn says how far it has come. Each node
// that has had its turn carries a Record. Status adds history, but a roll can go on without it.
package rollout

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
	"github.com/taintkeeper/taintkeeper/internal/schedule"
)

// Window is a MaintenanceWindow with its spec parsed.
type Window struct {
	*v1alpha1.MaintenanceWindow

	Nodes nodes.Selection
	// Schedule has the blackouts of both the window and the policy. It is nil if the spec is invalid.
	Schedule *schedule.Schedule
	// Paused is true if the window or the whole cluster is paused.
	Paused bool
	// Invalid says why the spec cannot be acted on. Such a window finishes the nodes in hand and begins none.
	Invalid error
}

// Parse reads a window under the cluster's policy, which may be nil.
func Parse(object *v1alpha1.MaintenanceWindow, policy *v1alpha1.TaintPolicy) *Window {
	w := &Window{MaintenanceWindow: object, Paused: v1alpha1.IsPaused(object) || policy.Paused()}
	blackouts := object.Spec.Blackouts
	if policy != nil {
		blackouts = slices.Concat(blackouts, policy.Spec.Blackouts)
	}
	if w.Nodes, w.Invalid = nodes.Select(object.Spec.NodeSelection); w.Invalid == nil {
		w.Schedule, w.Invalid = schedule.Parse(object.Spec.Schedule, blackouts)
	}
	return w
}

// Describes reports whether the object, which may be a later one, would parse as this window did. A nil window describes none.
func (w *Window) Describes(object *v1alpha1.MaintenanceWindow) bool {
	return w != nil && w.UID == object.UID && w.Generation == object.Generation && v1alpha1.IsPaused(w) == v1alpha1.IsPaused(object)
}

// Lets reports whether the window's leases may take and drain their nodes now. A deleted window is nil.
// One that is invalid has no schedule to go by, and finishes the nodes in hand.
func (w *Window) Lets(now time.Time) bool {
	if w == nil || w.Invalid != nil {
		return w != nil
	}
	_, open := w.Schedule.At(now)
	return open
}

// Limit returns how many of that many selected nodes may be out of service at once.
func (w *Window) Limit(selected int) int {
	if w.Spec.Rollout.MaxUnavailable == nil {
		return 1
	}
	return w.Spec.Rollout.MaxUnavailable.Of(selected)
}

// Taints returns what the window's leases carry. One of them is always NoExecute.
func (w *Window) Taints() v1alpha1.Taints {
	drain := v1alpha1.Taint{Key: v1alpha1.MaintenanceTaintKey, Effect: corev1.TaintEffectNoExecute}
	for _, t := range w.Spec.Taints {
		if t.Effect == corev1.TaintEffectNoExecute {
			return slices.Clone(w.Spec.Taints)
		}
		if t.Key == drain.Key && t.Effect == corev1.TaintEffectNoSchedule {
			drain.Value = t.Value
		}
	}
	return append(slices.Clone(w.Spec.Taints), drain)
}

// Eviction returns how pods leave the window's nodes, with the defaults filled in.
func (w *Window) Eviction() *v1alpha1.Eviction {
	eviction := *cmp.Or(w.Spec.Eviction, &v1alpha1.Eviction{})
	eviction.Mode = cmp.Or(eviction.Mode, v1alpha1.ModeDrain)
	eviction.Timeout = cmp.Or(eviction.Timeout, "30m")
	return &eviction
}
