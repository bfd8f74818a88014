package hold_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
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
	"github.com/taintkeeper/taintkeeper/internal/taint"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

var noon = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)

// world is one node and its leases, all of them granted, with plans applied by hand.
type world struct {
	*WithT
	node   *corev1.Node
	leases map[string]*lease.Lease
	now    time.Time
}

func newWorld(g *WithT, options ...fixture.NodeOption) *world {
	return &world{WithT: g, node: fixture.Node("worker", options...), leases: map[string]*lease.Lease{}, now: noon}
}

func (w *world) put(name string, options ...fixture.LeaseOption) {
	object := fixture.Lease(name, append(options, fixture.ForNodes("worker"))...)
	object.CreationTimestamp = metav1.NewTime(w.now)
	w.leases[name] = lease.Parse(object, nil)
}

func (w *world) plan(progress hold.Progress) hold.Plan {
	node := ledger.Read(w.node)
	progress.Basis = hold.BasisOf(node)
	untouched := w.node.DeepCopy()
	plan, err := hold.Make(hold.Input{
		Node: node, Leases: slices.Collect(maps.Values(w.leases)), Granted: sets.KeySet(w.leases), Progress: progress,
	}, w.now)
	w.Expect(err).NotTo(HaveOccurred())
	w.Expect(w.node).To(Equal(untouched), "planning changed its input")
	w.node, w.now = plan.Node, w.now.Add(time.Second)
	return plan
}

func (w *world) write() hold.Plan { return w.plan(hold.Progress{}) }

func (w *world) edit(options ...fixture.NodeOption) {
	w.node = w.node.DeepCopy()
	for _, option := range options {
		option(w.node)
	}
}

func (w *world) taints() []string { return fixture.TaintsOf(w.node) }

func TestWhatEachModeCarries(t *testing.T) {
	const closing, evicting = "a=x:NoSchedule", "a=x:NoExecute"
	for name, test := range map[string]struct {
		options       []fixture.LeaseOption
		first, second []string
	}{
		"Staged":           {nil, []string{closing}, []string{closing, evicting}},
		"Staged permanent": {[]fixture.LeaseOption{fixture.Permanent()}, []string{closing}, []string{evicting}},
		"Drain":            {[]fixture.LeaseOption{fixture.InMode(v1alpha1.ModeDrain)}, []string{closing}, []string{closing}},
		"Immediate":        {[]fixture.LeaseOption{fixture.InMode(v1alpha1.ModeImmediate)}, []string{evicting}, []string{evicting}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(NewWithT(t))
			w.put("l", append(test.options, fixture.Tainting(evicting))...)
			w.write()
			w.Expect(w.taints()).To(Equal(test.first))
			w.plan(hold.Progress{Enforce: []string{"l"}})
			w.Expect(w.taints()).To(Equal(test.second))
		})
	}
}

func TestProgressDoesNotCountOnceAnotherLeaseArrives(t *testing.T) {
	w := newWorld(NewWithT(t))
	w.put("staged", fixture.Tainting("a:NoExecute"))
	w.write()
	w.put("drain", fixture.Tainting("b:NoExecute"), fixture.InMode(v1alpha1.ModeDrain))
	w.plan(hold.Progress{Enforce: []string{"staged"}})
	w.Expect(w.taints()).To(ConsistOf("a:NoSchedule", "b:NoSchedule"))
}

func TestAnAddedTaintStartsItsOwnClock(t *testing.T) {
	w := newWorld(NewWithT(t))
	w.put("l", fixture.Tainting("a:NoExecute"))
	first := w.write().Ledger.Holds[0].Claims[0].Since
	w.plan(hold.Progress{Enforce: []string{"l"}, Drained: []string{"l"}})
	w.put("l", fixture.Tainting("a:NoExecute", "b:NoExecute"), fixture.Lasting("2h"))

	h := w.write().Ledger.Holds[0]
	w.Expect(h.Claims).To(HaveExactElements(HaveField("Since", first), HaveField("Since", first.Add(2*time.Second))))
	w.Expect(h.Drained()).To(BeFalse())
	w.Expect(w.taints()).To(ConsistOf("a:NoSchedule", "a:NoExecute", "b:NoSchedule"))
}

