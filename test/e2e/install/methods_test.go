package install_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

// method is one way of installing. install returns the way to undo it.
type method struct {
	namespace, workNamespace string
	install                  func(context.Context, method) (uninstall func(context.Context))
}

var (
	byKustomize = method{cluster.OperatorNamespace, cluster.WorkNamespace, installFromGit}
	byChart     = method{"chart-home", "chart-work", installChart}
	byBundle    = method{"operators", "bundle-work", installBundle}
)

// installFromGit applies the example repository's overlay, which fetches config/default from a Git URL.
func installFromGit(ctx context.Context, _ method) func(context.Context) {
	const example = "https://git.example.com/platform/taintkeeper"
	overlay := string(suite.Must(os.ReadFile(filepath.Join(root, "examples/gitops/operator/kustomization.yaml"))))
	Expect(overlay).To(ContainSubstring(example))
	dir := GinkgoT().TempDir()
	overlay = strings.ReplaceAll(overlay, example, "file://"+repository)
	Expect(os.WriteFile(filepath.Join(dir, "kustomization.yaml"), []byte(overlay), 0o600)).To(Succeed())
	kubectl(ctx, "apply", "-k", dir)
	return func(ctx context.Context) { kubectl(ctx, "delete", "--timeout=2m", "-k", dir) }
}

func installChart(ctx context.Context, m method) func(context.Context) {
	restrictedNamespace(ctx, m.namespace)
	run(env.Command(ctx, helm, "install", "taintkeeper", chart, "--namespace", m.namespace, "--set", "work.namespace="+m.workNamespace))
	return func(ctx context.Context) {
		run(env.Command(ctx, helm, "uninstall", "taintkeeper", "--namespace", m.namespace))
	}
}

func restrictedNamespace(ctx context.Context, name string) {
	namespace := fixture.Namespace(name)
	namespace.Labels = map[string]string{"pod-security.kubernetes.io/enforce": "restricted"}
	Expect(client.IgnoreAlreadyExists(env.Client.Create(ctx, namespace))).To(Succeed())
}

// installBundle does what OLM does: it puts the manifests in a namespace, and unfolds the ClusterServiceVersion.
func installBundle(ctx context.Context, m method) func(context.Context) {
	restrictedNamespace(ctx, m.namespace)
	owned := client.MatchingLabels{"olm.owner": "taintkeeper." + version, "olm.owner.kind": "ClusterServiceVersion", "olm.owner.namespace": m.namespace}
	var made, unfolded []client.Object
	for _, path := range suite.Must(filepath.Glob(filepath.Join(dist, "bundle/manifests/*"))) {
		text := suite.Must(os.ReadFile(path))
		if object := parse(string(text))[0]; object.GetKind() == "ClusterServiceVersion" {
			unfolded = unfold(text)
		} else {
			made = append(made, object)
		}
	}
	for _, object := range slices.Concat(made, unfolded) {
		object.SetLabels(labels.Merge(object.GetLabels(), labels.Set{"olm.managed": "true"}))
		if binding, ok := object.(*rbacv1.ClusterRoleBinding); ok {
			binding.Subjects[0].Namespace = m.namespace
		}
		Expect(client.NewNamespacedClient(env.Client, m.namespace).Create(ctx, object)).To(Succeed())
	}

	// The two steps that docs/install.md gives for work under OLM. A Subscription's config.env sets the variable.
	work := strings.NewReplacer(cluster.OperatorNamespace, m.namespace, cluster.WorkNamespace, m.workNamespace).
		Replace(string(suite.Must(os.ReadFile(filepath.Join(dist, "olm-work.yaml")))))
	suite.Must(env.KubectlWithInput(ctx, work, "apply", "-f", "-"))
	kubectl(ctx, "set", "env", "--namespace", m.namespace, "deployment/taintkeeper", "WORK_NAMESPACE="+m.workNamespace)
	return func(ctx context.Context) {
		// OLM v0 deletes what it unfolded, and of the bundle's ClusterRoles only those that are labelled as its own.
		env.Delete(ctx, unfolded...)
		Expect(env.Client.DeleteAllOf(ctx, &rbacv1.ClusterRole{}, owned)).To(Succeed())
		expectNoAdmission(ctx)
		for _, leftover := range made {
			Expect(client.IgnoreNotFound(env.Client.Delete(ctx, leftover))).To(Succeed())
		}
	}
}

func unfold(text []byte) []client.Object {
	var csv struct {
		Spec struct {
			Install struct {
				Spec struct {
					Deployments []struct {
						Name string
						Spec appsv1.DeploymentSpec
					}
					ClusterPermissions []struct {
						ServiceAccountName string
						Rules              []rbacv1.PolicyRule
					}
				}
			}
		}
	}
	Expect(yaml.NewYAMLToJSONDecoder(bytes.NewReader(text)).Decode(&csv)).To(Succeed())
	workload, permissions := csv.Spec.Install.Spec.Deployments[0], csv.Spec.Install.Spec.ClusterPermissions[0]
	// OLM makes up the name, so nothing may depend on it.
	role := metav1.ObjectMeta{Name: "taintkeeper.v9-7f3c"}
	return []client.Object{
		&corev1.ServiceAccount{Name: permissions.ServiceAccountName},
		&rbacv1.ClusterRole{ObjectMeta: role, Rules: permissions.Rules},
		&rbacv1.ClusterRoleBinding{
			ObjectMeta: role, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: role.Name},
			Subjects: []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Name: permissions.ServiceAccountName}},
		},
		&appsv1.Deployment{Name: workload.Name, Spec: workload.Spec},
	}
}

func parse(manifests string) []*unstructured.Unstructured {
	GinkgoHelper()
	var objects []*unstructured.Unstructured
	for decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(manifests)); ; {
		object := &unstructured.Unstructured{}
		err := decoder.Decode(&object.Object)
		if errors.Is(err, io.EOF) {
			return objects
		}
		Expect(err).NotTo(HaveOccurred())
		if len(object.Object) > 0 {
			objects = append(objects, object)
		}
	}
}

// installed applies a method and waits for its CRDs.
func installed(ctx context.Context, m method) (uninstall func(context.Context)) {
	uninstall = m.install(ctx, m)
	kubectl(ctx, "wait", "--for=condition=Established", "--timeout=1m", "-f", "config/crd/bases")
	return uninstall
}
