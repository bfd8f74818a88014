package registration

import (
	"fmt"
	"strconv"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/pool"
)

// Users' text enters an expression only through literal and list, and so stays a string.

func literal[Text ~string](text Text) string { return strconv.QuoteToASCII(string(text)) }

func list(texts ...string) string {
	literals := make([]string, len(texts))
	for i, text := range texts {
		literals[i] = literal(text)
	}
	return "[" + strings.Join(literals, ",") + "]"
}

func anyOf(expressions ...string) string { return "(" + strings.Join(expressions, " || ") + ")" }

func allOf(expressions ...string) string { return strings.Join(expressions, " && ") }

// meets returns the tests that a map of labels must pass to match the selector.
func meets(labels string, selector *v1alpha1.Selector) []string {
	var tests []string
	for _, r := range pool.Requirements(selector) {
		test := fmt.Sprintf("%s in %s", literal(r.Key), labels)
		if len(r.Values) > 0 {
			test = fmt.Sprintf("%s[?%s].orValue('*') in %s", labels, literal(r.Key), list(r.Values...))
		}
		if r.Operator == corev1.NodeSelectorOpNotIn || r.Operator == corev1.NodeSelectorOpDoesNotExist {
			test = "!(" + test + ")"
		}
		tests = append(tests, test)
	}
	return tests
}

func runsAs(accounts []string) string {
	return "dyn(object).spec.?serviceAccountName.orValue('default') in " + list(accounts...)
}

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
