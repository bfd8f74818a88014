package main

import (
	"strings"

	olm "github.com/operator-framework/api/pkg/operators/v1alpha1"
	"sigs.k8s.io/yaml"
)

// The entries of a file-based catalog. Their Go types live in operator-registry, which brings SQLite and containerd.
type (
	catalogEntry struct {
		Schema         string             `json:"schema"`
		Name           string             `json:"name"`
		Package        string             `json:"package,omitempty"`
		DefaultChannel string             `json:"defaultChannel,omitempty"`
		Description    string             `json:"description,omitempty"`
		Icon           *olm.Icon          `json:"icon,omitempty"`
		Entries        []channelEntry     `json:"entries,omitempty"`
		Image          string             `json:"image,omitempty"`
		Properties     []property         `json:"properties,omitempty"`
		RelatedImages  []olm.RelatedImage `json:"relatedImages,omitempty"`
	}
	channelEntry struct {
		Name      string `json:"name"`
		SkipRange string `json:"skipRange"`
	}
	property struct {
		Type  string        `json:"type"`
		Value propertyValue `json:"value"`
	}
	// propertyValue has the fields of olm.package, olm.gvk and olm.csv.metadata.
	propertyValue struct {
		PackageName string `json:"packageName,omitempty"`
		Group       string `json:"group,omitempty"`
		Kind        string `json:"kind,omitempty"`
		Version     string `json:"version,omitempty"`

		Annotations     map[string]string             `json:"annotations,omitempty"`
		Labels          map[string]string             `json:"labels,omitempty"`
		CRDDescriptions olm.CustomResourceDefinitions `json:"crdDescriptions,omitzero"`
		Description     string                        `json:"description,omitempty"`
		DisplayName     string                        `json:"displayName,omitempty"`
		InstallModes    []olm.InstallMode             `json:"installModes,omitempty"`
		Keywords        []string                      `json:"keywords,omitempty"`
		Links           []olm.AppLink                 `json:"links,omitempty"`
		Maturity        string                        `json:"maturity,omitempty"`
		MinKubeVersion  string                        `json:"minKubeVersion,omitempty"`
		Provider        olm.AppLink                   `json:"provider,omitzero"`
	}
)

// catalog returns a file-based catalog that offers the bundle, from this image.
func (b *bundle) catalog(image string) (files, error) {
	csv := b.csv
	var documents []string
	for _, entry := range []catalogEntry{
		{Schema: "olm.package", Name: project, DefaultChannel: channel, Description: summary, Icon: &csv.Spec.Icon[0]},
		{Schema: "olm.channel", Name: channel, Package: project,
			Entries: []channelEntry{{Name: csv.Name, SkipRange: csv.Annotations[skipRangeAnnotation]}}},
		{Schema: "olm.bundle", Name: csv.Name, Package: project, Image: image, Properties: b.properties(),
			RelatedImages: append([]olm.RelatedImage{{Name: "bundle", Image: image}}, csv.Spec.RelatedImages...)},
	} {
		text, err := yaml.Marshal(entry)
		if err != nil {
			return nil, err
		}
		documents = append(documents, string(text))
	}
	return files{project + "/catalog.yaml": []byte(generatedHeader + strings.Join(documents, "---\n"))}, nil
}

func (b *bundle) properties() []property {
	spec := b.csv.Spec
	properties := []property{{"olm.package", propertyValue{PackageName: project, Version: spec.Version.String()}}}
	var kinds olm.CustomResourceDefinitions
	for _, crd := range spec.CustomResourceDefinitions.Owned {
		_, group, _ := strings.Cut(crd.Name, ".")
		properties = append(properties, property{"olm.gvk", propertyValue{Group: group, Kind: crd.Kind, Version: crd.Version}})
		// Forms are drawn from the installed bundle, so the catalog has no use for descriptors.
		crd.SpecDescriptors, crd.StatusDescriptors = nil, nil
		kinds.Owned = append(kinds.Owned, crd)
	}
	return append(properties, property{"olm.csv.metadata", propertyValue{
		Annotations: b.csv.Annotations, Labels: b.csv.Labels, CRDDescriptions: kinds,
		Description: spec.Description, DisplayName: spec.DisplayName, InstallModes: spec.InstallModes, Keywords: spec.Keywords,
		Links: spec.Links, Maturity: spec.Maturity, MinKubeVersion: spec.MinKubeVersion, Provider: spec.Provider,
	}})
}
