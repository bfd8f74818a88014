package lease_test

import (
	"fmt"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

var _ = Describe("Sharing a node", func() {
	BeforeEach(func(ctx SpecContext) { env.CreateNodes(ctx, "worker", 3) })

	It("neither loses nor brings back the taints of a rival writer", func(ctx SpecContext) {
		const rounds = 200
		history := env.RecordNodes(ctx)
		rival := func(i int) string { return fmt.Sprintf("rival-%d:NoSchedule", i) }
		done := make(chan struct{})
		go func() {
			defer GinkgoRecover()
			defer close(done)
			for i := range rounds {
				env.EditNode(ctx, "worker-1", fixture.Tainted(rival(i)), fixture.Untainted(rival(i-3)))
			}
		}()
		leases := 0
		for racing := true; racing; leases++ {
			lease := taintOn(fmt.Sprint("brief-", leases), "worker-1", fmt.Sprintf("ours-%d:NoSchedule", leases))
			env.Create(ctx, lease)
			suite.Await(ctx, history, func(c fixture.Change[*corev1.Node]) bool {
				return fixture.HasTaint(c.Object, lease.Spec.Taints[0].String())
			})
			env.Delete(ctx, lease)
			select {
			case <-done:
				racing = false
			default:
			}
		}
		Eventually(ctx, env.Taints("worker-1")).Should(ConsistOf(rival(rounds-3), rival(rounds-2), rival(rounds-1)))
		suite.Await(ctx, history, func(c fixture.Change[*corev1.Node]) bool { return fixture.HasTaint(c.Object, rival(rounds-1)) })

		By("finding in every version of the node exactly the rival's last three taints")
		newest := -1
		for _, change := range history.Of("worker-1") {
			if fixture.HasTaint(change.Object, rival(newest+1)) {
				newest++
			}
			var expected []string
			for i := max(newest-2, 0); i <= newest; i++ {
				expected = append(expected, rival(i))
			}
			theirs := slices.DeleteFunc(fixture.TaintsOf(change.Object), func(t string) bool { return strings.HasPrefix(t, "ours-") })
			Expect(theirs).To(ConsistOf(expected))
		}
		Expect(newest).To(Equal(rounds - 1))
	})

	DescribeTable("a cordon and an equal taint that were there first",
		func(ctx SpecContext, policy v1alpha1.AdoptionPolicy, outlive bool) {
			env.EditNode(ctx, "worker-1", fixture.Cordoned(), fixture.Tainted("disk=bad:NoSchedule"))
			lease := taintOn("late", "worker-1", "disk=bad:NoSchedule", fixture.Cordoning())
			lease.Spec.AdoptionPolicy = policy
			env.Create(ctx, lease)
			env.HeldSince(ctx, "worker-1", "late")
			env.Delete(ctx, lease)
			Eventually(ctx, env.Holders("worker-1")).Should(BeEmpty())

			node := suite.Must(env.Node("worker-1")(ctx))
			Expect(node.Spec.Unschedulable).To(Equal(outlive))
			Expect(fixture.HasTaint(node, "disk=bad:NoSchedule")).To(Equal(outlive))
		},
		Entry("outlive the lease", v1alpha1.AdoptionPolicy(""), true),
		Entry("go with a lease that adopts them", v1alpha1.AdoptIfPresent, false),
	)

	DescribeTable("keeps a shared taint until the last lease ends",
		func(ctx SpecContext, taint string) {
			history := env.RecordNodes(ctx)
			first, second := taintOn("first", "worker-1", taint), taintOn("second", "worker-1", taint)
			env.Create(ctx, first)
			Eventually(ctx, env.Taints("worker-1")).Should(ContainElement(taint))
			env.Create(ctx, second)
			env.HeldSince(ctx, "worker-1", "second")
			env.Delete(ctx, first)
			Eventually(ctx, env.Holders("worker-1")).Should(ConsistOf("second"))
			expectUnbroken(history, "worker-1", taint)
			env.Delete(ctx, second)
			Eventually(ctx, env.Node("worker-1")).Should(suite.Untouched())
		},
		Entry(nil, "disk=bad:NoSchedule"), Entry(nil, "disk=bad:NoExecute"),
	)

	It("leaves a taint to its holder when another lease wants a different value", func(ctx SpecContext) {
		history := env.RecordNodes(ctx)
		holder := taintOn("z-holder", "worker-1", "tier=a:NoSchedule")
		env.Create(ctx, holder)
		env.HeldSince(ctx, "worker-1", "z-holder")
		env.Create(ctx, taintOn("a-newcomer", "worker-1", "tier=b:NoSchedule"))
		Eventually(ctx, env.Lease("a-newcomer")).Should(suite.Reporting("Stalled", "Conflict", "tier=a:NoSchedule", "z-holder"))
		env.ExpectQuiet(ctx, time.Second)
		expectUnbroken(history, "worker-1", "tier=a:NoSchedule")

		env.Delete(ctx, holder)
		Eventually(ctx, env.Taints("worker-1")).Should(ConsistOf("tier=b:NoSchedule"))
		Eventually(ctx, env.Lease("a-newcomer")).Should(suite.Reporting("Ready", "Held"))
	})

	It("puts back what someone removes, and says how to release it", func(ctx SpecContext) {
		lease := taintOn("kept", "worker-1", "disk:NoSchedule", fixture.Cordoning())
		env.Create(ctx, lease)
		env.HeldSince(ctx, "worker-1", "kept")
		env.EditNode(ctx, "worker-1", fixture.Untainted("disk:NoSchedule"), fixture.Uncordoned())
		Eventually(ctx, env.Taints("worker-1")).Should(ContainElement("disk:NoSchedule"))
		Expect(env.Node("worker-1")(ctx)).To(HaveField("Spec.Unschedulable", true))
		Eventually(ctx, env.Events(lease)).Should(suite.Including("Restored", "disk:NoSchedule", "kubectl delete nodetaintlease kept"))
	})

	It("does not uncordon under another tool until that tool is done", func(ctx SpecContext) {
		const state = "machineconfiguration.openshift.io/state"
		lease := taintOn("brief", "worker-1", "disk:NoSchedule", fixture.Cordoning())
		env.Create(ctx, lease)
		env.HeldSince(ctx, "worker-1", "brief")
		env.EditNode(ctx, "worker-1", fixture.NodeAnnotation(state, "Working"))
		env.Delete(ctx, lease)
		Eventually(ctx, env.Taints("worker-1")).ShouldNot(ContainElement("disk:NoSchedule"))
		Expect(env.Node("worker-1")(ctx)).To(HaveField("Spec.Unschedulable", true))
		env.EditNode(ctx, "worker-1", fixture.NodeAnnotation(state, "Done"))
		Eventually(ctx, env.Node("worker-1")).Should(suite.Untouched())
	})

	DescribeTable("changes nothing on a node whose ledger it cannot read, and reports that",
		func(ctx SpecContext, ledger, cause string) {
			env.EditNode(ctx, "worker-1", fixture.Tainted("old:NoSchedule"), fixture.NodeAnnotation(v1alpha1.LedgerAnnotation, ledger))
			env.Create(ctx, fixture.Lease("both", fixture.ForNodes("worker-1", "worker-2"), fixture.Tainting("new:NoSchedule")))
			Eventually(ctx, env.Lease("both")).Should(suite.Reporting("Stalled", "LedgerUnreadable", "worker-1", cause))
			Eventually(ctx, env.Taints("worker-2")).Should(ConsistOf("new:NoSchedule"))
			node := suite.Must(env.Node("worker-1")(ctx))
			Expect(fixture.TaintsOf(node)).To(ConsistOf("old:NoSchedule"))
			Expect(node.Annotations).To(HaveKeyWithValue(v1alpha1.LedgerAnnotation, ledger))
			Eventually(ctx, env.Events(node)).Should(suite.Including("LedgerUnreadable", cause))
		},
		Entry("cut short", `{"version":1,"leases":[{"na`, "unexpected end"),
		Entry("of a newer release", `{"version":2,"leases":{}}`, "version 2"),
	)
})
