package eviction_test

import (
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

var _ = Describe("Deadlines", func() {
	It("count from the write that closed the node, not from one that the API server put off", func(ctx SpecContext) {
		var refusals atomic.Int32
		env.Operator.Proxy.Intercept(func(r cluster.Request) cluster.Action {
			if r.Is("patch", "nodes") && refusals.Add(1) == 1 {
				return cluster.Action{Refuse: apierrors.NewTooManyRequests("busy", 2)}
			}
			return cluster.Action{}
		})
		began := time.Now()
		drain(ctx)
		since := env.HeldSince(ctx, "worker-1", "disk")
		refused := env.Operator.Proxy.Requests().Since(began).Of("patch", "nodes")[0]
		Expect(since).To(BeTemporally(">", refused.Time.Add(2*time.Millisecond)))
	})

	It("are not moved by a restart", func(ctx SpecContext) {
		patient := pod("patient", fixture.ToleratingFor("disk", 20))
		env.Deploy(ctx, patient)
		history := env.RecordPods(ctx)
		drain(ctx)
		since := env.HeldSince(ctx, "worker-1", "disk")
		Eventually(time.Now).Should(BeTemporally(">", since.Add(15*time.Second)))
		Expect(env.Operator.Restart(ctx)).To(Succeed())
		Expect(departure(ctx, history, patient)).To(And(
			BeTemporally(">=", since.Add(20*time.Second)), BeTemporally("<", since.Add(33*time.Second))))
	})

	It("follow an edit of the pod, and count from a late pod's arrival", func(ctx SpecContext) {
		edited, anchor := pod("edited", fixture.ToleratingFor("disk", 3600)), pod("anchor", fixture.ToleratingFor("disk", 3600))
		env.Deploy(ctx, edited, anchor)
		history := env.RecordPods(ctx)
		drain(ctx)
		since := env.HeldSince(ctx, "worker-1", "disk")
		env.Edit(ctx, edited, func() { edited.Spec.Tolerations[0].TolerationSeconds = new(int64(3)) })
		Expect(departure(ctx, history, edited)).To(BeTemporally(">=", since.Add(3*time.Second)))

		late, arrived := pod("late", fixture.ToleratingFor("disk", 2)), time.Now()
		env.Create(ctx, late)
		Expect(departure(ctx, history, late)).To(BeTemporally(">=", arrived.Add(2*time.Second)))
	})

	It("lapse when the lease is released or paused first", func(ctx SpecContext) {
		var pods []*corev1.Pod
		var leases []*v1alpha1.NodeTaintLease
		for i, node := range env.CreateNodes(ctx, "spare", 4) {
			mode := []v1alpha1.EvictionMode{v1alpha1.ModeStaged, v1alpha1.ModeDrain}[i%2]
			pods = append(pods, pod(node, fixture.OnNode(node), fixture.ToleratingFor("disk", 8)))
			leases = append(leases, fixture.Lease(node, fixture.ForNodes(node), fixture.Tainting(evicting), fixture.InMode(mode), fixture.MaxNodes("1")))
		}
		env.Deploy(ctx, fixture.Objects(pods)...)
		env.Create(ctx, fixture.Objects(leases)...)
		for _, lease := range leases {
			env.HeldSince(ctx, lease.Name, lease.Name)
		}
		env.Delete(ctx, leases[0], leases[1])
		for _, lease := range leases[2:] {
			env.EditLease(ctx, lease, fixture.LeaseAnnotation(v1alpha1.PausedAnnotation, "true"))
		}
		Consistently(ctx, suite.Live(env, pods[3])).WithTimeout(10 * time.Second).Should(running())
		Expect(env.Requests().Of("create", "pods/eviction")).To(BeEmpty())
		Expect(env.Taints("spare-3")(ctx)).To(ConsistOf(closing))

		env.EditLease(ctx, leases[2], fixture.LeaseAnnotation(v1alpha1.PausedAnnotation, "false"))
		Eventually(ctx, env.Exists(pods[2])).Should(BeFalse())
	})

	It("wait for the node to be closed", func(ctx SpecContext) {
		web := pod("web")
		env.Deploy(ctx, web)
		allow := env.Operator.Proxy.On("patch", "nodes", cluster.Action{Refuse: apierrors.NewBadRequest("nodes are frozen")})
		drain(ctx)
		Eventually(ctx, env.Lease("disk")).Should(suite.BlockedBy(v1alpha1.BlockWriteRefused, "nodes are frozen"))
		Consistently(func() cluster.Requests { return evictionsOf("web") }).Should(BeEmpty())
		allow()
		Eventually(ctx, env.Exists(web)).Should(BeFalse())
	})

	It("say so when the real taint is refused, or the pods cannot be read", func(ctx SpecContext) {
		allow := env.Operator.Proxy.On("list", "pods", cluster.Action{Refuse: apierrors.NewBadRequest("pods are secret")})
		drain(ctx, fixture.TimingOut("1s", v1alpha1.TimeoutWait))
		Eventually(ctx, env.Lease("disk")).Should(suite.BlockedBy(v1alpha1.BlockReadFailed, "pods are secret"))
		env.Operator.Proxy.On("patch", "nodes", cluster.Action{Refuse: apierrors.NewBadRequest("no NoExecute here")})
		allow()
		Eventually(ctx, env.Lease("disk")).Should(suite.Reporting("Stalled", "NodeWriteRefused", "no NoExecute here"))
	})

	It("wait for a slot on a node that was taken while down and has come back", func(ctx SpecContext) {
		full := fixture.Lease("full", fixture.ForNodes("worker-2"), fixture.Cordoning())
		env.Create(ctx, full)
		env.HeldSince(ctx, "worker-2", "full")
		web := pod("web", fixture.ToleratingFor("disk", 3600))
		env.Deploy(ctx, web)
		Expect(fixture.MakeNotReady(ctx, env.Client, "worker-1")).To(Succeed())
		drain(ctx)
		env.HeldSince(ctx, "worker-1", "disk")
		Expect(fixture.MakeReady(ctx, env.Client, "worker-1")).To(Succeed())
		Eventually(ctx, env.Lease("disk")).Should(suite.Reporting("Reconciling", "BlastRadius"))
		env.Edit(ctx, web, func() { web.Spec.Tolerations[0].TolerationSeconds = new(int64(0)) })
		Consistently(ctx, suite.Live(env, web)).Should(running())

		env.Delete(ctx, full)
		Eventually(ctx, env.Lease("disk")).Should(drained)
	})

	It("wait for a slot likewise under an overdue lease, which says so", func(ctx SpecContext) {
		full := fixture.Lease("full", fixture.ForNodes("worker-2"), fixture.Cordoning())
		env.Create(ctx, full)
		env.HeldSince(ctx, "worker-2", "full")
		web := pod("web", fixture.ToleratingFor("disk", 3600))
		env.Deploy(ctx, web)
		Expect(fixture.MakeNotReady(ctx, env.Client, "worker-1")).To(Succeed())
		drain(ctx, fixture.Lasting("3s"), fixture.HoldingOnExpiry())
		Eventually(ctx, env.Lease("disk")).Should(suite.InPhase(v1alpha1.LeaseOverdue))
		Expect(fixture.MakeReady(ctx, env.Client, "worker-1")).To(Succeed())
		Eventually(ctx, env.Lease("disk")).Should(suite.Reporting("Stalled", "Overdue", "waiting for room"))
		env.Edit(ctx, web, func() { web.Spec.Tolerations[0].TolerationSeconds = new(int64(0)) })
		Consistently(ctx, suite.Live(env, web)).Should(running())

		env.Delete(ctx, full)
		Eventually(ctx, env.PodsOn("worker-1")).Should(BeEmpty())
	})
})
