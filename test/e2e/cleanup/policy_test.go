package cleanup_test

import (
	"context"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

func cordoned(ctx context.Context) (int, error) {
	var nodes corev1.NodeList
	err := env.Client.List(ctx, &nodes)
	return len(slices.DeleteFunc(nodes.Items, func(n corev1.Node) bool { return !n.Spec.Unschedulable })), err
}

var _ = Describe("A TaintPolicy", func() {
	It("is refused, naming the field, if it is malformed or could remove too much", func(ctx SpecContext) {
		for key, why := range map[v1alpha1.KeyPattern]string{
			"*":                                "never a bare *",
			"node.kubernetes.io/*":             "that Kubernetes owns",
			"node.kubernetes.io/unschedulable": "that Kubernetes owns",
			"node.cloud*":                      "that Kubernetes owns",
			"node-role.kubernetes.io/*":        "that Kubernetes owns",
			"":                                 "write a key",
			"**":                               "write a key",
			"*.example.com/a":                  "write a key",
			"old=true:NoSchedule":              "write a key",
		} {
			for field, policy := range map[string]*v1alpha1.TaintPolicy{
				"spec.staleTaints[0].keys":         removingTaints("1h", "fine", key),
				"spec.orphanedTolerations[0].keys": removingTolerations("1h", "fine", key),
			} {
				Expect(env.Client.Create(ctx, policy, client.DryRunAll)).To(MatchError(And(ContainSubstring(field), ContainSubstring(why))), "key %q", key)
			}
		}
		Expect(env.Client.Create(ctx, removingTaints("4 hours", "old"))).To(MatchError(ContainSubstring("olderThan")))
		second := removingTaints("1h", "node-role.kubernetes.io/infra", "node.example.com/*", "tmp-*")
		Expect(env.Client.Create(ctx, second.DeepCopy(), client.DryRunAll)).To(Succeed())
		second.Name = "second"
		Expect(env.Client.Create(ctx, second)).To(MatchError(ContainSubstring("metadata.name: cluster")))
	})

	It("from the sample is in progress until the operator has seen it, and then Ready and quiet through a restart", func(ctx SpecContext) {
		env.Operator.Kill()
		suite.Must(env.Kubectl(ctx, "create", "-f", "config/samples/taintpolicy.yaml"))
		policy := fixture.TaintPolicy(v1alpha1.TaintPolicySpec{})
		env.CreateNodes(ctx, "worker", 1)
		env.Create(ctx, fixture.Pod(env.Namespace, "bare", fixture.Tolerating(orphan)))
		Expect(env.KStatus(policy)(ctx)).To(Equal(suite.InProgress))
		Expect(env.Operator.Start(ctx)).To(Succeed())
		Eventually(ctx, env.KStatus(policy)).Should(Equal(suite.Current))
		Expect(status(ctx)).To(HaveField("TotalFindings", BeEquivalentTo(1)))

		settled := suite.Must(suite.Live(env, policy)(ctx))
		Expect(env.Operator.Restart(ctx)).To(Succeed())
		Eventually(ctx, metric("audit_timestamp_seconds")).ShouldNot(BeZero())
		Consistently(ctx, suite.Live(env, policy)).WithTimeout(time.Second).Should(HaveField("ResourceVersion", settled.ResourceVersion))
	})

	It("is audited only once a new leader's other loops have had their head start", func(ctx SpecContext) {
		env.Operator.Kill()
		restarted := time.Now()
		Expect(env.Operator.Start(ctx)).To(Succeed())
		Eventually(ctx, metric("audit_timestamp_seconds")).ShouldNot(BeZero())
		requests := env.Requests().Since(restarted)
		firstOfNodes := requests.Where(func(r cluster.Request) bool { return r.Resource == "nodes" })[0]
		for _, resource := range []string{"deployments", "pods"} {
			Expect(requests.Of("list", resource)).To(HaveEach(HaveField("Time", BeTemporally(">=", firstOfNodes.Time.Add(time.Second)))))
		}
	})

	It("limits the nodes that leases take, and its pause stops them", func(ctx SpecContext) {
		policy := fixture.TaintPolicy(v1alpha1.TaintPolicySpec{MaxUnavailable: v1alpha1.NewNodeCount("1")})
		env.Create(ctx, policy)
		Eventually(ctx, health).Should(HavePrefix("InForce"))
		for _, name := range env.CreateNodes(ctx, "worker", 6)[:4] {
			env.Create(ctx, fixture.Lease(name, fixture.ForNodes(name), fixture.Cordoning()))
		}
		Eventually(ctx, cordoned).Should(Equal(1))
		Consistently(ctx, cordoned).WithTimeout(time.Second).Should(Equal(1))

		pause(ctx, true)
		Eventually(ctx, health).Should(HavePrefix("Paused"))
		env.Edit(ctx, policy, func() { policy.Spec.MaxUnavailable = v1alpha1.NewNodeCount("50%") })
		Consistently(ctx, cordoned).WithTimeout(time.Second).Should(Equal(1))
		pause(ctx, false)
		Eventually(ctx, cordoned).Should(Equal(3))
		Consistently(ctx, cordoned).WithTimeout(time.Second).Should(Equal(3))
	})

	It("holds every window back with its pause and its blackouts", func(ctx SpecContext) {
		env.CreateNodes(ctx, "worker", 1)
		policy := fixture.TaintPolicy(v1alpha1.TaintPolicySpec{})
		env.Create(ctx, policy)
		pause(ctx, true)
		Eventually(ctx, health).Should(HavePrefix("Paused"))
		env.Create(ctx, windowAt(time.Now()))
		Consistently(ctx, cordoned).WithTimeout(time.Second).Should(BeZero())

		freeze := fixture.Blackout(time.Now().Add(-time.Hour), time.Now().Add(3*time.Second))
		env.Edit(ctx, policy, func() {
			policy.Annotations = nil
			policy.Spec.Blackouts = []v1alpha1.Blackout{freeze}
		})
		Eventually(ctx, cordoned).Should(Equal(1))
		Expect(time.Now()).To(BeTemporally(">=", freeze.EndTime.Get()))
	})
})
