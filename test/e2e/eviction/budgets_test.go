package eviction_test

import (
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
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

var _ = Describe("Budgets", func() {
	It("keep a pod, and the real taint away, until the moment they open", func(ctx SpecContext) {
		db, budget := guarded(ctx, "db")
		lease := drain(ctx)
		Eventually(ctx, env.Lease("disk")).Should(HaveField("Status.Blockers", ConsistOf(And(
			HaveField("Node", "worker-1"), HaveField("Pod", env.Namespace+"/db"), HaveField("Budget", env.Namespace+"/db"),
			HaveField("Message", ContainSubstring("(1 of 1 must stay); add a replica"))))))
		Expect(env.KStatus(lease)(ctx)).To(Equal(suite.InProgress))
		Consistently(ctx, env.Taints("worker-1")).Should(ConsistOf(closing))
		Expect(suite.Live(env, db)(ctx)).To(running())
		Expect(evictionsOf("db")).To(Or(HaveLen(1), HaveLen(2)), "it is asked once, and then not hammered")
		metrics := suite.Must(env.Operator.Metrics(ctx))
		Expect(metrics.Sum("taintkeeper_pods_blocked", "lease=disk", "reason=DisruptionBudget")).To(BeEquivalentTo(1))

		By("opening the budget just after a refusal, when no timer is due for ten seconds")
		asked := len(evictionsOf("db"))
		Expect(env.Operator.Restart(ctx)).To(Succeed())
		Eventually(func() int { return len(evictionsOf("db")) }).Should(BeNumerically(">", asked))
		open(ctx, budget)
		Eventually(ctx, env.Exists(db)).Should(BeFalse())
		Expect(evictionsOf("db")[asked+1].Time).To(BeTemporally("<", evictionsOf("db")[asked].Time.Add(9*time.Second)))

		Eventually(ctx, env.Lease("disk")).Should(And(drained, suite.InPhase(v1alpha1.LeaseDrained)))
		Expect(env.Taints("worker-1")(ctx)).To(ConsistOf(closing, evicting))
		Eventually(ctx, env.Events(db)).Should(suite.Including("Evicted", "lease disk of platform"))
		metrics = suite.Must(env.Operator.Metrics(ctx))
		Expect(metrics.Sum("taintkeeper_evictions_total", "result=evicted")).To(BeEquivalentTo(1))
		Expect(metrics.Sum("taintkeeper_eviction_delay_seconds")).To(BeEquivalentTo(1))
		Expect(metrics.Series("taintkeeper_pods_blocked")).To(BeEmpty())
	})

	DescribeTable("hold while an app leaves the node",
		func(ctx SpecContext, mode v1alpha1.EvictionMode) {
			env.Deploy(ctx, fixture.Deployment(env.Namespace, "web", 4, fixture.Preferring("worker-1"), fixture.ReadyAfter(300*time.Millisecond)),
				fixture.Budget(env.Namespace, "web", fixture.MaxUnavailable(1)))
			Expect(env.PodsOn("worker-1")(ctx)).To(HaveLen(4))
			history := env.RecordPods(ctx)
			drain(ctx, fixture.InMode(mode))
			Eventually(ctx, env.Lease("disk")).Should(drained)
			Expect(env.PodsOn("worker-1")(ctx)).To(BeEmpty())
			Expect(fixture.FewestReady(history, "web")).To(Equal(3))
		},
		Entry(nil, v1alpha1.ModeStaged), Entry(nil, v1alpha1.ModeDrain),
	)

	It("are ignored by Immediate, which still keeps to tolerationSeconds", func(ctx SpecContext) {
		db, _ := guarded(ctx, "db", fixture.ToleratingFor("disk", 3))
		history := env.RecordPods(ctx)
		drain(ctx, fixture.InMode(v1alpha1.ModeImmediate))
		since := env.HeldSince(ctx, "worker-1", "disk")
		Expect(env.Taints("worker-1")(ctx)).To(ConsistOf(evicting))
		Expect(departure(ctx, history, db)).To(BeTemporally(">=", since.Add(3*time.Second)))
		Eventually(ctx, env.Lease("disk")).Should(drained)
	})

	It("that can never allow a pod are named at once, while other pods leave", func(ctx SpecContext) {
		single, _ := guarded(ctx, "single")
		twice, free := pod("twice"), pod("free")
		env.Deploy(ctx, twice, free,
			fixture.Budget(env.Namespace, "one", fixture.Covering("twice"), fixture.MinAvailable(0)),
			fixture.Budget(env.Namespace, "two", fixture.Covering("twice"), fixture.MinAvailable(0)))
		lease := drain(ctx, fixture.TimingOut("2s", v1alpha1.TimeoutWait))
		Eventually(ctx, env.Lease("disk")).Should(And(
			suite.BlockedBy(v1alpha1.BlockBudget, "/single"), suite.BlockedBy(v1alpha1.BlockSeveralBudgets, "/twice", "/one,", "/two")))
		Eventually(ctx, env.Exists(free)).Should(BeFalse())
		Eventually(ctx, env.Lease("disk")).Should(HaveField("Status.Blockers", HaveEach(HaveField("TimedOut", true))))
		Expect(env.KStatus(lease)(ctx)).To(Equal(suite.Failed))
		Expect(suite.Live(env, single)(ctx)).To(running())
		Expect(env.Requests().Of("delete", "pods")).To(BeEmpty())

		env.EditLease(ctx, lease, fixture.TimingOut("2s", v1alpha1.TimeoutDelete))
		Eventually(ctx, env.Lease("disk")).Should(drained)
		Expect(env.Requests().Of("delete", "pods")).To(HaveLen(2))
	})

	It("are not overridden for time that a lease spent paused", func(ctx SpecContext) {
		db, _ := guarded(ctx, "db")
		history := env.RecordPods(ctx)
		lease := drain(ctx)
		since := env.HeldSince(ctx, "worker-1", "disk")
		env.EditLease(ctx, lease, fixture.LeaseAnnotation(v1alpha1.PausedAnnotation, "true"), fixture.TimingOut("3s", v1alpha1.TimeoutDelete))
		Eventually(ctx, env.Lease("disk")).Should(suite.Reporting("Reconciling", "Paused"))
		Eventually(time.Now).Should(BeTemporally(">", since.Add(3*time.Second)))
		resumed := time.Now()
		env.EditLease(ctx, lease, fixture.LeaseAnnotation(v1alpha1.PausedAnnotation, "false"))
		Expect(departure(ctx, history, db)).To(BeTemporally(">=", resumed.Add(3*time.Second)))
	})

	It("that open late do not cost a StatefulSet its new pod of the same name", func(ctx SpecContext) {
		budget := fixture.Budget(env.Namespace, "db", fixture.MinAvailable(1))
		env.Deploy(ctx, fixture.StatefulSet(env.Namespace, "db", 1, fixture.Preferring("worker-1")), budget)
		old := podOn(ctx, "db")
		drain(ctx)
		Eventually(func() cluster.Requests { return evictionsOf("db-0") }).ShouldNot(BeEmpty())

		By("replacing the pod while the operator's watch still shows the old one")
		catchUp := env.Operator.Proxy.HoldWatches("pods")
		env.Delete(ctx, old)
		Eventually(ctx, env.Pods("db")).Should(ConsistOf(And(
			HaveField("UID", Not(Equal(old.UID))), HaveField("Status.Phase", corev1.PodRunning))))
		moved := suite.Must(suite.Live(env, old)(ctx))
		open(ctx, budget)
		Eventually(func() cluster.Requests { return evictionsOf("db-0") }).Should(ContainElement(HaveField("Code", http.StatusConflict)))
		catchUp()

		Eventually(ctx, env.Lease("disk")).Should(drained)
		Expect(suite.Live(env, old)(ctx)).To(And(running(), HaveField("UID", moved.UID)))
	})

	It("that block seventy drains, whose requests then hang, delay no other lease", func(ctx SpecContext) {
		nodes := env.CreateNodes(ctx, "busy", 70)
		var pods, budgets, leases []client.Object
		for _, node := range nodes {
			pods = append(pods, pod(node, fixture.OnNode(node)))
			budgets = append(budgets, fixture.Budget(env.Namespace, node, fixture.MinAvailable(1)))
			leases = append(leases, fixture.Lease(node, fixture.ForNodes(node), fixture.Tainting(evicting), fixture.MaxNodes("1")))
		}
		env.Deploy(ctx, slices.Concat(pods, budgets, []client.Object{pod("free")})...)
		var hanging atomic.Int32
		env.Operator.Proxy.Intercept(func(r cluster.Request) cluster.Action {
			if r.Is("create", "pods/eviction") && strings.HasPrefix(r.Name, "busy") {
				hanging.Add(1)
				return cluster.Action{Delay: time.Hour}
			}
			return cluster.Action{}
		})
		ending := fixture.Lease("ending", fixture.ForNodes("worker-2"), fixture.Tainting("ending:NoSchedule"))
		env.Create(ctx, append(leases, ending)...)
		for _, node := range nodes {
			Eventually(ctx, env.Lease(node)).Should(suite.BlockedBy(v1alpha1.BlockBudget))
		}
		Eventually(hanging.Load).Should(BeNumerically(">=", 64))

		env.HeldSince(ctx, "worker-2", "ending")
		env.EditLease(ctx, ending, fixture.Lasting("1s"))
		drain(ctx, fixture.MaxNodes("1"))
		Eventually(ctx, env.Node("worker-2")).Should(suite.Untouched())
		// A hanging request ends by itself only after 45 s.
		Eventually(ctx, env.Lease("disk")).WithTimeout(20 * time.Second).Should(drained)
		env.Operator.Kill()
	})
})
