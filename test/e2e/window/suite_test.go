package window_test

import (
	"context"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/rollout"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

type (
	window     = v1alpha1.MaintenanceWindow
	nodeChange = fixture.Change[*corev1.Node]
)

var env = suite.New(suite.Options{Operator: cluster.OperatorOptions{Proxy: true}, BeforeOperator: startPrometheus})

func TestWindows(t *testing.T) { suite.Run(t, "Windows") }

// nodes has every version of every node in the spec.
var nodes *fixture.History[*corev1.Node]

var _ = BeforeEach(func(ctx SpecContext) {
	// The specs are about the window's own limit, in clusters too small for the default one to allow two nodes.
	env.Create(ctx, fixture.TaintPolicy(v1alpha1.TaintPolicySpec{MaxUnavailable: v1alpha1.NewNodeCount("100%")}))
	nodes = env.RecordNodes(ctx)
	paging.Store(false)
})

func open(ctx context.Context, name string, over []string, doneWhen v1alpha1.DoneWhen, options ...fixture.WindowOption) *window {
	GinkgoHelper()
	w := fixture.Window(name, over, doneWhen, options...)
	env.Create(ctx, w)
	return w
}

func edit(ctx context.Context, w *window, options ...fixture.WindowOption) {
	GinkgoHelper()
	Expect(fixture.EditWindow(ctx, env.Client, w, options...)).To(Succeed())
}

// await waits until the live window matches, and returns it.
func await(ctx context.Context, w *window, matchers ...OmegaMatcher) (live *window) {
	GinkgoHelper()
	Eventually(ctx, func() (_ *window, err error) {
		live, err = suite.Live(env, w)(ctx)
		live.ManagedFields = nil // They would crowd the status out of a failure's message.
		return live, err
	}).Should(And(matchers...))
	return live
}

func message(w *window) string {
	if ready := meta.FindStatusCondition(w.Status.Conditions, v1alpha1.ConditionReady); ready != nil {
		return ready.Message
	}
	return ""
}

func saying(text string) OmegaMatcher { return WithTransform(message, ContainSubstring(text)) }

func stalled() OmegaMatcher {
	return Satisfy(func(w *window) bool {
		return meta.IsStatusConditionTrue(w.Status.Conditions, v1alpha1.ConditionStalled)
	})
}

func at(node string, stage v1alpha1.TurnStage) OmegaMatcher {
	return HaveField("Status.Turns", ContainElement(And(HaveField("Node", node), HaveField("Stage", stage))))
}

func withHistory(newestFirst ...v1alpha1.RunResult) OmegaMatcher {
	return WithTransform(func(w *window) (results []v1alpha1.RunResult) {
		for _, entry := range w.Status.History {
			results = append(results, entry.Result)
		}
		return results
	}, Equal(newestFirst))
}

// signal annotates the node's lease.
func signal(ctx context.Context, w *window, node, annotation string) {
	GinkgoHelper()
	lease := fixture.Lease(rollout.LeaseName(w.Name, node))
	env.EditLease(ctx, lease, fixture.LeaseAnnotation(annotation, "true"))
}

// finish says that the node's work is done, once it has begun.
func finish(ctx context.Context, w *window, node string) {
	GinkgoHelper()
	suite.Await(ctx, nodes, func(c nodeChange) bool { return c.Object.Name == node && drained(c.Object) })
	signal(ctx, w, node, v1alpha1.DoneAnnotation)
}

func drained(node *corev1.Node) bool {
	return slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeDrained && c.Status == corev1.ConditionTrue
	})
}

func held(node *corev1.Node) bool { return node.Annotations[v1alpha1.LedgerAnnotation] != "" }

// replay returns the nodes in the order in which they were taken, once for each time, and the most held at once.
func replay() (order []string, most int) {
	holding := map[string]bool{}
	for _, change := range nodes.Changes() {
		name := change.Object.Name
		if change.Gone() || !held(change.Object) {
			delete(holding, name)
		} else if !holding[name] {
			holding[name], order = true, append(order, name)
		}
		most = max(most, len(holding))
	}
	return order, most
}

func taken() []string {
	order, _ := replay()
	return order
}

func mostAtOnce() int {
	_, most := replay()
	return most
}

func leases(ctx context.Context) ([]v1alpha1.NodeTaintLease, error) {
	var list v1alpha1.NodeTaintLeaseList
	err := env.Client.List(ctx, &list)
	return list.Items, err
}

// pin puts a pod on the node that its budget does not let go, and returns the function that opens the budget.
func pin(ctx context.Context, node string) (unpin func()) {
	GinkgoHelper()
	budget := fixture.Budget(env.Namespace, "db", fixture.MinAvailable(1))
	env.Deploy(ctx, fixture.Deployment(env.Namespace, "db", 1, fixture.Preferring(node)), budget)
	Expect(env.PodsOn(node)(ctx)).To(HaveLen(1))
	return func() { env.Delete(ctx, budget) }
}

func blackOutCluster(ctx context.Context, start, end time.Time) {
	GinkgoHelper()
	policy := fixture.TaintPolicy(v1alpha1.TaintPolicySpec{})
	env.Edit(ctx, policy, func() { policy.Spec.Blackouts = []v1alpha1.Blackout{fixture.Blackout(start, end)} })
}

// closeNow ends the opening by an edit, so that a spec need not race a clock.
func closeNow(ctx context.Context, w *window) {
	GinkgoHelper()
	start := w.Spec.Schedule.StartTime.Get()
	edit(ctx, w, fixture.OpenFrom(start, v1alpha1.NewDuration(time.Since(start)+time.Second)))
}
