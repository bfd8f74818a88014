package lease_test

import (
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

var _ = Describe("A lease's life", func() {
	BeforeEach(func(ctx SpecContext) { env.CreateNodes(ctx, "worker", 3) })

	It("holds from its start to its end, says so everywhere, and never has its spec written", func(ctx SpecContext) {
		history := env.RecordNodes(ctx)
		start := time.Now().Add(3 * time.Second).Truncate(time.Second)
		suite.Must(env.KubectlWithInput(ctx, manifest("duration: 8s", "cordon: true", "startTime: "+start.Format(time.RFC3339),
			"taints: [{key: disk, value: nvme0, effect: NoSchedule}]"), "apply", "--server-side", "-f", "-"))
		applied := suite.Must(env.Lease("written")(ctx))

		Eventually(ctx, env.Lease("written")).Should(And(suite.InPhase(v1alpha1.LeaseActive), suite.Reporting("Ready", "Held")))
		Expect(env.Kubectl(ctx, "get", "ntl")).To(MatchRegexp(`written +sre +Active +True +1 +20`))
		Expect(env.Node("worker-1")(ctx)).To(HaveField("Annotations", HaveKeyWithValue(v1alpha1.LedgerAnnotation,
			And(ContainSubstring(`"owner":"sre"`), ContainSubstring(start.Add(8*time.Second).UTC().Format(time.RFC3339))))))
		metrics := suite.Must(env.Operator.Metrics(ctx))
		Expect(metrics.Sum("taintkeeper_nodes_held")).To(BeEquivalentTo(1))
		Expect(metrics.Sum("taintkeeper_leases", "phase=Active")).To(BeEquivalentTo(1))
		Expect(metrics.Sum("taintkeeper_lease_expiration_timestamp_seconds", "lease=written", "owner=sre")).To(BeEquivalentTo(start.Unix() + 8))

		Eventually(ctx, env.Lease("written")).Should(suite.Reporting("Expired", "Expired"))
		Expect(env.Node("worker-1")(ctx)).To(HaveField("Spec.Unschedulable", false))
		Eventually(ctx, env.Node("worker-1")).Should(suite.Untouched())
		Expect(env.KStatus(applied)(ctx)).To(Equal(suite.Current))
		Expect(env.Lease("written")(ctx)).To(And(HaveField("Generation", int64(1)), HaveField("Spec", Equal(applied.Spec))))

		tainted := false
		on := suite.Await(ctx, history, func(c fixture.Change[*corev1.Node]) bool { return fixture.HasTaint(c.Object, "disk=nvme0:NoSchedule") })
		off := suite.Await(ctx, history, func(c fixture.Change[*corev1.Node]) bool {
			tainted = tainted || c.Object == on.Object
			return tainted && c.Object.Name == "worker-1" && !fixture.HasTaint(c.Object, "disk=nvme0:NoSchedule")
		})
		Expect(on.At).To(BeTemporally(">=", start))
		Expect(off.At).To(BeTemporally(">=", start.Add(8*time.Second)))
		Eventually(ctx, env.Events(applied)).Should(And(suite.Including("Active"), suite.Including("Expired")))
		Eventually(ctx, env.Events(on.Object)).Should(And(suite.Including("Held", "written", "sre"), suite.Including("Released")))
	})

	It("stays inert once expired, however often it is applied", func(ctx SpecContext) {
		apply := func() {
			suite.Must(env.KubectlWithInput(ctx, manifest("duration: 2s"), "apply", "-f", "-"))
		}
		apply()
		Eventually(ctx, env.Lease("written")).Should(suite.InPhase(v1alpha1.LeaseExpired))
		history := env.RecordNodes(ctx)
		env.Create(ctx, taintOn("past", "worker-2", "old:NoExecute", fixture.Until(time.Now().Add(-time.Hour)), fixture.HoldingOnExpiry()))
		apply()
		apply()
		Eventually(ctx, env.Lease("past")).Should(And(suite.InPhase(v1alpha1.LeaseExpired), suite.Reporting("Ready", "Expired")))
		env.ExpectQuiet(ctx, suite.Steady)
		Expect(history.Changes()).To(HaveEach(HaveField("Object", suite.Untouched())))
	})

	It("is Overdue under onExpiry: Hold, and is renewed with no taint coming off", func(ctx SpecContext) {
		history := env.RecordNodes(ctx)
		lease := taintOn("repair", "worker-1", "repair:NoSchedule", fixture.HoldingOnExpiry())
		lease.Spec.DeleteAfter = "0s"
		env.Create(ctx, lease)
		since := env.HeldSince(ctx, "worker-1", "repair")
		env.EditLease(ctx, lease, fixture.Lasting("1s"))
		Eventually(ctx, env.Lease("repair")).Should(And(suite.InPhase(v1alpha1.LeaseOverdue), suite.Reporting("Stalled", "Overdue")))
		Expect(env.KStatus(lease)(ctx)).To(Equal(suite.Failed))

		env.EditLease(ctx, lease, fixture.Lasting("2w"))
		Eventually(ctx, env.KStatus(lease)).Should(Equal(suite.Current))
		Expect(env.HeldSince(ctx, "worker-1", "repair")).To(Equal(since))
		expectUnbroken(history, "worker-1", "repair:NoSchedule")
	})

	It("is not released for an expiry that only a lagging watch still shows", func(ctx SpecContext) {
		history := env.RecordNodes(ctx)
		end := time.Now().Add(6 * time.Second)
		lease := taintOn("renewed", "worker-1", "repair:NoSchedule", fixture.Until(end))
		env.Create(ctx, lease)
		env.HeldSince(ctx, "worker-1", "renewed")
		catchUp := env.Operator.Proxy.HoldWatches("nodetaintleases")
		env.EditLease(ctx, lease, fixture.Lasting("1h"))
		Eventually(func() cluster.Requests {
			return env.Requests().Of("get", "nodetaintleases").Since(end.Add(-time.Second))
		}).ShouldNot(BeEmpty())
		catchUp()
		expectUnbroken(history, "worker-1", "repair:NoSchedule")
	})

	It("is deleted deleteAfter its end", func(ctx SpecContext) {
		lease := taintOn("brief", "worker-1", "brief:NoSchedule", fixture.Lasting("1s"))
		lease.Spec.DeleteAfter = "2s"
		env.Create(ctx, lease)
		Eventually(ctx, env.Exists(lease)).Should(BeFalse())
		Expect(time.Now()).To(BeTemporally(">=", lease.CreationTimestamp.Add(3*time.Second)))
		Expect(env.Node("worker-1")(ctx)).To(suite.Untouched())
	})

	It("follows edits of its taints and nodes", func(ctx SpecContext) {
		lease := taintOn("edited", "worker-1", "tier=a:NoSchedule")
		env.Create(ctx, lease)
		Eventually(ctx, env.Taints("worker-1")).Should(ConsistOf("tier=a:NoSchedule"))
		env.Edit(ctx, lease, func() { lease.Spec.Taints[0].Value = "b" })
		Eventually(ctx, env.Taints("worker-1")).Should(ConsistOf("tier=b:NoSchedule"))
		env.EditLease(ctx, lease, fixture.ForNodes("worker-2"), fixture.Tainting("slow:PreferNoSchedule"))
		Eventually(ctx, env.Taints("worker-2")).Should(ConsistOf("tier=b:NoSchedule", "slow:PreferNoSchedule"))
		Eventually(ctx, env.Node("worker-1")).Should(suite.Untouched())
	})

	It("says when it has no node, and takes one when it appears", func(ctx SpecContext) {
		env.Create(ctx, taintOn("named", "late", "named:NoSchedule"),
			fixture.Lease("selecting", fixture.Selecting("pool", "gpu"), fixture.Tainting("gpu:NoSchedule")))
		Eventually(ctx, env.Lease("named")).Should(And(suite.InPhase(v1alpha1.LeasePending), suite.BlockedBy(v1alpha1.BlockNodeNotFound, "late")))
		Eventually(ctx, env.Lease("selecting")).Should(suite.Reporting("Ready", "NoNodesMatch"))

		env.Create(ctx, fixture.Node("late", fixture.NodeLabel("pool", "gpu")))
		Eventually(ctx, env.Taints("late")).Should(ConsistOf("named:NoSchedule", "gpu:NoSchedule"))
		Eventually(ctx, env.Lease("named")).Should(suite.Reporting("Ready", "Held"))
	})

	It("is not Drained while a node that it names is missing", func(ctx SpecContext) {
		env.Create(ctx, fixture.Lease("typo", fixture.ForNodes("worker-1", "worker-22"), fixture.Tainting("a:NoExecute")))
		Eventually(ctx, env.Lease("typo")).Should(And(HaveField("Status.Nodes.Drained", int32(1)), Not(suite.Reporting("Drained", "Drained"))))
	})

	It("is not released when only a lagging watch lacks it", func(ctx SpecContext) {
		history := env.RecordNodes(ctx)
		lease := taintOn("unseen", "worker-1", "a:NoSchedule")
		env.Create(ctx, lease.DeepCopy())
		env.HeldSince(ctx, "worker-1", "unseen")
		var replaced sync.Once
		env.Operator.Proxy.Intercept(func(r cluster.Request) cluster.Action {
			if r.Is("get", "nodetaintleases") {
				replaced.Do(func() {
					defer GinkgoRecover()
					env.Operator.Proxy.HoldWatches("nodetaintleases")
					env.Create(ctx, lease)
				})
			}
			return cluster.Action{}
		})
		env.Delete(ctx, fixture.Lease("unseen"))
		Eventually(func() int { return len(env.Requests().Of("get", "nodetaintleases")) }).Should(BeNumerically(">", 1))
		expectUnbroken(history, "worker-1", "a:NoSchedule")
	})

	It("judges afresh a new node that has the name of a deleted one", func(ctx SpecContext) {
		env.EditNode(ctx, "worker-1", fixture.NodeLabel("pool", "old"))
		env.Create(ctx, taintOn("named", "worker-1", "named:NoExecute"),
			fixture.Lease("selecting", fixture.Selecting("pool", "old"), fixture.Tainting("old:NoSchedule")))
		Eventually(ctx, env.Holders("worker-1")).Should(ConsistOf("named", "selecting"))
		first := env.HeldSince(ctx, "worker-1", "named")

		env.Delete(ctx, fixture.Node("worker-1"))
		Eventually(ctx, env.Lease("named")).Should(suite.BlockedBy(v1alpha1.BlockNodeNotFound))
		env.Create(ctx, fixture.Node("worker-1"))
		Expect(env.HeldSince(ctx, "worker-1", "named")).To(BeTemporally(">", first))
		Eventually(ctx, env.Taints("worker-1")).Should(ConsistOf("named:NoSchedule", "named:NoExecute"))
	})

	DescribeTable("does not replay a drain that a tool may have made again",
		func(ctx SpecContext, label, tool string) {
			lease := taintOn("from-git", "worker-1", "drain:NoExecute")
			lease.Labels = map[string]string{label: "Helm"}
			env.Create(ctx, lease)
			Eventually(ctx, env.Lease("from-git")).Should(suite.Reporting("Stalled", "NeedsStartTime", tool, "startTime or expirationTime"))
			Expect(env.Node("worker-1")(ctx)).To(suite.Untouched())

			env.EditLease(ctx, lease, fixture.StartingAt(time.Now()))
			Eventually(ctx, env.Holders("worker-1")).Should(ConsistOf("from-git"))
		},
		Entry(nil, "argocd.argoproj.io/instance", "Argo CD"),
		Entry(nil, "kustomize.toolkit.fluxcd.io/name", "Flux"),
		Entry(nil, "app.kubernetes.io/managed-by", "Helm"),
		Entry(nil, "velero.io/restore-name", "Velero"),
	)

	It("takes no node and leaves its taints while paused, even past its end", func(ctx SpecContext) {
		lease := taintOn("paused", "worker-1", "repair:NoSchedule")
		env.Create(ctx, lease)
		env.HeldSince(ctx, "worker-1", "paused")
		env.EditLease(ctx, lease, fixture.LeaseAnnotation(v1alpha1.PausedAnnotation, "true"), fixture.ForNodes("worker-2"))
		Eventually(ctx, env.Lease("paused")).Should(suite.Reporting("Reconciling", "Paused"))
		env.EditLease(ctx, lease, fixture.Lasting("1s"))
		Eventually(ctx, env.Lease("paused")).Should(suite.InPhase(v1alpha1.LeaseOverdue))
		Expect(heldOf(ctx, []string{"worker-1", "worker-2"})).To(ConsistOf("worker-1"))

		env.EditLease(ctx, lease, fixture.LeaseAnnotation(v1alpha1.PausedAnnotation, "false"))
		Eventually(ctx, env.Node("worker-1")).Should(suite.Untouched())
	})

	It("frees an exempt node from all but permanent leases", func(ctx SpecContext) {
		env.Create(ctx, taintOn("timed", "worker-1", "timed:NoSchedule"), taintOn("pool", "worker-1", "pool:NoSchedule", fixture.Permanent()))
		Eventually(ctx, env.Holders("worker-1")).Should(HaveLen(2))
		env.EditNode(ctx, "worker-1", fixture.NodeAnnotation(v1alpha1.ExemptAnnotation, "true"))
		Eventually(ctx, env.Taints("worker-1")).Should(ConsistOf("pool:NoSchedule"))
		Eventually(ctx, env.Lease("timed")).Should(suite.Reporting("Ready", "NodesExempt"))
	})

	It("adds out-of-service only while the node is not Ready", func(ctx SpecContext) {
		const outOfService = "node.kubernetes.io/out-of-service=nodeshutdown:NoExecute"
		env.Create(ctx, taintOn("dead", "worker-1", outOfService, fixture.InMode(v1alpha1.ModeImmediate)))
		Eventually(ctx, env.Lease("dead")).Should(suite.Reporting("Stalled", "NodeIsReady"))
		Expect(env.Node("worker-1")(ctx)).To(suite.Untouched())
		Expect(fixture.MakeDead(ctx, env.Client, "worker-1")).To(Succeed())
		Eventually(ctx, env.Taints("worker-1")).Should(ContainElement(outOfService))
	})
})
