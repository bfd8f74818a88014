package manifest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	conversion "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/api/meta"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"sigs.k8s.io/yaml"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/config/crd"
)

// rules is one CRD's schema, compiled by the code that the API server uses.
type rules struct {
	shape   *structural.Structural
	openAPI validation.SchemaValidator
	cel     *cel.Validator
}

// rulesOf compiles each kind's schema when it is first needed.
var rulesOf = func() map[schema.GroupVersionKind]func() (rules, error) {
	all := map[schema.GroupVersionKind]func() (rules, error){}
	for _, name := range []string{"NodeTaintLease", "MaintenanceWindow", "TaintPolicy", "TolerationPolicy"} {
		kind := v1alpha1.GroupVersion.WithKind(name)
		all[kind] = sync.OnceValues(func() (rules, error) { return compile(kind) })
	}
	return all
}()

func compile(kind schema.GroupVersionKind) (r rules, err error) {
	resource, _ := meta.UnsafeGuessKindToResource(kind)
	data, err := crd.Bases.ReadFile(fmt.Sprintf("bases/%s_%s.yaml", resource.Group, resource.Resource))
	if err != nil {
		return r, err
	}
	var definition apiextensionsv1.CustomResourceDefinition
	if err := yaml.Unmarshal(data, &definition); err != nil {
		return r, err
	}
	var props apiextensions.JSONSchemaProps
	published := definition.Spec.Versions[0].Schema.OpenAPIV3Schema
	if err := conversion.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(published, &props, nil); err != nil {
		return r, err
	}
	if r.shape, err = structural.NewStructural(&props); err != nil {
		return r, err
	}
	r.cel = cel.NewValidator(r.shape, true, celconfig.PerCallLimit)
	r.openAPI, _, err = validation.NewSchemaValidator(&props)
	return r, err
}

// validate judges an object of our API group as the API server would judge its creation.
func validate(kind schema.GroupVersionKind, fields map[string]any) []Refusal {
	compiled, known := rulesOf[kind]
	if !known {
		return []Refusal{{Field: "kind", Message: fmt.Sprintf("%s has no kind %s; check both against kubectl api-resources", kind.GroupVersion(), kind.Kind)}}
	}
	r, err := compiled()
	if err != nil {
		return []Refusal{{Message: "the built-in schema is damaged: " + err.Error()}}
	}
	delete(fields, "status")
	var refusals []Refusal
	for _, path := range pruning.PruneWithOptions(fields, r.shape, true, structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}) {
		refusals = append(refusals, Refusal{Field: path, Message: unknownField})
	}
	defaulting.PruneNonNullableNullsWithoutDefaults(fields, r.shape)
	defaulting.Default(fields, r.shape)
	faults := slices.Concat(validateName(fields), validation.ValidateCustomResource(nil, fields, r.openAPI), listtype.ValidateListSetsAndMaps(nil, r.shape, fields))
	if len(faults) == 0 {
		// The rules take the types and the required fields for granted.
		faults, _ = r.cel.Validate(context.Background(), nil, r.shape, fields, nil, celconfig.RuntimeCELCostBudget)
	}
	for _, fault := range faults {
		refusals = append(refusals, Refusal{Field: strings.TrimPrefix(fault.Field, "<nil>"), Message: fault.ErrorBody()})
	}
	slices.SortFunc(refusals, func(a, b Refusal) int { return strings.Compare(a.Error(), b.Error()) })
	return refusals
}

func validateName(fields map[string]any) (faults field.ErrorList) {
	object := &unstructured.Unstructured{Object: fields}
	path, name := field.NewPath("metadata", "name"), object.GetName()
	switch {
	case name == "" && object.GetGenerateName() == "":
		return field.ErrorList{field.Required(path, "")}
	case name != "" && len(apivalidation.NameIsDNSSubdomain(name, false)) > 0:
		return field.ErrorList{field.Invalid(path, name, "write up to 253 lower-case letters, digits, '-' or '.'")}
	}
	return nil
}
