package lease_test

import (
	"context"
	"maps"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

var _ = Describe("The blast radius", func() {
	var workers []string
	held := func(ctx context.Context) ([]string, error) { return heldOf(ctx, workers) }
	BeforeEach(func(ctx SpecContext) {
		workers = env.CreateNodes(ctx, "worker", 10, fixture.NodeLabel("pool", "workers"))
	})

	It("gives a lease for nine of ten nodes none of them, unless maxNodes says so", func(ctx SpecContext) {
		lease := fixture.Lease("wide", fixture.ForNodes(workers[:9]...), fixture.Tainting("drain:NoExecute"))
		env.Create(ctx, lease)
		Eventually(ctx, env.Lease("wide")).Should(suite.Reporting("Stalled", "BlastRadius", "wants 9 nodes", "3 of 10", "maxNodes"))
		Expect(held(ctx)).To(BeEmpty())
		env.EditLease(ctx, lease, fixture.MaxNodes("80%"))
		Eventually(ctx, env.Lease("wide")).Should(suite.Reporting("Stalled", "MaxNodes", "allows 8"))
		Expect(held(ctx)).To(BeEmpty())
		env.EditLease(ctx, lease, fixture.MaxNodes("9"))
		Eventually(ctx, held).Should(HaveLen(9))
	})

	DescribeTable("lets three of nine leases in at once, and the next when there is room",
		func(ctx SpecContext, disturb func() (heal func())) {
			history := env.RecordNodes(ctx)
			heal := disturb()
			var leases []*v1alpha1.NodeTaintLease
			for _, node := range workers[:9] {
				leases = append(leases, taintOn(node, node, "drain:NoExecute"))
			}
			env.Create(ctx, fixture.Objects(leases)...)
			Eventually(ctx, held).Should(HaveLen(3))
			Consistently(ctx, held).Should(HaveLen(3))
			heal()
			first := suite.Must(held(ctx))
			for _, lease := range leases {
				if !slices.Contains(first, lease.Name) {
					Eventually(ctx, env.Lease(lease.Name)).Should(suite.Reporting("Reconciling", "BlastRadius", "waiting for room", "3 of 10"))
				}
			}

			env.Delete(ctx, fixture.Lease(first[0]))
			Eventually(ctx, held).Should(And(HaveLen(3), Not(ContainElement(first[0]))))
			closed := map[string]bool{}
			for _, change := range history.Changes() {
				closed[change.Object.Name] = fixture.HasTaint(change.Object, "drain:NoSchedule")
				maps.DeleteFunc(closed, func(_ string, isClosed bool) bool { return !isClosed })
				Expect(len(closed)).To(BeNumerically("<=", 3))
			}
		},
		Entry("on a healthy network", func() func() { return func() {} }),
		Entry("when replies are lost and the watch shows nothing", func() func() {
			env.Operator.Proxy.HoldWatches("nodes")
			env.Operator.Proxy.On("patch", "nodes", cluster.Action{LoseReply: true})
			return env.Operator.Proxy.Heal
		}),
	)

	It("needs no slot for a node that is down", func(ctx SpecContext) {
		env.Create(ctx, fixture.Lease("full", fixture.ForNodes(workers[:3]...), fixture.Cordoning()))
		Eventually(ctx, held).Should(HaveLen(3))
		env.Create(ctx, taintOn("fourth", "worker-4", "drain:NoExecute"))
		Eventually(ctx, env.Lease("fourth")).Should(suite.Reporting("Reconciling", "BlastRadius"))
		Expect(fixture.MakeNotReady(ctx, env.Client, "worker-4")).To(Succeed())
		Eventually(ctx, held).Should(HaveLen(4))
	})

	It("judges an edit that makes a lease evict, and keeps what the lease had", func(ctx SpecContext) {
		lease := fixture.Lease("wide", fixture.ForNodes(workers[:9]...), fixture.Tainting("tier:NoSchedule"))
		env.Create(ctx, lease)
		Eventually(ctx, held).Should(HaveLen(9))
		env.EditLease(ctx, lease, fixture.Tainting("drain:NoExecute"))
		Eventually(ctx, env.Lease("wide")).Should(suite.Reporting("Stalled", "BlastRadius"))
		Consistently(ctx, env.Taints("worker-1")).WithTimeout(time.Second).Should(ConsistOf("tier:NoSchedule"))
	})

	It("holds one control-plane node at a time, and none while another is down", func(ctx SpecContext) {
		masters := env.CreateNodes(ctx, "master", 3, fixture.ControlPlane())
		env.Create(ctx, fixture.Lease("two", fixture.ForNodes(masters[:2]...), fixture.Cordoning(), fixture.MaxNodes("100%")))
		Eventually(ctx, env.Lease("two")).Should(suite.Reporting("Stalled", "ControlPlane"))
		first := taintOn("first", "master-1", "drain:NoExecute")
		env.Create(ctx, first)
		env.Delete(ctx, fixture.Lease("two"))
		env.HeldSince(ctx, "master-1", "first")
		Expect(fixture.MakeNotReady(ctx, env.Client, "master-3")).To(Succeed())
		env.Create(ctx, taintOn("second", "master-2", "drain:NoExecute"))
		Eventually(ctx, env.Lease("second")).Should(suite.Reporting("Reconciling", "ControlPlane", "master-1"))

		env.Delete(ctx, first)
		Eventually(ctx, env.Lease("second")).Should(suite.Reporting("Reconciling", "ControlPlane", "master-3"))
		Expect(heldOf(ctx, masters)).To(BeEmpty())
		Expect(fixture.MakeReady(ctx, env.Client, "master-3")).To(Succeed())
		env.HeldSince(ctx, "master-2", "second")
	})

	It("counts a control-plane node that comes back under a paused lease", func(ctx SpecContext) {
		env.CreateNodes(ctx, "master", 3, fixture.ControlPlane())
		Expect(fixture.MakeNotReady(ctx, env.Client, "master-1")).To(Succeed())
		first := fixture.Lease("first", fixture.ForNodes("master-1"), fixture.Cordoning())
		env.Create(ctx, first)
		env.HeldSince(ctx, "master-1", "first")
		env.EditLease(ctx, first, fixture.LeaseAnnotation(v1alpha1.PausedAnnotation, "true"))
		Eventually(ctx, env.Lease("first")).Should(suite.Reporting("Ready", "Held", "paused"))
		env.Create(ctx, fixture.Lease("second", fixture.ForNodes("master-2"), fixture.Cordoning()))
		Expect(fixture.MakeReady(ctx, env.Client, "master-1")).To(Succeed())
		Consistently(ctx, func(ctx context.Context) ([]string, error) { return heldOf(ctx, []string{"master-2"}) }).Should(BeEmpty())

		env.Delete(ctx, first)
		env.HeldSince(ctx, "master-2", "second")
	})

	It("holds back a NoSchedule selector that would close every open node", func(ctx SpecContext) {
		env.Create(ctx, fixture.Node("closed", fixture.Tainted("infra:NoSchedule")))
		env.Create(ctx, fixture.Lease("all", fixture.Selecting("pool", "workers"), fixture.Tainting("typo:NoSchedule")))
		Eventually(ctx, env.Lease("all")).Should(suite.Reporting("Stalled", "LastOpenNode"))
		Expect(held(ctx)).To(BeEmpty())
		env.Create(ctx, fixture.Node("spare"))
		Eventually(ctx, held).Should(HaveLen(10))
	})

	It("stops counting a drained pool, and gives it every node that joins, across a restart", func(ctx SpecContext) {
		env.CreateNodes(ctx, "gpu", 2, fixture.NodeLabel("pool", "gpu"))
		env.Create(ctx, fixture.Lease("gpu", fixture.Selecting("pool", "gpu"), fixture.Tainting("gpu:NoExecute"), fixture.Permanent()))
		Eventually(ctx, env.Lease("gpu")).Should(suite.Reporting("Ready", "Drained"))
		Expect(env.Taints("gpu-1")(ctx)).To(ConsistOf("gpu:NoExecute"))
		env.Create(ctx, fixture.Lease("full", fixture.ForNodes(workers[:3]...), fixture.Cordoning()))
		Eventually(ctx, held).Should(HaveLen(3))

		env.Operator.Kill()
		joined := env.CreateNodes(ctx, "more-gpu", 8, fixture.NodeLabel("pool", "gpu"))
		Expect(env.Operator.Start(ctx)).To(Succeed())
		Eventually(ctx, heldOf).WithArguments(joined).Should(HaveLen(8))
	})
})
