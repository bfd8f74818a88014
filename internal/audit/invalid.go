package audit

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/taintkeeper/taintkeeper/internal/taint"
)

var operators = []corev1.TolerationOperator{corev1.TolerationOpEqual, corev1.TolerationOpExists, corev1.TolerationOpGt, corev1.TolerationOpLt}

// invalid finds, in a manifest, a toleration that the API server would refuse.
func invalid(w Workload, i int) (Finding, bool) {
	if w.UID != "" {
		return Finding{}, false
	}
	t := w.Tolerations()[i]
	fix := Fix{Sure: true}
	operator, operatorKnown := respell(&fix, FieldOperator, t.Operator, operators)
	effect, effectKnown := respell(&fix, FieldEffect, t.Effect, taint.Effects)
	finding := Finding{Check: InvalidToleration}
	var fault string
	switch {
	case !operatorKnown:
		fault, finding.Remedy = fmt.Sprintf("%q is not an operator", t.Operator), "write Equal or Exists"
	case !effectKnown:
		fault, finding.Remedy = fmt.Sprintf("%q is not an effect", t.Effect), "write NoSchedule, PreferNoSchedule or NoExecute"
	case operator != t.Operator || effect != t.Effect:
		fault, finding.Remedy, finding.Fix = "operators and effects are case-sensitive", fix.String(), &fix
	default:
		fault, finding.Remedy = contradiction(t)
	}
	finding.Message = fmt.Sprintf("the API server refuses toleration %s: %s", Describe(t), fault)
	return finding, fault != ""
}

// respell returns the word in its right case, and adds the edit to the fix if that differs.
func respell[T ~string](fix *Fix, field Field, written T, words []T) (right T, known bool) {
	for _, word := range words {
		if strings.EqualFold(string(word), string(written)) {
			if word != written {
				fix.Edits = append(fix.Edits, Edit{field, string(word)})
			}
			return word, true
		}
	}
	return written, written == ""
}

func contradiction(t corev1.Toleration) (fault, remedy string) {
	exists := t.Operator == corev1.TolerationOpExists
	switch {
	case t.Key == "" && !exists:
		return "it has no key", "write a key, or operator: Exists to tolerate every key"
	case t.Key != "" && len(content.IsLabelKey(t.Key)) > 0:
		return "its key is malformed", "write a key such as example.com/pool, and the value and effect in their own fields"
	case exists && t.Value != "":
		return "Exists takes no value", "write operator: Equal, or remove the value"
	case taint.IsComparison(t) && len(content.IsDecimalInteger(t.Value)) > 0:
		return fmt.Sprintf("%s needs a whole number", t.Operator), "write one with no leading zero or plus sign"
	case !taint.IsComparison(t) && len(content.IsLabelValue(t.Value)) > 0:
		return "its value is malformed", "write up to 63 letters, digits, '-', '_' or '.'"
	case t.TolerationSeconds != nil && t.Effect != corev1.TaintEffectNoExecute:
		return "tolerationSeconds needs the effect NoExecute", "write effect: NoExecute, or remove the seconds"
	}
	return "", ""
}
