package registration

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/taintkeeper/taintkeeper/internal/pool"
)

// Users' text enters an expression only through literal, and so stays a string.

func literal(text string) string { return strconv.QuoteToASCII(text) }

func listOf[Item any](items []Item, render func(Item) string) string {
	rendered := make([]string, len(items))
	for i, item := range items {
		rendered[i] = render(item)
	}
	return "[" + strings.Join(rendered, ",") + "]"
}

func list(texts []string) string { return listOf(texts, literal) }

// record has only strings, since the API server wants the values of a map to be of one type.
type record map[string]string

func (r record) render() string {
	var fields []string
	for _, name := range slices.Sorted(maps.Keys(r)) {
		fields = append(fields, literal(name)+":"+literal(r[name]))
	}
	return "{" + strings.Join(fields, ",") + "}"
}

func records(all []record) string { return listOf(all, record.render) }

func allOf(expressions ...string) string { return strings.Join(expressions, " && ") }

const account = "dyn(object).spec.?serviceAccountName.orValue('default')"

func runsAs(accounts []string) string { return account + " in " + list(accounts) }

// notSpared is the part of pool.Set.Spares that no label selector can express.
func notSpared() admissionv1.MatchCondition {
	return admissionv1.MatchCondition{Name: "not-spared", Expression: fmt.Sprintf(
		"!request.?namespace.orValue('').startsWith(%s) && !object.metadata.?annotations[%s].hasValue()",
		literal(pool.SparedPrefix), literal(corev1.MirrorPodAnnotationKey))}
}

// withoutSpared is the rest of pool.Set.Spares.
func withoutSpared(selector *metav1.LabelSelector, set *pool.Set) *metav1.LabelSelector {
	selector.MatchExpressions = append(selector.MatchExpressions,
		metav1.LabelSelectorRequirement{Key: corev1.LabelMetadataName, Operator: metav1.LabelSelectorOpNotIn, Values: set.Spared})
	return selector
}
