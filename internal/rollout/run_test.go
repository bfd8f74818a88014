package rollout_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/rollout"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

func TestEachWeekHasOneRunAndAShortNightGoesOn(t *testing.T) {
	w := newWorld(NewWithT(t), 3)
	w.addWindow("patch", v1alpha1.DoneManual)
	w.settle()
	w.signal("n1", done)
	w.addNode("n0")
	w.nodes["n0"].CreationTimestamp.Time = w.now.Add(time.Second)
	w.pass(6 * time.Hour)
	w.signal("n2", done)
	w.Expect(w.message()).To(Equal("Opens at 2030-01-12T22:00:00Z, to go on from 2 of 3 nodes done"))

	w.pass(week - 6*time.Hour)
	w.signal("n3", done)
	w.pass(time.Hour)
	w.Expect(w.begun).To(HaveExactElements("n1", "n2", "n3"))
	w.Expect(w.history()).To(HaveExactElements(v1alpha1.RunIncomplete, v1alpha1.RunSucceeded))

	w.pass(week)
	w.Expect(w.held()).To(ConsistOf("n0"))
	w.Expect(w.status().Nodes).To(Equal(v1alpha1.WindowNodeCounts{Total: 4, Pending: 3, InProgress: 1}))
}

func TestANodeThatComesToMatchAfterARunDoesNotCostTheOthersAWeek(t *testing.T) {
	w := newWorld(NewWithT(t), 1)
	w.addNode("n2", fixture.NodeAnnotation(v1alpha1.ExemptAnnotation, "true"))
	w.addWindow("patch", v1alpha1.DoneDrained)
	w.settle()
	delete(w.nodes["n2"].Annotations, v1alpha1.ExemptAnnotation)
	w.pass(time.Hour)
	w.pass(week)
	w.Expect(w.begun).To(HaveExactElements("n1", "n1", "n2"))
}

func TestARestoredWindowRepeatsNothingUntilItsNextOpening(t *testing.T) {
	w := newWorld(NewWithT(t), 2)
	w.addWindow("patch", v1alpha1.DoneDrained)
	w.pass(time.Hour)
	w.addWindow("patch", v1alpha1.DoneDrained)
	w.pass(time.Hour)
	w.Expect(w.begun).To(HaveLen(2))
	w.pass(week)
	w.Expect(w.begun).To(HaveLen(4))
}

func TestAWindowMadeAgainMonthsLaterStartsAfresh(t *testing.T) {
	w := newWorld(NewWithT(t), 2)
	w.stuck.Insert("n2")
	w.addWindow("patch", v1alpha1.DoneDrained)
	w.settle()
	delete(w.windows, "patch")
	w.pass(10 * week)
	w.addWindow("patch", v1alpha1.DoneManual)
	w.settle()
	w.Expect(w.held()).To(ConsistOf("n1"))
}

func TestLostOpeningsAreReportedOnceAndNotMadeUp(t *testing.T) {
	w := newWorld(NewWithT(t), 1)
	w.now = saturday.Add(-day)
	w.addWindow("patch", v1alpha1.DoneDrained, fixture.Except(saturday.Add(2*week), saturday.Add(2*week+day)))
	w.settle()
	w.pass(week + 2*day)
	w.Expect(w.status().History).To(ConsistOf(And(HaveField("Result", v1alpha1.RunMissed), HaveField("Message", HaveSuffix("(2 openings)")))))
	w.Expect(w.status().NextStart.Get()).To(Equal(saturday.Add(3 * week)))
	w.pass(6 * day)
	w.pass(2 * day)
	w.Expect(w.history()).To(HaveExactElements(v1alpha1.RunMissed, v1alpha1.RunSkipped))
	w.Expect(w.begun).To(BeEmpty())
}

func TestAnEditedScheduleHasMissedNothing(t *testing.T) {
	w := newWorld(NewWithT(t), 1)
	window := w.addWindow("patch", v1alpha1.DoneDrained)
	w.settle()
	w.pass(4 * day)
	fixture.OpenEvery("0 3 * * *", "UTC", "1h")(window)
	window.Generation++
	w.pass(time.Minute)
	w.pass(time.Minute)
	w.Expect(w.history()).To(HaveExactElements(v1alpha1.RunSucceeded))
}

func TestAnOpeningThatWasPausedThroughoutIsReported(t *testing.T) {
	w := newWorld(NewWithT(t), 1)
	w.addWindow("patch", v1alpha1.DoneDrained, fixture.WindowPaused(true))
	w.settle()
	w.pass(day)
	w.Expect(w.history()).To(HaveExactElements(v1alpha1.RunSkipped))
	w.Expect(w.begun).To(BeEmpty())
}

