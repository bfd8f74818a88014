package lease_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

var _ = Describe("The last slot", func() {
	cordon := func(name, node string, options ...fixture.LeaseOption) *v1alpha1.NodeTaintLease {
		return fixture.Lease(name, append(options, fixture.ForNodes(node), fixture.Cordoning())...)
	}
	BeforeEach(func(ctx SpecContext) { env.CreateNodes(ctx, "worker", 3) })

	It("is not granted again by a new leader whose watch lags", func(ctx SpecContext) {
		env.Operator.Kill()
		older := cordon("a-older", "worker-2", fixture.LeaseAnnotation(v1alpha1.PausedAnnotation, "true"))
		env.Create(ctx, older)
		leader := env.StartReplica(ctx, cluster.OperatorOptions{LeaderElect: true})
		env.Create(ctx, taintOn("probe", "worker-3", "a:PreferNoSchedule"))
		env.HeldSince(ctx, "worker-3", "probe")
		successor := env.StartReplica(ctx, cluster.OperatorOptions{Proxy: true, LeaderElect: true})
		successor.Proxy.HoldWatches("nodes")
		env.Create(ctx, cordon("b-younger", "worker-1"))
		env.HeldSince(ctx, "worker-1", "b-younger")

		Expect(leader.Stop(ctx)).To(Succeed())
		env.EditLease(ctx, older, fixture.LeaseAnnotation(v1alpha1.PausedAnnotation, "false"))
		env.Create(ctx, taintOn("taken-over", "worker-3", "b:PreferNoSchedule"))
		env.HeldSince(ctx, "worker-3", "taken-over")

		Consistently(ctx, env.Holders("worker-2")).WithTimeout(8 * time.Second).Should(BeEmpty())
	})

	It("is needed for a node whose earlier write was dropped", func(ctx SpecContext) {
		began, dropped := time.Now(), cordon("dropped", "worker-1")
		env.Operator.Proxy.On("patch", "nodes", cluster.Action{Drop: true})
		env.Create(ctx, dropped)
		Eventually(patchesSince).WithArguments(began).ShouldNot(BeEmpty())
		env.Delete(ctx, dropped)
		env.ExpectQuiet(ctx, time.Second)
		env.Operator.Proxy.Heal()
		env.Create(ctx, cordon("own-limit", "worker-2", fixture.MaxNodes("1")))
		env.HeldSince(ctx, "worker-2", "own-limit")

		env.Create(ctx, cordon("late", "worker-1"))

		Consistently(ctx, env.Holders("worker-1")).Should(BeEmpty())
	})

	It("is needed for a node that was shared when it was granted, and has been released since", func(ctx SpecContext) {
		leaving := cordon("leaving", "worker-1", fixture.MaxNodes("1"))
		env.Create(ctx, leaving, cordon("staying", "worker-2", fixture.MaxNodes("1")))
		env.HeldSince(ctx, "worker-1", "leaving")
		env.HeldSince(ctx, "worker-2", "staying")
		env.ExpectQuiet(ctx, time.Second)
		began := time.Now()
		undelay := env.Operator.Proxy.On("patch", "nodes", cluster.Action{Delay: 2 * time.Second})
		env.Delete(ctx, leaving)
		Eventually(patchesSince).WithArguments(began).ShouldNot(BeEmpty())
		undelay()

		env.Create(ctx, cordon("sharing", "worker-1"))

		Consistently(ctx, env.Holders("worker-1")).WithTimeout(5 * time.Second).ShouldNot(ContainElement("sharing"))
		Expect(env.Node("worker-1")(ctx)).To(suite.Untouched())
	})
})
