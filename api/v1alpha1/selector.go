package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// LabelKey is the key of a label or a taint, such as pool or example.com/bad-disk.
//
// +kubebuilder:validation:MaxLength=317
// +kubebuilder:validation:XValidation:rule="self.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && self.indexOf('/') <= 253",message="write a name of up to 63 letters, digits, '-', '_' or '.', after an optional lower-case domain and '/', such as example.com/bad-disk"
type LabelKey string

// LabelValue is the value of a label or a taint.
//
// +kubebuilder:validation:MaxLength=63
// +kubebuilder:validation:XValidation:rule="self.matches('^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$')",message="write up to 63 letters, digits, '-', '_' or '.', beginning and ending with a letter or digit"
type LabelValue string

// Selector is a Kubernetes label selector that may not be empty. All its requirements must hold.
//
// +structType=atomic
// +kubebuilder:validation:XValidation:rule="(has(self.matchLabels) && size(self.matchLabels) > 0) || (has(self.matchExpressions) && size(self.matchExpressions) > 0)",message="an empty selector would match everything: write matchLabels or matchExpressions"
type Selector struct {
	// MatchLabels are labels that must be present with these values.
	// +optional
	// +kubebuilder:validation:MaxProperties=32
	// +kubebuilder:validation:XValidation:rule="self.all(key, key.matches('^([a-z0-9][-a-z0-9.]{0,252}/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))",message="write label keys such as pool or topology.kubernetes.io/zone"
	MatchLabels map[string]LabelValue `json:"matchLabels,omitempty"`

	// MatchExpressions are further requirements on labels.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	MatchExpressions []SelectorRequirement `json:"matchExpressions,omitempty"`
}

// SelectorRequirement is one requirement on a label.
//
// +kubebuilder:validation:XValidation:rule="(self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)",message="write values with In and NotIn, and none with Exists and DoesNotExist",fieldPath=".values"
type SelectorRequirement struct {
	// Key is the label's key.
	Key LabelKey `json:"key"`

	// Operator relates the label to the values.
	// +kubebuilder:validation:Enum=In;NotIn;Exists;DoesNotExist
	Operator metav1.LabelSelectorOperator `json:"operator"`

	// Values are what In and NotIn compare the label with.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=63
	// +kubebuilder:validation:items:Pattern=`^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$`
	Values []string `json:"values,omitempty"`
}

// NewSelector converts from Kubernetes' own type.
func NewSelector(from *metav1.LabelSelector) *Selector {
	selector := &Selector{MatchLabels: convertValues[LabelValue](from.MatchLabels)}
	for _, r := range from.MatchExpressions {
		selector.MatchExpressions = append(selector.MatchExpressions,
			SelectorRequirement{Key: LabelKey(r.Key), Operator: r.Operator, Values: r.Values})
	}
	return selector
}

// LabelSelector converts to Kubernetes' own type. Nil stays nil.
func (s *Selector) LabelSelector() *metav1.LabelSelector {
	if s == nil {
		return nil
	}
	selector := &metav1.LabelSelector{MatchLabels: convertValues[string](s.MatchLabels)}
	for _, r := range s.MatchExpressions {
		selector.MatchExpressions = append(selector.MatchExpressions,
			metav1.LabelSelectorRequirement{Key: string(r.Key), Operator: r.Operator, Values: r.Values})
	}
	return selector
}

// Parse returns the matcher. A nil selector matches nothing.
func (s *Selector) Parse() (labels.Selector, error) {
	return metav1.LabelSelectorAsSelector(s.LabelSelector())
}

func convertValues[To, From ~string](from map[string]From) map[string]To {
	if len(from) == 0 {
		return nil
	}
	to := make(map[string]To, len(from))
	for key, value := range from {
		to[key] = To(value)
	}
	return to
}