func TestWhoBeginsFirst(t *testing.T) {
	cordon := func(names ...string) func(*world) {
		return func(w *world) {
			for _, name := range names {
				w.nodes[name].Spec.Unschedulable = true
			}
		}
	}
	label := func(option fixture.NodeOption, names ...string) func(*world) {
		return func(w *world) {
			for _, name := range names {
				option(w.nodes[name])
			}
		}
	}
	for _, c := range []struct {
		name, limit string
		given       func(*world)
		want        []string
	}{
		{"a percentage is of the selected nodes, rounded down", "74%", cordon(), []string{"n1", "n2"}},
		{"a cordoned node uses a slot, and may have its turn in it", "2", cordon("n4"), []string{"n1", "n4"}},
		{"cordoned nodes over the limit have their turns within it", "1", cordon("n2", "n3"), []string{"n2"}},
		{"a node that is down waits for the healthy ones", "2", func(w *world) { w.setReady("n1", false) }, []string{"n2"}},
		{"a node that is down has its turn if no other can", "1", func(w *world) { w.setReady("n3", false) }, []string{"n3"}},
		{"one zone at a time", "3", label(fixture.InZone("b"), "n1", "n2", "n3"), []string{"n4"}},
		{"the control plane last", "4", label(fixture.ControlPlane(), "n1"), []string{"n2", "n3", "n4"}},
		{"the control plane one at a time", "4", label(fixture.ControlPlane(), "n1", "n2", "n3", "n4"), []string{"n1"}},
		{"an exempt node has no turn", "1", label(fixture.NodeAnnotation(v1alpha1.ExemptAnnotation, "true"), "n1"), []string{"n2"}},
		{"damaged records count as none", "1", label(fixture.NodeAnnotation(v1alpha1.MaintainedAnnotation, "{"), "n1"), []string{"n1"}},
		{"the tighter limit of a window at work holds too", "3", func(w *world) { w.addWindow("other", v1alpha1.DoneManual) }, []string{"n1"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(NewWithT(t), 4)
			c.given(w)
			w.addWindow("patch", v1alpha1.DoneManual, fixture.AtATime(c.limit), fixture.ZoneByZone())
			w.settle()
			w.Expect(w.begun).To(Equal(c.want))
		})
	}
}

func TestALeaseThatStillWaitsForRoomIsWithdrawnWhenAGateCloses(t *testing.T) {
	w := newWorld(NewWithT(t), 1)
	w.refused.Insert("n1")
	w.addWindow("patch", v1alpha1.DoneManual, fixture.Gated("pages", "ALERTS"))
	w.settle()
	w.Expect(w.leases).To(BeEmpty())
	w.gates.State = rollout.GatesOpen
	w.settle()
	w.pass(time.Minute)
	w.Expect(w.leases).To(HaveLen(1))
	w.Expect(rollout.Decide(w.input("patch")).AskGates).To(BeTrue())
	w.gates.State = rollout.GatesClosed
	w.settle()
	w.Expect(w.leases).To(BeEmpty())
}

func TestARestartDoesNotHideABrokenGate(t *testing.T) {
	w := newWorld(NewWithT(t), 1)
	w.gates = rollout.Gates{State: rollout.GatesBroken, Message: "parse error"}
	w.addWindow("patch", v1alpha1.DoneManual, fixture.Gated("pages", "up{"))
	w.settle()
	w.gates = rollout.Gates{}
	w.Expect(w.writes("patch")).To(BeEmpty())
	w.Expect(w.message()).To(Equal("parse error"))
}

func TestADamagedTurnKeepsItsNodeAndStopsTheRoll(t *testing.T) {
	w := newWorld(NewWithT(t), 2)
	window := w.addWindow("patch", v1alpha1.DoneManual)
	w.settle()
	fixture.AtATime("2")(window)
	w.signal("n1", v1alpha1.TurnAnnotation)
	w.Expect(w.held()).To(ConsistOf("n1"))
	w.Expect(w.message()).To(ContainSubstring("lease patch-n1: annotation taintkeeper.io/turn is unreadable"))
}

func TestADamagedLedgerOnANodeInHandCallsForAPerson(t *testing.T) {
	w := rolling(t, v1alpha1.DoneManual)
	w.nodes["n1"].Annotations[v1alpha1.LedgerAnnotation] = "{"
	w.settle()
	w.Expect(w.status().Conditions).To(ContainElement(And(HaveField("Type", v1alpha1.ConditionStalled), HaveField("Message", HavePrefix("n1: ")))))
}

func TestStatusStaysSmallWithThousandsOfNodesInHand(t *testing.T) {
	w := newWorld(NewWithT(t), 5000)
	w.addWindow("patch", v1alpha1.DoneManual, fixture.AtATime("50%"))
	for range 2 {
		apply(w.writes("patch"))
	}
	w.Expect(w.status().Nodes).To(Equal(v1alpha1.WindowNodeCounts{Total: 5000, Pending: 2500, InProgress: 2500}))
	text, err := json.Marshal(w.status())
	w.Expect(len(text), err).To(BeNumerically("<", 8<<10))
}

func TestTheLongestNamesStillMakeValidDistinctNames(t *testing.T) {
	g, window, node := NewWithT(t), strings.Repeat("w", 63), strings.Repeat("n.", 126)
	a, b := rollout.LeaseName(window, node+"a"), rollout.LeaseName(window, node+"b")
	g.Expect(a).NotTo(Equal(b))
	g.Expect(validation.IsDNS1123Subdomain(a)).To(BeEmpty())
	g.Expect(validation.IsDNS1123Label(rollout.State{}.JobName(fixture.Lease(a)))).To(BeEmpty())
}

func TestAWindowAlwaysDrains(t *testing.T) {
	window := fixture.Window("patch", []string{"n1"}, v1alpha1.DoneManual)
	window.Spec.Taints = v1alpha1.Taints{v1alpha1.NewTaint(fixture.Taint(v1alpha1.MaintenanceTaintKey + "=os:NoSchedule"))}
	NewWithT(t).Expect(rollout.Parse(window, nil).Taints()).
		To(ConsistOf(window.Spec.Taints[0], v1alpha1.NewTaint(fixture.Taint(v1alpha1.MaintenanceTaintKey+"=os:NoExecute"))))
}
