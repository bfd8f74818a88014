package promises_test

import (
	"strconv"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/promises"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

func enforced(h *ledger.Hold) { h.Claims[0].Enforced = true }

var _ = It("passes a whole drain by the book, and counts what it judged", func(ctx SpecContext) {
	pod, l := newPod(ctx), newLease(ctx, "disk", "worker-1")
	write(ctx, "worker-1", holding(l))
	evict(ctx, pod)
	write(ctx, "worker-1", holding(l, enforced))
	env.Delete(ctx, l)
	write(ctx, "worker-1", releasing)
	Eventually(ctx, checker.Judge).Should(Equal(promises.Verdict{NodeWrites: 3, Removals: 1, Begun: 1}))
})

var _ = Describe("Only ours", func() {
	DescribeTable("catches the loss of what another put on a node",
		func(ctx SpecContext, put, take fixture.NodeOption, what string) {
			env.EditNode(ctx, "worker-1", put)
			env.EditNode(ctx, "worker-2", put)
			env.EditNode(ctx, "worker-2", take)
			write(ctx, "worker-1", take)
			expectBreach(ctx, promises.OnlyOurs, "worker-1: removed "+what)
		},
		Entry("a taint", fixture.Tainted("theirs:NoSchedule"), fixture.Untainted("theirs:NoSchedule"), "taint theirs:NoSchedule"),
		Entry("a cordon", fixture.Cordoned(), fixture.Uncordoned(), "the cordon"),
	)

	It("does not take the ledger's word for whose a taint is", func(ctx SpecContext) {
		env.EditNode(ctx, "worker-1", fixture.Tainted("disk=bad:NoSchedule"))
		adopter, l := newLease(ctx, "adopter", "worker-2", fixture.Adopting(), fixture.MaxNodes("1")), newLease(ctx, "disk", "worker-1")
		env.EditNode(ctx, "worker-2", fixture.Tainted("disk=bad:NoSchedule"))
		write(ctx, "worker-1", holding(l))
		write(ctx, "worker-2", holding(adopter))
		env.Delete(ctx, l, adopter)
		write(ctx, "worker-1", releasing)
		write(ctx, "worker-2", releasing)
		expectBreach(ctx, promises.OnlyOurs, "worker-1: removed taint disk=bad:NoSchedule")
	})

	It("catches a taint that is brought back", func(ctx SpecContext) {
		write(ctx, "worker-1", fixture.Tainted("theirs:NoSchedule"))
		Eventually(ctx, breaches).Should(ContainElement(HaveField("Message", ContainSubstring("added taint theirs:NoSchedule"))))
	})

	It("lets a clean-up rule remove only what is due", func(ctx SpecContext) {
		newPolicy(ctx, v1alpha1.TaintPolicySpec{StaleTaints: []v1alpha1.CleanupRule{
			{Keys: []v1alpha1.KeyPattern{"old*"}, OlderThan: "1s", Action: v1alpha1.CleanupRemove},
			{Keys: []v1alpha1.KeyPattern{"young"}, OlderThan: "1h", Action: v1alpha1.CleanupRemove},
		}})
		env.EditNode(ctx, "worker-1", fixture.Tainted("older:NoSchedule", "young:NoSchedule"))
		outwaitLag(ctx)
		write(ctx, "worker-1", releasing)
		expectBreach(ctx, promises.OnlyOurs, "removed taint young:NoSchedule")
	})

	It("catches a write over a newer release's ledger", func(ctx SpecContext) {
		env.EditNode(ctx, "worker-1", fixture.NodeAnnotation(v1alpha1.LedgerAnnotation, `{"version":2}`))
		write(ctx, "worker-1", releasing)
		expectBreach(ctx, promises.OnlyOurs, "newer release")
	})

	It("catches an edit to a workload", func(ctx SpecContext) {
		web := fixture.Deployment(env.Namespace, "web", 1, fixture.Tolerating("old"))
		env.Create(ctx, web)
		Expect(fixture.Edit(ctx, operator, web, func() { web.Spec.Template.Spec.Tolerations = nil })).To(Succeed())
		expectBreach(ctx, promises.OnlyOurs, "patch deployments")
	})

	It("sees on through a restart of the API server", func(ctx SpecContext) {
		env.EditNode(ctx, "worker-1", fixture.Cordoned())
		Expect(env.RestartAPIServer(ctx)).To(Succeed())
		write(ctx, "worker-1", fixture.Uncordoned())
		expectBreach(ctx, promises.OnlyOurs, "removed the cordon")
	})
})

var _ = Describe("Budgets hold", func() {
	DescribeTable("judges a deletion by the lease",
		func(ctx SpecContext, option fixture.LeaseOption, allowed bool) {
			pod := newPod(ctx)
			write(ctx, "worker-1", holding(newLease(ctx, "disk", "worker-1", option)))
			Expect(operator.Delete(ctx, pod)).To(Succeed())
			if allowed {
				expectNoBreach(ctx)
			} else {
				expectBreach(ctx, promises.BudgetsHold, "delete pods")
			}
		},
		Entry("Staged", fixture.InMode(v1alpha1.ModeStaged), false),
		Entry("before its timeout", fixture.TimingOut("1h", v1alpha1.TimeoutDelete), false),
		Entry("Immediate", fixture.InMode(v1alpha1.ModeImmediate), true),
	)

	It("catches the real taint over a pod", func(ctx SpecContext) {
		newPod(ctx)
		l := newLease(ctx, "disk", "worker-1")
		write(ctx, "worker-1", holding(l))
		write(ctx, "worker-1", holding(l, enforced))
		expectBreach(ctx, promises.BudgetsHold, "wrote the real taint")
	})

	It("catches the real taint on the heels of a pod whose replacement may land", func(ctx SpecContext) {
		pod := newPod(ctx, fixture.Tolerating("disk:NoSchedule"), fixture.Tolerating(corev1.TaintNodeNotReady))
		l := newLease(ctx, "disk", "worker-1")
		write(ctx, "worker-1", holding(l))
		evict(ctx, pod)
		write(ctx, "worker-1", holding(l, enforced))
		expectBreach(ctx, promises.BudgetsHold, "whose replacement")
	})
})

var _ = Describe("Never early", func() {
	It("catches an eviction before the toleration is up", func(ctx SpecContext) {
		pod := newPod(ctx, fixture.ToleratingFor("disk", 600), fixture.ToleratingFor("", 0))
		write(ctx, "worker-1", holding(newLease(ctx, "disk", "worker-1")))
		evict(ctx, pod)
		expectBreach(ctx, promises.NeverEarly, "before its time")
	})

	It("catches an eviction just before the node is closed", func(ctx SpecContext) {
		l := newLease(ctx, "disk", "worker-1")
		evict(ctx, newPod(ctx))
		write(ctx, "worker-1", holding(l))
		expectBreach(ctx, promises.NeverEarly, "no lease in force has closed its node")
	})

	It("catches an eviction after a pause", func(ctx SpecContext) {
		pod, l := newPod(ctx), newLease(ctx, "disk", "worker-1")
		write(ctx, "worker-1", holding(l))
		env.EditLease(ctx, l, fixture.LeaseAnnotation(v1alpha1.PausedAnnotation, "true"))
		outwaitLag(ctx)
		evict(ctx, pod)
		expectBreach(ctx, promises.NeverEarly, "no lease in force")
	})

	It("catches a clock that starts over", func(ctx SpecContext) {
		l := newLease(ctx, "disk", "worker-1")
		write(ctx, "worker-1", holding(l))
		write(ctx, "worker-1", holding(l, func(h *ledger.Hold) { h.Claims[0].Since = time.Now() }))
		expectBreach(ctx, promises.NeverEarly, "moved the clock")
	})
})

var _ = Describe("Inside the lines", func() {
	It("catches one node more than the blast radius allows", func(ctx SpecContext) {
		first, second := newLease(ctx, "first", "worker-1"), newLease(ctx, "second", "worker-2")
		write(ctx, "worker-1", holding(first))
		write(ctx, "worker-2", holding(second))
		expectBreach(ctx, promises.InsideTheLines, "worker-2: begun beside [worker-1]")
	})

	It("counts a node that has come back under a hold", func(ctx SpecContext) {
		first, second := newLease(ctx, "first", "worker-1"), newLease(ctx, "second", "worker-2")
		Expect(fixture.MakeNotReady(ctx, env.Client, "worker-1")).To(Succeed())
		write(ctx, "worker-1", holding(first, func(h *ledger.Hold) { h.WasDown = true }))
		Expect(fixture.MakeReady(ctx, env.Client, "worker-1")).To(Succeed())
		outwaitLag(ctx)
		write(ctx, "worker-2", holding(second))
		expectBreach(ctx, promises.InsideTheLines, "worker-2: begun beside [worker-1]")
	})

	It("catches a lease beyond its maxNodes", func(ctx SpecContext) {
		l := newLease(ctx, "pair", "", fixture.ForNodes("worker-1", "worker-2"), fixture.MaxNodes("1"))
		watch(ctx)
		write(ctx, "worker-1", holding(l))
		write(ctx, "worker-2", holding(l))
		expectBreach(ctx, promises.InsideTheLines, "more than its maxNodes")
	})

	It("catches a second control-plane node", func(ctx SpecContext) {
		env.CreateNodes(ctx, "master", 2, fixture.ControlPlane())
		newPolicy(ctx, v1alpha1.TaintPolicySpec{MaxUnavailable: v1alpha1.NewNodeCount("100%")})
		write(ctx, "master-1", holding(newLease(ctx, "first", "master-1")))
		write(ctx, "master-2", holding(newLease(ctx, "second", "master-2")))
		expectBreach(ctx, promises.InsideTheLines, "control-plane node master-1")
	})

	It("catches a node begun before its lease", func(ctx SpecContext) {
		write(ctx, "worker-1", holding(newLease(ctx, "later", "worker-1", fixture.StartingAt(time.Now().Add(time.Hour)))))
		expectBreach(ctx, promises.InsideTheLines, "out of its term")
	})

	DescribeTable("catches a node begun outside its window",
		func(ctx SpecContext, option fixture.WindowOption) {
			env.Create(ctx, fixture.Window("patch", []string{"worker-1"}, v1alpha1.DoneManual, option))
			write(ctx, "worker-1", holding(beginTurn(ctx, "worker-1")))
			expectBreach(ctx, promises.InsideTheLines, "begun while window patch")
		},
		Entry("after closing time", fixture.OpenFrom(time.Now().Add(-time.Hour), "59m")),
		Entry("between openings", fixture.OpenEvery("0 0 29 2 *", "UTC", "1m")),
		Entry("in a blackout", fixture.Except(time.Now(), time.Now().Add(time.Hour))),
		Entry("in a pause", fixture.WindowPaused(true)),
	)

	It("catches a turn beyond the window's limit", func(ctx SpecContext) {
		env.Create(ctx, fixture.Window("patch", []string{"worker-1", "worker-2"}, v1alpha1.DoneManual))
		beginTurn(ctx, "worker-1")
		beginTurn(ctx, "worker-2")
		expectBreach(ctx, promises.InsideTheLines, "worker-2: given its turn beyond the limit")
	})
})

var _ = Describe("Safe to die", func() {
	It("catches a taint that is written ahead of its record", func(ctx SpecContext) {
		l := newLease(ctx, "disk", "worker-1")
		write(ctx, "worker-1", holding(l))
		write(ctx, "worker-1", fixture.Tainted(evicting))
		expectBreach(ctx, promises.SafeToDie, "out of the ledger")
	})

	It("catches a release under a lease that still wants the node", func(ctx SpecContext) {
		write(ctx, "worker-1", holding(newLease(ctx, "disk", "worker-1")))
		outwaitLag(ctx)
		write(ctx, "worker-1", releasing)
		expectBreach(ctx, promises.SafeToDie, "still wants it")
	})

	It("catches a node that is done twice", func(ctx SpecContext) {
		env.Create(ctx, fixture.Window("patch", []string{"worker-1"}, v1alpha1.DoneManual))
		write(ctx, "worker-1", fixture.NodeAnnotation(v1alpha1.MaintainedAnnotation, `[{"window":"patch","run":"`+run.Format(time.RFC3339)+`"}]`))
		beginTurn(ctx, "worker-1")
		expectBreach(ctx, promises.SafeToDie, "second turn")
	})

	It("lists the work that is left undone", func(ctx SpecContext) {
		gone := newLease(ctx, "gone", "worker-1")
		write(ctx, "worker-1", holding(gone))
		env.Delete(ctx, gone)
		newLease(ctx, "new", "worker-2")
		Expect(checker.Unsettled(ctx)).To(ConsistOf("worker-1, lease gone: not released", "lease new: its status is behind"))
	})
})

var _ = Describe("Quiet at rest", func() {
	report := func(ctx SpecContext, l *v1alpha1.NodeTaintLease, count int) {
		GinkgoHelper()
		patch := client.RawPatch(client.Merge.Type(), []byte(`{"status":{"nodes":{"held":`+strconv.Itoa(count)+`}}}`))
		Expect(operator.Status().Patch(ctx, l, patch)).To(Succeed())
	}

	It("catches a write to a user's spec", func(ctx SpecContext) {
		Expect(fixture.EditLease(ctx, operator, newLease(ctx, "disk", "worker-1"), fixture.Lasting("2h"))).To(Succeed())
		expectBreach(ctx, promises.QuietAtRest, "patch nodetaintleases disk")
	})

	It("catches a write to a settled cluster", func(ctx SpecContext) {
		l := newLease(ctx, "disk", "worker-1")
		report(ctx, l, 1)
		settled := time.Now()
		report(ctx, l, 1)
		checker.Rested(settled)
		expectBreach(ctx, promises.QuietAtRest, "in a settled cluster")
	})

	It("catches a loop by itself", func(ctx SpecContext) {
		l := newLease(ctx, "disk", "worker-1")
		suite.Must(checker.Judge(ctx))
		for i := range 25 {
			report(ctx, l, i%2)
		}
		expectBreach(ctx, promises.QuietAtRest, "times over with nothing else changing")
	})
})
