package window_test

import (
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

var _ = Describe("A window's schedule", func() {
	It("begins nothing early, and holds a WindowCloses node to the end", func(ctx SpecContext) {
		all := env.CreateNodes(ctx, "worker", 1)
		start := time.Now().Add(3 * time.Second).Truncate(time.Second)
		w := open(ctx, "patch", all, v1alpha1.DoneWindowCloses, fixture.OpenFrom(start, "1h"))
		Expect(suite.Await(ctx, nodes, func(c nodeChange) bool { return held(c.Object) }).At).To(BeTemporally(">=", start))
		await(ctx, w, saying("waits for the window to close"))

		end := time.Now().Add(2 * time.Second).Truncate(time.Second)
		edit(ctx, w, fixture.OpenFrom(start, v1alpha1.NewDuration(end.Sub(start))))
		await(ctx, w, suite.InPhase(v1alpha1.WindowCompleted))
		wasHeld := false
		released := suite.Await(ctx, nodes, func(c nodeChange) bool {
			wasHeld = wasHeld || held(c.Object)
			return wasHeld && !held(c.Object)
		})
		Expect(released.At).To(BeTemporally(">=", end))
	})

	It("finishes the node in hand at closing time, and goes on with the rest at the next opening", func(ctx SpecContext) {
		all := env.CreateNodes(ctx, "worker", 5)
		w := open(ctx, "patch", all, v1alpha1.DoneManual)
		finish(ctx, w, "worker-1")
		await(ctx, w, at("worker-2", v1alpha1.StageWorking))
		closeNow(ctx, w)
		await(ctx, w, suite.InPhase(v1alpha1.WindowFinishing), withHistory(v1alpha1.RunIncomplete))
		Expect(env.Node("worker-2")(ctx)).To(Satisfy(held))
		finish(ctx, w, "worker-2")
		await(ctx, w, suite.InPhase(v1alpha1.WindowExpired), saying("2 of 5 nodes done"))
		Expect(taken()).To(Equal(all[:2]))

		edit(ctx, w, fixture.OpenFrom(time.Now(), "1h"), fixture.AtATime("3"), func(w *window) { w.Spec.Work.DoneWhen = v1alpha1.DoneDrained })
		await(ctx, w, withHistory(v1alpha1.RunSucceeded, v1alpha1.RunIncomplete))
		Expect(taken()).To(ConsistOf(all))
	})

	It("releases a node that is still draining at closing time", func(ctx SpecContext) {
		all := env.CreateNodes(ctx, "worker", 2)
		pin(ctx, "worker-1")
		w := open(ctx, "patch", all, v1alpha1.DoneManual)
		await(ctx, w, saying("waits for budget"))
		closeNow(ctx, w)
		await(ctx, w, suite.InPhase(v1alpha1.WindowExpired), HaveField("Status.Nodes.Pending", BeEquivalentTo(2)))
		Eventually(ctx, env.Node("worker-1")).Should(HaveField("Spec.Unschedulable", false))
		Expect(env.PodsOn("worker-1")(ctx)).To(HaveLen(1))
	})

	It("evicts nothing more from a draining node if the operator comes back after closing time", func(ctx SpecContext) {
		all := env.CreateNodes(ctx, "worker", 2)
		unpin := pin(ctx, "worker-1")
		w := open(ctx, "patch", all[:1], v1alpha1.DoneManual)
		await(ctx, w, saying("waits for budget"))
		env.Operator.Kill()
		closeNow(ctx, w)
		// As if the window had always ended now.
		lease, end := fixture.Lease("patch-worker-1"), time.Now().Add(2*time.Second)
		env.Edit(ctx, lease, func() { lease.Spec.ExpirationTime = v1alpha1.NewTime(end) })
		Eventually(time.Now).Should(BeTemporally(">", end))
		unpin()
		pods := env.RecordPods(ctx)
		heal := env.Operator.Proxy.On("patch", "nodetaintleases", cluster.Action{Drop: true})
		Expect(env.Operator.Start(ctx)).To(Succeed())
		await(ctx, w, saying("writing lease patch-worker-1"))
		Consistently(pods.Changes).ShouldNot(ContainElement(Satisfy(fixture.Change[*corev1.Pod].Leaving)))
		heal()
		Eventually(ctx, env.Node("worker-1")).ShouldNot(Satisfy(held))
	})

	It("reports an opening that was missed or blacked out, and makes neither up", func(ctx SpecContext) {
		all := env.CreateNodes(ctx, "worker", 1)
		Expect(env.Operator.Stop(ctx)).To(Succeed())
		start := time.Now().Add(2 * time.Second).Truncate(time.Second)
		missed := open(ctx, "missed", all, v1alpha1.DoneDrained, fixture.OpenFrom(start, "1s"))
		frozen := open(ctx, "frozen", all, v1alpha1.DoneDrained, fixture.OpenFrom(start, "1h"))
		blackOutCluster(ctx, start.Add(time.Second), start.Add(2*time.Hour))
		Eventually(time.Now).Should(BeTemporally(">", start.Add(time.Second)))
		edit(ctx, frozen, fixture.Except(start, start.Add(time.Minute)))
		Expect(env.Operator.Start(ctx)).To(Succeed())

		await(ctx, missed, suite.InPhase(v1alpha1.WindowExpired), withHistory(v1alpha1.RunMissed))
		await(ctx, frozen, withHistory(v1alpha1.RunSkipped), HaveField("Status.History", ConsistOf(HaveField("Message", ContainSubstring("freeze")))))
		env.ExpectQuiet(ctx, time.Second)
		Expect(taken()).To(BeEmpty())
	})

	It("stalls on an unknown zone or a day that never comes, and disturbs no node and no other window", func(ctx SpecContext) {
		all := env.CreateNodes(ctx, "worker", 1)
		zone := open(ctx, "zone", all, v1alpha1.DoneDrained, fixture.OpenEvery("* * * * *", "Europe/Atlantis", "1h"))
		day := open(ctx, "day", all, v1alpha1.DoneDrained, fixture.OpenEvery("0 0 30 2 *", "UTC", "400d"))
		good := open(ctx, "good", []string{"absent"}, v1alpha1.DoneDrained, fixture.OpenEvery("0 22 * * SAT", "Europe/Berlin", "6h"))
		await(ctx, zone, suite.InPhase(v1alpha1.WindowInvalid), saying(`"Europe/Atlantis" is not a time zone`))
		await(ctx, day, stalled(), saying("never comes"))
		Expect(env.KStatus(day)(ctx)).To(Equal(suite.Failed))

		berlin := suite.Must(time.LoadLocation("Europe/Berlin"))
		next := await(ctx, good, saying("selects no node")).Status.NextStart.Get()
		Expect(next.In(berlin).Format("Mon 15:04")).To(Equal("Sat 22:00"))
		Expect(leases(ctx)).To(BeEmpty())
	})

	It("is refused, naming the field, if the API server can tell that it is wrong", func(ctx SpecContext) {
		for field, mistake := range map[string]fixture.WindowOption{
			"spec.schedule.cron":     fixture.OpenEvery("@daily", "UTC", "1h"),
			"spec.schedule.timeZone": fixture.OpenEvery("0 22 * * SAT", "", "1h"),
			"spec.schedule.duration": fixture.OpenFrom(time.Now(), "4 hours"),
			"spec.work.timeout":      fixture.WorkTimeout("0s"),
			"spec.work.cronJobName":  func(w *window) { w.Spec.Work.DoneWhen = v1alpha1.DoneJobSucceeded },
			"spec.work.doneWhen":     func(w *window) { w.Spec.Work.DoneWhen = "" },
			"rollout.maxUnavailable": fixture.AtATime("0"),
			"blackouts[0].endTime":   fixture.Except(time.Now(), time.Now().Add(-time.Hour)),
			"prometheus.query":       fixture.Gated("empty", ""),
			"metadata.name":          func(w *window) { w.Name = strings.Repeat("w", 64) },
		} {
			Expect(env.Client.Create(ctx, fixture.Window("bad", []string{"absent"}, v1alpha1.DoneDrained, mistake))).
				To(MatchError(ContainSubstring(field)))
		}
	})
})
