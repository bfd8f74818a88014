package plugin_test

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/registration"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

// removeCRDs leaves the cluster as one where Taintkeeper was never installed, until the spec ends.
func removeCRDs(ctx context.Context) {
	GinkgoHelper()
	env.Operator.Kill()
	Expect(env.Kubectl(ctx, "delete", "-k", "config/crd")).NotTo(BeEmpty())
	DeferCleanup(func(ctx SpecContext) {
		Expect(env.Kubectl(ctx, "create", "--validate=false", "-k", "config/crd")).NotTo(BeEmpty())
		Eventually(ctx, func(ctx context.Context) error { return fixture.Reset(ctx, env.Client) }).Should(Succeed())
	})
}

var _ = Describe("Without an operator", func() {
	DescribeTable("purge asks, and then leaves the nodes as they were on day one", func(ctx SpecContext, withCRDs bool) {
		nodes := env.CreateNodes(ctx, "worker", 3, fixture.Tainted("theirs:PreferNoSchedule"))
		dayOne := map[string][]string{}
		for _, name := range nodes {
			dayOne[name] = fixture.Portrait(suite.Must(env.Node(name)(ctx)))
		}
		window, policy := fixture.Window("patch", nodes[:2], v1alpha1.DoneManual), fixture.TolerationPolicy("gpu", "ml", fixture.Granting("gpu:NoSchedule"))
		env.Create(ctx, window, policy, fixture.Lease("disk", fixture.ForNodes("worker-3"), fixture.Tainting("disk:NoSchedule", "theirs:PreferNoSchedule")))
		Eventually(ctx, suite.Live(env, window)).Should(atWorkOn("worker-1"))
		succeeds(ctx, "done worker-1")
		Eventually(ctx, suite.Live(env, window)).Should(atWorkOn("worker-2"))
		Eventually(ctx, suite.Live(env, registration.Webhook())).ShouldNot(BeNil())
		Eventually(ctx, env.Holders("worker-3")).ShouldNot(BeEmpty())
		Eventually(ctx, env.Node("worker-2")).Should(HaveField("Status.Conditions", ContainElement(HaveField("Type", corev1.NodeDrained))))
		if env.Operator.Kill(); !withCRDs {
			removeCRDs(ctx)
		}

		Expect(ends(ctx, 1, "purge")).To(And(ContainSubstring("worker-3: disk:NoSchedule"), ContainSubstring("Nothing was changed")))
		Expect(env.Taints("worker-3")(ctx)).To(ContainElement("disk:NoSchedule"))
		Eventually(ctx, start(ctx, "y\n", "purge")).Should(gexec.Exit(0))
		for _, name := range nodes {
			Eventually(ctx, env.Node(name)).Should(WithTransform(fixture.Portrait, Equal(dayOne[name])))
		}
		for _, object := range append(registration.Objects(), window, policy) {
			Expect(env.Client.Get(ctx, client.ObjectKeyFromObject(object), object)).To(MatchError(apierrors.IsNotFound, "IsNotFound"))
		}
		Expect(succeeds(ctx, "purge --yes")).To(ContainSubstring("nothing of Taintkeeper's"))
	}, Entry("with the CRDs", true), Entry("with the CRDs gone", false))

	It("purge names what it must leave, and does the rest", func(ctx SpecContext) {
		env.CreateNodes(ctx, "worker", 3)
		succeeds(ctx, "add worker-1 disk:NoSchedule --cordon --for 1h --reason x")
		env.Operator.Kill()
		env.EditNode(ctx, "worker-1", fixture.NodeAnnotation("weave.works/kured-reboot-in-progress", "now"))
		env.EditNode(ctx, "worker-2", fixture.NodeAnnotation(v1alpha1.LedgerAnnotation, "{"), fixture.Tainted("unknown:NoSchedule"))
		Expect(ends(ctx, 2, "purge --yes")).To(And(ContainSubstring("cordon stays while kured is at work"), ContainSubstring("is unreadable")))
		Expect(env.Node("worker-1")(ctx)).To(HaveField("Spec", And(HaveField("Unschedulable", true), HaveField("Taints", Not(ContainElement(HaveField("Key", "disk")))))))
		Expect(env.Taints("worker-2")(ctx)).To(ConsistOf("unknown:NoSchedule"))
	})

	It("purge opens no node while its Job's pod is still there", func(ctx SpecContext) {
		nodes := env.CreateNodes(ctx, "worker", 3)
		env.Create(ctx, fixture.CronJob(cluster.WorkNamespace, "flash", fixture.KeepsRunning(), fixture.Stuck(true)))
		env.Create(ctx, fixture.Window("patch", nodes[:1], v1alpha1.DoneJobSucceeded, fixture.Running("flash")))
		succeeds(ctx, "add worker-2 disk:NoSchedule --for 1h --reason x")
		var work corev1.PodList
		Eventually(ctx, func(ctx context.Context) ([]corev1.Pod, error) {
			err := env.Client.List(ctx, &work, client.InNamespace(cluster.WorkNamespace))
			return work.Items, err
		}).Should(ConsistOf(HaveField("Status.Phase", corev1.PodRunning)))
		env.Operator.Kill()

		Expect(ends(ctx, 2, "purge --yes --timeout 1s")).To(ContainSubstring("node worker-1 is left as it is"))
		Expect(env.Holders("worker-1")(ctx)).NotTo(BeEmpty())
		Expect(env.Taints("worker-2")(ctx)).To(BeEmpty())

		again := start(ctx, "", "purge --yes")
		Eventually(ctx, again).Should(gbytes.Say("Waiting for the pods of 1 Job"))
		Consistently(ctx, env.Holders("worker-1")).WithTimeout(time.Second).ShouldNot(BeEmpty())
		Expect(fixture.EditPod(ctx, env.Client, &work.Items[0], fixture.Stuck(false))).To(Succeed())
		Eventually(ctx, again).Should(gexec.Exit(0))
		Eventually(ctx, env.Node("worker-1")).Should(suite.Untouched())
	})

	It("lists, explains and audits a cluster that has no CRDs", func(ctx SpecContext) {
		removeCRDs(ctx)
		env.CreateNodes(ctx, "gpu", 2, fixture.Tainted("gpu=true:NoSchedule"))
		trainer := fixture.Pod(env.Namespace, "trainer", fixture.Tolerating("gpu=True:NoSchedule"))
		picky := fixture.Pod(env.Namespace, "picky", fixture.Requiring("arch", "arm"), fixture.Tolerating("gpu"))
		env.Create(ctx, trainer, picky)
		for _, pod := range []*corev1.Pod{trainer, picky} {
			Eventually(ctx, suite.Live(env, pod)).Should(HaveField("Status.Conditions", Not(BeEmpty())))
		}
		here := " -n " + env.Namespace
		Expect(succeeds(ctx, "list")).To(MatchRegexp(`\ATAINT.*\ngpu=true:NoSchedule +UNOWNED .* gpu-1, gpu-2\n\z`))
		Expect(succeeds(ctx, "explain pod/trainer"+here)).To(And(ContainSubstring("taints close every node"), ContainSubstring(`write value: "true"`)))
		Expect(succeeds(ctx, "explain pod/picky"+here)).To(MatchRegexp(`(?s)taints are not the cause.*The scheduler says: 0/2 nodes`))
		Expect(ends(ctx, 1, "audit"+here)).To(And(ContainSubstring("[near-miss]"), ContainSubstring("[pending-on-taints]")))
		Expect(ends(ctx, 2, "add gpu-1 a:NoSchedule --for 1h --reason x")).To(ContainSubstring("install the operator"))
	})
})
