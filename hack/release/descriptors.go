package main

import (
	olm "github.com/operator-framework/api/pkg/operators/v1alpha1"
	apiextensionsv1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
)

const consoleWidget = "urn:alm:descriptor:com.tectonic.ui:"

// statusWidgets names the status fields that the console shows.
var statusWidgets = map[string]string{
	"conditions":     "urn:alm:descriptor:io.kubernetes.conditions",
	"phase":          "urn:alm:descriptor:io.kubernetes.phase",
	"expirationTime": "urn:alm:descriptor:text",
	"nextStart":      "urn:alm:descriptor:text",
	"closingTime":    "urn:alm:descriptor:text",
	"totalFindings":  "urn:alm:descriptor:text",
	"exclusion":      "urn:alm:descriptor:text",
}

// describeCRD derives the console's form from the schema, so that no field can be forgotten.
func describeCRD(crd apiextensionsv1.CustomResourceDefinition) olm.CRDDescription {
	root := rootSchema(crd)
	description := olm.CRDDescription{
		Name: crd.Name, Version: crd.Spec.Versions[0].Name, Kind: crd.Spec.Names.Kind,
		DisplayName: title(crd.Spec.Names.Kind), Description: oneLine(root.Description),
		SpecDescriptors: specDescriptors("", root.Properties["spec"]),
	}
	for _, f := range fieldsOf(root.Properties["status"]) {
		if widget, shown := statusWidgets[f.name]; shown {
			description.StatusDescriptors = append(description.StatusDescriptors, olm.StatusDescriptor{
				Path: f.name, DisplayName: title(f.name), Description: oneLine(f.Description), XDescriptors: []string{widget},
			})
		}
	}
	return description
}

func specDescriptors(prefix string, object schema) []olm.SpecDescriptor {
	var descriptors []olm.SpecDescriptor
	for _, f := range fieldsOf(object) {
		descriptors = append(descriptors, olm.SpecDescriptor{
			Path: prefix + f.name, DisplayName: title(f.name), Description: oneLine(f.Description), XDescriptors: widgets(f.schema),
		})
		descriptors = append(descriptors, specDescriptors(prefix+f.name+".", f.schema)...)
	}
	return descriptors
}

// widgets returns none for an object or a list, which the console lays out from the schema.
func widgets(s schema) []string {
	var options []string
	for _, choice := range choices(s) {
		options = append(options, consoleWidget+"select:"+choice)
	}
	simple := map[string]string{"boolean": "booleanSwitch", "integer": "number", "string": "text"}
	if widget, found := simple[s.Type]; found && options == nil {
		return []string{consoleWidget + widget}
	}
	return options
}
