package limit_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"pgregory.net/rapid"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/hold"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/limit"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

var noon = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)

func parse(object *v1alpha1.NodeTaintLease) *lease.Lease {
	object.CreationTimestamp = metav1.NewTime(noon)
	return lease.Parse(object, nil)
}

func workers(n int) (all []*ledger.Node) {
	for _, node := range fixture.Nodes("worker", n) {
		all = append(all, ledger.Read(node))
	}
	return all
}

func TestTheDefaultLimitIsAThirdRoundedDownAndAtLeastOne(t *testing.T) {
	for size, want := range map[int]int{1: 1, 3: 1, 6: 1, 7: 2, 10: 3, 100: 33} {
		cluster := limit.Cluster{Nodes: workers(size)}
		for _, node := range cluster.Nodes {
			cluster.Leases = append(cluster.Leases, parse(fixture.Lease(node.Name, fixture.ForNodes(node.Name), fixture.Cordoning())))
		}
		granted := 0
		for _, verdict := range limit.Decide(cluster, noon) {
			granted += len(verdict.Granted)
		}
		if granted != want {
			t.Errorf("%d of %d nodes were granted, want %d", granted, size, want)
		}
	}
}

func TestLeasesOnOneNodeShareItsSlot(t *testing.T) {
	verdicts := limit.Decide(limit.Cluster{Nodes: workers(3), Leases: []*lease.Lease{
		parse(fixture.Lease("a", fixture.ForNodes("worker-1"), fixture.Cordoning())),
		parse(fixture.Lease("b", fixture.ForNodes("worker-2"), fixture.Cordoning())),
		parse(fixture.Lease("c", fixture.ForNodes("worker-1"), fixture.Cordoning())),
	}}, noon)
	NewWithT(t).Expect([]bool{verdicts["a"].Passed(), verdicts["b"].Passed(), verdicts["c"].Passed()}).To(Equal([]bool{true, false, true}))
}

func TestAWriteInFlightUsesItsSlotEvenIfItsLeaseIsGone(t *testing.T) {
	verdicts := limit.Decide(limit.Cluster{
		Nodes:   workers(3),
		Leases:  []*lease.Lease{parse(fixture.Lease("next", fixture.ForNodes("worker-2"), fixture.Cordoning()))},
		Writing: map[string][]*lease.Lease{"worker-1": {parse(fixture.Lease("gone", fixture.Cordoning()))}},
	}, noon)
	NewWithT(t).Expect(verdicts["next"].Refusal.Reason).To(Equal(limit.ReasonBlastRadius))
}

// held returns the node with the lease written to it.
func held(g *WithT, node *corev1.Node, l *lease.Lease) *ledger.Node {
	plan, err := hold.Make(hold.Input{Node: ledger.Read(node), Leases: []*lease.Lease{l}, Granted: sets.New(l.Name)}, noon)
	g.Expect(err).NotTo(HaveOccurred())
	return ledger.Read(plan.Node)
}

func down(node *corev1.Node) *ledger.Node {
	node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionFalse}}
	return ledger.Read(node)
}

func TestALeaseThatCannotTakeItsNodeUsesNoSlot(t *testing.T) {
	all := workers(3)
	fixture.Tainted("a=theirs:NoSchedule")(all[0].Node)
	verdicts := limit.Decide(limit.Cluster{Nodes: all, Leases: []*lease.Lease{
		parse(fixture.Lease("conflicting", fixture.ForNodes("worker-1"), fixture.Tainting("a=ours:NoExecute"))),
		parse(fixture.Lease("next", fixture.ForNodes("worker-2"), fixture.Cordoning())),
	}}, noon)
	NewWithT(t).Expect(verdicts["next"].Granted).To(HaveKey("worker-2"))
}

func TestALeaseThatWaitsOnlyForItselfNeedsAPerson(t *testing.T) {
	g := NewWithT(t)
	l, all := parse(fixture.Lease("l", fixture.ForNodes("worker-1", "worker-2"), fixture.Cordoning())), workers(3)
	all[0] = held(g, all[0].Node, l)
	g.Expect(limit.Decide(limit.Cluster{Nodes: all, Leases: []*lease.Lease{l}}, noon)["l"].Refusal.Type).To(Equal(v1alpha1.ConditionStalled))
}

