package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	olm "github.com/operator-framework/api/pkg/operators/v1alpha1"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/yaml"
)

const (
	bundleName  = project + "-bundle"
	catalogName = project + "-catalog"
	channel     = "candidate"
)

// bundleAnnotations go in metadata/annotations.yaml, and are also the labels of the bundle's image.
var bundleAnnotations = map[string]string{
	"operators.operatorframework.io.bundle.mediatype.v1":       "registry+v1",
	"operators.operatorframework.io.bundle.manifests.v1":       "manifests/",
	"operators.operatorframework.io.bundle.metadata.v1":        "metadata/",
	"operators.operatorframework.io.bundle.package.v1":         project,
	"operators.operatorframework.io.bundle.channels.v1":        channel,
	"operators.operatorframework.io.bundle.channel.default.v1": channel,
	// OpenShift 4.17 is the first on Kubernetes 1.30. A bare version means that one and all later.
	"com.redhat.openshift.versions": "v4.17",
}

// bundleKinds are those of config/ that OLM accepts beside a ClusterServiceVersion.
var bundleKinds = []string{crdKind, "ClusterRole", "Role", "RoleBinding", "Service", "ConfigMap", "PodDisruptionBudget"}

// bundle is a registry+v1 bundle.
type bundle struct {
	csv   *olm.ClusterServiceVersion
	files files
}

func newBundle(s *source, r release, image string, architectures []string) (*bundle, error) {
	csv, err := newCSV(s, r, image, architectures)
	if err != nil {
		return nil, err
	}
	b := &bundle{csv: csv, files: files{}}
	if b.files["manifests/"+project+".clusterserviceversion.yaml"], err = csvYAML(csv); err != nil {
		return nil, err
	}
	annotations, err := yaml.Marshal(map[string]map[string]string{"annotations": bundleAnnotations})
	if err != nil {
		return nil, err
	}
	b.files["metadata/annotations.yaml"] = []byte(generatedHeader + string(annotations))
	for _, object := range s.objects.where(besideCSV) {
		if err := b.add(object); err != nil {
			return nil, fmt.Errorf("putting %s %s in the bundle: %w", object.GetKind(), object.GetName(), err)
		}
	}
	return b, nil
}

// besideCSV leaves out namespaces, and what OLM makes from the ClusterServiceVersion.
//
// The operator's Role stays a plain manifest. In the AllNamespaces mode OLM turns a ClusterServiceVersion's
// namespaced permissions into cluster-wide ones, and that Role can write a Secret.
func besideCSV(object *kyaml.RNode) bool {
	inCSV := []string{"Deployment", "ServiceAccount", "ClusterRole", "ClusterRoleBinding"}
	return object.GetKind() != "Namespace" && !isWork(object) &&
		(object.GetName() != project || !slices.Contains(inCSV, object.GetKind()))
}

func (b *bundle) add(object *kyaml.RNode) error {
	if !slices.Contains(bundleKinds, object.GetKind()) {
		return errors.New("OLM cannot install that kind into a namespace of the user's choice")
	}
	if err := errors.Join(forAnyNamespace(object), b.tieAnchor(object)); err != nil {
		return err
	}
	text, err := object.String()
	b.files["manifests/"+object.GetName()+"."+strings.ToLower(object.GetKind())+".yaml"] = []byte(generatedHeader + text)
	return err
}

// forAnyNamespace drops the namespace. A RoleBinding's subject that has none is looked up in the binding's own.
func forAnyNamespace(object *kyaml.RNode) error {
	if err := object.PipeE(kyaml.Lookup("metadata"), kyaml.Clear("namespace")); err != nil {
		return err
	}
	subjects, err := object.Pipe(kyaml.Lookup("subjects"))
	if subjects == nil {
		return err
	}
	return subjects.VisitElements(func(subject *kyaml.RNode) error { return subject.PipeE(kyaml.Clear("namespace")) })
}

// tieAnchor has OLM v0 delete the anchor at an uninstall, and so the webhook and the admission policies that it owns.
// OLM finds the ClusterRoles to delete by these labels, but does not put them on those that a bundle brings.
// They must name a namespace, so the bundle names the suggested one, and the operator corrects it to its own.
func (b *bundle) tieAnchor(object *kyaml.RNode) error {
	if object.GetName() != anchorRole {
		return nil
	}
	labels := object.GetLabels()
	labels["olm.owner"], labels["olm.owner.kind"], labels["olm.owner.namespace"] = b.csv.Name, b.csv.Kind, homeNamespace
	return object.SetLabels(labels)
}

// csvYAML leaves out the empty fields that the Go types cannot omit.
func csvYAML(csv *olm.ClusterServiceVersion) ([]byte, error) {
	text, err := yaml.Marshal(csv)
	if err != nil {
		return nil, err
	}
	object, err := kyaml.Parse(string(text))
	if err != nil {
		return nil, err
	}
	if err := errors.Join(object.PipeE(kyaml.Clear("status")), object.PipeE(kyaml.Lookup("spec"), kyaml.Clear("cleanup"))); err != nil {
		return nil, err
	}
	trimmed, err := object.String()
	return []byte(generatedHeader + trimmed), err
}
