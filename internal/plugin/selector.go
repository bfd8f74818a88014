package plugin

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
)

func badSelector(text string) error {
	return fmt.Errorf("-l %q is not a label selector; write it like pool=gpu or 'zone in (a,b)'", text)
}

func parseSelector(text string) (*v1alpha1.Selector, error) {
	if text == "" {
		return nil, nil
	}
	requirements, err := labels.ParseToRequirements(text)
	if err != nil || len(requirements) == 0 {
		return nil, badSelector(text)
	}
	operators := map[selection.Operator]metav1.LabelSelectorOperator{
		selection.Equals: metav1.LabelSelectorOpIn, selection.DoubleEquals: metav1.LabelSelectorOpIn, selection.In: metav1.LabelSelectorOpIn,
		selection.NotEquals: metav1.LabelSelectorOpNotIn, selection.NotIn: metav1.LabelSelectorOpNotIn,
		selection.Exists: metav1.LabelSelectorOpExists, selection.DoesNotExist: metav1.LabelSelectorOpDoesNotExist,
	}
	// Not metav1.ParseToLabelSelector, which refuses != and keeps only the last of two values for a key.
	selector := &metav1.LabelSelector{MatchLabels: map[string]string{}}
	for _, r := range requirements {
		operator, values := operators[r.Operator()], r.ValuesUnsorted()
		switch _, repeated := selector.MatchLabels[r.Key()]; {
		case operator == "":
			return nil, fmt.Errorf("-l %q compares numbers, which a lease cannot; list the values, as in '%s in (1,2)'", text, r.Key())
		case operator == metav1.LabelSelectorOpIn && len(values) == 1 && !repeated:
			selector.MatchLabels[r.Key()] = values[0]
		default:
			selector.MatchExpressions = append(selector.MatchExpressions, metav1.LabelSelectorRequirement{Key: r.Key(), Operator: operator, Values: values})
		}
	}
	return v1alpha1.NewSelector(selector), nil
}
