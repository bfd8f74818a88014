package drain_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"pgregory.net/rapid"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/drain"
	"github.com/taintkeeper/taintkeeper/internal/hold"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

var (
	noon = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)
	home = drain.Home{Namespace: "system", WorkNamespace: "work"}
)

// closed returns a node that the lease "l", with the taint a=90:NoExecute, took at noon.
func closed(g *WithT, pods []*corev1.Pod, options ...fixture.LeaseOption) drain.Input {
	object := fixture.Lease("l", append(options, fixture.ForNodes("worker"), fixture.Tainting("a=90:NoExecute"))...)
	object.CreationTimestamp = metav1.NewTime(noon)
	leases := []*lease.Lease{lease.Parse(object, nil)}
	plan, err := hold.Make(hold.Input{Node: ledger.Read(fixture.Node("worker")), Leases: leases, Granted: sets.New("l")}, noon.Add(-time.Millisecond))
	g.Expect(err).NotTo(HaveOccurred())
	return drain.Input{Home: home, Node: ledger.Read(plan.Node), Leases: leases, Pods: pods}
}

func pod(name string, options ...fixture.PodOption) *corev1.Pod {
	p := fixture.Pod("shop", name, append(options, fixture.Managed())...)
	p.UID, p.CreationTimestamp = types.UID(name), metav1.NewTime(noon.Add(-time.Hour))
	p.Status = corev1.PodStatus{Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}}
	return p
}

func budget(app, version string, allowed int32) map[types.UID]drain.Budgets {
	pdb := fixture.Budget("shop", app)
	pdb.ResourceVersion = version
	pdb.Status = policyv1.PodDisruptionBudgetStatus{DisruptionsAllowed: allowed, DesiredHealthy: 1, CurrentHealthy: 1 + allowed, ExpectedPods: 1 + allowed}
	return map[types.UID]drain.Budgets{types.UID(app): {drain.NewBudget(pdb)}}
}

func TestWhoStaysInDrain(t *testing.T) {
	g := NewWithT(t)
	work := pod("work", fixture.PodLabel(v1alpha1.WorkLabel, "w"))
	work.Namespace = home.WorkNamespace
	h := closed(g, nil, fixture.InMode(v1alpha1.ModeDrain)).Node.Ledger.Holds[0]
	for p, want := range map[*corev1.Pod]drain.Outcome{
		pod("by-name", fixture.Tolerating("a")):                              drain.Stays,
		pod("everything", fixture.Tolerating("")):                            drain.Leaves,
		pod("every-noexecute", fixture.Tolerating(":NoExecute")):             drain.Leaves,
		pod("both", fixture.Tolerating(""), fixture.Tolerating("a")):         drain.Stays,
		pod("timed", fixture.ToleratingFor("a", 5), fixture.Tolerating("a")): drain.Leaves,
		pod("mirror", fixture.Mirror()):                                      drain.Ignored,
		work:                                                                 drain.Ignored,
	} {
		g.Expect(home.FateOf(p, h).Outcome).To(Equal(want), p.Name)
	}
}

func TestAPodThatIsSafeOnlyByComparisonHoldsTheRealTaintBack(t *testing.T) {
	g := NewWithT(t)
	above := fixture.WithTolerations(corev1.Toleration{Key: "a", Operator: corev1.TolerationOpGt, Value: "85"})
	result := drain.Assess(closed(g, []*corev1.Pod{pod("gt", above)}), noon.Add(time.Minute))
	g.Expect(result.Removals).To(BeEmpty())
	g.Expect(result.Progress.Enforce).To(BeEmpty())
	g.Expect(result.Reports["l"].Blockers).To(ConsistOf(HaveField("Reason", v1alpha1.BlockComparison)))

	result = drain.Assess(closed(g, []*corev1.Pod{pod("both", above, fixture.Tolerating("a"))}), noon.Add(time.Minute))
	g.Expect(result.Progress.Enforce).To(ConsistOf("l"))
}

func TestTheRealTaintWaitsForTheScheduler(t *testing.T) {
	g := NewWithT(t)
	early := drain.Assess(closed(g, nil), noon.Add(drain.SettleTime-time.Millisecond))
	g.Expect(early.Progress.Enforce).To(BeEmpty())
	g.Expect(drain.Assess(closed(g, nil), early.Wake).Progress.Enforce).To(ConsistOf("l"))
}

