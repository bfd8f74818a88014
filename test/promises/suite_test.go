package promises_test

import (
	"context"
	"encoding/json"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/hold"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/promises"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

// No operator runs. The specs play one, under its name, and have it misbehave.
var env = suite.New(suite.Options{Cluster: cluster.Options{APIServerOnly: true}, NoOperator: true})

func TestPromises(t *testing.T) { suite.Run(t, "Promises") }

const (
	evicting = "disk=bad:NoExecute"
	// lag is short, so that specs can wait it out.
	lag = time.Second
)

var (
	checker  *promises.Checker
	operator client.Client
)

var _ = BeforeEach(func(ctx SpecContext) {
	// The rights are an administrator's, since the shipped roles would themselves prevent some breaches.
	config := suite.Must(env.UserConfig(cluster.OperatorUser, "system:masters"))
	operator = suite.Must(client.New(config, client.Options{Scheme: env.Client.Scheme(), Mapper: env.Client.RESTMapper()}))
	env.CreateNodes(ctx, "worker", 3)
	watch(ctx)
})

// watch starts a new checker, to which all that exists is long known.
func watch(ctx context.Context) {
	checker = suite.Must(promises.Watch(ctx, env.Cluster))
	checker.Lag = lag
	DeferCleanup(checker.Stop)
}

func breaches(ctx context.Context) ([]promises.Breach, error) {
	verdict, err := checker.Judge(ctx)
	return verdict.Breaches, err
}

// expectBreach requires one breach and no other, so what led up to it must have passed.
func expectBreach(ctx context.Context, promise promises.Promise, message string) {
	GinkgoHelper()
	Eventually(ctx, breaches).Should(ConsistOf(And(HaveField("Promise", promise), HaveField("Message", ContainSubstring(message)))))
}

func expectNoBreach(ctx context.Context) {
	GinkgoHelper()
	Consistently(ctx, breaches).WithTimeout(300 * time.Millisecond).Should(BeEmpty())
}

// outwaitLag returns once the operator has no excuse for not having seen the last change.
func outwaitLag(ctx context.Context) {
	GinkgoHelper()
	suite.Must(checker.Judge(ctx))
	Consistently(ctx, breaches).WithTimeout(lag + 100*time.Millisecond).Should(BeEmpty())
}

func write(ctx context.Context, node string, options ...fixture.NodeOption) {
	GinkgoHelper()
	Expect(fixture.EditNode(ctx, operator, node, options...)).To(Succeed())
}

func newLease(ctx context.Context, name, node string, options ...fixture.LeaseOption) *v1alpha1.NodeTaintLease {
	GinkgoHelper()
	l := fixture.Lease(name, append([]fixture.LeaseOption{fixture.ForNodes(node), fixture.Tainting(evicting)}, options...)...)
	env.Create(ctx, l)
	return l
}

// holding writes a node as the operator would for this one lease, with any changes to the hold.
func holding(l *v1alpha1.NodeTaintLease, changes ...func(*ledger.Hold)) fixture.NodeOption {
	return func(node *corev1.Node) {
		now := time.Now()
		h, held := ledger.Read(node).Ledger.Hold(l.Name)
		if !held {
			h = ledger.Hold{Lease: l.Name, Window: l.Labels[v1alpha1.WindowLabel], Since: now, Until: now.Add(time.Hour)}
			h.Claims, h.Mode = []ledger.Claim{{Taint: l.Spec.Taints[0], Since: now}}, v1alpha1.ModeStaged
			if l.Spec.Eviction != nil && l.Spec.Eviction.Mode != "" {
				h.Mode = l.Spec.Eviction.Mode
			}
		}
		for _, change := range changes {
			change(&h)
		}
		book := ledger.Ledger{Holds: []ledger.Hold{h}}
		for _, t := range hold.Carried(h) {
			book.Taints = append(book.Taints, ledger.Entry{Taint: t, Origin: ledger.Ours})
			fixture.Untainted(t.String())(node)
			fixture.Tainted(t.String())(node)
		}
		fixture.NodeAnnotation(v1alpha1.LedgerAnnotation, suite.Must(book.Encode()))(node)
	}
}

func releasing(node *corev1.Node) {
	node.Spec.Taints = nil
	delete(node.Annotations, v1alpha1.LedgerAnnotation)
}

func newPod(ctx context.Context, options ...fixture.PodOption) *corev1.Pod {
	GinkgoHelper()
	pod := fixture.Pod(env.Namespace, "db", append(options, fixture.OnNode("worker-1"), fixture.Managed())...)
	env.Create(ctx, pod)
	return pod
}

func evict(ctx context.Context, pod *corev1.Pod) {
	GinkgoHelper()
	Expect(operator.SubResource("eviction").Create(ctx, pod, &policyv1.Eviction{})).To(Succeed())
}

func newPolicy(ctx context.Context, spec v1alpha1.TaintPolicySpec) {
	GinkgoHelper()
	env.Create(ctx, fixture.TaintPolicy(spec))
}

var run = time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)

// beginTurn makes a lease of the window "patch", as the operator.
func beginTurn(ctx context.Context, node string) *v1alpha1.NodeTaintLease {
	GinkgoHelper()
	const window = "patch"
	turn := suite.Must(json.Marshal(struct {
		Node, Stage string
		Run         time.Time
	}{node, "Draining", run}))
	l := fixture.Lease(window+"-"+node, fixture.ForNodes(node), fixture.Tainting(evicting), fixture.LeaseAnnotation(v1alpha1.TurnAnnotation, string(turn)))
	l.Labels = map[string]string{v1alpha1.WindowLabel: window}
	Expect(operator.Create(ctx, l)).To(Succeed())
	return l
}
