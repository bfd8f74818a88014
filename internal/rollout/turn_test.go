package rollout_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/rollout"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

func TestNeitherTimeNorDeletionReturnsAHalfRepairedNode(t *testing.T) {
	for _, doneWhen := range []v1alpha1.DoneWhen{v1alpha1.DoneManual, v1alpha1.DoneRebooted, v1alpha1.DoneJobSucceeded} {
		w := rolling(t, doneWhen, fixture.Running("patch"), fixture.SkippingFailures())
		w.stuck.Insert("n1") // A pod lands, and the node is no longer empty.
		w.pass(day)
		delete(w.windows, "patch")
		w.pass(10 * week)
		w.Expect(w.held()).To(ConsistOf("n1"), string(doneWhen))
		w.signal("n1", done)
		w.Expect(w.leases).To(BeEmpty())
		w.Expect(w.jobs.ByName).To(BeEmpty())
	}
}

func TestANodeThatDrainsJustAsTheWindowClosesStaysHeld(t *testing.T) {
	w := newWorld(NewWithT(t), 1)
	w.stuck.Insert("n1")
	w.addWindow("patch", v1alpha1.DoneManual)
	w.settle()
	w.now = w.now.Add(time.Hour)
	fixture.Except(w.now, w.now.Add(day))(w.windows["patch"])
	decided := w.writes("patch")
	w.stuck.Clear()
	w.writeNode("n1")
	apply(decided)
	w.settle()
	w.Expect(w.held()).To(ConsistOf("n1"))
	w.Expect(v1alpha1.IsPaused(w.leases["patch-n1"])).To(BeFalse())
}

func TestABlackoutClosesAnOpenWindow(t *testing.T) {
	w := newWorld(NewWithT(t), 1)
	w.stuck.Insert("n1")
	w.addWindow("patch", v1alpha1.DoneManual, fixture.Except(saturday.Add(time.Hour), saturday.Add(2*time.Hour)))
	w.settle()
	w.Expect(w.leases["patch-n1"].Spec.ExpirationTime.Get()).To(Equal(saturday.Add(time.Hour)))
	w.pass(time.Hour)
	w.Expect(w.held()).To(BeEmpty())
	w.pass(time.Hour)
	w.Expect(w.held()).To(ConsistOf("n1"))
}

func TestWorkTimesOutAtItsDeadlineAndAPauseDoesNotUseItUp(t *testing.T) {
	w := rolling(t, v1alpha1.DoneRebooted)
	w.Expect(rollout.Decide(w.input("patch")).Wake).To(Equal(saturday.Add(time.Hour)))
	fixture.WindowPaused(true)(w.windows["patch"])
	w.settle()
	w.pass(2 * time.Hour)
	fixture.WindowPaused(false)(w.windows["patch"])
	w.settle()
	w.pass(time.Hour - time.Second)
	w.Expect(w.status().Phase).To(Equal(v1alpha1.WindowRolling))
	w.pass(time.Second)
	w.Expect(w.status().Phase).To(Equal(v1alpha1.WindowHalted))
}

func TestAPersonsOwnPauseOutlastsTheWindows(t *testing.T) {
	w := rolling(t, v1alpha1.DoneManual)
	w.signal("n1", v1alpha1.PausedAnnotation)
	for _, paused := range []bool{true, false} {
		fixture.WindowPaused(paused)(w.windows["patch"])
		w.signal("n1", done)
	}
	w.Expect(w.held()).To(ConsistOf("n1"))
}

func TestAHaltLastsAcrossOpeningsUntilAPersonActs(t *testing.T) {
	for signal, want := range map[string][]string{retry: {"n1"}, skip: {"n1", "n2"}, done: {"n2"}} {
		t.Run(signal, func(t *testing.T) {
			w := rolling(t, v1alpha1.DoneRebooted)
			w.signal("n1", retry) // Too early to be an answer.
			w.pass(time.Hour)
			if signal == skip {
				fixture.AtATime("2")(w.windows["patch"])
			}
			w.pass(week)
			w.Expect(w.held()).To(ConsistOf("n1"))
			w.Expect(w.message()).To(ContainSubstring("kubectl annotate nodetaintlease patch-n1 " + signal + "=true"))
			w.signal("n1", signal)
			w.Expect(w.held()).To(Equal(want))
			w.Expect(w.status().Phase).To(Equal(v1alpha1.WindowRolling))
		})
	}
}

func TestSkipGoesOnOnlyWithinTheLimit(t *testing.T) {
	w := newWorld(NewWithT(t), 4)
	w.sick.Insert("n1", "n2", "n3", "n4") // As after a patch that breaks an agent everywhere.
	w.addWindow("patch", v1alpha1.DoneDrained, fixture.SkippingFailures(), fixture.AtATime("2"))
	for range 5 {
		w.pass(time.Hour)
	}
	w.Expect(w.begun).To(HaveExactElements("n1", "n2"))
	w.Expect(w.message()).To(ContainSubstring("n1 failed: waited 1h for a ready pod of DaemonSet system/agent"))
}

