package registration

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/pool"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

// exclusionOf returns the admission policy for so many exclusive pools, each for a team of its own.
func exclusionOf(pools int) admissionv1.ValidatingAdmissionPolicySpec {
	policies := make([]v1alpha1.TolerationPolicy, pools)
	for i := range policies {
		team := fmt.Sprint("team-", i)
		policies[i] = *fixture.TolerationPolicy(team, team, fixture.Granting("dedicated="+team+":NoSchedule"), fixture.Excluding(v1alpha1.ExclusiveDeny, "agents"))
	}
	set, plan := pool.Compile(policies), NewPlan()
	set.Vet(nil)
	plan.AddExclusion(set)
	return plan.Wanted(&admissionv1.ValidatingAdmissionPolicy{Name: DenyName}).(*admissionv1.ValidatingAdmissionPolicy).Spec
}

// costOfAdmitting runs the validations as the API server does, and returns what it would charge for a pod that passes.
func costOfAdmitting(g Gomega, t *testing.T, spec admissionv1.ValidatingAdmissionPolicySpec, team string, pod *corev1.Pod) int64 {
	compiler, err := cel.NewCompositedCompiler(environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()))
	g.Expect(err).NotTo(HaveOccurred())
	for _, v := range spec.Variables {
		compiled := compiler.CompileAndStoreVariable(&validating.Variable{Name: v.Name, Expression: v.Expression}, cel.OptionalVariableDeclarations{}, environment.NewExpressions)
		g.Expect(compiled.Program).NotTo(BeNil(), "%s: %v", v.Name, compiled.Error)
	}
	var validations []cel.ExpressionAccessor
	for _, v := range spec.Validations {
		validations = append(validations, &validating.ValidationCondition{Expression: v.Expression})
	}
	kind, resource := corev1.SchemeGroupVersion.WithKind("Pod"), corev1.SchemeGroupVersion.WithResource("pods")
	attributes := admission.NewAttributesRecord(pod, nil, kind, pod.Namespace, pod.Name, resource, "", admission.Create, nil, false, nil)
	versioned, err := admission.NewVersionedAttributes(attributes, kind, admission.NewObjectInterfacesFromScheme(scheme.Scheme))
	g.Expect(err).NotTo(HaveOccurred())
	results, left, err := compiler.CompileCondition(validations, cel.OptionalVariableDeclarations{}, environment.NewExpressions).ForInput(
		t.Context(), versioned, cel.CreateAdmissionRequest(attributes, metav1.GroupVersionResource(resource), metav1.GroupVersionKind(kind)),
		cel.OptionalVariableBindings{}, &corev1.Namespace{Labels: fixture.Team(team)}, celconfig.RuntimeCELCostBudget)
	g.Expect(err).NotTo(HaveOccurred())
	for _, result := range results {
		g.Expect(result.Error).NotTo(HaveOccurred())
		g.Expect(result.EvalResult.Value()).To(BeTrue())
	}
	return celconfig.RuntimeCELCostBudget - left
}

func TestOtherPoolsCostAPodNothing(t *testing.T) {
	few, many := exclusionOf(2), exclusionOf(200)
	NewWithT(t).Expect(many.Variables).To(HaveLen(len(few.Variables)))
	for name, c := range map[string]struct{ team, toleration string }{
		"a member":                       {"team-1", "dedicated=team-1:NoSchedule"},
		"a pod with an unreserved value": {"web", "dedicated=spot"},
		"a pod with an unreserved key":   {"web", "nvidia.com/gpu"},
	} {
		t.Run(name, func(t *testing.T) {
			g, pod := NewWithT(t), fixture.Pod(c.team, "p", fixture.Tolerating(c.toleration))
			// CEL charges a little for the length of a string, and the numbers of policies get longer.
			g.Expect(costOfAdmitting(g, t, many, c.team, pod)).To(BeNumerically("~", costOfAdmitting(g, t, few, c.team, pod), 5))
		})
	}
}

func TestAgentThatToleratesEverythingIsWellWithinTheCostLimit(t *testing.T) {
	g := NewWithT(t)
	cost := costOfAdmitting(g, t, exclusionOf(pool.MaxClaims), "none", fixture.Pod("agents", "p", fixture.Tolerating("")))
	g.Expect(cost).To(BeNumerically("<", celconfig.PerCallLimit/5))
}
