package eviction_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

var _ = Describe("Awkward pods", func() {
	zoo := func(ctx context.Context) {
		env.Deploy(ctx,
			fixture.Pod(env.Namespace, "bare", fixture.OnNode("worker-1")),
			fixture.Pod(env.Namespace, "mirror", fixture.OnNode("worker-1"), fixture.Mirror()),
			pod("finished", fixture.SucceedsAfter(0)),
			pod("job", fixture.PodAnnotation("karpenter.sh/do-not-disrupt", "true")),
			pod("unsafe", fixture.PodAnnotation("cluster-autoscaler.kubernetes.io/safe-to-evict", "false")),
			pod("scratch", fixture.WithEmptyDir()),
			pod("everything", fixture.Tolerating("")),
			pod("impostor", fixture.PodLabel(v1alpha1.WorkLabel, "true")))
		Eventually(ctx, env.Pods("finished")).Should(ConsistOf(HaveField("Status.Phase", corev1.PodSucceeded)))
	}
	left := func(ctx context.Context) ([]string, error) {
		pods, err := env.PodsOn("worker-1")(ctx)
		return fixture.PodNames(pods), err
	}

	DescribeTable("go as under Kubernetes' own taint",
		func(ctx SpecContext, mode v1alpha1.EvictionMode) {
			zoo(ctx)
			drain(ctx, fixture.InMode(mode))
			Eventually(ctx, left).Should(ConsistOf("everything"))
			Eventually(ctx, env.Lease("disk")).Should(drained)
		},
		Entry(nil, v1alpha1.ModeStaged), Entry(nil, v1alpha1.ModeImmediate),
	)

	It("block a Drain where evicting would lose something, until the lease says otherwise", func(ctx SpecContext) {
		zoo(ctx)
		lease := drain(ctx, fixture.InMode(v1alpha1.ModeDrain), fixture.Evicting(func(e *v1alpha1.Eviction) { e.EmptyDirPods = v1alpha1.PodBlock }))
		Eventually(ctx, left).Should(ConsistOf("bare", "mirror", "finished", "job", "unsafe", "scratch"))
		Eventually(ctx, env.Lease("disk")).Should(And(
			HaveField("Status.Pods.Blocked", int32(4)), suite.Reporting("Stalled", "Unmanaged", "/bare", "unmanagedPods: Evict"),
			suite.BlockedBy(v1alpha1.BlockEmptyDir, "/scratch"),
			suite.BlockedBy(v1alpha1.BlockDoNotDisrupt, "/job"), suite.BlockedBy(v1alpha1.BlockDoNotDisrupt, "/unsafe")))

		env.EditLease(ctx, lease, fixture.Evicting(func(e *v1alpha1.Eviction) { e.EmptyDirPods, e.UnmanagedPods = "", v1alpha1.PodEvict }))
		Eventually(ctx, left).Should(ConsistOf("mirror", "finished", "job", "unsafe"))
		Expect(fixture.EditPod(ctx, env.Client, pod("job"), fixture.SucceedsAfter(0))).To(Succeed())
		env.Delete(ctx, pod("unsafe"))
		Eventually(ctx, env.Lease("disk")).Should(drained)
		Expect(left(ctx)).To(ConsistOf("mirror", "finished", "job"))
	})

	It("in a terminating namespace are reported, and left to go with it", func(ctx SpecContext) {
		doomed := pod("doomed")
		env.Deploy(ctx, doomed)
		// The namespace controller would delete the pod within seconds, so its deletions are refused for now.
		allow := refuse(ctx, admissionv1.Delete, "pods", func() int32 { return http.StatusForbidden })
		Eventually(func() error { return env.Client.Delete(ctx, doomed, client.DryRunAll) }).Should(MatchError(ContainSubstring("ask the storage team")))
		env.Delete(ctx, fixture.Namespace(env.Namespace))
		drain(ctx, fixture.InMode(v1alpha1.ModeDrain))
		Eventually(ctx, env.Lease("disk")).Should(suite.BlockedBy(v1alpha1.BlockNamespaceTerminating, "/doomed"))
		allow()
		Eventually(ctx, env.Lease("disk")).Should(drained)
		Expect(env.Requests().Of("delete", "pods")).To(BeEmpty())
	})

	It("that a webhook will not let go are retried ever more slowly, and never deleted", func(ctx SpecContext) {
		vm := pod("vm")
		env.Deploy(ctx, vm)
		var calls atomic.Int32
		refuse(ctx, admissionv1.Create, "pods/eviction", func() int32 { return []int32{429, 400, 500}[calls.Add(1)%3] })
		Eventually(func() error {
			return env.Clientset.CoreV1().Pods(env.Namespace).EvictV1(ctx, &policyv1.Eviction{
				Namespace: env.Namespace, Name: "vm", DeleteOptions: &metav1.DeleteOptions{DryRun: []string{metav1.DryRunAll}},
			})
		}).Should(MatchError(ContainSubstring("ask the storage team")))

		drain(ctx)
		Eventually(ctx, env.Lease("disk")).Should(suite.BlockedBy(v1alpha1.BlockEvictionRefused, "/vm", "ask the storage team"))
		Eventually(func() cluster.Requests { return evictionsOf("vm") }).Should(HaveLen(3))
		tries := evictionsOf("vm")
		Expect([]int{tries[0].Code, tries[1].Code, tries[2].Code}).To(ConsistOf(429, 400, 500))
		Expect(tries[1].Time.Sub(tries[0].Time)).To(BeNumerically(">=", time.Second))
		Expect(tries[2].Time.Sub(tries[1].Time)).To(BeNumerically(">=", 2*time.Second))

		env.Delete(ctx, vm)
		Eventually(ctx, env.Lease("disk")).Should(drained)
		Expect(env.Requests().Of("delete", "pods")).To(BeEmpty())
	})

	DescribeTable("that stay Terminating keep the node from being Drained, and are never forced out",
		func(ctx SpecContext, dead bool, why string) {
			stuck := pod("stuck", fixture.Stuck(!dead))
			stuck.Spec.TerminationGracePeriodSeconds = new(int64(1))
			env.Deploy(ctx, stuck)
			if dead {
				Expect(fixture.MakeDead(ctx, env.Client, "worker-1")).To(Succeed())
			}
			drain(ctx, fixture.TimingOut("1s", v1alpha1.TimeoutDelete))
			Eventually(ctx, env.Lease("disk")).Should(suite.Reporting("Stalled", "Terminating", "/stuck", why))
			Consistently(ctx, env.Lease("disk")).Should(suite.InPhase(v1alpha1.LeaseDraining))
			Expect(env.Exists(stuck)(ctx)).To(BeTrue())
			Expect(env.Requests().Of("delete", "pods")).To(BeEmpty())
		},
		Entry("on a live node", false, "the grace period is over"),
		Entry("on a dead node", true, "the node is not Ready"),
	)

	DescribeTable("that keep coming back are not evicted in a loop",
		func(ctx SpecContext, mode v1alpha1.EvictionMode, budgeted bool, outcome OmegaMatcher, tolerations ...fixture.PodOption) {
			env.Deploy(ctx, fixture.Deployment(env.Namespace, "web", 1, append(tolerations, fixture.Preferring("worker-1"))...))
			if budgeted {
				env.Deploy(ctx, fixture.Budget(env.Namespace, "web", fixture.MaxUnavailable(1)))
			}
			history := env.RecordPods(ctx)
			podsSeen := func() int {
				return len(slices.DeleteFunc(history.Changes(), func(c fixture.Change[*corev1.Pod]) bool { return c.Type != watch.Added }))
			}
			drain(ctx, fixture.InMode(mode))
			Eventually(ctx, env.Lease("disk")).Should(outcome)
			Eventually(ctx, env.Pods("web")).Should(ConsistOf(HaveField("Status.Phase", corev1.PodRunning)))
			seen := podsSeen()
			Expect(seen).To(BeNumerically("<=", 4))
			Expect(env.Operator.Restart(ctx)).To(Succeed())
			Consistently(podsSeen).WithTimeout(3 * time.Second).Should(Equal(seen))
		},
		Entry("a timed toleration, kept off by NoSchedule", v1alpha1.ModeStaged, false, drained, fixture.ToleratingFor("disk", 1)),
		Entry("a timed toleration under Immediate", v1alpha1.ModeImmediate, false, drained, fixture.ToleratingFor("disk", 1)),
		Entry("a timed toleration, and one for NoSchedule", v1alpha1.ModeStaged, false,
			suite.Reporting("Stalled", "KeepsReturning", "ReplicaSet/web-"), fixture.ToleratingFor("disk", 1), fixture.Tolerating(closing)),
		Entry("every toleration, in Drain", v1alpha1.ModeDrain, false,
			And(drained, HaveField("Status.Staying", ConsistOf(HaveField("Reason", v1alpha1.BlockReturning)))), fixture.Tolerating("")),
		Entry("every toleration and a budget, in Drain", v1alpha1.ModeDrain, true,
			suite.Reporting("Stalled", "KeepsReturning", "ReplicaSet/web-"), fixture.Tolerating("")),
	)
})

