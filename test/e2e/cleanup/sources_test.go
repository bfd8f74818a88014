package cleanup_test

import (
	"context"
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/yaml"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/scan"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

// windowAt opens once over worker-1, with the taint x.io/window.
func windowAt(start time.Time) *v1alpha1.MaintenanceWindow {
	window := fixture.Window("patch", []string{"worker-1"}, v1alpha1.DoneManual, fixture.OpenFrom(start, "1h"))
	window.Spec.Taints = v1alpha1.Taints{{Key: "x.io/window", Effect: "NoExecute"}}
	return window
}

// createForeign creates objects of other systems' kinds, under schemaless stand-ins for their CRDs.
func createForeign(ctx context.Context, manifests ...string) {
	GinkgoHelper()
	var objects []*unstructured.Unstructured
	var options envtest.CRDInstallOptions
	for _, text := range manifests {
		object := &unstructured.Unstructured{}
		Expect(yaml.Unmarshal([]byte(text), object)).To(Succeed())
		kind, plural := object.GroupVersionKind(), strings.ToLower(object.GetKind())+"s"
		objects = append(objects, object)
		options.CRDs = append(options.CRDs, &apiextensionsv1.CustomResourceDefinition{
			Name: plural + "." + kind.Group,
			Spec: apiextensionsv1.CustomResourceDefinitionSpec{
				Group: kind.Group,
				Scope: apiextensionsv1.ClusterScoped,
				Names: apiextensionsv1.CustomResourceDefinitionNames{Kind: kind.Kind, Plural: plural},
				Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{
					Name: kind.Version, Served: true, Storage: true,
					Schema: &apiextensionsv1.CustomResourceValidation{
						OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)},
					},
				}},
			},
		})
	}
	options.MaxTime = time.Minute
	suite.Must(envtest.InstallCRDs(env.Config, options))
	for _, object := range objects {
		Eventually(func() error { return env.Client.Create(ctx, object) }).Should(Succeed())
		DeferCleanup(func(ctx context.Context) { env.Delete(ctx, object) })
	}
}

var _ = Describe("Taints that are on no node", func() {
	It("keep their tolerations: those of pools scaled to zero, next week's window, a lease and expectedTaints", func(ctx SpecContext) {
		allowEdits(ctx)
		createForeign(ctx,
			`{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: a}, spec: {template: {spec: {
			  taints: [{key: x.io/karpenter, effect: NoSchedule}], startupTaints: [{key: x.io/starting, effect: NoSchedule}]}}}}`,
			`{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment, metadata: {name: a, annotations: {
			  capacity.cluster-autoscaler.kubernetes.io/taints: "a=b:NoSchedule, x.io/machines=yes:NoExecute"}}}`,
			`{apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate, metadata: {name: a}, spec: {template: {spec: {
			  joinConfiguration: {nodeRegistration: {taints: [{key: x.io/kubeadm, effect: NoSchedule}]}}}}}}`,
			`{apiVersion: machine.openshift.io/v1beta1, kind: MachineSet, metadata: {name: a}, spec: {replicas: 0, template: {spec: {
			  taints: [{key: x.io/openshift, effect: NoSchedule}]}}}}`)
		nextWeek := time.Now().AddDate(0, 0, 7)
		env.Create(ctx, fixture.Lease("soon", fixture.ForNodes("none"), fixture.Tainting("x.io/lease:NoSchedule"), fixture.StartingAt(nextWeek)),
			windowAt(nextWeek))
		kept := []string{"x.io/karpenter", "x.io/starting", "x.io/machines=yes", "x.io/kubeadm", "x.io/openshift", "x.io/lease", "x.io/window", "x.io/expected"}
		web := deploymentWith("web", 0, append(kept, "x.io/forgotten")...)
		policy := removingTolerations("0s", "x.io/*")
		policy.Spec.ExpectedTaints = append(policy.Spec.ExpectedTaints, "x.io/expected")
		env.Create(ctx, policy, web)
		Eventually(ctx, tolerationsOf(web)).Should(Equal(kept))
		Eventually(ctx, findings).ShouldNot(ContainElement(HavePrefix("orphaned-toleration")))
	})

	It("may be there while they cannot be read, so nothing is orphaned then", func(ctx SpecContext) {
		allowEdits(ctx)
		createForeign(ctx, `{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: a}}`)
		heal := env.Operator.Proxy.On("list", "nodepools", cluster.Action{Refuse: apierrors.NewServiceUnavailable("no conversion webhook")})
		web := deploymentWith("web", 0, orphan)
		env.Create(ctx, web, removingTolerations("0s", "old-pool"))
		Eventually(ctx, health).Should(MatchRegexp(`^ReadFailed: .*nodepools.karpenter.sh: no conversion webhook`))
		Eventually(ctx, findings).Should(BeEmpty())
		Expect(tolerationsOf(web)(ctx)).To(ConsistOf(orphan))
		heal()
		Eventually(ctx, tolerationsOf(web)).Should(BeEmpty())
	})
})

