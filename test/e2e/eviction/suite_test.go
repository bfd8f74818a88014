package eviction_test

import (
	"context"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

const (
	closing  = "disk=bad:NoSchedule"
	evicting = "disk=bad:NoExecute"
)

var env = suite.New(suite.Options{Operator: cluster.OperatorOptions{Proxy: true}})

func TestEvictions(t *testing.T) { suite.Run(t, "Evictions") }

var _ = BeforeEach(func(ctx SpecContext) { env.CreateNodes(ctx, "worker", 3) })

// drain creates the lease "disk", with a NoExecute taint on worker-1.
func drain(ctx context.Context, options ...fixture.LeaseOption) *v1alpha1.NodeTaintLease {
	GinkgoHelper()
	lease := fixture.Lease("disk", append([]fixture.LeaseOption{fixture.ForNodes("worker-1"), fixture.Tainting(evicting)}, options...)...)
	env.Create(ctx, lease)
	return lease
}

// pod builds a pod on worker-1 whose controller never replaces it.
func pod(name string, options ...fixture.PodOption) *corev1.Pod {
	return fixture.Pod(env.Namespace, name, append([]fixture.PodOption{fixture.OnNode("worker-1"), fixture.Managed()}, options...)...)
}

// guarded deploys a pod whose budget allows nothing.
func guarded(ctx context.Context, name string, options ...fixture.PodOption) (*corev1.Pod, *policyv1.PodDisruptionBudget) {
	GinkgoHelper()
	p, budget := pod(name, options...), fixture.Budget(env.Namespace, name, fixture.MinAvailable(1))
	env.Deploy(ctx, p, budget)
	return p, budget
}

func open(ctx context.Context, budget *policyv1.PodDisruptionBudget) {
	GinkgoHelper()
	env.Edit(ctx, budget, func() { fixture.MinAvailable(0)(budget) })
}

// podOn returns an app's one pod on worker-1.
func podOn(ctx context.Context, app string) *corev1.Pod {
	GinkgoHelper()
	pods := suite.Must(env.Pods(app)(ctx))
	pods = slices.DeleteFunc(pods, func(p corev1.Pod) bool { return p.Spec.NodeName != "worker-1" })
	Expect(pods).To(HaveLen(1))
	return &pods[0]
}

// departure waits for the pod to begin leaving, and returns when that was seen.
func departure(ctx context.Context, history *fixture.History[*corev1.Pod], p *corev1.Pod) time.Time {
	GinkgoHelper()
	return suite.Await(ctx, history, func(c fixture.Change[*corev1.Pod]) bool { return c.Object.UID == p.UID && c.Leaving() }).At
}

// running matches a pod that nobody has asked to leave.
func running() OmegaMatcher { return HaveField("DeletionTimestamp", BeNil()) }

func evictionsOf(name string) cluster.Requests {
	return env.Requests().Of("create", "pods/eviction").Where(func(r cluster.Request) bool { return r.Name == name })
}

var drained = suite.Reporting(v1alpha1.ConditionDrained, "Drained")
