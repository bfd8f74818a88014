package install_test

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/taintkeeper/taintkeeper/internal/registration"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

func template(ctx context.Context, args ...string) *exec.Cmd {
	return env.Command(ctx, helm, append([]string{"template", "taintkeeper", chart, "--namespace", cluster.OperatorNamespace}, args...)...)
}

func byName(manifests string) map[string]*unstructured.Unstructured {
	objects := map[string]*unstructured.Unstructured{}
	for _, object := range parse(manifests) {
		objects[object.GetKind()+" "+object.GetNamespace()+"/"+object.GetName()] = object
	}
	return objects
}

const deploymentKey = "Deployment taintkeeper-system/taintkeeper"

func podOf(manifests string) corev1.PodTemplateSpec {
	return as[appsv1.Deployment](byName(manifests)[deploymentKey]).Spec.Template
}

func as[T any](object *unstructured.Unstructured) (typed T) {
	GinkgoHelper()
	Expect(object).NotTo(BeNil())
	Expect(json.Unmarshal(suite.Must(object.MarshalJSON()), &typed)).To(Succeed())
	return typed
}

var _ = Describe("The manifests", func() {
	It("render the same twice, with no fixed user ID and no need of Prometheus", func(ctx SpecContext) {
		for _, render := range []func() string{
			func() string { return kubectl(ctx, "kustomize", "config/default") },
			func() string { return run(template(ctx)) },
		} {
			first := render()
			Expect(render()).To(Equal(first))
			Expect(first).NotTo(MatchRegexp(`runAsUser|runAsGroup|fsGroup|monitoring\.coreos\.com`))
			pod := podOf(first).Spec
			Expect(pod.Tolerations).To(BeEmpty())
			Expect(pod.Containers[0].SecurityContext.ReadOnlyRootFilesystem).To(HaveValue(BeTrue()))
		}
	})

	It("are the same in install.yaml as from kustomize, but for the image", func(ctx SpecContext) {
		rendered := kubectl(ctx, "kustomize", "config/default")
		rendered = strings.Replace(rendered, podOf(rendered).Spec.Containers[0].Image, registry+"/taintkeeper:"+version, 1)
		Expect(byName(string(suite.Must(os.ReadFile(filepath.Join(dist, "install.yaml")))))).To(Equal(byName(rendered)))
	})

	It("are the same from the chart as from kustomize, components included", func(ctx SpecContext) {
		wanted := byName(string(suite.Must(os.ReadFile(filepath.Join(dist, "install.yaml")))) + "---\n" +
			kubectl(ctx, "kustomize", "config/components/monitoring") + "---\n" + kubectl(ctx, "kustomize", "config/components/workload-edits"))
		delete(wanted, "Namespace /"+cluster.OperatorNamespace)
		got := byName(run(template(ctx, "--set", "monitoring.enabled=true,workloadEdits=true")))
		Expect(got).To(HaveLen(len(wanted)))
		for name, object := range wanted {
			Expect(got).To(HaveKey(name))
			unstructured.RemoveNestedField(got[name].Object, "metadata", "annotations", "helm.sh/resource-policy")
			Expect(withoutBlanks(got[name].Object)).To(BeComparableTo(withoutBlanks(object.Object)), name)
		}
	})

	It("lead from the ServiceMonitor to the pods' metrics port, with a token that may read it", func(ctx SpecContext) {
		manifests := run(template(ctx, "--set", "monitoring.enabled=true"))
		objects, pod := byName(manifests), podOf(manifests)
		monitor := as[struct {
			Spec struct {
				Selector  metav1.LabelSelector
				Endpoints []struct {
					Port          string
					Authorization struct{ Credentials struct{ Name string } }
				}
			}
		}](objects["ServiceMonitor taintkeeper-system/taintkeeper"]).Spec
		service := as[corev1.Service](objects["Service taintkeeper-system/taintkeeper-metrics"])
		Expect(labels.SelectorFromSet(monitor.Selector.MatchLabels).Matches(labels.Set(service.Labels))).To(BeTrue())
		Expect(service.Spec.Selector).To(Equal(pod.Labels))
		Expect(service.Spec.Ports).To(ConsistOf(And(HaveField("Name", monitor.Endpoints[0].Port), HaveField("TargetPort.StrVal", "metrics"))))

		secret := objects["Secret taintkeeper-system/"+monitor.Endpoints[0].Authorization.Credentials.Name]
		Expect(as[rbacv1.ClusterRoleBinding](objects["ClusterRoleBinding /taintkeeper-scraper"])).To(And(
			HaveField("RoleRef.Name", "taintkeeper-metrics-reader"),
			HaveField("Subjects", ConsistOf(HaveField("Name", secret.GetAnnotations()[corev1.ServiceAccountNameKey])))))
	})

	It("have the Service at which the operator registers its webhook", func(ctx SpecContext) {
		manifests := kubectl(ctx, "kustomize", "config/default")
		service := as[corev1.Service](byName(manifests)["Service taintkeeper-system/"+registration.ServiceName])
		Expect(service.Spec.Selector).To(Equal(podOf(manifests).Labels))
		listens := suite.Must(registration.NewEndpoint(cluster.OperatorNamespace, "")).BindAddress()
		Expect(service.Spec.Ports).To(ConsistOf(HaveField("Port", int32(443))))
		Expect(":" + service.Spec.Ports[0].TargetPort.String()).To(Equal(listens))
	})

	It("let work reach the host only with the component for that", func(ctx SpecContext) {
		dir := GinkgoT().TempDir()
		config := suite.Must(filepath.Rel(dir, filepath.Join(root, "config")))
		Expect(os.WriteFile(filepath.Join(dir, "kustomization.yaml"),
			[]byte("resources: ["+config+"/default]\ncomponents: ["+config+"/components/privileged-work]\n"), 0o600)).To(Succeed())
		for folder, level := range map[string]string{"config/default": "baseline", dir: "privileged"} {
			Expect(byName(kubectl(ctx, "kustomize", folder))["Namespace /"+cluster.WorkNamespace].GetLabels()).
				To(HaveKeyWithValue("pod-security.kubernetes.io/enforce", level))
		}
	})

	It("give the console examples that the API server accepts", func(ctx SpecContext) {
		kubectl(ctx, "apply", "-k", "config/crd")
		DeferCleanup(deleteCRDs)
		Eventually(ctx, env.Kubectl).WithArguments("create", "--dry-run=server", "-f", "config/olm/examples.yaml").Should(ContainSubstring("created"))
	})
})