func TestAFreeGrantLapsesWhenItsNodeComesUp(t *testing.T) {
	g := NewWithT(t)
	node, l := down(fixture.Node("ailing")), parse(fixture.Lease("l", fixture.ForNodes("ailing"), fixture.Cordoning()))
	verdict := limit.Decide(limit.Cluster{Nodes: []*ledger.Node{node}, Leases: []*lease.Lease{l}}, noon)["l"]
	g.Expect(verdict.Grants(node)).To(BeTrue())
	g.Expect(verdict.Grants(ledger.Read(fixture.Node("ailing")))).To(BeFalse())
}

func TestAGrantToShareASlotLapsesWithTheOtherHold(t *testing.T) {
	g := NewWithT(t)
	all, l := workers(3), parse(fixture.Lease("l", fixture.ForNodes("worker-1"), fixture.Cordoning()))
	released := all[0]
	for i, node := range all[:2] {
		all[i] = held(g, node.Node, parse(fixture.Lease(node.Name, fixture.ForNodes(node.Name), fixture.Cordoning())))
	}
	verdict := limit.Decide(limit.Cluster{Nodes: all, Leases: []*lease.Lease{l}}, noon)["l"]
	g.Expect(verdict.Grants(all[0])).To(BeTrue())
	g.Expect(verdict.Grants(released)).To(BeFalse())
}

func TestAWriteThatMayHaveFailedIsNotRepeatedBeyondTheLimit(t *testing.T) {
	g := NewWithT(t)
	all, l := workers(3), parse(fixture.Lease("l", fixture.ForNodes("worker-1"), fixture.Cordoning()))
	cluster := limit.Cluster{Nodes: all, Leases: []*lease.Lease{l}, Writing: map[string][]*lease.Lease{"worker-1": {l}}}
	g.Expect(limit.Decide(cluster, noon)["l"].Grants(all[0])).To(BeTrue())
	all[1] = held(g, all[1].Node, parse(fixture.Lease("other", fixture.ForNodes("worker-2"), fixture.Cordoning())))
	g.Expect(limit.Decide(cluster, noon)["l"].Refusal.Reason).To(Equal(limit.ReasonBlastRadius))
}

func TestMaxNodesCountsNodesThatAreNotReadyYet(t *testing.T) {
	l := parse(fixture.Lease("l", fixture.ForNodes("worker-1", "joining"), fixture.Cordoning(), fixture.MaxNodes("1")))
	verdicts := limit.Decide(limit.Cluster{Nodes: append(workers(3), down(fixture.Node("joining"))), Leases: []*lease.Lease{l}}, noon)
	NewWithT(t).Expect(verdicts["l"].Refusal.Reason).To(Equal(limit.ReasonMaxNodes))
}

func TestACordonedControlPlaneNodeIsNotDrainedWhileAnotherIsDown(t *testing.T) {
	g := NewWithT(t)
	cordon := []fixture.LeaseOption{fixture.ForNodes("cp-1"), fixture.Cordoning()}
	all := []*ledger.Node{
		held(g, fixture.Node("cp-1", fixture.ControlPlane()), parse(fixture.Lease("edited", cordon...))),
		down(fixture.Node("cp-2", fixture.ControlPlane())),
	}
	evicting := append(slices.Clone(cordon), fixture.Tainting("a:NoExecute"))
	verdicts := limit.Decide(limit.Cluster{Nodes: all, Leases: []*lease.Lease{
		parse(fixture.Lease("edited", evicting...)), parse(fixture.Lease("new", evicting...)),
	}}, noon)
	g.Expect(verdicts).To(And(HaveLen(2), HaveEach(HaveField("Refusal.Reason", limit.ReasonControlPlane))))
}

// cameBack returns a node that the lease took while it was down, and that is up again.
func cameBack(g *WithT, node *corev1.Node, l *lease.Lease) *ledger.Node {
	healthy := node.Status
	taken := held(g, down(node).Node, l)
	taken.Status = healthy
	return taken
}

