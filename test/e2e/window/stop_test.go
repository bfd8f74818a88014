package window_test

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

var _ = DescribeTableSubtree("A window that was stopped while the operator was down, and whose leases cannot be written",
	func(stop func(context.Context, *window)) {
		refusal := cluster.Action{Refuse: apierrors.NewServiceUnavailable("busy")}
		restartStopped := func(ctx context.Context, w *window, meanwhile func()) {
			GinkgoHelper()
			env.Operator.Kill()
			stop(ctx, w)
			meanwhile()
			env.Operator.Proxy.On("patch", "nodetaintleases", refusal)
			env.Operator.Proxy.On("delete", "nodetaintleases", refusal)
			Expect(env.Operator.Start(ctx)).To(Succeed())
		}
		begin := func(ctx context.Context) *window {
			return open(ctx, "patch", []string{"worker-1"}, v1alpha1.DoneManual, fixture.OpenFrom(time.Now().Add(-time.Minute), "1h"))
		}
		BeforeEach(func(ctx SpecContext) { env.CreateNodes(ctx, "worker", 2) })

		It("begins no node for a lease that was still waiting", func(ctx SpecContext) {
			allow := env.Operator.Proxy.On("patch", "nodes", refusal)
			w := begin(ctx)
			Eventually(ctx, leases).Should(HaveLen(1))
			restartStopped(ctx, w, allow)
			Consistently(ctx, env.Node("worker-1")).Should(suite.Untouched())
		})

		It("evicts no more pods", func(ctx SpecContext) {
			unpin := pin(ctx, "worker-1")
			w := begin(ctx)
			await(ctx, w, saying("waits for budget"))
			restartStopped(ctx, w, unpin)
			Consistently(ctx, env.PodsOn("worker-1")).Should(ConsistOf(HaveField("DeletionTimestamp", BeNil())))
		})
	},
	Entry("by a pause", func(ctx context.Context, w *window) { edit(ctx, w, fixture.WindowPaused(true)) }),
	Entry("by its deletion", func(ctx context.Context, w *window) { env.Delete(ctx, w) }),
	Entry("by closing", func(ctx context.Context, w *window) {
		edit(ctx, w, fixture.OpenFrom(w.Spec.Schedule.StartTime.Get(), "30s"))
	}),
	Entry("by a blackout of the cluster", func(ctx context.Context, _ *window) {
		blackOutCluster(ctx, time.Now(), time.Now().Add(time.Hour))
	}),
)
