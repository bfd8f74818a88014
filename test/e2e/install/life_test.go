package install_test

import (
	"context"
	"net/http"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	authorizationv1 "k8s.io/api/authorization/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

var _ = DescribeTable("An install takes every kind through its life, and leaves nothing behind", func(ctx SpecContext, m method) {
	checker := newCluster(ctx)
	nodes := env.RecordNodes(ctx)
	uninstall := installed(ctx, m)

	By("running two replicas on different nodes, under the restricted Pod Security level")
	Expect(fixture.AwaitReady(ctx, env.Client, deployment(ctx, m.namespace))).To(Succeed())
	Expect(suite.Must(suite.Live(env, fixture.Namespace(m.namespace))(ctx)).Labels).To(HaveKeyWithValue("pod-security.kubernetes.io/enforce", "restricted"))
	Eventually(ctx, func() []string {
		return strings.Fields(kubectl(ctx, "get", "pods", "--namespace", m.namespace, "--selector=app.kubernetes.io/name=taintkeeper",
			"--output=jsonpath={.items[*].spec.nodeName}"))
	}).Should(And(HaveLen(2), Satisfy(func(on []string) bool { return on[0] != on[1] })))
	Expect(deployment(ctx, m.namespace).Spec.Template.Spec.Containers[0].Image).To(HavePrefix(registry + "/taintkeeper"))

	operator := startReplica(ctx, m.namespace)
	auditsUnderAPolicy(ctx)
	Expect(nodes.Changes()).To(HaveEach(HaveField("Object", suite.Untouched())), "installing changes no node")
	drainsForALease(ctx)
	rollsAWindow(ctx, m.workNamespace)
	servesAPool(ctx)
	guardsItsMetrics(ctx, operator)
	grantsLittle(ctx, m)
	Expect(operator.Stop(ctx)).To(Succeed())
	Expect(checker.Judge(ctx)).To(HaveField("Removals", Not(BeZero())), "the checker must know the operator in this namespace")

	By("uninstalling with a policy still in force")
	uninstall(ctx)
	expectNoAdmission(ctx)
	Expect(kubectl(ctx, "get", "clusterroles,clusterrolebindings", "--output=name")).NotTo(ContainSubstring("taintkeeper"))
},
	Entry("with kustomize, from a Git URL", byKustomize),
	Entry("with the chart, in namespaces of the user's choice", byChart),
	Entry("from the bundle, in whichever namespace OLM picks", byBundle),
)

var _ = It("hands the leadership over as a replica shuts down", func(ctx SpecContext) {
	newCluster(ctx)
	DeferCleanup(installed(ctx, byChart))
	leader := startReplica(ctx, byChart.namespace)
	auditsUnderAPolicy(ctx)
	startReplica(ctx, byChart.namespace)
	locks := suite.Record[*coordinationv1.Lease](ctx, env, &coordinationv1.LeaseList{})

	Expect(leader.Stop(ctx)).To(Succeed())

	suite.Await(ctx, locks, func(c fixture.Change[*coordinationv1.Lease]) bool {
		return c.Object.Namespace == byChart.namespace && *c.Object.Spec.HolderIdentity == ""
	})
	env.Create(ctx, fixture.Lease("after", fixture.ForNodes("worker-1"), fixture.Tainting("after:NoSchedule")))
	Eventually(ctx, env.Taints("worker-1")).Should(ConsistOf("after:NoSchedule"))
})

func auditsUnderAPolicy(ctx context.Context) {
	By("auditing under a TaintPolicy")
	policy := fixture.TaintPolicy(v1alpha1.TaintPolicySpec{})
	env.Create(ctx, policy)
	Eventually(ctx, env.KStatus(policy)).Should(Equal(suite.Current))
}

func drainsForALease(ctx context.Context) {
	By("draining a node for a lease, and releasing it at the lease's end")
	pod := fixture.Pod(env.Namespace, "web", fixture.OnNode("worker-1"), fixture.Managed())
	env.Deploy(ctx, pod)
	lease := fixture.Lease("disk", fixture.ForNodes("worker-1"), fixture.Tainting("disk:NoExecute"), fixture.Cordoning())
	env.Create(ctx, lease)
	Eventually(ctx, env.Lease("disk")).Should(suite.InPhase(v1alpha1.LeaseDrained))
	Expect(env.Exists(pod)(ctx)).To(BeFalse())
	env.EditLease(ctx, lease, fixture.Until(time.Now()))
	Eventually(ctx, env.Lease("disk")).Should(suite.InPhase(v1alpha1.LeaseExpired))
	Eventually(ctx, env.Node("worker-1")).Should(suite.Untouched())
}

func rollsAWindow(ctx context.Context, workNamespace string) {
	By("rolling a window whose work is a Job")
	env.Create(ctx, fixture.CronJob(workNamespace, "patch", fixture.SucceedsAfter(0)))
	window := fixture.Window("patch", []string{"worker-2"}, v1alpha1.DoneJobSucceeded, fixture.Running("patch"))
	env.Create(ctx, window)
	Eventually(ctx, suite.Live(env, window)).Should(And(suite.InPhase(v1alpha1.WindowCompleted), HaveField("Status.Nodes.Done", int32(1))))
	Eventually(ctx, env.Node("worker-2")).Should(suite.Untouched())
}

// servesAPool leaves a policy under which no pod of the team is admitted without the operator.
func servesAPool(ctx context.Context) {
	By("admitting pods to a pool")
	policy := fixture.TolerationPolicy("gpu", "ml", fixture.Granting("dedicated=gpu:NoSchedule"),
		fixture.Placing(v1alpha1.PlacementRequired, corev1.LabelOSStable, "linux"), fixture.Excluding(v1alpha1.ExclusiveDeny))
	env.Create(ctx, policy)
	Eventually(ctx, env.KStatus(policy)).Should(Equal(suite.Current))
	Expect(tryPod(ctx)).To(HaveField("Spec.Tolerations", ContainElement(HaveField("Key", "dedicated"))))
}

func expectNoAdmission(ctx context.Context) {
	GinkgoHelper()
	// Kubernetes 1.30 gives an empty list of policies a form that kubectl prints as one nameless object.
	Eventually(ctx, func() string {
		return kubectl(ctx, "get", "mutatingwebhookconfigurations,validatingadmissionpolicies,validatingadmissionpolicybindings", "--output=name")
	}).ShouldNot(ContainSubstring("/taintkeeper"))
	Eventually(ctx, tryPod).ShouldNot(BeNil())
}

func guardsItsMetrics(ctx context.Context, operator *replica) {
	By("serving metrics to their readers only")
	env.Create(ctx, &corev1.ServiceAccount{Namespace: env.Namespace, Name: "reader"})
	kubectl(ctx, "create", "clusterrolebinding", env.Namespace, "--clusterrole=taintkeeper-metrics-reader", "--serviceaccount="+env.Namespace+":reader")
	token := func(account string) string {
		return suite.Must(env.AccountConfig(ctx, env.Namespace, account)).BearerToken
	}
	Eventually(ctx, operator.scrape).WithArguments("").Should(Equal(http.StatusUnauthorized))
	Expect(operator.scrape(ctx, token("default"))).To(Equal(http.StatusForbidden))
	Eventually(ctx, operator.scrape).WithArguments(token("reader")).Should(Equal(http.StatusOK))
}

func grantsLittle(ctx context.Context, m method) {
	By("granting no more than each role needs")
	can := func(user, verb, resource, namespace string) bool {
		resource, group, _ := strings.Cut(resource, ".")
		review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{User: user,
			ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: verb, Group: group, Resource: resource, Namespace: namespace}}}
		Expect(env.Client.Create(ctx, review)).To(Succeed())
		return review.Status.Allowed
	}
	operator := "system:serviceaccount:" + m.namespace + ":taintkeeper"
	Expect(can(operator, "create", "jobs.batch", m.workNamespace)).To(BeTrue())
	Expect(can(operator, "create", "jobs.batch", m.namespace)).To(BeFalse())
	Expect(can(operator, "get", "secrets", m.namespace)).To(BeFalse())
	Expect(can(operator, "list", "secrets", env.Namespace)).To(BeFalse())
	Expect(can(operator, "patch", "deployments.apps", env.Namespace)).To(BeFalse())

	// Each role is bound to a user of the same name.
	for _, role := range []string{"admin", "taintkeeper-editor", "taintkeeper-admin"} {
		kubectl(ctx, "create", "clusterrolebinding", "user", "--clusterrole="+role, "--user="+role)
		Eventually(ctx, can).WithArguments(role, "list", "nodetaintleases.taintkeeper.io", "").Should(BeTrue())
		Expect(can(role, "create", "nodetaintleases.taintkeeper.io", "")).To(Equal(role != "admin"))
		Expect(can(role, "update", "taintpolicies.taintkeeper.io", "")).To(Equal(role == "taintkeeper-admin"))
		kubectl(ctx, "delete", "clusterrolebinding", "user")
	}
}