func TestARefusedPodIsRetriedWhenItsBudgetOpensOrItsWaitEnds(t *testing.T) {
	g := NewWithT(t)
	in := closed(g, []*corev1.Pod{pod("db")})
	in.Budgets = budget("db", "1", 0)
	first := drain.Assess(in, noon).Removals
	g.Expect(first).To(HaveLen(1), "it is asked even though the budget shows no room")
	no := apierrors.NewTooManyRequests("no", 0)
	no.ErrStatus.Details.Causes = []metav1.StatusCause{{Type: policyv1.DisruptionBudgetCause}}
	in.Refusals = map[types.UID]drain.Refusal{"db": drain.Refusal{}.Refused(first[0], no, noon)}

	in.Budgets = budget("db", "2", 0)
	waiting := drain.Assess(in, noon)
	g.Expect(waiting.Removals).To(BeEmpty())
	g.Expect(waiting.Wake).To(Equal(noon.Add(10 * time.Second)))
	g.Expect(drain.Assess(in, waiting.Wake).Removals).To(HaveLen(1))
	g.Expect(waiting.Reports["l"].Blockers).To(ConsistOf(HaveField("NeedsPerson", false)))
	g.Expect(drain.Assess(in, noon.Add(time.Minute)).Reports["l"].Blockers).To(ConsistOf(HaveField("NeedsPerson", true)))

	in.Budgets = budget("db", "3", 1)
	g.Expect(drain.Assess(in, noon).Removals).To(ConsistOf(HaveField("Delete", false)))
}

func TestADeletionAfterTheTimeoutWaitsForAnOverloadedServer(t *testing.T) {
	g := NewWithT(t)
	in, late := closed(g, []*corev1.Pod{pod("db")}), noon.Add(30*time.Minute)
	in.Leases[0].Eviction.Timeout, in.Leases[0].Eviction.OnTimeout = "1m", v1alpha1.TimeoutDelete
	first := drain.Assess(in, late).Removals
	g.Expect(first).To(ConsistOf(HaveField("Delete", false)))
	in.Refusals = map[types.UID]drain.Refusal{"db": drain.Refusal{}.Refused(first[0], apierrors.NewTooManyRequests("busy", 7), late)}

	g.Expect(drain.Assess(in, late).Removals).To(BeEmpty())
	g.Expect(drain.Assess(in, late.Add(7*time.Second)).Removals).To(ConsistOf(HaveField("Delete", true)))
}

func TestAPodThatOverstaysItsGraceDoesNotHoldUpCriticalPods(t *testing.T) {
	g := NewWithT(t)
	stuck, critical := pod("stuck"), pod("critical")
	stuck.DeletionTimestamp, critical.Spec.Priority = new(metav1.NewTime(noon.Add(time.Minute))), new(int32(2e9))
	in := closed(g, []*corev1.Pod{stuck, critical})
	g.Expect(drain.Assess(in, noon).Removals).To(BeEmpty())
	g.Expect(drain.Assess(in, noon.Add(time.Minute)).Removals).To(ConsistOf(HaveField("Pod", critical)))
}

func TestWhatWaitedForOrdinaryPodsGetsATimeoutOfItsOwn(t *testing.T) {
	critical := pod("dns")
	critical.Spec.Priority = new(int32(2e9))
	for name, block := range map[string]func(*drain.Input){
		"a critical pod": func(in *drain.Input) { in.Pods, in.Budgets = []*corev1.Pod{critical}, budget("dns", "1", 0) },
		"a volume":       func(in *drain.Input) { in.Attached = []string{"data"} },
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			in := closed(g, nil, fixture.TimingOut("5m", v1alpha1.TimeoutDelete))
			block(&in)
			itsTurn := noon.Add(20 * time.Minute)
			result := drain.Assess(in, itsTurn)
			g.Expect(result.Reports["l"].Blockers).To(ConsistOf(HaveField("TimedOut", false)))

			plan, err := hold.Make(hold.Input{Node: in.Node, Leases: in.Leases, Progress: result.Progress}, itsTurn)
			g.Expect(err).NotTo(HaveOccurred())
			in.Node = ledger.Read(plan.Node)
			g.Expect(drain.Assess(in, itsTurn.Add(4*time.Minute)).Reports["l"].Blockers).To(ConsistOf(HaveField("TimedOut", false)))
			g.Expect(drain.Assess(in, itsTurn.Add(6*time.Minute)).Reports["l"].Blockers).To(ConsistOf(HaveField("TimedOut", true)))
		})
	}
}

func TestARestoredLeaseEvictsNothingAfterTheEndInTheLedger(t *testing.T) {
	g := NewWithT(t)
	in := closed(g, []*corev1.Pod{pod("web")})
	restored := in.Leases[0].DeepCopy()
	restored.Labels, restored.CreationTimestamp = map[string]string{"velero.io/restore-name": "r"}, metav1.NewTime(noon.Add(50*time.Minute))
	in.Leases = []*lease.Lease{lease.Parse(restored, nil)}
	g.Expect(drain.Assess(in, noon.Add(59*time.Minute)).Removals).To(HaveLen(1))
	g.Expect(drain.Assess(in, noon.Add(61*time.Minute)).Removals).To(BeEmpty())
}

