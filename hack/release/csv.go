package main

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/operator-framework/api/pkg/lib/version"
	olm "github.com/operator-framework/api/pkg/operators/v1alpha1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/yaml"
)

const skipRangeAnnotation = "olm.skipRange"

// newCSV completes config/olm/csv.yaml.
func newCSV(s *source, r release, image string, architectures []string) (*olm.ClusterServiceVersion, error) {
	read := func(name string) ([]byte, error) { return os.ReadFile(filepath.Join(s.root, "config", "olm", name)) }
	base, baseErr := read("csv.yaml")
	icon, iconErr := read("icon.svg")
	examples, examplesErr := read("examples.yaml")
	if err := errors.Join(baseErr, iconErr, examplesErr); err != nil {
		return nil, err
	}
	csv := &olm.ClusterServiceVersion{}
	err := yaml.UnmarshalStrict(base, csv)
	if err != nil {
		return nil, fmt.Errorf("config/olm/csv.yaml: %w", err)
	}
	if csv.Annotations["alm-examples"], err = jsonList(examples); err != nil {
		return nil, fmt.Errorf("config/olm/examples.yaml: %w", err)
	}
	csv.Name = project + "." + r.tag()
	csv.Labels = map[string]string{"operatorframework.io/os.linux": "supported"}
	for _, architecture := range architectures {
		csv.Labels["operatorframework.io/arch."+architecture] = "supported"
	}
	csv.Annotations["containerImage"] = image
	// A catalog holds one bundle, which must therefore upgrade every earlier one.
	csv.Annotations[skipRangeAnnotation] = "<" + r.version.String()
	// A mirror serves an image only by its digest.
	csv.Annotations["features.operators.openshift.io/disconnected"] = strconv.FormatBool(strings.Contains(image, "@"))
	csv.Spec.Version = version.OperatorVersion{Version: r.version}
	csv.Spec.Icon = []olm.Icon{{MediaType: "image/svg+xml", Data: base64.StdEncoding.EncodeToString(icon)}}
	csv.Spec.RelatedImages = []olm.RelatedImage{{Name: "operator", Image: image}}
	for _, crd := range s.crds {
		csv.Spec.CustomResourceDefinitions.Owned = append(csv.Spec.CustomResourceDefinitions.Owned, describeCRD(crd))
	}
	csv.Spec.InstallStrategy, err = installStrategy(s, image)
	return csv, err
}

func installStrategy(s *source, image string) (olm.NamedInstallStrategy, error) {
	object, err := s.objects.own("ClusterRole")
	if err != nil {
		return olm.NamedInstallStrategy{}, err
	}
	role, err := decode[rbacv1.ClusterRole](object)
	spec := s.deployment.Spec.DeepCopy()
	spec.Template.Spec.Containers[0].Image = image
	return olm.NamedInstallStrategy{
		StrategyName: olm.InstallStrategyNameDeployment,
		StrategySpec: olm.StrategyDetailsDeployment{
			DeploymentSpecs: []olm.StrategyDeploymentSpec{{Name: s.deployment.Name, Label: s.deployment.Labels, Spec: *spec}},
			ClusterPermissions: []olm.StrategyDeploymentPermissions{
				{ServiceAccountName: spec.Template.Spec.ServiceAccountName, Rules: role.Rules},
			},
		},
	}, err
}

func jsonList(documents []byte) (string, error) {
	list, err := kio.FromBytes(documents)
	if err != nil {
		return "", err
	}
	text, err := json.MarshalIndent(list, "", "  ")
	return string(text), err
}