// withoutBlanks drops empty fields, which the chart has for values that are not set.
func withoutBlanks(value any) any {
	switch typed := value.(type) {
	case map[string]any:
		for key, field := range typed {
			if typed[key] = withoutBlanks(field); typed[key] == nil || typed[key] == "" {
				delete(typed, key)
			}
		}
		if len(typed) == 0 {
			return nil
		}
	case []any:
		for i, item := range typed {
			typed[i] = withoutBlanks(item)
		}
		if len(typed) == 0 {
			return nil
		}
	}
	return value
}

var _ = Describe("The chart", func() {
	It("passes helm lint", func(ctx SpecContext) {
		run(env.Command(ctx, helm, "lint", "--strict", chart))
	})

	It("puts values in the pod, as text", func(ctx SpecContext) {
		digest := "sha256:" + strings.Repeat("a", 64)
		pod := podOf(run(template(ctx, "--set-literal", `prometheus.url=http://a: {{ b }} #"c`, "--set", "extraArgs={--zap-log-level=debug}",
			"--set", "image.tag=custom,image.digest="+digest+",resources.limits.memory=2Gi,podAnnotations.team=ops")))
		Expect(pod.Annotations).To(HaveKeyWithValue("team", "ops"))
		container := pod.Spec.Containers[0]
		Expect(container.Image).To(Equal(registry + "/taintkeeper:custom@" + digest))
		Expect(container.Env).To(ContainElement(corev1.EnvVar{Name: "PROMETHEUS_URL", Value: `http://a: {{ b }} #"c`}))
		Expect(container.Args).To(ContainElements("--leader-elect", "--zap-log-level=debug"))
		Expect(container.Resources.Limits.Memory().String()).To(Equal("2Gi"))
	})

	DescribeTable("refuses, by its name,", func(ctx SpecContext, name, value string) {
		out, err := template(ctx, "--set", name+"="+value).CombinedOutput()
		Expect(err).To(HaveOccurred())
		Expect(string(out)).To(ContainSubstring(name))
	},
		Entry("a misspelt value", "replicaCount", "3"),
		Entry("a value that would run windows' Jobs in the operator's own namespace", "work.namespace", cluster.OperatorNamespace),
	)
})
