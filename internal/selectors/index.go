// Package selectors finds, among thousands of label selectors, those that match a set of labels.
package selectors

import (
	"iter"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
)

// label is one key with one value. The zero label files the selectors that require no particular one.
type label struct{ key, value string }

// Index files each selector under a label that it requires, so that a look-up tries only the selectors that can match.
// The zero Index is ready to use.
type Index[Name comparable] struct {
	shelves map[label]map[Name]labels.Selector
	filed   map[Name]label
}

// Put adds a selector, or replaces the one of that name.
func (x *Index[Name]) Put(name Name, selector labels.Selector) {
	if x.filed == nil {
		x.shelves, x.filed = map[label]map[Name]labels.Selector{}, map[Name]label{}
	}
	x.Delete(name)
	shelf := x.emptiestShelf(selector)
	if x.shelves[shelf] == nil {
		x.shelves[shelf] = map[Name]labels.Selector{}
	}
	x.shelves[shelf][name], x.filed[name] = selector, shelf
}

func (x *Index[Name]) emptiestShelf(selector labels.Selector) (best label) {
	for key, value := range Required(selector) {
		if shelf := (label{key, value}); best == (label{}) || len(x.shelves[shelf]) < len(x.shelves[best]) {
			best = shelf
		}
	}
	return best
}

// Required yields each label, as key and value, without which nothing matches the selector.
func Required(selector labels.Selector) iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		requirements, _ := selector.Requirements()
		for _, r := range requirements {
			values := r.ValuesUnsorted()
			if exact := r.Operator() == selection.Equals || r.Operator() == selection.In; exact && len(values) == 1 && !yield(r.Key(), values[0]) {
				return
			}
		}
	}
}

// Delete removes the selector of that name, if there is one.
func (x *Index[Name]) Delete(name Name) {
	shelf := x.filed[name]
	delete(x.filed, name)
	if delete(x.shelves[shelf], name); len(x.shelves[shelf]) == 0 {
		delete(x.shelves, shelf)
	}
}

// Matching yields the names of the selectors that match, in no order.
func (x *Index[Name]) Matching(set map[string]string) iter.Seq[Name] {
	return func(yield func(Name) bool) {
		search := func(shelf label) bool {
			for name, selector := range x.shelves[shelf] {
				if selector.Matches(labels.Set(set)) && !yield(name) {
					return false
				}
			}
			return true
		}
		if len(x.filed) == 0 || !search(label{}) {
			return
		}
		for key, value := range set {
			if !search(label{key, value}) {
				return
			}
		}
	}
}
