package install_test

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

func portraits(ctx context.Context) (all [][]string) {
	var nodes corev1.NodeList
	Expect(env.Client.List(ctx, &nodes)).To(Succeed())
	for _, node := range nodes.Items {
		all = append(all, fixture.Portrait(&node))
	}
	return all
}

var _ = DescribeTable("Removal with leases active hangs nothing, and purge restores the nodes", func(ctx SpecContext, crdsFirst bool) {
	newCluster(ctx)
	env.EditNode(ctx, "worker-1", fixture.Tainted("by-hand:NoSchedule"))
	dayOne := portraits(ctx)
	uninstall := installed(ctx, byChart)
	operator := startReplica(ctx, byChart.namespace)

	finished := fixture.Window("finished", []string{"worker-3"}, v1alpha1.DoneDrained)
	env.Create(ctx, finished)
	Eventually(ctx, suite.Live(env, finished)).Should(suite.InPhase(v1alpha1.WindowCompleted))
	working := fixture.Window("working", []string{"worker-2"}, v1alpha1.DoneManual)
	env.Create(ctx, working, fixture.Lease("shared", fixture.ForNodes("worker-1"), fixture.Tainting("by-hand:NoSchedule", "ours:NoSchedule")))
	Eventually(ctx, suite.Live(env, working)).Should(HaveField("Status.Turns", ConsistOf(HaveField("Stage", v1alpha1.StageWorking))))
	Eventually(ctx, env.Taints("worker-1")).Should(ConsistOf("by-hand:NoSchedule", "ours:NoSchedule"))
	servesAPool(ctx)

	if crdsFirst {
		deleteCRDs(ctx)
		Eventually(ctx, tryPod).Should(HaveField("Spec.Affinity", BeNil()))
	}
	Expect(operator.Stop(ctx)).To(Succeed())
	uninstall(ctx)
	expectNoAdmission(ctx)
	if !crdsFirst {
		Expect(env.Lease("shared")(ctx)).NotTo(BeNil(), "helm uninstall keeps the CRDs and their objects")
		deleteCRDs(ctx)
		Expect(env.Node("worker-2")(ctx)).To(HaveField("Spec.Unschedulable", true))
	}

	run(env.Command(ctx, pluginBinary, "purge", "--yes"))

	Eventually(ctx, portraits).Should(Equal(dayOne))
},
	Entry("the operator first", false),
	Entry("the CRDs first", true),
)
