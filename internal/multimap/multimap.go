// Package multimap files sets of things under names.
package multimap

import "k8s.io/apimachinery/pkg/util/sets"

// Map has no empty set, so its size follows what it holds.
type Map[T comparable] map[string]sets.Set[T]

// Add files the member under the name.
func (m Map[T]) Add(name string, member T) {
	if m[name] == nil {
		m[name] = sets.New[T]()
	}
	m[name].Insert(member)
}

// Remove takes the member from under the name, if it is there.
func (m Map[T]) Remove(name string, member T) {
	if m[name].Delete(member).Len() == 0 {
		delete(m, name)
	}
}
