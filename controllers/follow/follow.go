// Package follow has the pieces from which the loops' watches are made.
package follow

import (
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Changes adapts a function of both sides of a change to an informer. A side that does not exist is nil.
func Changes[T client.Object](changed func(before, after T)) toolscache.ResourceEventHandler {
	notify := func(before, after any) {
		if tombstone, missed := before.(toolscache.DeletedFinalStateUnknown); missed {
			before = tombstone.Obj
		}
		old, existed := before.(T)
		current, exists := after.(T)
		if existed || exists {
			changed(old, current)
		}
	}
	return toolscache.ResourceEventHandlerFuncs{
		AddFunc:    func(object any) { notify(nil, object) },
		UpdateFunc: notify,
		DeleteFunc: func(object any) { notify(object, nil) },
	}
}

// Trimming adapts a function that trims objects of one kind to a cache's transform.
func Trimming[T any](trim func(*T) *T) toolscache.TransformFunc {
	return func(object any) (any, error) {
		if typed, ok := object.(*T); ok {
			return trim(typed), nil
		}
		return object, nil
	}
}
