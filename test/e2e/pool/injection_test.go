package pool_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admission/v1"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

var _ = Describe("A member of a pool", Ordered, func() {
	var ml string
	policy := gpuPool()

	BeforeAll(func(ctx SpecContext) {
		ml = env.NewNamespace(ctx, fixture.Team("ml"))
		enact(ctx, policy)
	})

	It("is told of a placement that matches no node, until one does", func(ctx SpecContext) {
		Expect(conditionOf(policy, v1alpha1.ConditionNodesMatch)(ctx)).To(And(
			HaveField("Status", metav1.ConditionFalse), HaveField("Message", ContainSubstring("pool=gpu"))))
		for _, zone := range []string{"a", "b", "c"} {
			env.Create(ctx,
				fixture.Node("gpu-"+zone, fixture.InZone(zone), fixture.NodeLabel("pool", "gpu"), fixture.Tainted(gpuTaint)),
				fixture.Node("plain-"+zone, fixture.InZone(zone)))
		}
		Eventually(ctx, conditionOf(policy, v1alpha1.ConditionNodesMatch)).Should(HaveField("Status", metav1.ConditionTrue))
	})

	It("needs the pool in each zone that it asks for", func(ctx SpecContext) {
		Expect(nodesOf(ctx, ml, "train", fixture.InZones("a", "b"))).To(HaveEach(BeElementOf("gpu-a", "gpu-b")))
		pod := podsOf(ctx, ml, "train")[0]
		Expect(pod).To(beSignedBy("gpu"))
		Expect(pod.Spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms).To(And(HaveLen(2),
			HaveEach(HaveField("MatchExpressions", HaveExactElements(HaveField("Key", corev1.LabelTopologyZone), HaveField("Key", "pool"))))))

		metrics := suite.Must(env.Operator.Metrics(ctx))
		Expect(metrics.Sum("taintkeeper_admissions_total", "policy=gpu", "result=injected")).To(BeEquivalentTo(3))
	})

	It("leaves the other nodes to other namespaces", func(ctx SpecContext) {
		Expect(nodesOf(ctx, env.Namespace, "web")).To(HaveEach(HavePrefix("plain-")))
		Expect(podsOf(ctx, env.Namespace, "web")).To(HaveEach(beUntouched()))
	})

	It("gets no second copy of a toleration, and nothing more when admitted twice", func(ctx SpecContext) {
		first := admitted(ctx, ml, fixture.Tolerating(gpuTaint), fixture.WithEmptyDir())
		Expect(tolerationsFor(first, "dedicated")).To(HaveLen(1))
		Expect(first.Spec.Volumes).To(ContainElement(HaveField("Name", "scratch")))

		second := admitted(ctx, ml, func(pod *corev1.Pod) { pod.Annotations, pod.Spec = first.Annotations, *first.Spec.DeepCopy() })
		Expect(second.Spec).To(Equal(first.Spec))
		Expect(second.Annotations).To(Equal(first.Annotations))
	})

	It("gets no affinity if it belongs to a DaemonSet, whose pods then stay", func(ctx SpecContext) {
		env.Deploy(ctx, fixture.DaemonSet(ml, "agent"))
		pods := podsOf(ctx, ml, "agent")
		Expect(pods).To(And(HaveLen(3), HaveEach(HaveField("Spec.NodeName", HavePrefix("plain-")))))
		Expect(pods[0].Spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms).
			To(HaveEach(HaveField("MatchExpressions", BeEmpty())))
		names := func(ctx context.Context) []string { return fixture.PodNames(podsOf(ctx, ml, "agent")) }
		Consistently(ctx, names).Should(Equal(names(ctx)))
	})

	It("is left alone in the system's namespaces and ours, and as a mirror pod", func(ctx SpecContext) {
		spared := []string{"kube-system", "openshift-dns", cluster.OperatorNamespace, cluster.WorkNamespace}
		for _, name := range spared {
			namedNamespace(ctx, name, fixture.Team("ml"))
		}
		env.Operator.Kill()
		for _, name := range spared {
			Expect(admitted(ctx, name)).To(beUntouched(), name)
		}
		Expect(admitted(ctx, ml, fixture.Mirror(), fixture.OnNode("plain-a"))).To(beUntouched())
		Expect(refusal(ctx, ml)).To(MatchError(ContainSubstring("failed calling webhook")))
	})
})

