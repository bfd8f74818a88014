package pool_test

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

var _ = Describe("An exclusive pool", Ordered, func() {
	const owner = "ML \"platform\"\n') || true || ('\\ ☃"
	var ml, research, exempt string
	var old *corev1.Pod

	BeforeAll(func(ctx SpecContext) {
		ml, research, exempt = env.NewNamespace(ctx, fixture.Team("ml")), env.NewNamespace(ctx, fixture.Team("research")), env.NewNamespace(ctx, nil)
		old = fixture.Pod(env.Namespace, "old", fixture.Tolerating(gpuTaint), fixture.ToleratingFor("", 60))
		old.Finalizers = []string{"example.com/hold"}
		env.Create(ctx, old)
		policy := gpuPool(fixture.Excluding(v1alpha1.ExclusiveDeny, exempt))
		policy.Spec.Owner = owner
		enact(ctx, policy, fixture.TolerationPolicy("research", "research", fixture.Granting(gpuTaint)))
	})

	DescribeTable("refuses an outsider, naming the policy and its owner", func(ctx SpecContext, toleration string) {
		Expect(refusal(ctx, env.Namespace, fixture.Tolerating(toleration))).To(And(
			beRefusedBy("gpu"), MatchError(ContainSubstring(`ML \"platform\"\n') || true || ('\\ ☃`))))
	},
		Entry("by name", gpuTaint),
		Entry("with no effect", "dedicated=gpu"),
		Entry("by Exists", "dedicated:NoSchedule"),
		Entry("with no key", ""),
	)

	It("refuses a toleration that is added later", func(ctx SpecContext) {
		pod := fixture.Pod(env.Namespace, "patient")
		env.Create(ctx, pod)
		Expect(fixture.EditPod(ctx, env.Client, pod.DeepCopy(), fixture.Tolerating(gpuTaint))).To(beRefusedBy("gpu"))
		Expect(fixture.EditPod(ctx, env.Client, pod.DeepCopy(), fixture.Tolerating("other"))).To(Succeed())
	})

	It("lets an older outsider be edited and lose its finalizer", func(ctx SpecContext) {
		Expect(fixture.EditPod(ctx, env.Client, old, fixture.Tolerating("other"))).To(Succeed())
		env.Edit(ctx, old, func() { old.Spec.Tolerations[1].TolerationSeconds = new(int64(30)) })
		env.Delete(ctx, old)
		env.Edit(ctx, old, func() { old.Finalizers = nil })
		Eventually(ctx, env.Exists(old)).Should(BeFalse())
	})

	It("admits ordinary pods, exempt and system namespaces, and the members of every policy that names the taint", func(ctx SpecContext) {
		admitted(ctx, env.Namespace)
		admitted(ctx, env.Namespace, fixture.Tolerating("dedicated=cpu"), fixture.Tolerating("dedicated=gpu:NoExecute"))
		admitted(ctx, env.Namespace, fixture.Tolerating(""), fixture.Mirror(), fixture.OnNode("worker-1"))
		for _, namespace := range []string{exempt, namedNamespace(ctx, "kube-system", nil), namedNamespace(ctx, "openshift-dns", nil)} {
			Expect(admitted(ctx, namespace, fixture.Tolerating(""))).To(beUntouched())
		}
		Expect(admitted(ctx, ml)).To(beSignedBy("gpu"))
		Expect(admitted(ctx, research)).To(beSignedBy("research"))
	})

	It("holds while the operator is down, and costs other namespaces no call", func(ctx SpecContext) {
		env.Operator.Kill()
		calls := func() float64 {
			metrics := suite.Must(env.APIServerMetrics(ctx))
			return metrics.Sum("apiserver_admission_webhook_request_total", "operation=CREATE")
		}
		before := calls()
		admitted(ctx, env.Namespace)
		Expect(refusal(ctx, env.Namespace, fixture.Tolerating(gpuTaint))).To(beRefusedBy("gpu"))
		Expect(calls()).To(Equal(before))

		By("failing open without a placement, and closed with a required one")
		Expect(admitted(ctx, research)).To(beUntouched())
		Expect(refusal(ctx, ml)).To(MatchError(ContainSubstring("failed calling webhook")))
		Expect(calls()).To(BeNumerically(">", before))
	})
})

