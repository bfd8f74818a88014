package view

import (
	toolscache "k8s.io/client-go/tools/cache"
)

// Trimming adapts a function that trims objects of one kind to a cache's transform.
func Trimming[T any](trim func(*T) *T) toolscache.TransformFunc {
	return func(object any) (any, error) {
		if typed, ok := object.(*T); ok {
			return trim(typed), nil
		}
		return object, nil
	}
}