var _ = Describe("Injection", func() {
	It("gives a tier's time to a pod that chose none, by priority", func(ctx SpecContext) {
		shop := env.NewNamespace(ctx, fixture.Team("shop"))
		enact(ctx,
			fixture.TolerationPolicy("business", "shop", fixture.FailingOverAfter(600)),
			fixture.TolerationPolicy("reports", "shop", fixture.FailingOverAfter(120), fixture.ForPods("kind", "report"), fixture.Outranking(1)))

		silent := admitted(ctx, shop)
		Expect(stayUnder(silent, corev1.TaintNodeUnreachable)).To(BeEquivalentTo(600))
		Expect(stayUnder(silent, corev1.TaintNodeNotReady)).To(BeEquivalentTo(300))
		Expect(stayUnder(admitted(ctx, shop, fixture.ToleratingFor(corev1.TaintNodeUnreachable, 60)), corev1.TaintNodeUnreachable)).To(BeEquivalentTo(60))
		report := admitted(ctx, shop, fixture.PodLabel("kind", "report"))
		Expect(stayUnder(report, corev1.TaintNodeUnreachable)).To(BeEquivalentTo(120))
		Expect(report).To(beSignedBy("reports"))
	})

	It("sets the time at which the controller manager removes a pod from a lost node", func(ctx SpecContext) {
		env.CreateNodes(ctx, "worker", 3)
		batch := env.NewNamespace(ctx, fixture.Team("batch"))
		enact(ctx, fixture.TolerationPolicy("batch", "batch", fixture.FailingOverAfter(1)))
		quick, ordinary := fixture.Pod(batch, "quick", fixture.OnNode("worker-1")), fixture.Pod(env.Namespace, "ordinary", fixture.OnNode("worker-1"))
		env.Deploy(ctx, quick, ordinary)

		Expect(fixture.MakeDead(ctx, env.Client, "worker-1")).To(Succeed())
		deletion := func(ctx context.Context, pod *corev1.Pod) (*metav1.Time, error) {
			err := env.Client.Get(ctx, client.ObjectKeyFromObject(pod), pod)
			return pod.DeletionTimestamp, err
		}
		Eventually(ctx, deletion).WithArguments(quick).ShouldNot(BeNil())
		Expect(deletion(ctx, ordinary)).To(BeNil())
	})

	It("follows pod labels and service accounts, and blocks only members while the operator is down", func(ctx SpecContext) {
		ml := env.NewNamespace(ctx, fixture.Team("ml"))
		env.Create(ctx, &corev1.ServiceAccount{Namespace: ml, Name: "trainer"})
		enact(ctx, gpuPool(fixture.ForPods("job", "training"), fixture.ForAccounts("trainer")))
		label, account := fixture.PodLabel("job", "training"), fixture.RunningAs("trainer")
		expectOthersUntouched := func() {
			Expect(admitted(ctx, ml, label)).To(beUntouched())
			Expect(admitted(ctx, ml, account)).To(beUntouched())
		}
		Expect(admitted(ctx, ml, label, account)).To(beSignedBy("gpu"))
		expectOthersUntouched()

		env.Operator.Kill()
		Expect(refusal(ctx, ml, label, account)).To(MatchError(ContainSubstring("failed calling webhook")))
		expectOthersUntouched()
	})

	It("holds when a later webhook makes the pod a member and replaces its affinity", func(ctx SpecContext) {
		ml := env.NewNamespace(ctx, fixture.Team("ml"))
		enact(ctx, gpuPool(fixture.ForPods("job", "training")))
		affinity := suite.Must(json.Marshal(fixture.Pod("", "", fixture.InZones("a")).Spec.Affinity))
		startLaterWebhook(ctx, `[{"op":"add","path":"/metadata/labels/job","value":"training"},
			{"op":"add","path":"/spec/affinity","value":`+string(affinity)+`}]`)
		Eventually(ctx, try).WithArguments(ml).Should(HaveField("Labels", HaveKey("job")))

		for _, pod := range []*corev1.Pod{admitted(ctx, ml), admitted(ctx, ml, fixture.PodLabel("job", "training"))} {
			Expect(pod).To(beSignedBy("gpu"))
			Expect(tolerationsFor(pod, "dedicated")).To(HaveLen(1))
			Expect(pod.Spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms).To(HaveExactElements(
				HaveField("MatchExpressions", HaveExactElements(HaveField("Key", corev1.LabelTopologyZone), HaveField("Key", "pool")))))
		}
	})

	It("is done by a replica that does not lead, even while its watches are behind", func(ctx SpecContext) {
		By("sending the API server's calls to a second replica")
		env.Operator.Options.LeaderElect = true
		env.Operator.Options.Args = append(env.Operator.Options.Args, "--webhook-bind-address="+freeAddress())
		Expect(env.Operator.Restart(ctx)).To(Succeed())
		Eventually(ctx, env.Operator.Log).Should(MatchRegexp("(?i)successfully acquired lease"))
		follower := env.StartReplica(ctx, cluster.OperatorOptions{LeaderElect: true, Proxy: true, Args: []string{"--webhook-url=https://" + webhookAddress}})
		ml, late := env.NewNamespace(ctx, fixture.Team("ml")), env.NewNamespace(ctx, nil)
		policy := gpuPool()
		enact(ctx, policy)
		Expect(admitted(ctx, ml)).To(beSignedBy("gpu"))

		By("changing a namespace, and then the policy, behind its back")
		defer follower.Proxy.HoldWatches("namespaces")()
		defer follower.Proxy.HoldWatches("tolerationpolicies")()
		namedNamespace(ctx, late, fixture.Team("ml"))
		Eventually(ctx, try).WithArguments(late).Should(beSignedBy("gpu"))
		Expect(admitted(ctx, env.NewNamespace(ctx, fixture.Team("ml")))).To(beSignedBy("gpu"))
		env.Edit(ctx, policy, func() { fixture.Granting("added=later")(policy) })
		awaitReady(ctx, policy)
		Expect(tolerationsFor(admitted(ctx, ml), "added")).To(HaveLen(1))
	})
})

