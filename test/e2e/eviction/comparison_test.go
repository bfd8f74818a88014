package eviction_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/test/fixture"
)

// step spaces the random tolerationSeconds, so that a departure can be rounded down to its deadline.
// The controller manager needs 150 ms for each pod, and a step leaves it time for all of a round's.
const step = 6 * time.Second

func randomTolerations(random *rand.Rand) []fixture.PodOption {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var options []fixture.PodOption
	for range random.IntN(6) {
		text := pick("", "a", "a", "a=x", "b", "b", "b=x", "b=y")
		if steps := []int64{-1, 0, 1, 1, 2, 2}; random.IntN(3) > 0 {
			options = append(options, fixture.ToleratingFor(text, steps[random.IntN(len(steps))]*int64(step.Seconds())))
		} else {
			options = append(options, fixture.Tolerating(text+pick("", ":NoExecute", ":NoSchedule")))
		}
	}
	return options
}

func randomTaints(random *rand.Rand) []string {
	var taints []string
	for _, key := range []string{"a", "b"}[:1+random.IntN(2)] {
		taints = append(taints, key+[]string{"", "=x"}[random.IntN(2)]+":NoExecute")
	}
	return taints
}

var _ = It("evicts the same random pods as the controller manager does, at the same deadlines", func(ctx SpecContext) {
	const pairs, podsEach = 3, 8
	random := rand.New(rand.NewPCG(uint64(GinkgoRandomSeed()), 0))
	ours, stock := env.CreateNodes(ctx, "ours", pairs), env.CreateNodes(ctx, "stock", pairs)
	var ourPods, stockPods []*corev1.Pod
	for i := range pairs * podsEach {
		tolerations := randomTolerations(random)
		ourPods = append(ourPods, fixture.Pod(env.Namespace, fmt.Sprint("ours-", i), append(tolerations, fixture.OnNode(ours[i%pairs]))...))
		stockPods = append(stockPods, fixture.Pod(env.Namespace, fmt.Sprint("stock-", i), append(tolerations, fixture.OnNode(stock[i%pairs]))...))
	}
	env.Deploy(ctx, fixture.Objects(slices.Concat(ourPods, stockPods))...)
	history := env.RecordPods(ctx)

	began := map[string]time.Time{}
	for pair := range pairs {
		taints := randomTaints(random)
		env.Create(ctx, fixture.Lease(ours[pair], fixture.ForNodes(ours[pair]), fixture.Tainting(taints...), fixture.MaxNodes("1")))
		began[ours[pair]] = env.HeldSince(ctx, ours[pair], ours[pair])
		began[stock[pair]] = time.Now()
		env.EditNode(ctx, stock[pair], fixture.Tainted(taints...))
	}
	Eventually(time.Now).Should(BeTemporally(">", time.Now().Add(3*step)))
	for _, node := range ours {
		Eventually(ctx, env.Lease(node)).Should(drained)
	}

	fate := func(p *corev1.Pod) string {
		changes := history.Of(p.Name)
		if i := slices.IndexFunc(changes, fixture.Change[*corev1.Pod].Leaving); i >= 0 {
			return fmt.Sprint("goes at ", changes[i].At.Sub(began[p.Spec.NodeName]).Truncate(step))
		}
		return "stays"
	}
	fates := map[string]int{}
	for i := range ourPods {
		Expect(fate(ourPods[i])).To(Equal(fate(stockPods[i])), "tolerations %v", ourPods[i].Spec.Tolerations)
		fates[fate(ourPods[i])]++
	}
	Expect(len(fates)).To(BeNumerically(">", 1), "the pods all had one fate: %v", fates)
})
