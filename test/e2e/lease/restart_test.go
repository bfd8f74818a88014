package lease_test

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

var _ = Describe("Stopping the operator", func() {
	BeforeEach(func(ctx SpecContext) { env.CreateNodes(ctx, "worker", 7) })

	It("catches up with an expiry, a deletion and a relabelling", func(ctx SpecContext) {
		env.EditNode(ctx, "worker-3", fixture.NodeLabel("pool", "old"))
		expiring, deleted := taintOn("expiring", "worker-1", "a:NoSchedule"), taintOn("deleted", "worker-2", "b:NoExecute", fixture.Cordoning())
		env.Create(ctx, expiring, deleted, fixture.Lease("selecting", fixture.Selecting("pool", "old"), fixture.Tainting("c:NoSchedule")))
		nodes := []string{"worker-1", "worker-2", "worker-3"}
		Eventually(ctx, heldOf).WithArguments(nodes).Should(HaveLen(3))

		env.Operator.Kill()
		env.EditLease(ctx, expiring, fixture.Lasting("1s"))
		env.Delete(ctx, deleted)
		env.EditNode(ctx, "worker-3", fixture.NodeLabel("pool", "new"))
		unseen := taintOn("unseen", "worker-4", "d:NoSchedule")
		env.Create(ctx, unseen)
		Expect(env.KStatus(unseen)(ctx)).To(Equal(suite.InProgress))

		Expect(env.Operator.Start(ctx)).To(Succeed())
		for _, node := range nodes {
			Eventually(ctx, env.Node(node)).Should(suite.Untouched())
		}
		Eventually(ctx, env.KStatus(unseen)).Should(Equal(suite.Current))
	})

	It("writes nothing to a settled cluster, before or after a restart", func(ctx SpecContext) {
		env.Create(ctx,
			taintOn("staged", "worker-1", "a:NoExecute", fixture.Cordoning()),
			taintOn("pool", "worker-2", "b:NoExecute", fixture.Permanent()),
			taintOn("missing", "nowhere", "c:NoSchedule"),
			fixture.Lease("refused", fixture.ForNodes("worker-3", "worker-4", "worker-5"), fixture.Cordoning()))
		Eventually(ctx, env.Lease("staged")).Should(suite.Reporting("Ready", "Drained"))
		Eventually(ctx, env.Lease("pool")).Should(suite.Reporting("Ready", "Drained"))
		env.ExpectQuiet(ctx, time.Second)

		restarted := time.Now()
		Expect(env.Operator.Restart(ctx)).To(Succeed())
		Consistently(func() cluster.Requests { return env.Requests().Since(restarted).Writes() }).Should(BeEmpty())
	})

	It("reaches the same end when it is killed after every single write", func(ctx SpecContext) {
		history := env.RecordNodes(ctx)
		env.Operator.Kill()
		env.Create(ctx, fixture.Lease("pair", fixture.ForNodes("worker-1", "worker-2"), fixture.Tainting("a:NoExecute"), fixture.Cordoning()))
		env.Create(ctx, taintOn("waiting", "worker-3", "a:NoExecute"))
		kills := 0
		Eventually(ctx, func(ctx context.Context) (*v1alpha1.NodeTaintLease, error) {
			if !env.Operator.Running() {
				kills++
				env.Operator.KillAfterWrites(1)
				Expect(env.Operator.Start(ctx)).To(Succeed())
			}
			return env.Lease("pair")(ctx)
		}).WithTimeout(2 * suite.Timeout).Should(suite.Reporting("Ready", "Drained"))

		Expect(kills).To(BeNumerically(">=", 6))
		Expect(env.Node("worker-3")(ctx)).To(suite.Untouched())
		expectUnbroken(history, "worker-1", "a:NoSchedule")
		expectUnbroken(history, "worker-2", "a:NoExecute")
	})

	It("lets a restored lease find its nodes, and keeps its old end", func(ctx SpecContext) {
		history := env.RecordNodes(ctx)
		lease := taintOn("restored", "worker-1", "a:NoSchedule", fixture.Cordoning(), fixture.Lasting("15s"))
		env.Create(ctx, lease.DeepCopy())
		env.HeldSince(ctx, "worker-1", "restored")
		env.Operator.Kill()
		env.Delete(ctx, lease)
		lease.Labels, lease.Spec.Duration = map[string]string{"velero.io/restore-name": "monday"}, "1h"
		env.Create(ctx, lease)
		Expect(env.Operator.Start(ctx)).To(Succeed())

		Eventually(ctx, env.Lease("restored")).Should(suite.Reporting("Stalled", "NeedsStartTime"))
		expectUnbroken(history, "worker-1", "a:NoSchedule")
		Eventually(ctx, env.Node("worker-1")).Should(suite.Untouched())
	})
})
