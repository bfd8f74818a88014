package pool_test

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

var _ = Describe("The sample", Ordered, func() {
	const tenantLabel = "node-restriction.kubernetes.io/tenant"

	BeforeAll(func(ctx SpecContext) {
		env.CreateNodes(ctx, "plain", 2)
		env.CreateNodes(ctx, "gpu", 1, fixture.NodeLabel("pool", "gpu"))
		env.CreateNodes(ctx, "infra", 1, fixture.NodeLabel("node-role.kubernetes.io/infra", ""))
		env.CreateNodes(ctx, "blue", 1, fixture.NodeLabel(tenantLabel, "blue"))
		env.CreateNodes(ctx, "green", 1, fixture.NodeLabel(tenantLabel, "green"))
		Expect(env.Kubectl(ctx, "apply", "--server-side",
			"-f", "config/samples/pool-gpu.yaml", "-f", "config/samples/pool-tenants.yaml",
			"-f", "config/samples/pool-infra.yaml", "-f", "config/samples/tolerationpolicy-tiers.yaml")).NotTo(BeEmpty())
		var policies v1alpha1.TolerationPolicyList
		Expect(env.Client.List(ctx, &policies)).To(Succeed())
		for i := range policies.Items {
			awaitReady(ctx, &policies.Items[i])
		}
		for node, taint := range map[string]string{
			"gpu-1": gpuTaint, "infra-1": "node-role.kubernetes.io/infra:NoSchedule",
			"blue-1": "example.com/tenant=blue:NoExecute", "green-1": "example.com/tenant=green:NoExecute",
		} {
			Eventually(ctx, env.Taints(node)).Should(ConsistOf(taint))
		}
	})

	It("pools leave ordinary pods on ordinary nodes", func(ctx SpecContext) {
		Expect(nodesOf(ctx, env.Namespace, "web")).To(HaveEach(HavePrefix("plain-")))
	})

	It("GPU pool is for its team alone", func(ctx SpecContext) {
		Expect(nodesOf(ctx, env.NewNamespace(ctx, fixture.Team("ml")), "train")).To(HaveEach("gpu-1"))
		Expect(refusal(ctx, env.Namespace, fixture.Tolerating(gpuTaint))).To(beRefusedBy("gpu-pool"))
		admitted(ctx, namedNamespace(ctx, "monitoring", nil), fixture.Tolerating(gpuTaint))
	})

	It("tenants each keep to their own nodes", func(ctx SpecContext) {
		blue, green := env.NewNamespace(ctx, map[string]string{"tenant": "blue"}), env.NewNamespace(ctx, map[string]string{"tenant": "green"})
		Expect(nodesOf(ctx, blue, "shop")).To(HaveEach("blue-1"))
		Expect(nodesOf(ctx, green, "shop")).To(HaveEach("green-1"))
		Expect(refusal(ctx, blue, fixture.Tolerating("example.com/tenant"))).To(beRefusedBy("tenant-green"))

		intruder := fixture.Pod(env.Namespace, "intruder", fixture.OnNode("blue-1"))
		env.Create(ctx, intruder)
		Eventually(ctx, env.Exists(intruder)).Should(BeFalse())
	})

	It("infrastructure nodes draw shared services, which can spill over", func(ctx SpecContext) {
		ingress := namedNamespace(ctx, "ingress", nil)
		pod := fixture.Pod(ingress, "router")
		env.Deploy(ctx, pod)
		Expect(pod.Spec.NodeName).To(Equal("infra-1"))
		env.EditNode(ctx, "infra-1", fixture.Cordoned())
		Eventually(ctx, env.Taints("infra-1")).Should(ContainElement(HavePrefix(corev1.TaintNodeUnschedulable)))
		Expect(nodesOf(ctx, ingress, "spare")).To(HaveEach(HavePrefix("plain-")))
		Expect(fixture.TryPod(ctx, env.Config, fixture.Pod(env.Namespace, "outsider", fixture.Tolerating("node-role.kubernetes.io/infra")))).
			To(ConsistOf(ContainSubstring("TolerationPolicy infra")))
	})

	DescribeTable("tiers set the time that counts", func(ctx context.Context, tier string, seconds int) {
		pod := admitted(ctx, env.NewNamespace(ctx, map[string]string{"tier": tier}))
		Expect(stayUnder(pod, corev1.TaintNodeNotReady)).To(BeEquivalentTo(seconds))
		Expect(stayUnder(pod, corev1.TaintNodeUnreachable)).To(BeEquivalentTo(seconds))
	},
		Entry("for ever for core services", "core", -1),
		Entry("for business", "business", 600),
		Entry("for batch", "batch", 120),
	)
})
