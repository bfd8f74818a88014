// Package pool_test proves TolerationPolicy on a whole control plane.
package pool_test

import (
	"context"
	"slices"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/registration"
	"github.com/taintkeeper/taintkeeper/internal/taint"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

const gpuTaint = "dedicated=gpu:NoSchedule"

var (
	webhookAddress string

	env = suite.New(suite.Options{
		// The second plugin is on in OpenShift, and judges the owner references that the operator writes.
		Cluster: cluster.Options{APIServerFlags: map[string]string{"enable-admission-plugins": "NodeRestriction,OwnerReferencesPermissionEnforcement"}},
		BeforeOperator: func(_ context.Context, _ *cluster.Cluster, operator *cluster.OperatorOptions) {
			webhookAddress = freeAddress()
			operator.Args = []string{"--webhook-url=https://" + webhookAddress}
		},
	})
)

func TestPools(t *testing.T) { suite.Run(t, "Pools") }

var _ = BeforeEach(OncePerOrdered, func(ctx SpecContext) {
	Eventually(ctx, isStored(registration.Webhook())).Should(BeFalse(), "the webhook outlived the last policy")
	// The API server goes on applying a deleted admission policy for a moment.
	Eventually(ctx, func(ctx context.Context) ([]string, error) {
		return fixture.TryPod(ctx, env.Config, fixture.Pod(metav1.NamespaceDefault, "trial", fixture.Tolerating("")))
	}).Should(BeEmpty(), "exclusion outlived the last policy")
})

func freeAddress() string { return suite.Must(cluster.FreeAddresses(1))[0] }

func isStored(object client.Object) suite.Getter[bool] {
	return func(ctx context.Context) (bool, error) {
		_, err := suite.Live(env, object)(ctx)
		return err == nil, client.IgnoreNotFound(err)
	}
}

func gpuPool(options ...fixture.PoolOption) *v1alpha1.TolerationPolicy {
	return fixture.TolerationPolicy("gpu", "ml", append([]fixture.PoolOption{
		fixture.Granting(gpuTaint), fixture.Placing(v1alpha1.PlacementRequired, "pool", "gpu"),
	}, options...)...)
}

// enact creates policies and waits until they are Ready. Specs then expect their effect at the first attempt.
func enact(ctx context.Context, policies ...*v1alpha1.TolerationPolicy) {
	GinkgoHelper()
	env.Create(ctx, fixture.Objects(policies)...)
	awaitReady(ctx, policies...)
}

func awaitReady(ctx context.Context, policies ...*v1alpha1.TolerationPolicy) {
	GinkgoHelper()
	for _, policy := range policies {
		Eventually(ctx, conditionOf(policy, v1alpha1.ConditionReady)).Should(HaveField("Status", metav1.ConditionTrue), policy.Name)
	}
}

// conditionOf reads a condition, which is empty unless it describes the current generation.
func conditionOf(policy *v1alpha1.TolerationPolicy, conditionType string) suite.Getter[metav1.Condition] {
	return func(ctx context.Context) (metav1.Condition, error) {
		live, err := suite.Live(env, policy)(ctx)
		if found := meta.FindStatusCondition(live.Status.Conditions, conditionType); found != nil && found.ObservedGeneration == live.Generation {
			return *found, err
		}
		return metav1.Condition{}, err
	}
}

// try asks the API server to admit a pod, and stores nothing.
func try(ctx context.Context, namespace string, options ...fixture.PodOption) (*corev1.Pod, error) {
	pod := fixture.Pod(namespace, "trial", options...)
	return pod, env.Client.Create(ctx, pod, client.DryRunAll)
}

func admitted(ctx context.Context, namespace string, options ...fixture.PodOption) *corev1.Pod {
	GinkgoHelper()
	return suite.Must(try(ctx, namespace, options...))
}

func refusal(ctx context.Context, namespace string, options ...fixture.PodOption) error {
	_, err := try(ctx, namespace, options...)
	return err
}

func beRefusedBy(policy string) OmegaMatcher {
	return And(Satisfy(apierrors.IsForbidden), MatchError(ContainSubstring("TolerationPolicy "+policy+" (owner")))
}

func beSignedBy(policies string) OmegaMatcher {
	return HaveField("Annotations", HaveKeyWithValue(v1alpha1.PoliciesAnnotation, policies))
}

func beUntouched() OmegaMatcher {
	return And(HaveField("Annotations", Not(HaveKey(v1alpha1.PoliciesAnnotation))), HaveField("Spec.Affinity", BeNil()))
}

// stayUnder returns the seconds of the toleration that counts for a NoExecute taint, or -1 for ever.
func stayUnder(pod *corev1.Pod, key string) int64 {
	stay := taint.Stay(pod.Spec.Tolerations, corev1.Taint{Key: key, Effect: corev1.TaintEffectNoExecute})
	if stay == taint.Forever {
		return -1
	}
	return int64(stay.Seconds())
}

func tolerationsFor(pod *corev1.Pod, key string) []corev1.Toleration {
	return slices.DeleteFunc(slices.Clone(pod.Spec.Tolerations), func(t corev1.Toleration) bool { return t.Key != key })
}

// namedNamespace makes sure of a namespace whose name matters. It is left for later specs.
func namedNamespace(ctx context.Context, name string, labels map[string]string) string {
	GinkgoHelper()
	namespace := fixture.Namespace(name)
	account := &corev1.ServiceAccount{Namespace: name, Name: "default"}
	for _, object := range []client.Object{namespace, account} {
		Expect(client.IgnoreAlreadyExists(env.Client.Create(ctx, object))).To(Succeed())
	}
	env.Edit(ctx, namespace, func() { namespace.Labels = labels })
	return name
}

// nodesOf deploys an app of a few pods and returns the nodes that the scheduler chose.
func nodesOf(ctx context.Context, namespace, app string, options ...fixture.PodOption) []string {
	GinkgoHelper()
	env.Deploy(ctx, fixture.Deployment(namespace, app, 3, options...))
	var nodes []string
	for _, pod := range podsOf(ctx, namespace, app) {
		nodes = append(nodes, pod.Spec.NodeName)
	}
	return nodes
}

func podsOf(ctx context.Context, namespace, app string) []corev1.Pod {
	GinkgoHelper()
	var pods corev1.PodList
	Expect(env.Client.List(ctx, &pods, client.InNamespace(namespace), client.MatchingLabels{fixture.AppLabel: app})).To(Succeed())
	return pods.Items
}
