package eviction_test

import (
	"context"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

var _ = Describe("The order of a drain", func() {
	// storage deploys a storage agent on every node, and a pod on worker-1 with an attached volume.
	storage := func(ctx context.Context) (agent, user *corev1.Pod, attachment client.Object) {
		volume, claim := fixture.Volume(env.Namespace, "data")
		user, attachment = pod("user", fixture.WithClaim("data")), fixture.Attachment(volume, "worker-1")
		env.Deploy(ctx, volume, claim, attachment, user, fixture.DaemonSet(env.Namespace, "agent"))
		return podOn(ctx, "agent"), user, attachment
	}

	It("lets a storage agent outlast the pods and their volumes in Staged", func(ctx SpecContext) {
		agent, user, attachment := storage(ctx)
		drain(ctx)
		Eventually(ctx, env.Exists(user)).Should(BeFalse())
		Eventually(ctx, env.Lease("disk")).Should(suite.BlockedBy(v1alpha1.BlockVolumeAttached, "-data"))
		Consistently(ctx, env.Taints("worker-1")).Should(ConsistOf(closing))
		Expect(suite.Live(env, agent)(ctx)).To(running())

		env.Delete(ctx, attachment)
		Eventually(ctx, env.Lease("disk")).Should(drained)
		Expect(env.Exists(agent)(ctx)).To(BeFalse())
	})

	It("keeps the agent in Drain, and does not wait for the volume of a pod that stays", func(ctx SpecContext) {
		agent, _, attachment := storage(ctx)
		volume, claim := fixture.Volume(env.Namespace, "kept")
		env.Deploy(ctx, volume, claim, fixture.Attachment(volume, "worker-1"), pod("stayer", fixture.WithClaim("kept"), fixture.Tolerating("disk")))
		drain(ctx, fixture.InMode(v1alpha1.ModeDrain))
		Eventually(ctx, env.Lease("disk")).Should(HaveField("Status.Blockers", ConsistOf(HaveField("Message", ContainSubstring("-data is still attached")))))

		env.Delete(ctx, attachment)
		Eventually(ctx, env.Lease("disk")).Should(And(drained, HaveField("Status.Staying", ConsistOf(HaveField("Pod", HaveSuffix("/stayer"))))))
		Expect(env.Taints("worker-1")(ctx)).To(ConsistOf(closing))
		Expect(suite.Live(env, agent)(ctx)).To(And(running(), HaveField("UID", agent.UID)))
	})

	It("holds the real taint back while a Drain lease is on the node", func(ctx SpecContext) {
		guarded(ctx, "db", fixture.Tolerating("disk"))
		env.Deploy(ctx, fixture.DaemonSet(env.Namespace, "agent"))
		agent := podOn(ctx, "agent")
		other := fixture.Lease("other", fixture.ForNodes("worker-1"), fixture.Tainting("other:NoExecute"), fixture.InMode(v1alpha1.ModeDrain))
		env.Create(ctx, other)
		Eventually(ctx, env.Lease("other")).Should(suite.BlockedBy(v1alpha1.BlockBudget))
		drain(ctx)
		Eventually(ctx, env.Lease("disk")).Should(suite.BlockedBy(v1alpha1.BlockOtherLease, "lease other"))
		Consistently(ctx, env.Taints("worker-1")).ShouldNot(ContainElement(evicting))
		Expect(suite.Live(env, agent)(ctx)).To(running())

		env.Delete(ctx, other)
		Eventually(ctx, env.Taints("worker-1")).Should(ConsistOf(closing, evicting))
	})

	It("reads the pods live before the real taint, in case the watch has missed one", func(ctx SpecContext) {
		first, budget := guarded(ctx, "first")
		other := fixture.Lease("other", fixture.ForNodes("worker-1"), fixture.Tainting("other:NoExecute"), fixture.InMode(v1alpha1.ModeDrain))
		env.Create(ctx, other)
		drain(ctx)
		open(ctx, budget)
		Eventually(ctx, env.Exists(first)).Should(BeFalse())
		Eventually(ctx, env.Lease("disk")).Should(suite.BlockedBy(v1alpha1.BlockOtherLease))

		env.Operator.Proxy.HoldWatches("pods")
		unseen, _ := guarded(ctx, "unseen")
		env.Delete(ctx, other)
		Eventually(ctx, env.Lease("disk")).Should(suite.BlockedBy(v1alpha1.BlockBudget, "/unseen"))
		Consistently(ctx, env.Taints("worker-1")).Should(ConsistOf(closing))
		Expect(suite.Live(env, unseen)(ctx)).To(running())
	})

	DescribeTable("has the real taint wait for a replacement that could land, and is then quiet",
		func(ctx SpecContext, restart bool) {
			returner := pod("returner", fixture.Tolerating(closing), fixture.ToleratingFor("disk", 1))
			env.Deploy(ctx, returner)
			drain(ctx)
			Eventually(ctx, env.Exists(returner)).Should(BeFalse())
			if restart {
				Expect(env.Operator.Restart(ctx)).To(Succeed())
			}
			Eventually(ctx, env.Lease("disk")).Should(drained)
			afterEviction := env.Requests().Of("patch", "nodes").Since(evictionsOf("returner")[0].Time)
			Expect(afterEviction[0].Time).To(BeTemporally(">", evictionsOf("returner")[0].Time.Add(5*time.Second)))
			env.ExpectQuiet(ctx, 2*time.Second)
		},
		Entry("under one leader", false), Entry("across a restart", true),
	)

	It("starts again from the first stage when someone removes the real taint", func(ctx SpecContext) {
		drain(ctx, fixture.Permanent())
		Eventually(ctx, env.Taints("worker-1")).Should(ConsistOf(evicting))
		env.Operator.Kill()
		env.EditNode(ctx, "worker-1", fixture.Untainted(evicting))
		db, budget := guarded(ctx, "db")
		Expect(env.Operator.Start(ctx)).To(Succeed())

		Eventually(ctx, env.Lease("disk")).Should(suite.BlockedBy(v1alpha1.BlockBudget))
		Expect(env.Taints("worker-1")(ctx)).To(ConsistOf(closing))
		Expect(suite.Live(env, db)(ctx)).To(running())
		open(ctx, budget)
		Eventually(ctx, env.Taints("worker-1")).Should(ConsistOf(evicting))
	})

	It("evicts system-critical pods after the rest and the operator last, whose other replica finishes", func(ctx SpecContext) {
		env.Operator.Options.LeaderElect = true
		Expect(env.Operator.Restart(ctx)).To(Succeed())
		own := fixture.Pod("taintkeeper-system", "operator", fixture.OnNode("worker-1"), fixture.Managed(), fixture.Stuck(true),
			fixture.PodLabel("app.kubernetes.io/name", "taintkeeper"))
		critical := pod("critical", fixture.WithPriority("system-cluster-critical"), fixture.StopsAfter(time.Second))
		_, budget := guarded(ctx, "db", fixture.StopsAfter(time.Second))
		env.Deploy(ctx, own, critical)
		history := suite.Record[*corev1.Pod](ctx, env, &corev1.PodList{})
		drain(ctx)
		Eventually(ctx, env.Lease("disk")).Should(suite.BlockedBy(v1alpha1.BlockBudget))
		env.StartReplica(ctx, cluster.OperatorOptions{LeaderElect: true})
		open(ctx, budget)

		departure(ctx, history, own)
		var order []string
		for _, change := range history.Changes() {
			if change.Leaving() {
				order = append(order, change.Object.Name)
			}
		}
		Expect(slices.Compact(order)).To(Equal([]string{"db", "critical", "operator"}))

		By("stopping the leader, as its kubelet would")
		Expect(env.Operator.Stop(ctx)).To(Succeed())
		Expect(fixture.EditPod(ctx, env.Client, own, fixture.Stuck(false))).To(Succeed())
		Eventually(ctx, env.Lease("disk")).Should(drained)
		Expect(env.Taints("worker-1")(ctx)).To(ContainElement(evicting))
	})
})