var _ = Describe("The audit of pods", func() {
	It("reads them in pages, and finds bare orphans, missed members and outsiders", func(ctx SpecContext) {
		env.CreateNodes(ctx, "gpu", 1, fixture.Tainted("dedicated=gpu:NoSchedule"))
		members := env.NewNamespace(ctx, fixture.Team("ml"))
		env.Create(ctx, fixture.Pod(members, "missed", fixture.OnNode("gpu-1")), fixture.Pod(env.Namespace, "outsider", fixture.OnNode("gpu-1")))
		for i := range 105 {
			bare := fixture.Pod(env.Namespace, fmt.Sprint("bare-", i), fixture.Tolerating(orphan))
			bare.Spec.SchedulerName = "none"
			env.Create(ctx, bare)
		}
		env.Create(ctx, removingTaints("1h", "old"),
			fixture.TolerationPolicy("gpu", "ml", fixture.Granting("dedicated=gpu:NoSchedule"), fixture.Excluding(v1alpha1.ExclusiveWarn)))

		Eventually(ctx, findings).Should(ContainElements(MatchRegexp(`^policy-missed-pod Pod .*/missed`), MatchRegexp(`^pool-outsider Pod .*/outsider`)))
		Eventually(ctx, status).Should(And(HaveField("TotalFindings", BeEquivalentTo(107)), HaveField("Findings", HaveLen(7))))
		Expect(found(audit.OrphanedToleration)(ctx)).To(BeEquivalentTo(105))
		lists := env.Requests().Of("list", "pods")
		Expect(lists).To(HaveEach(HaveField("URI", ContainSubstring("limit=100"))))
		Expect(lists).To(ContainElement(HaveField("URI", ContainSubstring("continue="))))
		Expect(env.Requests().Of("watch", "pods")).To(BeEmpty())
	})
})

var _ = Describe("The reader, as the plugin uses it", func() {
	It("gives a user who may only read nodes and workloads the findings that it can be sure of", func(ctx SpecContext) {
		env.Create(ctx, deploymentWith("web", 0, orphan, "gpu=True"))
		env.CreateNodes(ctx, "gpu", 1, fixture.Tainted("gpu=true:NoSchedule"))
		suite.Must(env.Kubectl(ctx, "create", "clusterrole", "viewer", "--verb=list", "--resource=nodes,pods,deployments,statefulsets,daemonsets,cronjobs"))
		suite.Must(env.Kubectl(ctx, "create", "clusterrolebinding", "viewer", "--clusterrole=viewer", "--user=viewer"))
		viewer := suite.Must(scan.New(suite.Must(env.UserConfig("viewer")), cluster.OperatorNamespace, cluster.WorkNamespace))
		var snapshot scan.Snapshot
		Eventually(func() (err error) { snapshot, err = viewer.Cluster(ctx); return err }).Should(Succeed())
		Expect(snapshot.Gaps).To(ContainElement(MatchError(ContainSubstring("nodetaintleases"))))

		var all []audit.Finding
		Expect(viewer.Audit(ctx, audit.New(snapshot.Cluster, time.Now()), func(f ...audit.Finding) { all = append(all, f...) })).To(Succeed())
		Expect(all).To(ConsistOf(
			HaveField("Check", audit.NearMissToleration),
			And(HaveField("Check", audit.UnownedTaint), HaveField("Since", BeTemporally("~", time.Now(), time.Minute)))))
	})
})
