package gitops_test

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

// sync applies the example repository and creates the objects as Flux would: marked, and with no status.
func sync(ctx context.Context, inGit []client.Object) {
	GinkgoHelper()
	suite.Must(env.Kubectl(ctx, "apply", "--server-side", "-k", "examples/gitops/nodes"))
	for _, object := range inGit {
		fresh := object.DeepCopyObject().(client.Object)
		fresh.SetLabels(map[string]string{"kustomize.toolkit.fluxcd.io/name": "nodes"})
		env.Create(ctx, fresh)
	}
}

var _ = It("flaps no taint and repeats no drain when every object is restored from Git", func(ctx SpecContext) {
	env.CreateNodes(ctx, "worker", 7)
	env.CreateNodes(ctx, "gpu", 1, fixture.NodeLabel("pool", "gpu"))
	now := time.Now()
	held := fixture.Lease("held", fixture.ForNodes("worker-1"), fixture.Tainting("held:NoExecute"), fixture.Cordoning(), fixture.Until(now.Add(time.Hour)))
	marker := fixture.Lease("marker", fixture.ForNodes("worker-2"), fixture.Tainting("marker:NoSchedule"))
	undated := fixture.Lease("undated", fixture.ForNodes("worker-3"), fixture.Tainting("undated:NoExecute"))
	stillOpen := fixture.Window("still-open", []string{"worker-4"}, v1alpha1.DoneDrained)
	past := fixture.Window("past", []string{"worker-3"}, v1alpha1.DoneDrained, fixture.OpenFrom(now.Add(-2*time.Hour), "1h"))
	inGit := []client.Object{held, marker, undated, stillOpen, past}
	settle := func() {
		GinkgoHelper()
		expectHealth(ctx, held, v1alpha1.LeaseDrained, healthy)
		expectHealth(ctx, marker, v1alpha1.LeaseActive, healthy)
		expectHealth(ctx, undated, v1alpha1.LeasePending, degraded)
		expectHealth(ctx, fixture.Lease("gpu-pool"), v1alpha1.LeaseActive, healthy)
		expectHealth(ctx, fixture.Lease("replace-disk"), v1alpha1.LeaseExpired, healthy)
		expectHealth(ctx, stillOpen, v1alpha1.WindowCompleted, healthy)
		expectHealth(ctx, past, v1alpha1.WindowExpired, healthy)
		expectHealth(ctx, fixture.TolerationPolicy("gpu-pool", ""), "", healthy)
		expectHealth(ctx, taintPolicy(), "", healthy)
		env.ExpectQuiet(ctx, suite.Steady)
	}
	sync(ctx, inGit)
	settle()
	env.Deploy(ctx, fixture.Pod(env.Namespace, "a", fixture.OnNode("worker-3"), fixture.Managed()),
		fixture.Pod(env.Namespace, "b", fixture.OnNode("worker-4"), fixture.Managed()))
	Expect(env.Taints("worker-1")(ctx)).To(ContainElement("held:NoExecute"))
	nodes, pods := env.RecordNodes(ctx), env.RecordPods(ctx)

	// A running operator would rightly release the nodes of a lease that it sees deleted.
	Expect(env.Operator.Stop(ctx)).To(Succeed())
	suite.Must(env.Kubectl(ctx, "delete", "taintkeeper", "--all"))
	sync(ctx, inGit)
	Expect(env.Operator.Start(ctx)).To(Succeed())
	settle()

	first := map[string]corev1.NodeSpec{}
	for _, change := range nodes.Changes() {
		if _, seen := first[change.Object.Name]; !seen {
			first[change.Object.Name] = change.Object.Spec
		}
		Expect(change.Object.Spec).To(Equal(first[change.Object.Name]), change.Object.Name)
	}
	Expect(first).To(HaveLen(8))
	Expect(pods.Changes()).To(HaveEach(HaveField("Leaving()", false)))
})
