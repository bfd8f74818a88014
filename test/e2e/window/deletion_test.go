package window_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

var _ = Describe("A deleted window", func() {
	It("begins no node while a finalizer keeps the object", func(ctx SpecContext) {
		w := open(ctx, "patch", env.CreateNodes(ctx, "worker", 2), v1alpha1.DoneManual,
			func(w *window) { w.Finalizers = []string{"example.com/keep"} })
		DeferCleanup(func(ctx SpecContext) { edit(ctx, w, func(w *window) { w.Finalizers = nil }) })
		await(ctx, w, at("worker-1", v1alpha1.StageWorking))
		Expect(env.Client.Delete(ctx, w)).To(Succeed())
		finish(ctx, w, "worker-1")
		Eventually(ctx, leases).Should(BeEmpty())
		Consistently(taken).Should(HaveLen(1))
	})

	It("releases a draining node, keeps one that is being worked on, and repeats nothing when it is made again", func(ctx SpecContext) {
		all := env.CreateNodes(ctx, "worker", 4)[:3]
		unpin := pin(ctx, "worker-3")
		w := open(ctx, "patch", all, v1alpha1.DoneManual, fixture.AtATime("2"))
		finish(ctx, w, "worker-1")
		await(ctx, w, at("worker-2", v1alpha1.StageWorking), at("worker-3", v1alpha1.StageDraining))
		Eventually(ctx, env.Node("worker-3")).Should(Satisfy(held))

		env.Delete(ctx, w)
		Eventually(ctx, env.Node("worker-3")).ShouldNot(Satisfy(held))
		Consistently(ctx, env.Node("worker-2")).Should(Satisfy(held))

		unpin()
		again := open(ctx, "patch", all, v1alpha1.DoneDrained, fixture.AtATime("2"))
		await(ctx, again, HaveField("Status.Nodes", v1alpha1.WindowNodeCounts{Total: 3, Done: 2, InProgress: 1}))
		Expect(taken()).To(ConsistOf("worker-1", "worker-2", "worker-3", "worker-3"))

		By("finishing the last node with no window at all")
		env.Delete(ctx, again)
		finish(ctx, again, "worker-2")
		Eventually(ctx, leases).Should(BeEmpty())
		restored := open(ctx, "patch", all, v1alpha1.DoneDrained, fixture.OpenFrom(w.Spec.Schedule.StartTime.Get(), "1h"))
		await(ctx, restored, suite.InPhase(v1alpha1.WindowCompleted))
		Expect(taken()).To(HaveLen(4))
	})
})