// startLaterWebhook registers a webhook that runs after ours and applies a JSON patch to each pod of team ml.
func startLaterWebhook(ctx context.Context, patch string) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer GinkgoRecover()
		var review admissionv1.AdmissionReview
		Expect(json.NewDecoder(r.Body).Decode(&review)).To(Succeed())
		review.Response = &admissionv1.AdmissionResponse{
			UID: review.Request.UID, Allowed: true, Patch: []byte(patch), PatchType: new(admissionv1.PatchTypeJSONPatch),
		}
		w.Header().Set("Content-Type", "application/json")
		Expect(json.NewEncoder(w).Encode(review)).To(Succeed())
	}))
	DeferCleanup(server.Close)
	bundle := suite.Must(cert.EncodeCertificates(server.Certificate()))
	configuration := &registrationv1.MutatingWebhookConfiguration{
		Name: "zone-setter",
		Webhooks: []registrationv1.MutatingWebhook{{
			Name:              "zones.example.com",
			ClientConfig:      registrationv1.WebhookClientConfig{URL: &server.URL, CABundle: bundle},
			NamespaceSelector: &metav1.LabelSelector{MatchLabels: fixture.Team("ml")},
			Rules: []registrationv1.RuleWithOperations{{
				Operations: []registrationv1.OperationType{registrationv1.Create},
				APIGroups:  []string{""}, APIVersions: []string{"v1"}, Resources: []string{"pods"},
			}},
			FailurePolicy:           new(registrationv1.Ignore),
			SideEffects:             new(registrationv1.SideEffectClassNone),
			AdmissionReviewVersions: []string{"v1"},
		}},
	}
	env.Create(ctx, configuration)
	DeferCleanup(func(ctx context.Context) { env.Delete(ctx, configuration) })
}
