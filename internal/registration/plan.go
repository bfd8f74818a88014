package registration

import (
	"reflect"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Plan is what should be registered. Those of Objects that it lacks should not exist.
type Plan struct {
	// Tokens are what the probe returns once exactly this plan is in force.
	Tokens  sets.Set[string]
	objects []client.Object
}

// NewPlan returns a plan to register nothing.
func NewPlan() *Plan { return &Plan{Tokens: sets.New[string]()} }

// Wanted returns the plan's object of the same kind and name, or nil.
func (p *Plan) Wanted(like client.Object) client.Object {
	for _, object := range p.objects {
		if reflect.TypeOf(object) == reflect.TypeOf(like) && object.GetName() == like.GetName() {
			return object
		}
	}
	return nil
}

func (p *Plan) addPolicy(name string, spec admissionv1.ValidatingAdmissionPolicySpec, action admissionv1.ValidationAction) {
	p.objects = append(p.objects,
		&admissionv1.ValidatingAdmissionPolicy{Name: name, Spec: spec},
		&admissionv1.ValidatingAdmissionPolicyBinding{
			Name: name,
			Spec: admissionv1.ValidatingAdmissionPolicyBindingSpec{PolicyName: name, ValidationActions: []admissionv1.ValidationAction{action}},
		})
}

func newPolicySpec(rules ...admissionv1.RuleWithOperations) admissionv1.ValidatingAdmissionPolicySpec {
	constraints := &admissionv1.MatchResources{
		NamespaceSelector: &metav1.LabelSelector{},
		ObjectSelector:    &metav1.LabelSelector{},
		MatchPolicy:       new(admissionv1.Equivalent),
	}
	for _, rule := range rules {
		constraints.ResourceRules = append(constraints.ResourceRules, admissionv1.NamedRuleWithOperations{RuleWithOperations: rule})
	}
	return admissionv1.ValidatingAdmissionPolicySpec{MatchConstraints: constraints, FailurePolicy: new(admissionv1.Fail)}
}

// Conform gives a stored object the content and owner of a wanted one of its kind, and reports whether that changed it.
func Conform(stored, wanted client.Object) bool {
	before := stored.DeepCopyObject()
	stored.SetOwnerReferences(wanted.GetOwnerReferences())
	switch stored := stored.(type) {
	case *admissionv1.MutatingWebhookConfiguration:
		stored.Webhooks = wanted.(*admissionv1.MutatingWebhookConfiguration).Webhooks
	case *admissionv1.ValidatingAdmissionPolicy:
		stored.Spec = wanted.(*admissionv1.ValidatingAdmissionPolicy).Spec
	case *admissionv1.ValidatingAdmissionPolicyBinding:
		stored.Spec = wanted.(*admissionv1.ValidatingAdmissionPolicyBinding).Spec
	case *corev1.Secret:
		stored.Data = wanted.(*corev1.Secret).Data
	}
	return !equality.Semantic.DeepEqual(before, stored)
}
