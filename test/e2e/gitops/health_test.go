package gitops_test

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

// verdicts is what kstatus and Argo CD make of one version of an object.
type verdicts struct {
	KStatus status.Status
	Argo    string
}

var (
	healthy     = verdicts{suite.Current, "Healthy"}
	progressing = verdicts{suite.InProgress, "Progressing"}
	degraded    = verdicts{suite.Failed, "Degraded"}
	pausedIdle  = verdicts{suite.Current, "Suspended"}
	pausedBusy  = verdicts{suite.InProgress, "Suspended"}
)

// expectHealth waits for one version of the object to have both the phase, which policies lack, and the verdicts.
func expectHealth[Phase ~string](ctx context.Context, object client.Object, phase Phase, want verdicts) {
	GinkgoHelper()
	Eventually(ctx, func(g Gomega) {
		live := &unstructured.Unstructured{}
		live.SetGroupVersionKind(suite.Must(env.Client.GroupVersionKindFor(object)))
		g.Expect(env.Client.Get(ctx, client.ObjectKeyFromObject(object), live)).To(Succeed())
		now, _, _ := unstructured.NestedString(live.Object, "status", "phase")
		g.Expect(now).To(BeEquivalentTo(phase), "%v", live.Object["status"])
		g.Expect(verdicts{suite.Must(status.Compute(live)).Status, argoHealth(ctx, live)}).To(Equal(want), "%v", live.Object["status"])
	}).Should(Succeed())
}

func patch(ctx context.Context, object client.Object, merge string) {
	GinkgoHelper()
	Expect(env.Client.Patch(ctx, object, client.RawPatch(types.MergePatchType, []byte(merge)))).To(Succeed())
}

const (
	pause  = `{"metadata": {"annotations": {"taintkeeper.io/paused": "true"}}}`
	resume = `{"metadata": {"annotations": {"taintkeeper.io/paused": null}}}`
)

func taintPolicy() *v1alpha1.TaintPolicy { return fixture.TaintPolicy(v1alpha1.TaintPolicySpec{}) }

// pinPod puts a pod on the node that stays Terminating once it is evicted, and returns the way to let it go.
func pinPod(ctx context.Context, node string) (unpin func()) {
	pod := fixture.Pod(env.Namespace, "slow", fixture.OnNode(node), fixture.Managed(), fixture.Stuck(true))
	env.Deploy(ctx, pod)
	return func() { Expect(env.Client.Delete(ctx, pod, client.GracePeriodSeconds(0))).To(Succeed()) }
}

