package rollout_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/rollout"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

// These tests let the cluster change between a decision and what follows from it.

func TestANodeThatEmptiedWhileTheOperatorWasDownIsNotWorkedOnAfterClosingTime(t *testing.T) {
	w := newWorld(NewWithT(t), 1)
	w.stuck.Insert("n1")
	w.addWindow("patch", v1alpha1.DoneRebooted, fixture.Running("patch"))
	w.settle()
	w.now = w.now.Add(2 * day)
	w.stuck.Clear()
	w.writeNode("n1")
	w.settle()
	w.Expect(w.jobs.ByName).To(BeEmpty())
	w.Expect(w.held()).To(BeEmpty())
}

func TestANodeThatDrainsJustAfterAPauseStaysHeldWhenItsWindowIsDeleted(t *testing.T) {
	w := newWorld(NewWithT(t), 1)
	w.stuck.Insert("n1")
	window := w.addWindow("patch", v1alpha1.DoneManual)
	w.settle()
	fixture.WindowPaused(true)(window)
	w.settle()
	fixture.WindowPaused(false)(window)
	apply(w.writes("patch"))
	delete(w.windows, "patch")
	decided := w.writes("patch")
	w.stuck.Clear()
	w.writeNode("n1") // The pause ends.
	w.writeNode("n1") // The node is drained.
	apply(decided)
	w.settle()
	w.Expect(w.held()).To(ConsistOf("n1"))
}

func TestALeaseThatStillWaitsForRoomIsWithdrawn(t *testing.T) {
	for when, change := range map[string]func(*world){
		"another node goes down":   func(w *world) { w.setReady("n3", false) },
		"the limit is lowered":     func(w *world) { fixture.AtATime("1")(w.windows["patch"]) },
		"kured sets to work there": func(w *world) { fixture.NodeAnnotation("weave.works/kured-reboot-in-progress", "now")(w.nodes["n2"]) },
	} {
		t.Run("when "+when, func(t *testing.T) {
			w := newWorld(NewWithT(t), 3)
			w.refused.Insert("n2")
			w.addWindow("patch", v1alpha1.DoneManual, fixture.AtATime("2"))
			w.settle()
			w.Expect(w.leases).To(HaveLen(2))
			change(w)
			w.settle()
			w.refused.Clear()
			w.settle()
			w.Expect(w.held()).To(ConsistOf("n1"))
		})
	}
}

func TestALeaseThatStillWaitsForRoomIsWithdrawnWhenTheLimitOfAnotherWindowFillsUp(t *testing.T) {
	for when, change := range map[string]func(*world){
		"a node goes down":     func(w *world) { w.setReady("n3", false) },
		"the limit is lowered": func(w *world) { fixture.AtATime("1")(w.windows["other"]) },
	} {
		t.Run("when "+when, func(t *testing.T) {
			w := newWorld(NewWithT(t), 3)
			other := w.addWindow("other", v1alpha1.DoneManual)
			w.settle()
			fixture.AtATime("2")(other)
			fixture.WindowPaused(true)(other)
			w.refused.Insert("n2")
			w.addWindow("patch", v1alpha1.DoneManual, fixture.Over(corev1.LabelHostname, "n2"))
			w.settle()
			w.Expect(w.leases).To(HaveKey("patch-n2"))
			change(w)
			w.settle()
			w.refused.Clear()
			w.settle()
			w.Expect(w.held()).To(ConsistOf("n1"))
			w.Expect(w.message()).To(HavePrefix("rollout.maxUnavailable of window other"))
		})
	}
}

func TestOnlyAWindowThatOthersCanHoldUpContends(t *testing.T) {
	w := rolling(t, v1alpha1.DoneManual)
	w.addWindow("other", v1alpha1.DoneManual)
	w.settle()
	w.Expect(rollout.Decide(w.input("patch")).Contends).To(BeFalse())
	w.Expect(rollout.Decide(w.input("other")).Contends).To(BeTrue())
}

func TestANewLeaderThatStartsTheRunAgainRepeatsNoNode(t *testing.T) {
	w := newWorld(NewWithT(t), 2)
	window := w.addWindow("patch", v1alpha1.DoneManual)
	w.writes("patch")[0]() // The lease, but not the status.
	w.now = w.now.Add(20 * time.Second)
	window.Status.Run = &v1alpha1.WindowRun{StartTime: *v1alpha1.NewTime(w.now)}
	w.settle()
	w.signal("n1", done)
	w.Expect(w.begun).To(HaveExactElements("n1", "n2"))
}

