package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	apiextensionsv1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/yaml"
)

const (
	project       = "taintkeeper"
	homepage      = "https://github.com/taintkeeper/taintkeeper"
	summary       = "Gives a node taint an owner, a reason, a safe way on and an end."
	homeNamespace = "taintkeeper-system"
	workNamespace = "taintkeeper-work"
	anchorRole    = "taintkeeper-anchor"
	crdKind       = "CustomResourceDefinition"

	generatedHeader = "# Generated from config/ by make generate. Do not edit.\n"
)

// objects are manifests, in the order in which they can be applied.
type objects []*kyaml.RNode

// render runs kustomize on a folder under config/.
func render(root, folder string) (objects, error) {
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionLegacy
	built, err := krusty.MakeKustomizer(options).Run(filesys.MakeFsOnDisk(), filepath.Join(root, "config", folder))
	if err != nil {
		return nil, fmt.Errorf("rendering config/%s: %w", folder, err)
	}
	var rendered objects
	for _, resource := range built.Resources() {
		// This sorts the keys and drops comments, so that only a change of meaning changes what is generated.
		text, err := resource.AsYAML()
		if err != nil {
			return nil, err
		}
		object, err := kyaml.Parse(string(text))
		if err != nil {
			return nil, err
		}
		rendered = append(rendered, object)
	}
	return rendered, nil
}

// where returns copies of the objects that match.
func (all objects) where(match func(*kyaml.RNode) bool) objects {
	var found objects
	for _, object := range all {
		if match(object) {
			found = append(found, object.Copy())
		}
	}
	return found
}

func (all objects) clone() objects { return all.where(func(*kyaml.RNode) bool { return true }) }

// own returns the operator's own object of a kind, not a copy.
func (all objects) own(kind string) (*kyaml.RNode, error) {
	i := slices.IndexFunc(all, func(o *kyaml.RNode) bool { return o.GetKind() == kind && o.GetName() == project })
	if i < 0 {
		return nil, fmt.Errorf("config/default has no %s named %s", kind, project)
	}
	return all[i], nil
}

func (all objects) yaml() (string, error) {
	documents := make([]string, len(all))
	for i, object := range all {
		var err error
		if documents[i], err = object.String(); err != nil {
			return "", err
		}
	}
	return strings.Join(documents, "---\n"), nil
}

func isCRD(object *kyaml.RNode) bool { return object.GetKind() == crdKind }

// isWork reports whether the object is the work namespace, or lives there.
func isWork(object *kyaml.RNode) bool {
	return object.GetNamespace() == workNamespace || (object.GetKind() == "Namespace" && object.GetName() == workNamespace)
}

func decode[T any](object *kyaml.RNode) (typed T, err error) {
	text, err := object.String()
	if err == nil {
		err = yaml.UnmarshalStrict([]byte(text), &typed)
	}
	if err != nil {
		err = fmt.Errorf("reading %s %s: %w", object.GetKind(), object.GetName(), err)
	}
	return typed, err
}

// source is config/default, rendered.
type source struct {
	root       string
	objects    objects
	crds       []apiextensionsv1.CustomResourceDefinition
	deployment appsv1.Deployment
}

func load(root string) (*source, error) {
	all, err := render(root, "default")
	if err != nil {
		return nil, err
	}
	s := &source{root: root, objects: all}
	for _, object := range all.where(isCRD) {
		crd, err := decode[apiextensionsv1.CustomResourceDefinition](object)
		if err != nil {
			return nil, err
		}
		s.crds = append(s.crds, crd)
	}
	deployment, err := all.own("Deployment")
	if err != nil {
		return nil, err
	}
	s.deployment, err = decode[appsv1.Deployment](deployment)
	return s, err
}

// containerPath leads from the Deployment to the operator's container.
var containerPath = []string{"spec", "template", "spec", "containers", "[name=operator]"}

// installYAML is config/default in one file, with the release's image.
func installYAML(s *source, r release) ([]byte, error) {
	all := s.objects.clone()
	deployment, err := all.own("Deployment")
	if err != nil {
		return nil, err
	}
	if err := deployment.SetMapField(kyaml.NewStringRNode(r.image(project)), append(slices.Clone(containerPath), "image")...); err != nil {
		return nil, err
	}
	text, err := all.yaml()
	return []byte(generatedHeader + text), err
}