var _ = Describe("kstatus and Argo CD", func() {
	BeforeEach(func(ctx SpecContext) { env.CreateNodes(ctx, "worker", 3) })

	It("say in progress, not healthy, of whatever is created or edited while the operator is stopped", func(ctx SpecContext) {
		Expect(env.Operator.Stop(ctx)).To(Succeed())
		lease := fixture.Lease("disk", fixture.ForNodes("worker-1"), fixture.Tainting("disk:NoSchedule"))
		window := fixture.Window("later", []string{"worker-2"}, v1alpha1.DoneManual, fixture.OpenFrom(time.Now().Add(time.Hour), "1h"))
		limits, pool := taintPolicy(), fixture.TolerationPolicy("gpu", "ml", fixture.Granting("gpu:NoSchedule"))
		phases := map[client.Object]string{lease: "Active", window: "Scheduled", limits: "", pool: ""}
		for object := range phases {
			env.Create(ctx, object)
			expectHealth(ctx, object, "", progressing)
		}

		Expect(env.Operator.Start(ctx)).To(Succeed())
		for object, phase := range phases {
			expectHealth(ctx, object, phase, healthy)
		}

		Expect(env.Operator.Stop(ctx)).To(Succeed())
		patch(ctx, limits, `{"spec": {"maxUnavailable": 2}}`)
		for object, phase := range phases {
			if object != limits {
				patch(ctx, object, `{"spec": {"reason": "Edited"}}`)
			}
			expectHealth(ctx, object, phase, progressing)
		}
	})

	It("follow a lease through every phase", func(ctx SpecContext) {
		unpin := pinPod(ctx, "worker-1")
		lease := fixture.Lease("disk", fixture.ForNodes("worker-1"), fixture.Tainting("disk:NoExecute"),
			fixture.StartingAt(time.Now().Add(time.Hour)), fixture.HoldingOnExpiry())
		env.Create(ctx, lease)
		expectHealth(ctx, lease, v1alpha1.LeasePending, healthy)
		env.EditLease(ctx, lease, fixture.StartingAt(time.Now().Add(-time.Minute)))
		expectHealth(ctx, lease, v1alpha1.LeaseDraining, progressing)
		patch(ctx, lease, pause)
		expectHealth(ctx, lease, v1alpha1.LeaseDraining, pausedBusy)
		patch(ctx, lease, resume)
		unpin()
		expectHealth(ctx, lease, v1alpha1.LeaseDrained, healthy)
		env.EditLease(ctx, lease, fixture.Lasting("1s"))
		expectHealth(ctx, lease, v1alpha1.LeaseOverdue, degraded)
		patch(ctx, lease, `{"spec": {"onExpiry": "Release"}}`)
		expectHealth(ctx, lease, v1alpha1.LeaseExpired, healthy)
	})

	It("fail a drain from Git that has no fixed time", func(ctx SpecContext) {
		lease := fixture.Lease("disk", fixture.ForNodes("worker-1"), fixture.Cordoning(),
			fixture.LeaseAnnotation("argocd.argoproj.io/tracking-id", "nodes:taintkeeper.io/NodeTaintLease:/disk"))
		env.Create(ctx, lease)
		expectHealth(ctx, lease, v1alpha1.LeasePending, degraded)
	})

	It("follow a window through every phase", func(ctx SpecContext) {
		window := fixture.Window("patch", []string{"worker-1"}, v1alpha1.DoneManual, fixture.OpenEvery("0 2 * * *", "Mars/Olympus", "1h"))
		edit := func(options ...fixture.WindowOption) {
			Expect(fixture.EditWindow(ctx, env.Client, window, options...)).To(Succeed())
		}
		env.Create(ctx, window)
		expectHealth(ctx, window, v1alpha1.WindowInvalid, degraded)
		edit(fixture.OpenFrom(time.Now().Add(-2*time.Hour), "1h"))
		expectHealth(ctx, window, v1alpha1.WindowExpired, healthy)
		edit(fixture.OpenFrom(time.Now().Add(time.Hour), "1h"))
		expectHealth(ctx, window, v1alpha1.WindowScheduled, healthy)
		patch(ctx, window, pause)
		expectHealth(ctx, window, v1alpha1.WindowPaused, pausedIdle)

		const kured = "weave.works/kured-reboot-in-progress"
		env.EditNode(ctx, "worker-1", fixture.NodeAnnotation(kured, "now"))
		env.ExpectQuiet(ctx, time.Second)
		opening := time.Now()
		edit(fixture.OpenFrom(opening, "1h"), fixture.WindowPaused(false))
		expectHealth(ctx, window, v1alpha1.WindowWaiting, progressing)
		env.EditNode(ctx, "worker-1", func(node *corev1.Node) { delete(node.Annotations, kured) })
		Eventually(ctx, suite.Live(env, window)).Should(HaveField("Status.Turns", ConsistOf(HaveField("Stage", v1alpha1.StageWorking))))
		expectHealth(ctx, window, v1alpha1.WindowRolling, progressing)
		edit(fixture.OpenFrom(opening, "1s"))
		expectHealth(ctx, window, v1alpha1.WindowFinishing, progressing)
		turn := suite.Must(suite.Live(env, window)(ctx)).Status.Turns[0]
		patch(ctx, suite.Must(env.Lease(turn.Lease)(ctx)), `{"metadata": {"annotations": {"taintkeeper.io/done": "true"}}}`)
		expectHealth(ctx, window, v1alpha1.WindowCompleted, healthy)

		failing := fixture.Window("failing", []string{"worker-3"}, v1alpha1.DoneRebooted, fixture.WorkTimeout("1s"))
		env.Create(ctx, failing)
		expectHealth(ctx, failing, v1alpha1.WindowHalted, degraded)
	})

	It("tell a TaintPolicy that is paused, and one that lacks the right to edit workloads", func(ctx SpecContext) {
		policy := taintPolicy()
		env.Create(ctx, policy)
		patch(ctx, policy, pause)
		expectHealth(ctx, policy, "", pausedIdle)
		env.AllowDenied(func(r cluster.Request) bool { return r.Is("patch", "deployments") })
		env.Deploy(ctx, fixture.Deployment(env.Namespace, "web", 1, fixture.Tolerating("old-pool:NoSchedule")))
		patch(ctx, policy, resume)
		patch(ctx, policy, `{"spec": {"orphanedTolerations": [{"keys": ["old-pool"], "olderThan": "1s", "action": "Remove"}]}}`)
		expectHealth(ctx, policy, "", degraded)
	})

	It("fail a TolerationPolicy whose Deny is held back", func(ctx SpecContext) {
		env.Deploy(ctx, fixture.DaemonSet(env.Namespace, "agent", fixture.Tolerating("gpu:NoSchedule")))
		policy := fixture.TolerationPolicy("gpu", "ml", fixture.Granting("gpu:NoSchedule"), fixture.Excluding(v1alpha1.ExclusiveDeny))
		env.Create(ctx, policy)
		expectHealth(ctx, policy, "", degraded)
	})
})