func TestALeaseDoesNotWaitForAControlPlaneNodeThatItHoldsItself(t *testing.T) {
	g := NewWithT(t)
	for how, c := range map[string]struct {
		take       func(*WithT, *corev1.Node, *lease.Lease) *ledger.Node
		kind, term fixture.LeaseOption
	}{
		"held":             {held, fixture.Tainting("a:NoExecute"), fixture.Until(noon.Add(time.Hour))},
		"come back":        {cameBack, fixture.Tainting("a:NoExecute"), fixture.Until(noon.Add(time.Hour))},
		"permanent cordon": {held, fixture.Cordoning(), fixture.Permanent()},
	} {
		l := parse(fixture.Lease("l", fixture.ForNodes("cp-1", "cp-2"), c.kind, c.term, fixture.MaxNodes("2")))
		all := []*ledger.Node{c.take(g, fixture.Node("cp-1", fixture.ControlPlane()), l), ledger.Read(fixture.Node("cp-2", fixture.ControlPlane()))}
		refusal := limit.Decide(limit.Cluster{Nodes: all, Leases: []*lease.Lease{l}}, noon)["l"].Refusal
		g.Expect(refusal.Message).To(HavePrefix("the lease wants 2 control-plane nodes"), how)
	}
}

func TestANodeThatComesBackUnderAHoldCountsAgainstTheLimits(t *testing.T) {
	for name, c := range map[string]struct{ kind, since fixture.LeaseOption }{
		"cordoned, before its ledger says so": {fixture.Cordoning(), fixture.Cordoning()},
		"paused":                              {fixture.Cordoning(), fixture.LeaseAnnotation(v1alpha1.PausedAnnotation, "true")},
		"waiting to be drained":               {fixture.Tainting("a:NoExecute"), fixture.Tainting("a:NoExecute")},
	} {
		g := NewWithT(t)
		// The other lease has begun, and is the older by its name.
		other := parse(fixture.Lease("a", fixture.ForNodes("ailing", "cp-2"), fixture.Cordoning(), fixture.MaxNodes("2")))
		all := []*ledger.Node{
			cameBack(g, fixture.Node("cp-1", fixture.ControlPlane()), parse(fixture.Lease("b", fixture.ForNodes("cp-1"), c.kind))),
			ledger.Read(fixture.Node("cp-2", fixture.ControlPlane())), ledger.Read(fixture.Node("worker")),
			held(g, down(fixture.Node("ailing")).Node, other),
		}
		verdicts := limit.Decide(limit.Cluster{Nodes: all, Leases: []*lease.Lease{
			other, parse(fixture.Lease("b", fixture.ForNodes("cp-1"), c.since)), parse(fixture.Lease("c", fixture.ForNodes("worker"), fixture.Cordoning())),
		}}, noon)
		g.Expect(verdicts["a"].Refusal.Reason).To(Equal(limit.ReasonControlPlane), name)
		g.Expect(verdicts["c"].Refusal.Reason).To(Equal(limit.ReasonBlastRadius), name)
	}
}

func TestOfTwoNodesThatComeBackToOneSlotOneIsDrained(t *testing.T) {
	for _, alsoWanted := range [][]string{nil, {"worker-3"}} {
		g := NewWithT(t)
		cluster := limit.Cluster{Nodes: workers(3), Leases: []*lease.Lease{
			parse(fixture.Lease("a", fixture.ForNodes("worker-1"), fixture.Tainting("a:NoExecute"))),
			parse(fixture.Lease("b", fixture.ForNodes(append(alsoWanted, "worker-2")...), fixture.Tainting("a:NoExecute"))),
		}}
		for i, l := range cluster.Leases {
			cluster.Nodes[i] = cameBack(g, cluster.Nodes[i].Node, l)
		}
		verdicts := limit.Decide(cluster, noon)
		g.Expect([]bool{verdicts["a"].Passed(), verdicts["b"].Passed()}).To(Equal([]bool{true, false}))
	}
}