func TestAValueThatSomeoneOverwritesIsTheirs(t *testing.T) {
	w := newWorld(NewWithT(t))
	w.put("l", fixture.Tainting("a=ours:NoSchedule"))
	w.write()
	w.edit(fixture.Untainted("a=ours:NoSchedule"), fixture.Tainted("a=theirs:NoSchedule"))
	w.Expect(w.write().Obstacles["l"]).To(ConsistOf(HaveField("Reason", v1alpha1.BlockConflict)))
	delete(w.leases, "l")
	w.write()
	w.Expect(w.taints()).To(ConsistOf("a=theirs:NoSchedule"))
}

func TestAHolderKeepsItsTaintWhenSomeoneAddsTheOtherEffect(t *testing.T) {
	for name, test := range map[string]struct {
		option       fixture.LeaseOption
		enforced     []string
		theirs, ours string
		conflicts    int
	}{
		"a pool":          {fixture.Permanent(), []string{"l"}, "a=y:NoSchedule", "a=x:NoExecute", 0},
		"a Drain":         {fixture.InMode(v1alpha1.ModeDrain), nil, "a=y:NoExecute", "a=x:NoSchedule", 0},
		"the first stage": {fixture.InMode(v1alpha1.ModeStaged), nil, "a=y:NoExecute", "a=x:NoSchedule", 1},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(NewWithT(t))
			w.put("l", fixture.Tainting("a=x:NoExecute"), test.option)
			w.write()
			w.plan(hold.Progress{Enforce: test.enforced})
			w.edit(fixture.Tainted(test.theirs))
			plan := w.plan(hold.Progress{Enforce: []string{"l"}})
			w.Expect(plan.Changed).To(BeFalse())
			w.Expect(plan.Obstacles["l"]).To(HaveLen(test.conflicts))
			w.Expect(w.taints()).To(ConsistOf(test.ours, test.theirs))
		})
	}
}

func TestAdoptionOutlastsTheAdopterButNotItsChangeOfMind(t *testing.T) {
	for _, recants := range []bool{false, true} {
		w := newWorld(NewWithT(t), fixture.Tainted("a:NoExecute"), fixture.Cordoned())
		shared := []fixture.LeaseOption{fixture.Tainting("a:NoExecute"), fixture.Cordoning(), fixture.InMode(v1alpha1.ModeDrain)}
		w.put("other", shared...)
		w.put("adopter", append(shared, fixture.Adopting())...)
		w.write()
		if recants {
			w.put("adopter", shared...)
			w.write()
		}
		delete(w.leases, "adopter")
		w.write()
		delete(w.leases, "other")
		w.write()
		w.Expect(fixture.HasTaint(w.node, "a:NoExecute")).To(Equal(recants))
		w.Expect(w.node.Spec.Unschedulable).To(Equal(recants))
	}
}

func TestAFullLedgerRefusesNewLeasesAndStillFitsTheNode(t *testing.T) {
	w := newWorld(NewWithT(t))
	for i := range 100 {
		w.put(fmt.Sprint("l", i), fixture.Tainting(fmt.Sprintf("%s%d:NoExecute", strings.Repeat("k", 60), i)), fixture.Because("o", strings.Repeat("<", 1024)))
	}
	plan := w.write()
	w.Expect(plan.Ledger.Holds).NotTo(BeEmpty())
	w.Expect(plan.Obstacles).To(And(HaveLen(100-len(plan.Ledger.Holds)), HaveEach(ConsistOf(HaveField("Reason", v1alpha1.BlockLedgerFull)))))
	w.Expect(len(w.node.Annotations[v1alpha1.LedgerAnnotation])).To(BeNumerically("<", 200<<10))
	w.Expect(w.write().Changed).To(BeFalse())
}