func TestADrainThatTimesOut(t *testing.T) {
	start := func(t *testing.T, options ...fixture.WindowOption) *world {
		w := newWorld(NewWithT(t), 2)
		w.stuck.Insert("n1")
		w.addWindow("patch", v1alpha1.DoneDrained, options...)
		w.settle()
		w.timeDrainOut("n1")
		return w
	}
	t.Run("is released and can be retried", func(t *testing.T) {
		w := start(t)
		w.Expect(w.held()).To(BeEmpty())
		w.stuck.Clear()
		w.signal("n1", retry)
		w.Expect(w.begun).To(HaveExactElements("n1", "n1", "n2"))
		w.Expect(w.history()).To(HaveExactElements(v1alpha1.RunSucceeded))
	})
	t.Run("is passed over under Skip, and tried again in the next run", func(t *testing.T) {
		w := start(t, fixture.SkippingFailures())
		w.Expect(w.history()).To(HaveExactElements(v1alpha1.RunFailed))
		w.pass(week)
		w.Expect(w.begun).To(HaveExactElements("n1", "n2", "n1"))
	})
	t.Run("gets time to delete its pods under onTimeout: Delete", func(t *testing.T) {
		w := start(t, fixture.DrainTimeout("1m", v1alpha1.TimeoutDelete))
		w.pass(30 * time.Minute)
		w.Expect(w.held()).To(ConsistOf("n1"))
		w.pass(2 * time.Minute)
		w.Expect(w.held()).To(BeEmpty())
	})
	t.Run("leaves no lease once its window is deleted", func(t *testing.T) {
		w := start(t)
		delete(w.windows, "patch")
		w.settle()
		w.Expect(w.leases).To(BeEmpty())
	})
}

func TestASoakStartsOverWhenTheNodeFalters(t *testing.T) {
	w := rolling(t, v1alpha1.DoneDrained, fixture.Soaking("2m"))
	w.now = w.now.Add(time.Minute)
	w.setReady("n1", true) // Down and back, unseen.
	w.pass(2*time.Minute - time.Second)
	w.sick.Insert("n1")
	w.settle()
	w.sick.Clear()
	w.settle()
	w.pass(2*time.Minute - time.Second)
	w.Expect(w.begun).To(HaveLen(1))
	w.pass(time.Second)
	w.Expect(w.begun).To(HaveLen(2))
}

func TestWhatBecomesOfATurnsJob(t *testing.T) {
	t.Run("a drained node is held until its Job has ended", func(t *testing.T) {
		w := rolling(t, v1alpha1.DoneDrained, fixture.Running("patch"))
		w.Expect(w.held()).To(ConsistOf("n1"))
		w.endJobs(batchv1.JobComplete)
		w.Expect(w.held()).To(ConsistOf("n2"))
	})
	t.Run("last week's success counts for nothing", func(t *testing.T) {
		w := rolling(t, v1alpha1.DoneJobSucceeded, fixture.Running("patch"), fixture.AtATime("2"))
		w.endJobs(batchv1.JobComplete)
		w.pass(week)
		w.Expect(w.held()).To(HaveLen(2))
		w.Expect(w.jobs.ByName).To(HaveLen(4))
	})
	t.Run("one that is deleted is not made again", func(t *testing.T) {
		w := rolling(t, v1alpha1.DoneJobSucceeded, fixture.Running("patch"))
		clear(w.jobs.ByName)
		w.settle()
		w.Expect(w.jobs.ByName).To(BeEmpty())
		w.Expect(w.message()).To(ContainSubstring("was deleted"))
	})
	t.Run("one that its own reboot kills has not failed", func(t *testing.T) {
		w := rolling(t, v1alpha1.DoneRebooted, fixture.Running("patch"))
		w.endJobs(batchv1.JobFailed)
		w.setReady("n1", false)
		w.pass(10 * time.Minute)
		w.nodes["n1"].Status.NodeInfo.BootID = "new"
		w.setReady("n1", true)
		w.settle()
		w.Expect(w.held()).To(ConsistOf("n2"))
	})
	t.Run("one that fails with no reboot has, and its retry needs a reboot of its own", func(t *testing.T) {
		w := rolling(t, v1alpha1.DoneRebooted, fixture.Running("patch"))
		w.endJobs(batchv1.JobFailed)
		w.pass(2 * time.Minute)
		w.Expect(w.status().Phase).To(Equal(v1alpha1.WindowHalted))
		w.nodes["n1"].Status.NodeInfo.BootID = "new"
		w.signal("n1", retry)
		w.Expect(w.held()).To(ConsistOf("n1"))
		w.Expect(w.jobs.ByName).To(HaveLen(2))
	})
	t.Run("one is stopped if a person frees its node", func(t *testing.T) {
		w := rolling(t, v1alpha1.DoneRebooted, fixture.Running("patch"), fixture.Over("kubernetes.io/hostname", "n1"))
		fixture.NodeAnnotation(v1alpha1.ExemptAnnotation, "true")(w.nodes["n1"])
		w.settle()
		w.Expect(w.jobs.ByName).To(BeEmpty())
	})
	t.Run("a CronJob that runs by itself is refused", func(t *testing.T) {
		w := newWorld(NewWithT(t), 1)
		w.jobs.Templates["patch"].Spec.Suspend = nil
		w.addWindow("patch", v1alpha1.DoneJobSucceeded, fixture.Running("patch"))
		w.settle()
		w.Expect(w.begun).To(BeEmpty())
		w.Expect(w.message()).To(ContainSubstring("set suspend: true"))
	})
}

func TestWhichDaemonSetsANodeShouldRun(t *testing.T) {
	node := fixture.Node("n1", fixture.Tainted("gpu:NoSchedule", "node.kubernetes.io/not-ready:NoSchedule"))
	expected := rollout.DaemonsOf(node, []*appsv1.DaemonSet{
		rollout.TrimDaemonSet(fixture.DaemonSet("system", "tolerant", fixture.Tolerating("gpu"))),
		rollout.TrimDaemonSet(fixture.DaemonSet("system", "repelled")),
		rollout.TrimDaemonSet(fixture.DaemonSet("system", "elsewhere", fixture.Tolerating(""), fixture.Requiring("pool", "other"))),
	})
	NewWithT(t).Expect(rollout.MissingDaemons(expected, nil)).To(ConsistOf("system/tolerant"))
}
