package lease_test

import (
	"fmt"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/controllers/follow"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

// expectPaced holds the operator's watch on a resource, and expects the crowd of requests that begin sets off to be sent
// all the same, with no more than atOnce of them waiting for their echo.
func expectPaced(ctx SpecContext, verb, resource string, atOnce int, begin func()) {
	GinkgoHelper()
	env.ExpectQuiet(ctx, time.Second)
	watched, _, _ := strings.Cut(resource, "/")
	defer env.Operator.Proxy.HoldWatches(watched)()
	began := time.Now()
	sent := func() cluster.Requests { return env.Operator.Proxy.Requests().Since(began).Of(verb, resource) }
	begin()

	Eventually(ctx, sent).Should(HaveLen(crowd))
	requests := sent()
	for i, later := range requests[atOnce:] {
		Expect(later.Time.Sub(requests[i].Time)).To(BeNumerically(">=", follow.LongestEcho), later.String())
	}
}

var _ = Describe("While its writes do not come back on its watch, the operator slows down, and does not stop", func() {
	It("tainting nodes", func(ctx SpecContext) {
		nodes := env.CreateNodes(ctx, "worker", crowd)
		expectPaced(ctx, "patch", "nodes", 24, func() {
			env.Create(ctx, fixture.Lease("wide", fixture.ForNodes(nodes...), fixture.Tainting("a:PreferNoSchedule")))
		})
	})

	It("and takes the node of a narrow lease before the backlog of a wide one", func(ctx SpecContext) {
		nodes := env.CreateNodes(ctx, "worker", crowd+1)
		env.ExpectQuiet(ctx, time.Second)
		began := time.Now()
		// Every worker is kept busy until both leases are known.
		undelay := env.Operator.Proxy.On("patch", "nodes", cluster.Action{Delay: 2 * time.Second})
		env.Create(ctx, fixture.Lease("wide", fixture.ForNodes(nodes[:crowd]...), fixture.Tainting("a:PreferNoSchedule")))
		Eventually(patchesSince).WithArguments(began).ShouldNot(BeEmpty())
		env.Create(ctx, taintOn("narrow", nodes[crowd], "b:PreferNoSchedule"))
		env.HeldSince(ctx, nodes[crowd], "narrow")
		undelay()

		place := slices.IndexFunc(patchesSince(began), func(r cluster.Request) bool { return r.Name == nodes[crowd] })
		Expect(place).To(BeNumerically("<", crowd*2/3))
	})

	It("evicting pods", func(ctx SpecContext) {
		nodes := env.CreateNodes(ctx, "worker", 6)
		var pods []client.Object
		for i := range crowd {
			pods = append(pods, fixture.Pod(env.Namespace, fmt.Sprint("pod-", i), fixture.OnNode(nodes[i%len(nodes)]), fixture.Managed()))
		}
		env.Deploy(ctx, pods...)
		expectPaced(ctx, "create", "pods/eviction", 32, func() {
			env.Create(ctx, fixture.Lease("drain", fixture.ForNodes(nodes...), fixture.Tainting("a:NoExecute"), fixture.MaxNodes("100%")))
		})
	})
})
