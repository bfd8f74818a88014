package cleanup_test

import (
	"context"
	"crypto/rand"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

const old = "old:NoSchedule"

// editWorker returns a time before the edit.
func editWorker(ctx context.Context, options ...fixture.NodeOption) time.Time {
	GinkgoHelper()
	before := time.Now()
	env.EditNode(ctx, "worker-1", options...)
	return before
}

// removalOf waits for the taint to be off worker-1, and returns when it last went.
func removalOf(ctx context.Context, nodes *fixture.History[*corev1.Node], taint string) time.Time {
	GinkgoHelper()
	Eventually(ctx, env.Taints("worker-1")).ShouldNot(ContainElement(taint))
	version := suite.Must(env.Node("worker-1")(ctx)).ResourceVersion
	suite.Await(ctx, nodes, func(c fixture.Change[*corev1.Node]) bool { return c.Object.ResourceVersion == version })
	var went time.Time
	had := false
	for _, change := range nodes.Of("worker-1") {
		has := fixture.HasTaint(change.Object, taint)
		if had && !has {
			went = change.At
		}
		had = has
	}
	return went
}

func storedAges(ctx context.Context) (map[string]int64, error) {
	record, err := reader().Ages(ctx)
	return record.Taints["worker-1"], err
}

// incompressibleTaints gives a node taints whose ages take about 200 KiB, packed.
func incompressibleTaints(node *corev1.Node) {
	noise := func(words int, between string) string {
		parts := make([]string, words)
		for i := range parts {
			parts[i] = strings.ToLower(rand.Text())
		}
		return strings.Join(parts, between)
	}
	for range 1000 {
		node.Spec.Taints = append(node.Spec.Taints,
			corev1.Taint{Key: noise(9, ".") + "/" + noise(2, ""), Value: noise(2, ""), Effect: corev1.TaintEffectPreferNoSchedule})
	}
}

var _ = Describe("Stale taints", func() {
	BeforeEach(func(ctx SpecContext) { env.CreateNodes(ctx, "worker", 1) })

	It("are listed with owner and age, and with no policy nothing is changed, even by a restart", func(ctx SpecContext) {
		began := editWorker(ctx, fixture.Tainted("ToBeDeletedByClusterAutoscaler=1:NoSchedule", old))
		Expect(fixture.MakeNotReady(ctx, env.Client, "worker-1")).To(Succeed())
		Eventually(ctx, env.Taints("worker-1")).Should(ContainElement("node.kubernetes.io/not-ready:NoSchedule"))
		Eventually(ctx, storedAges).Should(HaveKey(old))
		Eventually(ctx, found(audit.UnownedTaint)).Should(BeEquivalentTo(1))

		snapshot := suite.Must(reader().Cluster(ctx))
		Expect(snapshot.Gaps).To(BeEmpty())
		owners := map[string]string{}
		for _, item := range audit.New(snapshot.Cluster, time.Now()).Inventory(snapshot.Nodes[0]) {
			owners[item.Taint.Key] = item.Owner
			Expect(item.Since).To(BeTemporally(">", began.Add(-time.Second)))
			Expect(item.Since).To(BeTemporally("<", time.Now().Add(time.Second)))
		}
		Expect(owners).To(Equal(map[string]string{
			"node.kubernetes.io/not-ready": "Kubernetes", "ToBeDeletedByClusterAutoscaler": "Cluster Autoscaler", "old": "",
		}))

		env.ExpectQuiet(ctx, time.Second)
		Expect(env.Requests().Writes().Where(func(r cluster.Request) bool { return r.Namespace != cluster.OperatorNamespace })).To(BeEmpty())
		restarted := time.Now()
		Expect(env.Operator.Restart(ctx)).To(Succeed())
		Eventually(ctx, found(audit.UnownedTaint)).Should(BeEquivalentTo(1))
		Expect(env.Requests().Writes().Since(restarted).Of("patch", "configmaps")).To(BeEmpty())
		Expect(env.Taints("worker-1")(ctx)).To(ContainElements(old, "ToBeDeletedByClusterAutoscaler=1:NoSchedule"))
	})

	It("go at their time, though the operator restarts just before, and leave an Event and a count", func(ctx SpecContext) {
		nodes := env.RecordNodes(ctx)
		env.Create(ctx, removingTaints("10s", "old"))
		added := editWorker(ctx, fixture.Tainted(old, "unnamed:NoSchedule"))
		Eventually(ctx, storedAges).Should(HaveKey(old))
		Eventually(ctx, status).Should(HaveField("Findings", ContainElement(HaveField("RemovalTime", Not(BeNil())))))
		Eventually(time.Now).Should(BeTemporally(">=", added.Add(8*time.Second)))
		env.Operator.Kill()
		// This later write to the list leaves the stored age as the only witness of when the taint came.
		rewritten := editWorker(ctx, fixture.Tainted("later:NoSchedule"))
		Expect(env.Operator.Start(ctx)).To(Succeed())

		went := removalOf(ctx, nodes, old)
		Expect(went).To(BeTemporally(">=", added.Add(10*time.Second)))
		Expect(went).To(BeTemporally("<", rewritten.Add(10*time.Second)))
		Expect(env.Taints("worker-1")(ctx)).To(ConsistOf("unnamed:NoSchedule", "later:NoSchedule"))
		Eventually(ctx, env.Events(suite.Must(env.Node("worker-1")(ctx)))).Should(ContainElement(HaveField("Reason", "StaleTaintRemoved")))
		Eventually(ctx, metric("cleanups_total", "kind=taint")).Should(BeEquivalentTo(1))
		Eventually(ctx, metric("taint_changes_total", "node=worker-1", "source=cleanup")).Should(BeEquivalentTo(1))
		Eventually(ctx, metric("node_taints", "node=worker-1")).Should(BeEquivalentTo(2))
		Eventually(ctx, health).Should(HavePrefix("InForce"))
	})

	DescribeTable("count their age afresh if they go and return",
		func(ctx SpecContext, blind func(ctx context.Context) (see func())) {
			nodes := env.RecordNodes(ctx)
			editWorker(ctx, fixture.Tainted(old))
			Eventually(ctx, storedAges).Should(HaveKey(old))
			// The API server notes writes in whole seconds.
			Consistently(ctx, env.Taints("worker-1")).WithTimeout(1500 * time.Millisecond).Should(ContainElement(old))
			see := blind(ctx)
			editWorker(ctx, fixture.Untainted(old))
			returned := editWorker(ctx, fixture.Tainted(old))
			env.Create(ctx, removingTaints("3s", "old"))
			see()
			Expect(removalOf(ctx, nodes, old)).To(BeTemporally(">=", returned.Add(3*time.Second)))
		},
		Entry("in plain sight", func(context.Context) func() { return func() {} }),
		Entry("while the operator is down", func(ctx context.Context) func() {
			env.Operator.Kill()
			return func() { Expect(env.Operator.Start(ctx)).To(Succeed()) }
		}),
		Entry("while its watch lags", func(context.Context) func() {
			env.Operator.Proxy.HoldWatches("nodes")
			return func() {}
		}),
	)

	It("stay while a lease holds them, and can be another system's leftovers", func(ctx SpecContext) {
		editWorker(ctx, fixture.Tainted(old, "karpenter.sh/disrupted:NoSchedule"))
		lease := fixture.Lease("found", fixture.ForNodes("worker-1"), fixture.Tainting(old, "ours:NoSchedule"))
		env.Create(ctx, lease)
		Eventually(ctx, metric("taint_changes_total", "node=worker-1", "source=lease")).Should(BeEquivalentTo(1))
		env.Create(ctx, removingTaints("0s", "old", "ours", "karpenter.sh/*"))
		Eventually(ctx, env.Taints("worker-1")).Should(ConsistOf(old, "ours:NoSchedule"))
		env.Delete(ctx, lease)
		Eventually(ctx, env.Taints("worker-1")).Should(BeEmpty())
	})

	It("stay under a pause that the watch has yet to show, and go once it ends", func(ctx SpecContext) {
		env.Create(ctx, removingTaints("0s", "old"))
		Eventually(ctx, health).Should(HavePrefix("InForce"))
		release := env.Operator.Proxy.HoldWatches("taintpolicies")
		pause(ctx, true)
		tainted := editWorker(ctx, fixture.Tainted(old))
		Eventually(func() cluster.Requests { return env.Requests().Since(tainted).Of("list", "taintpolicies") }).ShouldNot(BeEmpty())
		Consistently(ctx, env.Taints("worker-1")).WithTimeout(time.Second).Should(ConsistOf(old))
		release()
		Eventually(ctx, health).Should(HavePrefix("Paused"))
		pause(ctx, false)
		Eventually(ctx, env.Taints("worker-1")).Should(BeEmpty())
	})

	It("are named in status while the node refuses the write, and go once it does not", func(ctx SpecContext) {
		heal := env.Operator.Proxy.On("patch", "nodes", cluster.Action{Refuse: apierrors.NewBadRequest("frozen by a webhook")})
		editWorker(ctx, fixture.Tainted(old))
		env.Create(ctx, removingTaints("0s", "old"))
		Eventually(ctx, health).Should(MatchRegexp(`^EditRefused: .*worker-1 .*frozen by a webhook`))
		heal()
		Eventually(ctx, env.Taints("worker-1")).Should(BeEmpty())
		Eventually(ctx, health).Should(HavePrefix("InForce"))
	})

	It("still go while their ages cannot be saved, which status tells", func(ctx SpecContext) {
		env.Operator.Proxy.On("patch", "configmaps", cluster.Action{Refuse: apierrors.NewBadRequest("over quota")})
		editWorker(ctx, fixture.Tainted(old, "unnamed:NoSchedule"))
		env.Create(ctx, removingTaints("0s", "old"))
		Eventually(ctx, health).Should(MatchRegexp(`^AgesNotSaved: .*over quota`))
		Eventually(ctx, env.Taints("worker-1")).Should(ConsistOf("unnamed:NoSchedule"))
	})

	It("still go while their ages are too many to store, and no old record is left to mislead a restart", func(ctx SpecContext) {
		editWorker(ctx, fixture.Tainted(old))
		Eventually(ctx, storedAges).Should(HaveKey(old))
		env.Create(ctx, removingTaints("0s", "due"))
		// The operator must meet them all at once: saving some of them would put the next save off for minutes.
		env.Operator.Kill()
		crowded := env.CreateNodes(ctx, "crowded", 6, incompressibleTaints)
		Expect(env.Operator.Start(ctx)).To(Succeed())
		Eventually(ctx, health).Should(MatchRegexp(`^AgesNotSaved: .*more than 1000 KiB`))
		Expect(storedAges(ctx)).To(BeEmpty())

		editWorker(ctx, fixture.Tainted("due:NoSchedule"))
		Eventually(ctx, env.Taints("worker-1")).Should(ConsistOf(old))
		for _, name := range crowded {
			env.EditNode(ctx, name, func(node *corev1.Node) { node.Spec.Taints = nil })
		}
		Eventually(ctx, storedAges).Should(HaveKey(old))
		Eventually(ctx, health).Should(HavePrefix("InForce"))
	})

	It("stay while the stored ages are from a newer release, which are not overwritten", func(ctx SpecContext) {
		editWorker(ctx, fixture.Tainted(old))
		Eventually(ctx, storedAges).Should(HaveKey(old))
		stored := agesConfigMap()
		env.Edit(ctx, stored, func() { stored.Data["version"] = "2" })
		env.Create(ctx, removingTaints("0s", "old"))
		Eventually(ctx, health).Should(And(HavePrefix("AgesUnreadable"), ContainSubstring(`version "2"`)))
		Expect(env.Operator.Restart(ctx)).To(Succeed())
		Eventually(ctx, found(audit.StaleTaint)).Should(BeEquivalentTo(1))
		Expect(env.Taints("worker-1")(ctx)).To(ConsistOf(old))
		Expect(suite.Live(env, stored)(ctx)).To(HaveField("ResourceVersion", stored.ResourceVersion))

		env.Delete(ctx, stored)
		Eventually(ctx, env.Taints("worker-1")).Should(BeEmpty())
	})

	It("do not overwrite ages that a newer release stores while they are being saved", func(ctx SpecContext) {
		editWorker(ctx, fixture.Tainted(old))
		Eventually(ctx, storedAges).Should(HaveKey(old))
		env.Create(ctx, fixture.TaintPolicy(v1alpha1.TaintPolicySpec{}))
		env.ExpectQuiet(ctx, time.Second)
		began, stored := time.Now(), agesConfigMap()
		env.Operator.Proxy.On("patch", "configmaps", cluster.Action{Delay: 3 * time.Second})
		editWorker(ctx, fixture.Tainted("another:NoSchedule"))
		Eventually(func() cluster.Requests { return env.Operator.Proxy.Requests().Since(began).Of("patch", "configmaps") }).ShouldNot(BeEmpty())

		env.Edit(ctx, stored, func() { stored.Data["version"] = "2" })

		Eventually(ctx, health).Should(HavePrefix("AgesUnreadable"))
		Expect(suite.Live(env, stored)(ctx)).To(HaveField("ResourceVersion", stored.ResourceVersion))
		env.Delete(ctx, stored)
		Eventually(ctx, health).Should(HavePrefix("InForce"))
	})

	It("are reported with forgotten cordons and flapping nodes", func(ctx SpecContext) {
		for range 3 {
			editWorker(ctx, fixture.Tainted(old))
			editWorker(ctx, fixture.Untainted(old))
		}
		editWorker(ctx, fixture.Tainted(old), fixture.Cordoned())
		env.Create(ctx, fixture.TaintPolicy(v1alpha1.TaintPolicySpec{StaleTaints: []v1alpha1.CleanupRule{{Keys: []v1alpha1.KeyPattern{"*"}, OlderThan: "1s"}}}))
		Eventually(ctx, findings).Should(ConsistOf(
			HavePrefix("stale-taint Node worker-1"), HavePrefix("forgotten-cordon Node worker-1"), HavePrefix("flapping-taints Node worker-1")))
		Expect(metric("taint_changes_total", "node=worker-1", "source=other")(ctx)).To(BeEquivalentTo(7))
		Expect(env.Taints("worker-1")(ctx)).To(ContainElement(old))
	})
})
