package view

import (
	"cmp"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/rollout"
)

// +kubebuilder:rbac:groups=taintkeeper.io,resources=maintenancewindows,verbs=list;watch

// watchedWindow brings an edit to a window to bear on its leases at once.
func (v *View) watchedWindow(before, object *v1alpha1.MaintenanceWindow) {
	name := cmp.Or(object, before).Name
	v.change(func() func(subscriber) {
		switch {
		case object == nil || object.DeletionTimestamp != nil:
			v.setWindow(name, nil)
		case v.windows[name].Describes(object):
			return nil
		default:
			v.setWindow(name, rollout.Parse(object, v.policy))
		}
		notices := v.reparse(func(l *lease.Lease) bool { return l.Labels[v1alpha1.WindowLabel] == name })
		return all(append(notices, subscriber.window))
	})
}

func (v *View) setWindow(name string, window *rollout.Window) {
	if v.windowNews.note(name, window != nil); window != nil {
		v.windows[name] = window
	} else {
		delete(v.windows, name)
	}
}

// WindowPaused reports whether the named window, or the whole cluster, is paused.
func (v *View) WindowPaused(name string) bool {
	v.mu.RLock()
	defer v.mu.RUnlock()
	return v.policy.Paused() || (v.windows[name] != nil && v.windows[name].Paused)
}

// putUnderWindow has a lease that a window made obey that window, be it there or deleted.
func (v *View) putUnderWindow(l *lease.Lease) {
	name, labelled := l.Labels[v1alpha1.WindowLabel]
	if _, isTurn := l.Annotations[v1alpha1.TurnAnnotation]; labelled && isTurn {
		window := v.windows[name]
		l.Window, l.Paused = window, l.Paused || (window != nil && window.Paused)
	}
}

func blackoutsOf(policy *v1alpha1.TaintPolicy) []v1alpha1.Blackout {
	if policy == nil {
		return nil
	}
	return policy.Spec.Blackouts
}
