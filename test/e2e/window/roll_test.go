package window_test

import (
	"net/http"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

var _ = Describe("A roll", func() {
	It("goes zone by zone within budgets, the control plane last, and leaves only its record", func(ctx SpecContext) {
		pool := fixture.NodeLabel("pool", "all")
		env.CreateNodes(ctx, "west", 2, pool, fixture.InZone("a"))
		env.CreateNodes(ctx, "east", 1, pool, fixture.InZone("b"))
		env.CreateNodes(ctx, "control", 1, pool, fixture.InZone("a"), fixture.ControlPlane())
		env.Deploy(ctx, fixture.Deployment(env.Namespace, "web", 4), fixture.Budget(env.Namespace, "web", fixture.MaxUnavailable(1)))
		pods := env.RecordPods(ctx)

		w := open(ctx, "patch", nil, v1alpha1.DoneDrained, fixture.Over("pool", "all"), fixture.AtATime("3"), fixture.ZoneByZone())
		live := await(ctx, w, suite.InPhase(v1alpha1.WindowCompleted), withHistory(v1alpha1.RunSucceeded))
		Expect(live.Status.Nodes).To(Equal(v1alpha1.WindowNodeCounts{Total: 4, Done: 4}))
		Expect(live.Generation).To(BeEquivalentTo(1))
		Expect(taken()).To(HaveExactElements(HavePrefix("west"), HavePrefix("west"), "east-1", "control-1"))
		Expect(mostAtOnce()).To(Equal(2))
		Expect(fixture.FewestReady(pods, "web")).To(Equal(3))
		Expect(leases(ctx)).To(BeEmpty())
		Expect(env.Node("east-1")(ctx)).To(And(Not(Satisfy(held)), HaveField("Spec.Unschedulable", false),
			HaveField("Annotations", HaveKey(v1alpha1.MaintainedAnnotation))))
		Expect(env.KStatus(w)(ctx)).To(Equal(suite.Current))

		Expect(env.Kubectl(ctx, "get", "maintenancewindows")).To(MatchRegexp(`patch +platform +Completed +True +4 +4`))
		Eventually(ctx, func() (string, error) { return env.Kubectl(ctx, "describe", "mw", "patch") }).Should(And(
			ContainSubstring("east-1: begun"), ContainSubstring("east-1: done"), MatchRegexp(`RunSucceeded .* 4 of 4 nodes done`)))
		metrics := suite.Must(env.Operator.Metrics(ctx))
		Expect(metrics.Sum("taintkeeper_window_open", "window=patch")).To(Equal(1.0))
		Expect(metrics.Sum("taintkeeper_window_nodes", "window=patch", "state=Done")).To(Equal(4.0))
		Expect(metrics.Sum("taintkeeper_window_runs_total", "window=patch", "result=Succeeded")).To(Equal(1.0))
		env.ExpectQuiet(ctx, time.Second)
	})

	It("marks a held node for other tools, and takes off only its own marks", func(ctx SpecContext) {
		const ours, theirs = "cluster-autoscaler.kubernetes.io/scale-down-disabled", "karpenter.sh/do-not-disrupt"
		const label = "remediation.medik8s.io/exclude-from-remediation"
		w := open(ctx, "patch", env.CreateNodes(ctx, "worker", 1, fixture.NodeAnnotation(theirs, "true")), v1alpha1.DoneManual)
		is := func(kind corev1.NodeConditionType, status corev1.ConditionStatus) OmegaMatcher {
			return And(HaveField("Type", kind), HaveField("Status", status))
		}
		Eventually(ctx, env.Node("worker-1")).Should(And(
			HaveField("Annotations", HaveKey(ours)), HaveField("Labels", HaveKey(label)), HaveField("Spec.Unschedulable", true),
			HaveField("Status.Conditions", ContainElements(is(corev1.NodeMaintenanceInProgress, corev1.ConditionTrue),
				is(corev1.NodeDrainInProgress, corev1.ConditionFalse), is(corev1.NodeDrained, corev1.ConditionTrue)))))
		Expect(env.Taints("worker-1")(ctx)).To(ContainElement(v1alpha1.MaintenanceTaintKey + ":NoSchedule"))

		finish(ctx, w, "worker-1")
		Eventually(ctx, env.Node("worker-1")).Should(And(
			HaveField("Annotations", And(HaveKey(theirs), Not(HaveKey(ours)))), HaveField("Labels", Not(HaveKey(label))),
			HaveField("Status.Conditions", ConsistOf(is(corev1.NodeReady, corev1.ConditionTrue)))))
	})

	It("shares its limit with another window and with a node that is down", func(ctx SpecContext) {
		all := env.CreateNodes(ctx, "worker", 4)
		Expect(fixture.MakeNotReady(ctx, env.Client, "worker-1")).To(Succeed())
		Expect(env.Operator.Stop(ctx)).To(Succeed())
		a := open(ctx, "a", all, v1alpha1.DoneManual, fixture.AtATime("2"))
		b := open(ctx, "b", all, v1alpha1.DoneManual, fixture.AtATime("2"))
		Expect(env.Operator.Start(ctx)).To(Succeed())

		await(ctx, a, HaveField("Status.Phase", Not(BeEmpty())))
		await(ctx, b, HaveField("Status.Phase", Not(BeEmpty())))
		Eventually(taken).Should(Equal([]string{"worker-2"}))
		Consistently(ctx, leases).Should(HaveLen(1))
	})

	It("keeps to the limit while its cache has not shown the lease that it made", func(ctx SpecContext) {
		all := env.CreateNodes(ctx, "worker", 3)
		release := env.Operator.Proxy.HoldWatches("nodetaintleases")
		open(ctx, "a", all, v1alpha1.DoneManual)
		Eventually(ctx, leases).Should(HaveLen(1))
		open(ctx, "b", nil, v1alpha1.DoneManual, fixture.Over(corev1.LabelOSStable, "linux"))
		Consistently(ctx, leases).Should(HaveLen(1))
		release()
		Eventually(taken).Should(Equal([]string{"worker-1"}))
		Expect(leases(ctx)).To(HaveLen(1))
	})

	It("keeps to the limit when the reply to a new lease is lost, and its cache does not show it either", func(ctx SpecContext) {
		all := env.CreateNodes(ctx, "worker", 2)
		release := env.Operator.Proxy.HoldWatches("nodetaintleases")
		env.Operator.Proxy.On("create", "nodetaintleases", cluster.Action{LoseReply: true})
		env.Create(ctx, fixture.Window("a", all, v1alpha1.DoneManual), fixture.Window("b", all, v1alpha1.DoneManual))
		Eventually(ctx, leases).Should(HaveLen(1))
		Consistently(ctx, leases).Should(HaveLen(1))
		release()
		Eventually(taken).Should(Equal(all[:1]))
	})

	It("decides again before it begins more nodes, if its writes are slow", func(ctx SpecContext) {
		many, start := env.CreateNodes(ctx, "many", 40), time.Now()
		began := func() int { return len(env.Operator.Proxy.Requests().Since(start).Of("create", "nodetaintleases")) }
		env.Operator.Proxy.On("create", "nodetaintleases", cluster.Action{Delay: 1500 * time.Millisecond})
		w := open(ctx, "patch", many, v1alpha1.DoneManual, fixture.AtATime("100%"))
		Eventually(began).ShouldNot(BeZero())
		Expect(fixture.EditWindow(ctx, env.Client, w, fixture.WindowPaused(true))).To(Succeed())
		Consistently(began).WithTimeout(6 * time.Second).Should(BeNumerically("<=", 24))
	})

	It("waits as long as a 429 asks, and then decides again before it begins the node", func(ctx SpecContext) {
		all, start := env.CreateNodes(ctx, "worker", 1), time.Now()
		asked := func() cluster.Requests {
			return env.Operator.Proxy.Requests().Since(start).Of("create", "nodetaintleases")
		}
		unthrottle := env.Operator.Proxy.On("create", "nodetaintleases", cluster.Throttle(2))
		w := open(ctx, "patch", all, v1alpha1.DoneManual)
		Eventually(asked).Should(HaveLen(2))
		Expect(asked()[1].Time).To(BeTemporally(">=", asked()[0].Time.Add(2*time.Second)))
		Expect(fixture.EditWindow(ctx, env.Client, w, fixture.WindowPaused(true))).To(Succeed())
		Eventually(asked).Should(HaveEach(HaveField("Code", http.StatusTooManyRequests)))
		unthrottle()
		Consistently(asked).WithTimeout(4 * time.Second).Should(HaveLen(2))
	})

	It("reports the run while it is still beginning a large batch", func(ctx SpecContext) {
		many := env.CreateNodes(ctx, "many", 80)
		env.Operator.Proxy.On("create", "nodetaintleases", cluster.Action{Delay: 1500 * time.Millisecond})
		await(ctx, open(ctx, "patch", many, v1alpha1.DoneManual, fixture.AtATime("100%")), suite.InPhase(v1alpha1.WindowRolling))
		Expect(len(suite.Must(leases(ctx)))).To(BeNumerically("<", len(many)))
	})

	DescribeTable("begins no node on a decision that a slow read has outlived, and says so", func(ctx SpecContext, verb, resource string) {
		all := env.CreateNodes(ctx, "worker", 2)
		// The last live list must have lapsed.
		Consistently(ctx, leases).WithTimeout(time.Second).Should(BeEmpty())
		undelay := env.Operator.Proxy.On(verb, resource, cluster.Action{Delay: 2500 * time.Millisecond})
		await(ctx, open(ctx, "patch", all, v1alpha1.DoneManual), saying("the API server takes over 2s"))
		Expect(leases(ctx)).To(BeEmpty())
		undelay()
		Eventually(taken).Should(Equal(all[:1]))
	},
		Entry("of the leases", "list", "nodetaintleases"),
		Entry("of the node", "get", "nodes"),
	)

	It("finishes a node that posts its status, while slow reads keep the next from being begun", func(ctx SpecContext) {
		pool := fixture.NodeLabel("pool", "all")
		env.CreateNodes(ctx, "worker", 2, pool)
		w := open(ctx, "patch", nil, v1alpha1.DoneManual, fixture.Over("pool", "all"))
		await(ctx, w, at("worker-1", v1alpha1.StageWorking))
		env.Operator.Proxy.On("list", "nodetaintleases", cluster.Action{Delay: 2500 * time.Millisecond})
		Consistently(ctx, leases).WithTimeout(time.Second).Should(HaveLen(1))
		Expect(fixture.EditWindow(ctx, env.Client, w, fixture.AtATime("2"))).To(Succeed())
		finish(ctx, w, "worker-1")
		Eventually(ctx, func() (*corev1.Node, error) {
			node := &corev1.Node{Name: "worker-1"}
			return node, fixture.EditStatus(ctx, env.Client, node, func() { node.Status.NodeInfo.KernelVersion += "+" })
		}).WithTimeout(time.Minute).Should(HaveField("Annotations", HaveKey(v1alpha1.MaintainedAnnotation)))
	})

	It("begins nodes no faster than its watch shows their leases", func(ctx SpecContext) {
		many, start := env.CreateNodes(ctx, "many", 24), time.Now()
		begun := func() cluster.Requests {
			return env.Operator.Proxy.Requests().Since(start).Of("create", "nodetaintleases")
		}
		defer env.Operator.Proxy.HoldWatches("nodetaintleases")()
		open(ctx, "patch", many, v1alpha1.DoneManual, fixture.AtATime("100%"))
		Eventually(begun).Should(HaveLen(len(many)))
		suite.ExpectPaced(begun(), 8)
	})

	It("lists the leases once a second at most, however many windows begin nodes", func(ctx SpecContext) {
		all, start := env.CreateNodes(ctx, "worker", 12), time.Now()
		var windows []*window
		for _, node := range all {
			windows = append(windows, open(ctx, node, []string{node}, v1alpha1.DoneManual))
		}
		for _, w := range windows {
			await(ctx, w, at(w.Name, v1alpha1.StageWorking))
		}
		requests := env.Operator.Proxy.Requests().Since(start)
		created := requests.Of("create", "nodetaintleases")
		Expect(created).To(HaveLen(len(all)))
		// One more for each second allows for a watch that lags on a busy machine.
		Expect(len(requests.Of("list", "nodetaintleases"))).To(BeNumerically("<=", 2*(created[len(all)-1].Time.Sub(start).Seconds()+1)))
	})

	It("does no node twice and keeps the limit, though the operator is killed after every write", func(ctx SpecContext) {
		all := env.CreateNodes(ctx, "worker", 3)
		Expect(env.Operator.Stop(ctx)).To(Succeed())
		made := suite.Record[*v1alpha1.NodeTaintLease](ctx, env, &v1alpha1.NodeTaintLeaseList{})
		w := open(ctx, "patch", all, v1alpha1.DoneDrained)

		deaths := 0
		for live := w; live.Status.Phase != v1alpha1.WindowCompleted; live = await(ctx, w) {
			dead := env.Operator.KillAfterWrites(1)
			Expect(env.Operator.Start(ctx)).To(Succeed())
			Eventually(ctx, dead).WithPolling(5 * time.Millisecond).Should(BeClosed())
			deaths++
			Expect(deaths).To(BeNumerically("<", 200), "the roll makes no progress")
		}
		Expect(taken()).To(Equal(all))
		Expect(mostAtOnce()).To(Equal(1))
		Expect(slices.DeleteFunc(made.Changes(), func(c fixture.Change[*v1alpha1.NodeTaintLease]) bool { return !c.Gone() })).To(HaveLen(3))
		await(ctx, w, withHistory(v1alpha1.RunSucceeded), HaveField("Status.Nodes.Done", BeEquivalentTo(3)))
	})

	It("goes on under another replica, whether the leader steps down or dies", func(ctx SpecContext) {
		env.Operator.Options.LeaderElect = true
		Expect(env.Operator.Restart(ctx)).To(Succeed())
		all := env.CreateNodes(ctx, "worker", 3)
		w := open(ctx, "patch", all, v1alpha1.DoneManual)
		await(ctx, w, at("worker-1", v1alpha1.StageWorking))
		second := env.StartReplica(ctx, cluster.OperatorOptions{LeaderElect: true})

		Expect(env.Operator.Stop(ctx)).To(Succeed())
		finish(ctx, w, "worker-1")
		await(ctx, w, at("worker-2", v1alpha1.StageWorking))

		Expect(env.Operator.Start(ctx)).To(Succeed())
		finish(ctx, w, "worker-2")
		Eventually(taken).Should(HaveLen(3))
		second.Kill()
		finish(ctx, w, "worker-3")
		await(ctx, w, withHistory(v1alpha1.RunSucceeded), HaveField("Status.Nodes", v1alpha1.WindowNodeCounts{Total: 3, Done: 3}))
		Expect(taken()).To(Equal(all))
		Expect(mostAtOnce()).To(Equal(1))
	})

	It("goes ahead as soon as the limit of another window, which it waits on, is raised", func(ctx SpecContext) {
		all := env.CreateNodes(ctx, "worker", 2)
		tight := open(ctx, "tight", all, v1alpha1.DoneManual)
		await(ctx, tight, at("worker-1", v1alpha1.StageWorking))
		edit(ctx, tight, fixture.WindowPaused(true))
		await(ctx, tight, suite.InPhase(v1alpha1.WindowPaused))
		w := open(ctx, "patch", all[1:], v1alpha1.DoneManual)
		await(ctx, w, saying("rollout.maxUnavailable of window tight is 1"))
		env.ExpectQuiet(ctx, time.Second)
		edit(ctx, tight, fixture.AtATime("2"))
		await(ctx, w, at("worker-2", v1alpha1.StageWorking))
	})

	It("frees the slot of a node that is deleted, and does not take in one that joins", func(ctx SpecContext) {
		pool := fixture.NodeLabel("pool", "workers")
		env.CreateNodes(ctx, "worker", 2, pool)
		w := open(ctx, "patch", nil, v1alpha1.DoneManual, fixture.Over("pool", "workers"))
		await(ctx, w, at("worker-1", v1alpha1.StageWorking))
		env.CreateNodes(ctx, "late", 1, pool)
		env.Delete(ctx, fixture.Node("worker-1"))

		finish(ctx, w, "worker-2")
		await(ctx, w, suite.InPhase(v1alpha1.WindowCompleted), HaveField("Status.Nodes", v1alpha1.WindowNodeCounts{Total: 1, Done: 1}))
		Expect(taken()).To(Equal([]string{"worker-1", "worker-2"}))
	})

	It("counts a node that kured or the machine config daemon is at work on, and waits for it", func(ctx SpecContext) {
		const kured, daemon = "weave.works/kured-reboot-in-progress", "machineconfiguration.openshift.io/state"
		rebooting := fixture.Node("worker-1", fixture.NodeAnnotation(kured, "now"))
		env.Create(ctx, rebooting, fixture.Node("worker-2", fixture.NodeAnnotation(daemon, "Working")), fixture.Node("worker-3"))
		w := open(ctx, "patch", []string{"worker-1", "worker-2", "worker-3"}, v1alpha1.DoneDrained, fixture.AtATime("2"))
		await(ctx, w, suite.InPhase(v1alpha1.WindowWaiting), saying("out of service: worker-1, worker-2"))
		Expect(leases(ctx)).To(BeEmpty())

		env.Edit(ctx, rebooting, func() { delete(rebooting.Annotations, kured) })
		await(ctx, w, suite.InPhase(v1alpha1.WindowWaiting), saying("worker-2 is next, but the machine config daemon is at work on it"))
		Expect(taken()).To(Equal([]string{"worker-1", "worker-3"}))
		Expect(mostAtOnce()).To(Equal(1))

		env.EditNode(ctx, "worker-2", fixture.NodeAnnotation(daemon, "Done"))
		await(ctx, w, suite.InPhase(v1alpha1.WindowCompleted))
	})

	It("tries a node whose budget opens only 20 s after the cordon", func(ctx SpecContext) {
		env.CreateNodes(ctx, "worker", 2)
		unpin := pin(ctx, "worker-1")
		w := open(ctx, "patch", []string{"worker-1"}, v1alpha1.DoneDrained)
		await(ctx, w, suite.InPhase(v1alpha1.WindowRolling), saying("waits for budget "+env.Namespace+"/db"))
		Consistently(ctx, env.Node("worker-1")).WithTimeout(20 * time.Second).Should(HaveField("Spec.Unschedulable", true))
		unpin()
		await(ctx, w, withHistory(v1alpha1.RunSucceeded))
	})

	It("carries a pause to its leases, and releases nothing until it is resumed", func(ctx SpecContext) {
		w := open(ctx, "patch", env.CreateNodes(ctx, "worker", 2), v1alpha1.DoneManual)
		await(ctx, w, at("worker-1", v1alpha1.StageWorking))
		edit(ctx, w, fixture.WindowPaused(true))
		Eventually(ctx, env.Lease("patch-worker-1")).Should(Satisfy(func(l *v1alpha1.NodeTaintLease) bool { return v1alpha1.IsPaused(l) }))
		await(ctx, w, suite.InPhase(v1alpha1.WindowPaused))
		finish(ctx, w, "worker-1")
		Consistently(ctx, env.Node("worker-1")).Should(Satisfy(held))

		edit(ctx, w, fixture.WindowPaused(false))
		Eventually(taken).Should(Equal([]string{"worker-1", "worker-2"}))
	})
})
