package plugin_test

import (
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/preview"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

var _ = Describe("A preview", func() {
	DescribeTable("of a lease equals what then happens", func(ctx SpecContext, mode v1alpha1.EvictionMode, blocked ...string) {
		ns, here := env.Namespace, fixture.OnNode("worker-1")
		env.CreateNodes(ctx, "worker", 3)
		env.Deploy(ctx,
			fixture.Pod(ns, "plain", here, fixture.Managed()),
			fixture.Pod(ns, "bare", here),
			fixture.Pod(ns, "timed", here, fixture.Managed(), fixture.ToleratingFor("disk:NoExecute", 3)),
			fixture.Pod(ns, "outlasting", here, fixture.Managed(), fixture.ToleratingFor("disk:NoExecute", 7200)),
			fixture.Pod(ns, "by-name", here, fixture.Managed(), fixture.Tolerating("disk")),
			fixture.Pod(ns, "everything", here, fixture.Managed(), fixture.Tolerating("")),
			fixture.Pod(ns, "db", here, fixture.Managed()), fixture.Budget(ns, "db", fixture.MinAvailable(1)),
			fixture.Deployment(ns, "pinned", 1, fixture.Requiring(corev1.LabelHostname, "worker-1")))
		lease := fixture.Lease("disk", fixture.ForNodes("worker-1"), fixture.Tainting("disk:NoExecute"), fixture.InMode(mode))
		report := plan(ctx, lease)
		Expect(report.Nodes).To(ConsistOf("worker-1"))
		Expect(report.Pods).To(HaveLen(8))
		predicted := map[preview.Outcome][]string{}
		for _, pod := range report.Pods {
			predicted[pod.Outcome] = append(predicted[pod.Outcome], pod.Name)
		}
		Expect(predicted[preview.Blocked]).To(ConsistOf(blocked))

		history := env.RecordPods(ctx)
		env.Create(ctx, lease)
		for _, pod := range report.Pods {
			if pod.Outcome == preview.Goes {
				left := suite.Await(ctx, history, func(c fixture.Change[*corev1.Pod]) bool { return c.Object.Name == pod.Name && c.Gone() })
				// Under a real taint Kubernetes runs a timer too, which does not round a pod's arrival up to the second.
				rounding := map[v1alpha1.EvictionMode]time.Duration{v1alpha1.ModeImmediate: time.Second}[mode]
				Expect(left.At).To(BeTemporally(">=", pod.Due.Add(-rounding)), "%s went before its time", pod.Name)
			}
		}
		Eventually(ctx, func(ctx SpecContext) (names []string, err error) {
			live, err := env.Lease("disk")(ctx)
			for _, blocker := range live.Status.Blockers {
				names = append(names, blocker.Pod[len(ns)+1:])
			}
			return names, err
		}).Should(ConsistOf(blocked))
		Consistently(ctx, env.PodsOn("worker-1")).WithTimeout(time.Second).Should(WithTransform(fixture.PodNames, ConsistOf(slices.Concat(predicted[preview.Stays], blocked))))

		stranded := slices.DeleteFunc(report.Pods, func(p preview.Pod) bool { return !p.Stranded })
		Expect(stranded).To(ConsistOf(HaveField("Name", HavePrefix("pinned-"))))
		Eventually(ctx, env.Pods("pinned")).Should(ConsistOf(HaveField("Status.Conditions", ContainElement(HaveField("Reason", corev1.PodReasonUnschedulable)))))
	},
		Entry("in Staged", v1alpha1.ModeStaged, "db"),
		Entry("in Drain", v1alpha1.ModeDrain, "db", "bare"),
		Entry("in Immediate", v1alpha1.ModeImmediate),
	)

	It("names the limit that then holds a lease back", func(ctx SpecContext) {
		lease := fixture.Lease("all", fixture.ForNodes(env.CreateNodes(ctx, "worker", 3)...), fixture.Cordoning())
		report := plan(ctx, lease)
		env.Create(ctx, lease)
		Eventually(ctx, env.Lease("all")).Should(suite.Reporting(v1alpha1.ConditionStalled, "BlastRadius"))
		live := suite.Must(env.Lease("all")(ctx))
		Expect(report.Obstacles).To(ConsistOf(HaveSuffix(live.Status.Conditions[0].Message)))
	})

	It("of a TolerationPolicy names the outsider that is then refused", func(ctx SpecContext) {
		env.CreateNodes(ctx, "gpu", 1, fixture.Tainted("dedicated=gpu:NoSchedule"))
		outsider := fixture.Tolerating("dedicated=gpu:NoSchedule")
		env.Deploy(ctx, fixture.Pod(env.Namespace, "miner", outsider))
		policy := fixture.TolerationPolicy("gpu", "ml", fixture.Granting("dedicated=gpu:NoSchedule"), fixture.Excluding(v1alpha1.ExclusiveDeny))
		Expect(plan(ctx, policy).Obstacles).To(ConsistOf(HaveSuffix("would be refused: " + env.Namespace + "/Pod/miner")))
		env.Create(ctx, policy)
		Eventually(ctx, func(ctx SpecContext) error {
			_, err := fixture.TryPod(ctx, env.Config, fixture.Pod(env.Namespace, "miner-2", outsider))
			return err
		}).Should(MatchError(ContainSubstring("reserved by TolerationPolicy gpu")))
	})
})
