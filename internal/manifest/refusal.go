package manifest

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/schedule"
	"github.com/taintkeeper/taintkeeper/internal/taint"
)

// Refusal is a fault in one field.
type Refusal struct {
	// Field is written as in spec.taints[0].effect.
	Field   string
	Message string
}

func (r Refusal) Error() string { return strings.TrimPrefix(r.Field+": "+r.Message, ": ") }

const unknownField = "there is no such field; check its spelling and indentation"

var typeError = regexp.MustCompile(`cannot unmarshal (\w+).* into Go struct field \w*\.(\S+) of type (\S+)`)

func typeRefusal(err error) Refusal {
	match := typeError.FindStringSubmatch(err.Error())
	switch {
	case match == nil:
		return Refusal{Message: err.Error()}
	case match[3] == "string":
		return Refusal{Field: match[2], Message: fmt.Sprintf("YAML reads this as a %s, not as text; put it in quotes", match[1])}
	}
	return Refusal{Field: match[2], Message: fmt.Sprintf("a value of type %s is needed here, not this %s", match[3], match[1])}
}

// misspeltKind tells "deployment" from a kind that is none of our business, lest it pass unread.
func misspeltKind(kind schema.GroupVersionKind) []Refusal {
	bare := strings.TrimFunc(kind.Kind, func(r rune) bool { return !unicode.IsLetter(r) })
	for _, right := range append(slices.Collect(maps.Keys(kinds.KnownTypes(kind.GroupVersion()))), "List") {
		if right != kind.Kind && strings.EqualFold(right, bare) {
			return []Refusal{{Field: "kind", Message: fmt.Sprintf("there is no kind %q; write %s", kind.Kind, right)}}
		}
	}
	return nil
}

// Unusable finds what a schema cannot: a schedule that the operator could not act on.
func (o *Object) Unusable() []Refusal {
	window, isWindow := o.Value.(*v1alpha1.MaintenanceWindow)
	if !isWindow {
		return nil
	}
	if _, err := schedule.Parse(window.Spec.Schedule, nil); err != nil {
		field, message, _ := strings.Cut(err.Error(), ": ")
		return []Refusal{{Field: field, Message: message}}
	}
	return nil
}

// validateNode finds the taints of a node that the API server would refuse.
func validateNode(node *corev1.Node) (refusals []Refusal) {
	for i, t := range node.Spec.Taints {
		refuse := func(field, message string) {
			refusals = append(refusals, Refusal{Field: fmt.Sprintf("spec.taints[%d].%s", i, field), Message: message})
		}
		for _, message := range content.IsLabelKey(t.Key) {
			refuse("key", message)
		}
		for _, message := range content.IsLabelValue(t.Value) {
			refuse("value", message)
		}
		if !slices.Contains(taint.Effects, t.Effect) {
			refuse("effect", fmt.Sprintf("%q is not an effect; write NoSchedule, PreferNoSchedule or NoExecute", t.Effect))
		}
		if _, twice := taint.Find(node.Spec.Taints[:i], t); twice {
			refuse("key", "a node has one taint for each key and effect")
		}
	}
	return refusals
}