func TestAStaleTaintIsSweptUnlessALeaseReliesOnIt(t *testing.T) {
	w := newWorld(NewWithT(t), fixture.Tainted("old:NoSchedule", "wanted:NoSchedule", "other:NoSchedule"))
	w.put("l", fixture.Tainting("wanted:NoSchedule"))
	plan, err := hold.Make(hold.Input{Node: ledger.Read(w.node), Leases: []*lease.Lease{w.leases["l"]}, Stale: w.node.Spec.Taints[:2]}, noon)
	w.Expect(err).NotTo(HaveOccurred())
	w.Expect(fixture.TaintsOf(plan.Node)).To(Equal([]string{"wanted:NoSchedule", "other:NoSchedule"}))
	w.Expect(plan.Swept).To(ConsistOf(fixture.Taint("old:NoSchedule")))
}

var anyTaint = rapid.Custom(func(t *rapid.T) string {
	return rapid.SampledFrom([]string{"a", "a=x", "b", "b=x"}).Draw(t, "pair") + rapid.SampledFrom([]string{":NoSchedule", ":NoExecute"}).Draw(t, "effect")
})

func drawLease(t *rapid.T) []fixture.LeaseOption {
	options := []fixture.LeaseOption{
		fixture.Tainting(rapid.SliceOfNDistinct(anyTaint, 1, 2, func(text string) byte { return text[0] }).Draw(t, "taints")...),
		fixture.InMode(rapid.SampledFrom([]v1alpha1.EvictionMode{v1alpha1.ModeStaged, v1alpha1.ModeDrain, v1alpha1.ModeImmediate}).Draw(t, "mode")),
	}
	for _, option := range []fixture.LeaseOption{
		fixture.Cordoning(), fixture.Permanent(), fixture.Lasting("5s"), fixture.HoldingOnExpiry(), fixture.LeaseAnnotation(v1alpha1.PausedAnnotation, "true"),
		func(l *v1alpha1.NodeTaintLease) { l.Labels = map[string]string{v1alpha1.WindowLabel: "w"} },
	} {
		if rapid.IntRange(0, 3).Draw(t, "option") == 3 {
			options = append(options, option)
		}
	}
	return options
}

func TestAnyHistorySettlesAtOnceAndEndsWithTheNodeAsItBegan(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		theirs := rapid.SliceOfNDistinct(anyTaint, 0, 2, func(text string) byte { return text[0] }).Draw(t, "theirs")
		w := newWorld(NewWithT(t), fixture.Tainted(theirs...), fixture.NodeAnnotation("karpenter.sh/do-not-disrupt", "true"))
		w.node.Spec.Unschedulable = rapid.Bool().Draw(t, "cordoned")
		began := w.node.DeepCopy()
		name := rapid.SampledFrom([]string{"l1", "l2", "l3"})
		t.Repeat(map[string]func(*rapid.T){
			"apply":  func(t *rapid.T) { w.put(name.Draw(t, "lease"), drawLease(t)...) },
			"delete": func(t *rapid.T) { delete(w.leases, name.Draw(t, "lease")) },
			"advance": func(t *rapid.T) {
				names := rapid.SliceOf(name)
				w.plan(hold.Progress{Enforce: names.Draw(t, "enforce"), Drained: names.Draw(t, "drained"), Returning: names.Draw(t, "returning")})
			},
			"drift": func(t *rapid.T) {
				if text := anyTaint.Draw(t, "removed"); !slices.Contains(theirs, text) {
					w.edit(fixture.Untainted(text))
				}
			},
			"": func(*rapid.T) {
				moment := w.now
				w.write()
				plan, err := hold.Make(hold.Input{Node: ledger.Read(w.node), Leases: slices.Collect(maps.Values(w.leases)), Granted: sets.KeySet(w.leases)}, moment)
				w.Expect(err).NotTo(HaveOccurred())
				w.Expect(plan.Node).To(Equal(w.node), "a second plan wants another write")
				w.Expect(w.taints()).To(ContainElements(theirs))
				for _, t := range w.node.Spec.Taints {
					first, _ := taint.Find(w.node.Spec.Taints, t)
					w.Expect(t).To(Equal(first), "two taints share a key and an effect")
				}
			},
		})
		clear(w.leases)
		w.write()
		w.Expect(w.taints()).To(Equal(fixture.TaintsOf(began)))
		w.Expect(w.node.Spec.Unschedulable).To(Equal(began.Spec.Unschedulable))
		w.Expect(w.node.ObjectMeta).To(Equal(began.ObjectMeta))
	})
}