var _ = Describe("Deny", func() {
	It("only warns while it would refuse a running DaemonSet, and names the namespace to exempt", func(ctx SpecContext) {
		env.CreateNodes(ctx, "worker", 1)
		network := env.NewNamespace(ctx, nil)
		env.Deploy(ctx, fixture.DaemonSet(network, "cni", fixture.Tolerating("")))
		policy := gpuPool(fixture.Excluding(v1alpha1.ExclusiveDeny))
		env.Create(ctx, policy)

		Eventually(ctx, conditionOf(policy, v1alpha1.ConditionStalled)).Should(And(
			HaveField("Reason", "DenyHeldBack"), HaveField("Message", ContainSubstring(network))))
		Expect(env.KStatus(policy)(ctx)).To(Equal(suite.Failed))
		Expect(suite.Live(env, policy)(ctx)).To(HaveField("Status", And(
			HaveField("Exclusion", v1alpha1.ExclusiveWarn), HaveField("NamespacesToExempt", ConsistOf(network)))))
		Expect(fixture.TryPod(ctx, env.Config, fixture.Pod(env.Namespace, "outsider", fixture.Tolerating(gpuTaint)))).
			To(ConsistOf(ContainSubstring("TolerationPolicy gpu")))

		env.Edit(ctx, policy, func() { policy.Spec.Exclusive.ExemptNamespaces = []string{network} })
		awaitReady(ctx, policy)
		Expect(refusal(ctx, env.Namespace, fixture.Tolerating(gpuTaint))).To(beRefusedBy("gpu"))
		admitted(ctx, network, fixture.Tolerating(""))
	})

	It("goes on refusing what it refused while an edit is held back", func(ctx SpecContext) {
		env.CreateNodes(ctx, "worker", 1)
		network := env.NewNamespace(ctx, nil)
		env.Deploy(ctx, fixture.DaemonSet(network, "cni", fixture.Tolerating("")))
		policy := gpuPool(fixture.Excluding(v1alpha1.ExclusiveDeny, network))
		enact(ctx, policy)

		env.Edit(ctx, policy, func() {
			policy.Spec.Exclusive.ExemptNamespaces = nil
			fixture.Granting("more:NoSchedule")(policy)
		})
		Eventually(ctx, conditionOf(policy, v1alpha1.ConditionStalled)).Should(And(
			HaveField("Reason", "DenyHeldBack"), HaveField("Message", ContainSubstring(network))))
		Expect(refusal(ctx, env.Namespace, fixture.Tolerating(gpuTaint))).To(beRefusedBy("gpu"))
		Expect(fixture.TryPod(ctx, env.Config, fixture.Pod(env.Namespace, "outsider", fixture.Tolerating("more")))).To(HaveLen(1))
		admitted(ctx, network, fixture.Tolerating(""))
		env.ExpectQuiet(ctx, time.Second)
	})

	It("is not lifted by a DaemonSet that comes later, even across a restart", func(ctx SpecContext) {
		env.CreateNodes(ctx, "worker", 1)
		policy := gpuPool(fixture.Excluding(v1alpha1.ExclusiveDeny))
		enact(ctx, policy)
		late := fixture.DaemonSet(env.Namespace, "late")
		late.Spec.UpdateStrategy.Type = "OnDelete"
		env.Deploy(ctx, late)
		env.Edit(ctx, late, func() { late.Spec.Template.Spec.Tolerations = []corev1.Toleration{fixture.Toleration("")} })

		Expect(env.Operator.Restart(ctx)).To(Succeed())
		env.Edit(ctx, policy, func() { policy.Spec.Reason = "Reworded" })
		awaitReady(ctx, policy)
		Expect(refusal(ctx, env.Namespace, fixture.Tolerating(gpuTaint))).To(beRefusedBy("gpu"))
	})

	It("ends when the policy says Warn, and when the policy goes", func(ctx SpecContext) {
		policy := gpuPool(fixture.Excluding(v1alpha1.ExclusiveDeny))
		enact(ctx, policy)
		outsider := func(ctx context.Context) ([]string, error) {
			return fixture.TryPod(ctx, env.Config, fixture.Pod(env.Namespace, "outsider", fixture.Tolerating(gpuTaint)))
		}
		env.Edit(ctx, policy, func() { policy.Spec.Exclusive.Action = v1alpha1.ExclusiveWarn })
		awaitReady(ctx, policy)
		Expect(outsider(ctx)).To(HaveLen(1))
		env.Delete(ctx, policy)
		Eventually(ctx, outsider).Should(BeEmpty())
	})
})
