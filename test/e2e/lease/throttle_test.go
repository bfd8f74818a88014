package lease_test

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	policyv1 "k8s.io/api/policy/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

const (
	// retryAfterSeconds is longer than the operator's own first back-offs.
	retryAfterSeconds = 3
	// queueTime is how long an overloaded server keeps a request before it says no, so that requests overlap.
	queueTime = 200 * time.Millisecond
	// crowd is how many objects need a request at once. mostInFlight leaves room for requests that a loaded
	// machine makes so slow that the operator stops counting them.
	crowd, mostInFlight = 96, 64
)

// overload throttles every request of one kind, until it ends.
type overload struct {
	verb, resource string
	began          time.Time
	remove         func()

	mu             sync.Mutex
	inFlight, peak int
}

func beginOverload(verb, resource string) *overload {
	o := &overload{verb: verb, resource: resource, began: time.Now()}
	o.remove = env.Operator.Proxy.Intercept(func(r cluster.Request) cluster.Action {
		if !r.Is(verb, resource) {
			return cluster.Action{}
		}
		o.count(+1)
		defer o.count(-1)
		time.Sleep(queueTime)
		return cluster.Throttle(retryAfterSeconds)
	})
	return o
}

func (o *overload) count(change int) (peak int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.inFlight += change
	o.peak = max(o.peak, o.inFlight)
	return o.peak
}

// tries returns the requests so far, by the name of their object.
func (o *overload) tries() map[string]cluster.Requests {
	tries := map[string]cluster.Requests{}
	for _, r := range env.Operator.Proxy.Requests().Since(o.began).Of(o.verb, o.resource) {
		tries[r.Name] = append(tries[r.Name], r)
	}
	return tries
}

// endAfterRetries ends the overload once every object has been tried again, and judges how the operator bore it.
func (o *overload) endAfterRetries(ctx context.Context) {
	GinkgoHelper()
	Eventually(ctx, o.tries).Should(And(HaveLen(crowd), HaveEach(Not(HaveLen(1)))))
	o.remove()
	Expect(o.count(0)).To(And(BeNumerically(">", 1), BeNumerically("<=", mostInFlight)), "requests in flight")
	for _, tries := range o.tries() {
		for i, next := range tries[1:] {
			if tries[i].Code == http.StatusTooManyRequests {
				Expect(next.Time.Sub(tries[i].Time)).To(BeNumerically(">=", queueTime+retryAfterSeconds*time.Second), next.String())
			}
		}
	}
}

var _ = Describe("While the API server answers 429, the operator waits as told, bounds its requests, and then finishes", func() {
	It("tainting nodes", func(ctx SpecContext) {
		nodes := env.CreateNodes(ctx, "worker", crowd)
		env.ExpectQuiet(ctx, time.Second)
		patches := beginOverload("patch", "nodes")
		env.Create(ctx, fixture.Lease("wide", fixture.ForNodes(nodes...), fixture.Tainting("a:PreferNoSchedule")))

		Eventually(ctx, patches.tries).Should(HaveKey(nodes[0]))
		env.EditNode(ctx, nodes[0], fixture.NodeLabel("news", "ends-no-wait"))
		patches.endAfterRetries(ctx)

		Eventually(ctx, env.Lease("wide")).Should(HaveField("Status.Nodes.Held", BeEquivalentTo(crowd)))
	})

	It("evicting pods, for which it blames no budget", func(ctx SpecContext) {
		nodes := env.CreateNodes(ctx, "worker", 6)
		var pods []client.Object
		for i := range crowd {
			pods = append(pods, fixture.Pod(env.Namespace, fmt.Sprint("pod-", i), fixture.OnNode(nodes[i%len(nodes)]), fixture.Managed()))
		}
		budget := fixture.Budget(env.Namespace, "pod-0", fixture.MinAvailable(0))
		env.Deploy(ctx, append(pods, budget)...)
		evictions := beginOverload("create", "pods/eviction")
		env.Create(ctx, fixture.Lease("drain", fixture.ForNodes(nodes...), fixture.Tainting("a:NoExecute"), fixture.MaxNodes("100%")))

		Eventually(ctx, env.Lease("drain")).Should(HaveField("Status.Blockers", ContainElement(And(
			HaveField("Pod", env.Namespace+"/pod-0"), HaveField("Reason", v1alpha1.BlockEvictionRefused)))))
		// A change of its budget would end a pod's wait, had the budget refused it.
		env.Edit(ctx, budget, func() { budget.Spec.UnhealthyPodEvictionPolicy = new(policyv1.AlwaysAllow) })
		evictions.endAfterRetries(ctx)

		Eventually(ctx, env.Lease("drain")).Should(suite.InPhase(v1alpha1.LeaseDrained))
	})
})