func TestANodeThatComesBackIsDrainedWhileItsLeaseWaitsForAnother(t *testing.T) {
	g := NewWithT(t)
	cluster := limit.Cluster{Nodes: workers(7), Leases: []*lease.Lease{
		parse(fixture.Lease("a", fixture.ForNodes("worker-1", "worker-3"), fixture.Tainting("a:NoExecute"))),
		parse(fixture.Lease("b", fixture.ForNodes("worker-2", "worker-4"), fixture.Tainting("a:NoExecute"))),
	}}
	for i, l := range cluster.Leases {
		cluster.Nodes[i] = cameBack(g, cluster.Nodes[i].Node, l)
	}
	verdicts := limit.Decide(cluster, noon)
	for name, node := range map[string]string{"a": "worker-1", "b": "worker-2"} {
		g.Expect(verdicts[name].Granted).To(Equal(map[string]limit.Ground{node: limit.HasSlot}))
		g.Expect(verdicts[name].Refusal.Reason).To(Equal(limit.ReasonBlastRadius))
	}
}

func TestAnOverdueLeaseDrainsANodeThatComesBackAndTakesNoOther(t *testing.T) {
	g := NewWithT(t)
	all := workers(9)
	l := parse(fixture.Lease("l", fixture.ForNodes("worker-1", "worker-2"), fixture.Tainting("a:NoExecute"), fixture.Lasting("1h"), fixture.HoldingOnExpiry()))
	all[0] = cameBack(g, all[0].Node, l)
	verdict := limit.Decide(limit.Cluster{Nodes: all, Leases: []*lease.Lease{l}}, noon.Add(2*time.Hour))["l"]
	g.Expect(verdict.Granted).To(Equal(map[string]limit.Ground{"worker-1": limit.HasSlot}))
}

// settle writes one granted node at a time, chosen by pick, and judges afresh after each, as a new leader would.
func settle(g *WithT, cluster limit.Cluster, pick func(n int) int) map[string][]string {
	cluster.Nodes = slices.Clone(cluster.Nodes)
	for {
		granted := make([]sets.Set[string], len(cluster.Nodes))
		var due []int
		for i, node := range cluster.Nodes {
			granted[i] = sets.New[string]()
			for name, verdict := range limit.Decide(cluster, noon) {
				if verdict.Grants(node) {
					granted[i].Insert(name)
				}
			}
			if len(granted[i]) > 0 {
				due = append(due, i)
			}
		}
		if len(due) == 0 {
			break
		}
		i := due[pick(len(due))]
		plan, err := hold.Make(hold.Input{Node: cluster.Nodes[i], Leases: cluster.Leases, Granted: granted[i]}, noon)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(plan.Changed).To(BeTrue())
		cluster.Nodes[i] = ledger.Read(plan.Node)
	}
	held := map[string][]string{}
	for _, node := range cluster.Nodes {
		for _, h := range node.Ledger.Holds {
			held[h.Lease] = append(held[h.Lease], node.Name)
		}
	}
	return held
}

func TestLimitsHoldAndTheOutcomeIsTheSameInAnyOrderOfWrites(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		cluster := limit.Cluster{Nodes: workers(rapid.IntRange(1, 13).Draw(t, "size"))}
		masters := sets.New(fixture.Names(cluster.Nodes[:len(cluster.Nodes)/4])...)
		for _, node := range cluster.Nodes[:len(masters)] {
			fixture.ControlPlane()(node.Node)
		}
		for i := range rapid.IntRange(1, 6).Draw(t, "leases") {
			names := rapid.SliceOfNDistinct(rapid.SampledFrom(fixture.Names(cluster.Nodes)), 1, 3, rapid.ID).Draw(t, "nodes")
			cluster.Leases = append(cluster.Leases, parse(fixture.Lease(fmt.Sprint("l", i), fixture.ForNodes(names...), fixture.Cordoning())))
		}
		held := settle(g, cluster, func(n int) int { return rapid.IntRange(0, n-1).Draw(t, "write") })
		g.Expect(held).To(Equal(settle(g, cluster, func(int) int { return 0 })))

		out := sets.New[string]()
		for _, l := range cluster.Leases {
			g.Expect(held[l.Name]).To(Or(BeEmpty(), ConsistOf(l.Spec.NodeNames)), "a lease has all its nodes or none")
			out.Insert(held[l.Name]...)
		}
		g.Expect(len(out)).To(BeNumerically("<=", max(len(cluster.Nodes)*33/100, 1)))
		g.Expect(len(out.Intersection(masters))).To(BeNumerically("<=", 1))
	})
}
