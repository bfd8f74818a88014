package pool_test

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

var _ = Describe("A kubelet", Ordered, func() {
	var kubelet client.Client
	beRefused := MatchError(ContainSubstring("a node may not add, change or remove taintkeeper.io/ annotations"))
	kubeletOf := func(node string) client.Client {
		config := suite.Must(env.UserConfig("system:node:"+node, "system:nodes"))
		return suite.Must(client.New(config, client.Options{}))
	}
	exempt := fixture.NodeAnnotation(v1alpha1.ExemptAnnotation, "true")

	BeforeAll(func(ctx SpecContext) {
		env.CreateNodes(ctx, "worker", 2)
		env.Create(ctx, fixture.Lease("disk", fixture.ForNodes("worker-1"), fixture.Tainting("disk:NoSchedule")))
		Eventually(ctx, env.Taints("worker-1")).ShouldNot(BeEmpty())
		kubelet = kubeletOf("worker-1")
		Eventually(ctx, func(ctx context.Context) error {
			return fixture.EditNode(ctx, client.NewDryRunClient(kubelet), "worker-1", exempt)
		}).Should(beRefused)
	})

	DescribeTable("is refused, on the node and through its status, when it", func(ctx SpecContext, change fixture.NodeOption) {
		Expect(fixture.EditNode(ctx, kubelet, "worker-1", change)).To(beRefused)
		node := fixture.Node("worker-1")
		Expect(fixture.EditStatus(ctx, kubelet, node, func() { change(node) })).To(beRefused)
	},
		Entry("marks itself exempt", exempt),
		Entry("edits its ledger", fixture.NodeAnnotation(v1alpha1.LedgerAnnotation, "{}")),
		Entry("removes its ledger", fixture.NodeOption(func(n *corev1.Node) { n.Annotations = nil })),
	)

	It("cannot register as exempt, but can register", func(ctx SpecContext) {
		joining := kubeletOf("worker-3")
		Expect(joining.Create(ctx, fixture.Node("worker-3", exempt))).To(beRefused)
		Expect(joining.Create(ctx, fixture.Node("worker-3"))).To(Succeed())
	})

	It("can write all else, and an administrator can write ours", func(ctx SpecContext) {
		Expect(fixture.EditNode(ctx, kubelet, "worker-1", fixture.NodeAnnotation("example.com/rack", "7"))).To(Succeed())
		Expect(fixture.Reboot(ctx, kubelet, "worker-1")).To(Succeed())
		Expect(fixture.Reboot(ctx, kubeletOf("worker-2"), "worker-2")).To(Succeed())
		Expect(fixture.EditNode(ctx, env.Client, "worker-1", exempt)).To(Succeed())
	})
})
