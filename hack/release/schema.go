package main

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
)

type schema = apiextensionsv1.JSONSchemaProps

// field is one property of an object in a CRD.
type field struct {
	schema
	name     string
	required bool
}

func rootSchema(crd apiextensionsv1.CustomResourceDefinition) schema {
	return *crd.Spec.Versions[0].Schema.OpenAPIV3Schema
}

// fieldsOf lists an object's fields, the required ones first.
func fieldsOf(object schema) []field {
	var required, optional []field
	for _, name := range slices.Sorted(maps.Keys(object.Properties)) {
		if slices.Contains(object.Required, name) {
			required = append(required, field{object.Properties[name], name, true})
		} else {
			optional = append(optional, field{object.Properties[name], name, false})
		}
	}
	return append(required, optional...)
}

// choices lists the values of an enumeration.
func choices(s schema) []string {
	values := make([]string, len(s.Enum))
	for i, value := range s.Enum {
		values[i] = strings.Trim(string(value.Raw), `"`)
	}
	return values
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

var wordStart = regexp.MustCompile(`([a-z])([A-Z])`)

// title turns nodeSelector into Node Selector.
func title(name string) string {
	return strings.ToUpper(name[:1]) + wordStart.ReplaceAllString(name[1:], "$1 $2")
}