func TestANodeThatIsRetriedInTheNextRunIsNotDoneAgainInIt(t *testing.T) {
	w := newWorld(NewWithT(t), 1)
	w.addWindow("patch", v1alpha1.DoneJobSucceeded, fixture.Running("patch"), fixture.SkippingFailures())
	w.settle()
	w.endJobs(batchv1.JobFailed)
	w.addNode("n2")
	w.pass(week)
	w.signal("n1", retry)
	w.endJobs(batchv1.JobComplete)
	w.Expect(w.begun).To(HaveExactElements("n1", "n2"))
}

func TestAMissedOpeningIsReportedThoughTheOperatorDiesBeforeItsFirstStatus(t *testing.T) {
	w := rolling(t, v1alpha1.DoneManual)
	w.pass(day)
	w.now = w.now.Add(week)
	w.leases["patch-n1"].Annotations[done] = "true"
	w.writes("patch")[0]()
	w.settle()
	w.Expect(w.history()).To(HaveExactElements(v1alpha1.RunIncomplete, v1alpha1.RunMissed))
}

func TestDoneCountsForNothingBeforeTheNodeIsDrained(t *testing.T) {
	w := newWorld(NewWithT(t), 1)
	w.stuck.Insert("n1")
	w.addWindow("patch", v1alpha1.DoneManual)
	w.settle()
	w.signal("n1", done)
	w.stuck.Clear()
	w.settle()
	w.Expect(w.held()).To(ConsistOf("n1"))
}

func TestANodeThatCameBackLateStillSoaks(t *testing.T) {
	w := rolling(t, v1alpha1.DoneManual, fixture.Soaking("2m"))
	w.setReady("n1", false)
	w.signal("n1", done)
	w.pass(time.Hour)
	w.setReady("n1", true)
	w.signal("n1", done)
	w.Expect(w.held()).To(BeEmpty())
	w.pass(2 * time.Minute)
	w.Expect(w.held()).To(ConsistOf("n2"))
}

func TestAJobsSuccessOutlastsTheJob(t *testing.T) {
	for _, paused := range []bool{false, true} {
		w := rolling(t, v1alpha1.DoneManual, fixture.Running("patch"))
		fixture.WindowPaused(paused)(w.windows["patch"])
		w.endJobs(batchv1.JobComplete)
		clear(w.jobs.ByName)
		fixture.WindowPaused(false)(w.windows["patch"])
		w.settle()
		w.Expect(w.message()).To(HaveSuffix("n1: waits for `kubectl taintkeeper done n1`"))
	}
}

func TestANodeThatWasDownGetsItsJobOnceItHasBooted(t *testing.T) {
	w := newWorld(NewWithT(t), 1)
	w.setReady("n1", false)
	w.addWindow("patch", v1alpha1.DoneRebooted, fixture.Running("patch"))
	w.settle()
	w.nodes["n1"].Status.NodeInfo.BootID = "new"
	w.setReady("n1", true)
	w.settle()
	w.Expect(w.held()).To(ConsistOf("n1"))
	w.Expect(w.jobs.ByName).To(HaveLen(1))
}

func TestSomeoneElsesLeaseOfTheSameNameHoldsUpOnlyThatNode(t *testing.T) {
	w := newWorld(NewWithT(t), 2)
	w.leases["patch-n1"] = fixture.Lease("patch-n1", fixture.ForNodes("elsewhere"))
	w.addWindow("patch", v1alpha1.DoneDrained)
	w.settle()
	w.Expect(w.begun).To(HaveExactElements("n2"))
	w.Expect(w.message()).To(Equal("n1 is next, but another lease is named patch-n1"))
}

func TestTheClustersPauseHoldsTheTurnsOfADeletedWindow(t *testing.T) {
	w := rolling(t, v1alpha1.DoneManual)
	w.paused = true
	delete(w.windows, "patch")
	w.signal("n1", done)
	w.Expect(w.held()).To(ConsistOf("n1"))
	w.paused = false
	w.settle()
	w.Expect(w.leases).To(BeEmpty())
}

func TestOnlyANewTurnOrAHaltVoidsAChoiceOfNodes(t *testing.T) {
	w := rolling(t, v1alpha1.DoneManual, fixture.Soaking("1m"))
	decidedOn := w.input("patch")
	w.sick.Insert("n1")
	w.signal("n1", done)
	w.Expect(decidedOn.Accounts(w.leases["patch-n1"].ObjectMeta)).To(BeTrue(), "a step")
	w.pass(time.Hour)
	w.Expect(decidedOn.Accounts(w.leases["patch-n1"].ObjectMeta)).To(BeFalse(), "a halt")
	w.signal("n1", done)
	w.Expect(decidedOn.Accounts(w.leases["patch-n2"].ObjectMeta)).To(BeFalse(), "a new turn")
}
