package nodes

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
)

// Selection is a parsed choice of nodes. The zero Selection matches none.
type Selection struct {
	names    sets.Set[string]
	selector labels.Selector
}

// Named chooses nodes by name.
func Named(names ...string) Selection { return Selection{names: sets.New(names...)} }

// Select parses the nodeNames or nodeSelector of a spec.
func Select(spec v1alpha1.NodeSelection) (Selection, error) {
	if spec.NodeSelector == nil {
		return Named(spec.NodeNames...), nil
	}
	selector, err := spec.NodeSelector.Parse()
	if err != nil {
		return Selection{}, fmt.Errorf("spec.nodeSelector: %w", err)
	}
	return Selection{selector: selector}, nil
}

// Selector returns the label selector, or nil if nodes are chosen by name.
func (s Selection) Selector() labels.Selector { return s.selector }

// Matches reports whether the node is chosen.
func (s Selection) Matches(node *corev1.Node) bool {
	if s.selector != nil {
		return s.selector.Matches(labels.Set(node.Labels))
	}
	return s.names.Has(node.Name)
}