func TestAWorkloadIsInALoopAtItsSecondReturn(t *testing.T) {
	g := NewWithT(t)
	node := closed(g, nil).Node
	var returns drain.Returns
	looping := func(pods ...*corev1.Pod) []string {
		returns.Observe(home, node, pods, noon)
		return returns.Looping
	}
	g.Expect(looping(pod("a"), pod("b"), pod("c"))).To(BeEmpty())
	g.Expect(looping(pod("c"), pod("a2"), pod("b2"))).To(BeEmpty())
	g.Expect(looping(pod("c"), pod("b2"), pod("a3"))).To(ConsistOf("shop/Controller/absent"))
}

func TestANodeIsNotEmptyWhileAReplacementMayYetLandOnIt(t *testing.T) {
	left := noon.Add(time.Minute)
	for name, c := range map[string]struct {
		mode     v1alpha1.EvictionMode
		visitors []*corev1.Pod
		wait     time.Duration
	}{
		"a pod that is kept off":          {v1alpha1.ModeStaged, []*corev1.Pod{pod("a", fixture.ToleratingFor("a", 1))}, 0},
		"a pod that tolerates NoSchedule": {v1alpha1.ModeStaged, []*corev1.Pod{pod("a", fixture.Tolerating("a:NoSchedule"))}, drain.ReturnTime},
		"a pod that tolerates everything": {v1alpha1.ModeDrain, []*corev1.Pod{pod("a", fixture.Tolerating(""))}, drain.ReturnTime},
		"a pod that has come back before": {v1alpha1.ModeStaged, []*corev1.Pod{pod("a"), pod("a2")}, drain.ReturnTime},
		"a pod under Immediate":           {v1alpha1.ModeImmediate, []*corev1.Pod{pod("a")}, 0},
	} {
		g := NewWithT(t)
		in := closed(g, nil, fixture.InMode(c.mode))
		var returns drain.Returns
		for _, visitor := range c.visitors {
			returns.Observe(home, in.Node, []*corev1.Pod{visitor}, noon)
		}
		returns.Observe(home, in.Node, nil, left)
		in.ReturnAwaitedUntil = returns.AwaitedUntil
		if c.wait > 0 {
			g.Expect(drain.Assess(in, left)).To(And(HaveField("Advances", false), HaveField("Wake", left.Add(c.wait))), name)
		}
		g.Expect(drain.Assess(in, left.Add(c.wait)).Advances).To(BeTrue(), name)
	}
}

func TestEachPodGoesAtItsDeadlineAndNeverEarlier(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		earliest := map[string]time.Time{}
		var pods []*corev1.Pod
		for i := range rapid.IntRange(1, 8).Draw(t, "pods") {
			seconds := rapid.Int64Range(-2, 60).Draw(t, "seconds")
			arrived := noon.Add(time.Duration(rapid.IntRange(-5000, 5000).Draw(t, "arrived")) * time.Millisecond)
			p := pod(fmt.Sprint("p", i), fixture.ToleratingFor("other", 0), fixture.ToleratingFor("a", seconds), fixture.Tolerating("a"))
			p.CreationTimestamp = metav1.NewTime(arrived.Truncate(time.Second))
			if seconds <= 0 {
				arrived = p.CreationTimestamp.Time
			}
			earliest[p.Name] = slices.MaxFunc([]time.Time{noon, arrived}, time.Time.Compare).Add(time.Duration(max(seconds, 0)) * time.Second)
			pods = append(pods, drain.TrimPod(p))
		}
		mode := rapid.SampledFrom([]v1alpha1.EvictionMode{v1alpha1.ModeStaged, v1alpha1.ModeDrain, v1alpha1.ModeImmediate}).Draw(t, "mode")
		in := closed(g, pods, fixture.InMode(mode))
		for now := noon; len(in.Pods) > 0; {
			result := drain.Assess(in, now)
			g.Expect(result.Advances).To(BeFalse(), "the node is not empty")
			for _, removal := range result.Removals {
				g.Expect(now.Sub(earliest[removal.Pod.Name])).To(And(BeNumerically(">=", 0), BeNumerically("<=", time.Second)))
				g.Expect(removal.Delete).To(Equal(mode == v1alpha1.ModeImmediate))
				in.Pods = slices.DeleteFunc(in.Pods, func(p *corev1.Pod) bool { return p == removal.Pod })
			}
			g.Expect(len(in.Pods) == 0 || result.Wake.After(now)).To(BeTrue(), "nothing would wake the evictor")
			now = result.Wake
		}
	})
}
