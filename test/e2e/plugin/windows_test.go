package plugin_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

func atWorkOn(node string) OmegaMatcher {
	return HaveField("Status.Turns", ConsistOf(And(HaveField("Node", node), HaveField("Stage", v1alpha1.StageWorking), HaveField("Failed", false))))
}

var _ = Describe("Steering a window", func() {
	It("takes the nodes in the order of the preview, each until it is said to be done", func(ctx SpecContext) {
		env.Create(ctx, fixture.Node("a", fixture.InZone("2")), fixture.Node("b", fixture.InZone("1"), fixture.ControlPlane()), fixture.Node("c", fixture.InZone("1")))
		window := fixture.Window("patch", []string{"a", "b", "c"}, v1alpha1.DoneManual, fixture.ZoneByZone())
		order := plan(ctx, window).Nodes
		Expect(order).To(Equal([]string{"c", "a", "b"}))

		env.Create(ctx, window)
		Eventually(ctx, suite.Live(env, window)).Should(atWorkOn("c"))
		follower := start(ctx, "", "status window/patch --watch")
		Expect(succeeds(ctx, "calendar -o ics")).To(ContainSubstring("SUMMARY:Maintenance: patch\r\n"))
		Expect(ends(ctx, 2, "release c")).To(ContainSubstring("may be half repaired"))
		Expect(ends(ctx, 2, "done a")).To(ContainSubstring(`no window has node "a" in hand`))
		for _, node := range order {
			Eventually(ctx, suite.Live(env, window)).Should(atWorkOn(node))
			Expect(follower).NotTo(gexec.Exit())
			succeeds(ctx, "done "+node)
		}
		Eventually(ctx, follower).Should(gexec.Exit(0))
		Expect(string(follower.Out.Contents())).To(ContainSubstring("3 of 3 nodes done"))
	})

	It("takes no word that the work is done while the node drains, and retries or skips a failed turn", func(ctx SpecContext) {
		env.CreateNodes(ctx, "worker", 3)
		pod := fixture.Pod(env.Namespace, "bare", fixture.OnNode("worker-1"))
		env.Deploy(ctx, pod)
		window := fixture.Window("patch", []string{"worker-1"}, v1alpha1.DoneManual, fixture.WorkTimeout("1s"))
		env.Create(ctx, window)
		Eventually(ctx, env.Holders("worker-1")).ShouldNot(BeEmpty())
		Expect(ends(ctx, 2, "done worker-1")).To(ContainSubstring("still draining"))

		env.Delete(ctx, pod)
		Eventually(ctx, suite.Live(env, window)).Should(suite.InPhase(v1alpha1.WindowHalted))
		Expect(ends(ctx, 1, "status patch -w")).To(ContainSubstring("needs a person"))
		succeeds(ctx, "done worker-1 --retry")
		Eventually(ctx, env.Events(window)).Should(suite.Including("NodeRetried"))
		Eventually(ctx, env.Lease("patch-worker-1")).Should(HaveField("Annotations", HaveKeyWithValue(v1alpha1.TurnAnnotation, And(ContainSubstring(`"retries":1`), ContainSubstring(`"failure"`)))))
		succeeds(ctx, "done worker-1 --skip")
		Eventually(ctx, env.Events(window)).Should(suite.Including("NodeSkipped"))
	})
})
