package lease_test

import (
	"fmt"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

var _ = Describe("While its writes do not come back on its watch, the operator slows down, and does not stop", func() {
	It("tainting nodes", func(ctx SpecContext) {
		nodes := env.CreateNodes(ctx, "worker", crowd)
		env.ExpectQuiet(ctx, time.Second)
		defer env.Operator.Proxy.HoldWatches("nodes")()
		began := time.Now()
		env.Create(ctx, fixture.Lease("wide", fixture.ForNodes(nodes...), fixture.Tainting("a:PreferNoSchedule")))
		Eventually(patchesSince).WithArguments(began).Should(HaveLen(crowd))
		suite.ExpectPaced(patchesSince(began), 20)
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

	It("reporting on leases", func(ctx SpecContext) {
		var leases []client.Object
		for i := range crowd {
			leases = append(leases, taintOn(fmt.Sprint("lease-", i), "absent", "a:PreferNoSchedule"))
		}
		// The operator must know the leases before its watch is held, and have written none.
		began := time.Now()
		allow := env.Operator.Proxy.On("update", "nodetaintleases/status", cluster.Action{Refuse: apierrors.NewServiceUnavailable("not yet")})
		env.Create(ctx, leases...)
		written := func() cluster.Requests {
			return env.Operator.Proxy.Requests().Since(began).Of("update", "nodetaintleases/status")
		}
		Eventually(written).Should(ContainElement(HaveField("Name", leases[crowd-1].GetName())))
		defer env.Operator.Proxy.HoldWatches("nodetaintleases")()
		allow()

		stored := func() cluster.Requests {
			return env.Requests().Of("update", "nodetaintleases/status").Where(cluster.Request.Succeeded)
		}
		Eventually(func() int { return len(stored()) }).Should(BeNumerically(">", 20))
		suite.ExpectPaced(stored(), 4)
	})
})