// refuse registers an admission webhook that refuses an operation in the spec's namespace, until allow is called.
func refuse(ctx context.Context, operation admissionv1.OperationType, resource string, code func() int32) (allow func()) {
	GinkgoHelper()
	server := httptest.NewTLSServer(&admission.Webhook{Handler: admission.HandlerFunc(func(context.Context, admission.Request) admission.Response {
		return admission.Errored(code(), errors.New("ask the storage team"))
	})})
	DeferCleanup(server.Close)
	configuration := &admissionv1.ValidatingWebhookConfiguration{
		Name: env.Namespace,
		Webhooks: []admissionv1.ValidatingWebhook{{
			Name: "refuse.example.com", AdmissionReviewVersions: []string{"v1"}, SideEffects: new(admissionv1.SideEffectClassNone),
			ClientConfig: admissionv1.WebhookClientConfig{
				URL: &server.URL, CABundle: suite.Must(cert.EncodeCertificates(server.Certificate())),
			},
			NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: env.Namespace}},
			Rules: []admissionv1.RuleWithOperations{{
				Operations: []admissionv1.OperationType{operation},
				APIGroups:  []string{""}, APIVersions: []string{"v1"}, Resources: []string{resource},
			}},
		}},
	}
	env.Create(ctx, configuration)
	allow = func() {
		Expect(client.IgnoreNotFound(env.Client.Delete(context.WithoutCancel(ctx), configuration))).To(Succeed())
	}
	DeferCleanup(allow)
	return allow
}
