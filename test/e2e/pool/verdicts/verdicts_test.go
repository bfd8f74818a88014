// Package verdicts_test checks that a real API server, running the CEL that the operator writes, agrees with internal/pool.
package verdicts_test

import (
	"context"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"pgregory.net/rapid"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/pool"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/fixture/random"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

const (
	comparisonGate = "TaintTolerationComparisonOperators"
	policySets     = 10
	podsPerSet     = 80
)

var (
	serverFlags = map[string]string{}

	env = suite.New(suite.Options{
		Cluster: cluster.Options{APIServerOnly: true, APIServerFlags: serverFlags},
		BeforeOperator: func(_ context.Context, _ *cluster.Cluster, operator *cluster.OperatorOptions) {
			addresses := suite.Must(cluster.FreeAddresses(1))
			operator.Args = []string{"--webhook-url=https://" + addresses[0]}
		},
	})
)

func TestVerdicts(t *testing.T) {
	server, err := cluster.Binary(t.Context(), "kube-apiserver")
	if err != nil {
		t.Fatal(err)
	}
	help, err := exec.CommandContext(t.Context(), server, "--help").Output()
	if err != nil {
		t.Fatal(err)
	}
	// Gt and Lt are drawn too, on a server that has them.
	if strings.Contains(string(help), comparisonGate) {
		serverFlags["feature-gates"] = comparisonGate + "=true"
	}
	suite.Run(t, "Verdicts")
}

// enact makes these the cluster's only policies, and returns them compiled once all are Ready.
func enact(ctx context.Context, policies []v1alpha1.TolerationPolicy) *pool.Set {
	Expect(env.Client.DeleteAllOf(ctx, &v1alpha1.TolerationPolicy{})).To(Succeed())
	Expect(fixture.Each(ctx, policies, func(ctx context.Context, p v1alpha1.TolerationPolicy) error { return env.Client.Create(ctx, &p) })).To(Succeed())
	var live v1alpha1.TolerationPolicyList
	Eventually(ctx, func(g Gomega) {
		g.Expect(env.Client.List(ctx, &live)).To(Succeed())
		for _, policy := range live.Items {
			g.Expect(meta.FindStatusCondition(policy.Status.Conditions, v1alpha1.ConditionReady)).To(HaveField("Reason", pool.ReasonInForce))
		}
	}).WithTimeout(5 * time.Minute).WithPolling(time.Second).Should(Succeed())
	return pool.Compile(live.Items)
}

var _ = It("injects, warns and refuses as the Go matcher says, for seeded random policies and pods", func(ctx SpecContext) {
	for name, labels := range random.Namespaces {
		namespace := fixture.Namespace(name)
		namespace.Labels = maps.Clone(labels)
		env.Create(ctx, namespace)
	}
	pods, seen := random.Pod(len(serverFlags) > 0), map[string]int{}
	for seed := range policySets {
		set := enact(ctx, rapid.Custom(random.TolerationPolicies).Example(seed))
		for i := range podsPerSet {
			seen[compare(ctx, set, pods.Example(seed*podsPerSet+i), fmt.Sprintf("policies of seed %d, pod %d", seed, i))]++
		}
	}
	for _, verdict := range []string{"refused", "warned", "admitted"} {
		Expect(seen[verdict]).To(BeNumerically(">", 20), "too few pods were %s to mean much: %v", verdict, seen)
	}
})

func endWithOneOf(messages []string) OmegaMatcher {
	var endings []OmegaMatcher
	for _, message := range messages {
		endings = append(endings, HaveSuffix(message))
	}
	return Or(endings...)
}

func compare(ctx context.Context, set *pool.Set, pod *corev1.Pod, which string) (verdict string) {
	namespace := random.Namespaces[pod.Namespace]
	expected := set.Inject(pod, namespace).Pod
	var refusals, warnings []string
	for _, claim := range set.Trespasses(expected, namespace) {
		if claim.Denied() {
			refusals = append(refusals, claim.Message())
		} else {
			warnings = append(warnings, claim.Message())
		}
	}
	actual := pod.DeepCopy()
	heard, err := fixture.TryPod(ctx, env.Config, actual)
	heard = slices.DeleteFunc(heard, func(warning string) bool { return !strings.Contains(warning, "taintkeeper") })
	Expect(heard).To(HaveLen(min(len(warnings), 1)), which)
	if len(warnings) > 0 {
		Expect(heard[0]).To(endWithOneOf(warnings), which)
	}
	if len(refusals) > 0 {
		Expect(err).To(MatchError(endWithOneOf(refusals)), which)
		return "refused"
	}
	Expect(err).NotTo(HaveOccurred(), which)
	Expect(actual.Spec.Tolerations).To(Equal(expected.Spec.Tolerations), which)
	Expect(actual.Spec.Affinity).To(Equal(expected.Spec.Affinity), which)
	Expect(actual.Annotations).To(Equal(expected.Annotations), which)
	if len(warnings) > 0 {
		return "warned"
	}
	return "admitted"
}

var _ = It("holds with as many exclusive tenants as the limits allow", func(ctx SpecContext) {
	policies := make([]v1alpha1.TolerationPolicy, pool.MaxPolicies)
	for i := range policies {
		name := fmt.Sprint("tenant-", i)
		policy := fixture.TolerationPolicy(name, name, fixture.Granting("example.com/tenant="+name+":NoExecute"),
			fixture.Excluding(v1alpha1.ExclusiveDeny, "agents"))
		if i < pool.MaxScopes-1 {
			policy.Spec.NamespaceSelector = *fixture.Selector("example.com/"+name, "member")
		}
		policies[i] = *policy
	}
	member := env.NewNamespace(ctx, fixture.Team("tenant-999"))
	env.Create(ctx, fixture.Namespace("agents"))
	enact(ctx, policies)

	agent := fixture.Pod("agents", "agent", fixture.Tolerating(""), fixture.Tolerating(":NoExecute"), fixture.Tolerating("example.com/tenant"))
	Expect(fixture.TryPod(ctx, env.Config, agent)).To(BeEmpty())
	pod := fixture.Pod(member, "member")
	Expect(fixture.TryPod(ctx, env.Config, pod)).To(BeEmpty())
	Expect(pod.Annotations).To(HaveKeyWithValue(v1alpha1.PoliciesAnnotation, "tenant-999"))
	Expect(fixture.TryPod(ctx, env.Config, fixture.Pod(member, "greedy", fixture.Tolerating("")))).Error().
		To(MatchError(ContainSubstring("is reserved by TolerationPolicy tenant-0")))
	Expect(env.Client.DeleteAllOf(ctx, &v1alpha1.TolerationPolicy{})).To(Succeed())
})
