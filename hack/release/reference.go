package main

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
)

// apiReference writes docs/api.md from the CRDs, so that it says what kubectl explain says.
func apiReference(crds []apiextensionsv1.CustomResourceDefinition) []byte {
	var page bytes.Buffer
	page.WriteString("<!-- Generated from the CRDs by make generate. Edit the comments in api/ instead. -->\n\n# API reference\n\n")
	fmt.Fprintf(&page, "Every kind is cluster-scoped, in `%s/%s`. `[]` marks the items of a list. "+
		"A required field is required only where its parent is present.\n\n", crds[0].Spec.Group, crds[0].Spec.Versions[0].Name)
	for _, crd := range crds {
		fmt.Fprintf(&page, "- [%s](#%s)\n", crd.Spec.Names.Kind, strings.ToLower(crd.Spec.Names.Kind))
	}
	for _, crd := range crds {
		root, names := rootSchema(crd), crd.Spec.Names
		fmt.Fprintf(&page, "\n## %s\n\n%s\n\nNames for kubectl: %s.\n", names.Kind, prose(root.Description),
			codeList(append([]string{names.Plural}, names.ShortNames...)))
		for _, part := range []string{"spec", "status"} {
			fmt.Fprintf(&page, "\n### %s %s\n\n%s\n\n| field | type | limits | meaning |\n| --- | --- | --- | --- |\n",
				names.Kind, part, prose(root.Properties[part].Description))
			writeRows(&page, "", root.Properties[part])
		}
	}
	return page.Bytes()
}

func writeRows(page *bytes.Buffer, prefix string, object schema) {
	for _, f := range fieldsOf(object) {
		fmt.Fprintf(page, "| `%s%s` | %s | %s | %s |\n", prefix, f.name, typeName(f.schema), limits(f), prose(f.Description))
		switch {
		case f.name == "conditions": // Kubernetes' own type.
		case f.Items != nil:
			writeRows(page, prefix+f.name+"[].", *f.Items.Schema)
		default:
			writeRows(page, prefix+f.name+".", f.schema)
		}
	}
}

func typeName(s schema) string {
	switch {
	case len(s.Enum) > 0:
		return codeList(choices(s))
	case s.XIntOrString:
		return "integer or string"
	case s.Format == "date-time":
		return "time"
	case s.Items != nil:
		return "list of " + typeName(*s.Items.Schema)
	case s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil:
		return "map of " + typeName(*s.AdditionalProperties.Schema)
	}
	return s.Type
}

func limits(f field) string {
	var notes []string
	if f.required {
		notes = append(notes, "required")
	}
	if f.Default != nil {
		notes = append(notes, "default `"+strings.Trim(string(f.Default.Raw), `"`)+"`")
	}
	return strings.Join(slices.Concat(notes,
		bound("at least %d", f.MinItems), bound("at most %d items", f.MaxItems), bound("at most %d entries", f.MaxProperties),
		bound("at most %d characters", f.MaxLength), bound("from %.0f", f.Minimum), bound("up to %.0f", f.Maximum)), ", ")
}

func bound[T int64 | float64](format string, value *T) []string {
	if value == nil {
		return nil
	}
	return []string{fmt.Sprintf(format, *value)}
}

func codeList(words []string) string { return "`" + strings.Join(words, "`, `") + "`" }

var markdown = strings.NewReplacer("|", `\|`, "*", `\*`, "<", `\<`)

// prose keeps a comment from being read as Markdown, or from ending its table cell.
func prose(text string) string { return markdown.Replace(oneLine(text)) }
