package pool_test

import (
	"context"
	"fmt"
	"net"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/registration"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

var _ = Describe("Registration", func() {
	It("opens no port without a policy", func(ctx SpecContext) {
		Expect(env.Operator.Restart(ctx)).To(Succeed())
		dial := func() error {
			connection, err := net.Dial("tcp", webhookAddress)
			if err == nil {
				return connection.Close()
			}
			return err
		}
		Consistently(ctx, dial).WithTimeout(time.Second).ShouldNot(Succeed())
		enact(ctx, gpuPool())
		Expect(dial()).To(Succeed())
	})

	It("puts back what someone changes, and is otherwise quiet, across a restart too", func(ctx SpecContext) {
		enact(ctx,
			gpuPool(fixture.Excluding(v1alpha1.ExclusiveDeny), fixture.ForPods("job", "training"), fixture.ForAccounts("trainer")),
			fixture.TolerationPolicy("infra", "infra", fixture.Granting("infra"), fixture.Excluding(v1alpha1.ExclusiveWarn)))
		webhook := suite.Must(suite.Live(env, registration.Webhook())(ctx))
		wanted := webhook.DeepCopy().Webhooks
		binding := &admissionv1.ValidatingAdmissionPolicyBinding{Name: registration.DenyName}

		env.Edit(ctx, webhook, func() { webhook.Webhooks[0].NamespaceSelector = nil })
		env.Delete(ctx, binding)
		Eventually(ctx, suite.Live(env, webhook)).Should(HaveField("Webhooks", wanted))
		Eventually(ctx, isStored(binding)).Should(BeTrue())

		for _, name := range []string{registration.DenyName, registration.WarnName, registration.NodeGuardName} {
			Eventually(ctx, suite.Live(env, &admissionv1.ValidatingAdmissionPolicy{Name: name})).
				Should(HaveField("Status.TypeChecking", Equal(&admissionv1.TypeChecking{})), name)
		}

		env.ExpectQuiet(ctx, time.Second)
		restarted := time.Now()
		Expect(env.Operator.Restart(ctx)).To(Succeed())
		Eventually(ctx, func() cluster.Requests {
			return env.Requests().Since(restarted).Of("patch", "tolerationpolicies/status")
		}).ShouldNot(BeEmpty(), "the new operator never probed")
		Consistently(ctx, func() cluster.Requests { return env.Requests().Since(restarted).Writes() }).WithTimeout(time.Second).Should(BeEmpty())
	})

	It("sets a bad policy aside, and keeps the others Ready while policies come", func(ctx SpecContext) {
		ml, good := env.NewNamespace(ctx, fixture.Team("ml")), gpuPool()
		enact(ctx, good)
		settled := suite.Must(suite.Live(env, good)(ctx))

		invalid := fixture.TolerationPolicy("invalid", "ml", fixture.Granting("a"), fixture.ForPods("two..dots/key", "x"))
		huge := fixture.TolerationPolicy("huge", "ml", fixture.Granting("b"))
		for i := range 200 {
			huge.Spec.ServiceAccountNames = append(huge.Spec.ServiceAccountNames, fmt.Sprint(strings.Repeat("a", 200), i))
		}
		env.Create(ctx, invalid, huge)
		enact(ctx, fixture.TolerationPolicy("other", "other", fixture.Granting("c"), fixture.Excluding(v1alpha1.ExclusiveDeny)))
		Eventually(ctx, conditionOf(invalid, v1alpha1.ConditionStalled)).Should(HaveField("Message", ContainSubstring("spec.podSelector")))
		Eventually(ctx, conditionOf(huge, v1alpha1.ConditionStalled)).Should(HaveField("Message", ContainSubstring("the limit is")))
		Expect(admitted(ctx, ml)).To(beSignedBy("gpu"))
		Expect(suite.Live(env, good)(ctx)).To(HaveField("ResourceVersion", settled.ResourceVersion))
	})

	It("is in progress for kstatus while the operator is stopped", func(ctx SpecContext) {
		env.Operator.Kill()
		policy := gpuPool()
		env.Create(ctx, policy)
		Expect(env.KStatus(policy)(ctx)).To(Equal(suite.InProgress))
		Expect(env.Operator.Start(ctx)).To(Succeed())
		Eventually(ctx, env.KStatus(policy)).Should(Equal(suite.Current))
	})

	DescribeTable("blocks no pod, and says what is missing", func(ctx SpecContext, message string, args func() []string) {
		env.AllowDenied(func(r cluster.Request) bool { return r.Namespace == "absent" })
		env.Operator.Kill()
		env.Operator.Options.Args = args()
		Expect(env.Operator.Start(ctx)).To(Succeed())
		ml, policy := env.NewNamespace(ctx, fixture.Team("ml")), gpuPool()
		env.Create(ctx, policy)
		Eventually(ctx, conditionOf(policy, v1alpha1.ConditionReady)).Should(And(
			HaveField("Status", metav1.ConditionFalse), HaveField("Message", MatchRegexp(message))))
		Expect(admitted(ctx, ml)).To(beUntouched())
	},
		Entry("outside a cluster with no URL", `pass --webhook-url.*"taintkeeper-webhook" not found`, func() []string {
			return []string{"--webhook-bind-address=" + freeAddress()}
		}),
		Entry("when the API server cannot reach it", "can reach --webhook-url.*connection refused", func() []string {
			return []string{"--webhook-url=https://" + freeAddress(), "--webhook-bind-address=" + freeAddress()}
		}),
		Entry("when its port is taken", "opening the webhook's port", func() []string {
			taken := suite.Must(net.Listen("tcp", "127.0.0.1:0"))
			DeferCleanup(taken.Close)
			return []string{"--webhook-url=https://" + freeAddress(), "--webhook-bind-address=" + taken.Addr().String()}
		}),
		Entry("when an administrator runs it with no namespace", "create absent, or pass --namespace", func() []string {
			return []string{"--webhook-url=https://" + freeAddress(), "--namespace=absent", "--kubeconfig=" + env.Kubeconfig}
		}),
		Entry("when its roles do not reach the Secret", "taintkeeper-webhook-certificate.*forbidden", func() []string {
			return []string{"--webhook-url=https://" + freeAddress(), "--namespace=absent"}
		}),
	)

	It("goes with the anchor, and does not come back without it", func(ctx SpecContext) {
		ml, policy := env.NewNamespace(ctx, fixture.Team("ml")), gpuPool(fixture.Excluding(v1alpha1.ExclusiveDeny))
		enact(ctx, policy)
		everything := append(registration.Objects(), registration.Secret(cluster.OperatorNamespace))
		stored := func(ctx context.Context) (names []string) {
			for _, object := range everything {
				if found, err := isStored(object)(ctx); found || err != nil {
					names = append(names, object.GetName())
				}
			}
			return names
		}
		Expect(stored(ctx)).To(HaveLen(6))

		By("uninstalling with no operator to clean up")
		env.Operator.Kill()
		env.Delete(ctx, anchor())
		DeferCleanup(func(ctx context.Context) error { return client.IgnoreAlreadyExists(env.Client.Create(ctx, anchor())) })
		Eventually(ctx, stored).Should(BeEmpty())
		Eventually(ctx, try).WithArguments(ml).Should(beUntouched())
		Eventually(ctx, refusal).WithArguments(env.Namespace, fixture.Tolerating(gpuTaint)).Should(Succeed())

		By("running as a newcomer does, with the CRDs alone")
		Expect(env.Operator.Start(ctx)).To(Succeed())
		Eventually(ctx, conditionOf(policy, v1alpha1.ConditionStalled)).Should(HaveField("Message", ContainSubstring("apply config/rbac")))
		env.CreateNodes(ctx, "worker", 2)
		env.Create(ctx, fixture.Lease("disk", fixture.ForNodes("worker-1"), fixture.Tainting("disk:NoSchedule")))
		Eventually(ctx, env.Taints("worker-1")).Should(ConsistOf("disk:NoSchedule"))
		Expect(stored(ctx)).To(BeEmpty())

		env.Create(ctx, anchor())
		awaitReady(ctx, policy)
		Expect(admitted(ctx, ml)).To(beSignedBy("gpu"))
	})

	It("outlives an OLM v0 upgrade, and goes at an uninstall from a namespace that the bundle did not name", func(ctx SpecContext) {
		ownedBy := func(version, namespace string) client.MatchingLabels {
			return client.MatchingLabels{"olm.owner": version, "olm.owner.kind": "ClusterServiceVersion", "olm.owner.namespace": namespace}
		}
		// OLM writes the bundle's labels over whatever is there, and deletes by label as a version goes.
		install := func(version string) {
			role := anchor()
			role.Labels = ownedBy(version, "suggested")
			role.Labels["olm.managed"] = "true"
			Expect(env.Client.Update(ctx, role)).To(Succeed())
			Eventually(ctx, suite.Live(env, anchor())).Should(HaveField("Labels", HaveKeyWithValue("olm.owner.namespace", cluster.OperatorNamespace)))
		}
		remove := func(version string) {
			Expect(env.Client.DeleteAllOf(ctx, &rbacv1.ClusterRole{}, ownedBy(version, cluster.OperatorNamespace))).To(Succeed())
		}
		DeferCleanup(func(ctx context.Context) error { return client.IgnoreAlreadyExists(env.Client.Create(ctx, anchor())) })
		ml := env.NewNamespace(ctx, fixture.Team("ml"))
		install("taintkeeper.v1")
		enact(ctx, gpuPool(fixture.Excluding(v1alpha1.ExclusiveDeny)))

		install("taintkeeper.v2")
		remove("taintkeeper.v1")
		Expect(isStored(anchor())(ctx)).To(BeTrue())
		Expect(admitted(ctx, ml)).To(beSignedBy("gpu"))

		env.Operator.Kill()
		DeferCleanup(env.Operator.Start)
		remove("taintkeeper.v2")
		Eventually(ctx, try).WithArguments(ml).Should(beUntouched())
		Eventually(ctx, refusal).WithArguments(env.Namespace, fixture.Tolerating(gpuTaint)).Should(Succeed())
	})

	It("has rights over no admission object or Secret but its own, and cannot create pods", func(ctx SpecContext) {
		config := suite.Must(env.OperatorConfig(ctx))
		reviews := kubernetes.NewForConfigOrDie(config).AuthorizationV1().SelfSubjectRulesReviews()
		review := suite.Must(reviews.Create(ctx, &authorizationv1.SelfSubjectRulesReview{
			Spec: authorizationv1.SelfSubjectRulesReviewSpec{Namespace: cluster.OperatorNamespace},
		}, metav1.CreateOptions{}))
		sensitive := Or(HaveField("APIGroups", ContainElement(BeElementOf(admissionv1.GroupName, rbacv1.GroupName))), HaveField("Resources", ContainElement("secrets")))
		var rules []authorizationv1.ResourceRule
		Expect(review.Status.ResourceRules).To(ContainElement(sensitive, &rules))
		Expect(rules).To(HaveEach(HaveField("ResourceNames", HaveEach(HavePrefix("taintkeeper")))))
		Expect(review.Status.ResourceRules).NotTo(ContainElement(And(
			HaveField("Resources", ContainElement("pods")), HaveField("Verbs", ContainElement("create")))))
	})
})

func anchor() *rbacv1.ClusterRole {
	return &rbacv1.ClusterRole{Name: registration.AnchorName}
}
