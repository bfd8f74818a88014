package nodes

import (
	"iter"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/internal/multimap"
	"github.com/taintkeeper/taintkeeper/internal/selectors"
)

// Index finds, among thousands of selections, those that choose a node. The zero Index is ready to use.
type Index[Name comparable] struct {
	filed map[Name]Selection
	// naming has, by node, the selections that name it.
	naming    multimap.Map[Name]
	selecting selectors.Index[Name]
}

// Put adds a selection, or replaces the one of that name.
func (x *Index[Name]) Put(name Name, selection Selection) {
	if x.filed == nil {
		x.filed, x.naming = map[Name]Selection{}, multimap.Map[Name]{}
	}
	x.Delete(name)
	x.filed[name] = selection
	if selection.selector != nil {
		x.selecting.Put(name, selection.selector)
	}
	for node := range selection.names {
		x.naming.Add(node, name)
	}
}

// Delete removes the selection of that name, if there is one.
func (x *Index[Name]) Delete(name Name) {
	for node := range x.filed[name].names {
		x.naming.Remove(node, name)
	}
	x.selecting.Delete(name)
	delete(x.filed, name)
}

// Choosing yields the names of the selections that match the node, in no order.
func (x *Index[Name]) Choosing(node *corev1.Node) iter.Seq[Name] {
	return func(yield func(Name) bool) {
		for name := range x.naming[node.Name] {
			if !yield(name) {
				return
			}
		}
		x.selecting.Matching(node.Labels)(yield)
	}
}
