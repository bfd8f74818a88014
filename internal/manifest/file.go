// Package manifest reads Kubernetes manifests as kubectl would, and mends tolerations in them line by line.
package manifest

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	yamlnode "go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	kjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"
)

// File is one file's objects, and what kept the rest from being read.
type File struct {
	Path    string
	Objects []*Object
	// Template is true for an unrendered template, of which nothing is read.
	Template bool
	// Errors has one entry for each document that could not be read.
	Errors []error

	// hidesTaints is true if a part that was not read may declare a taint.
	hidesTaints bool
	// target is the file that Path leads to.
	target   string
	inFolder bool
	raw      []byte
	text     string
}

// document is one YAML document or JSON value of a file.
type document struct {
	text string
	// offset is where it begins in the file's text, and line on which line.
	offset, line int
	// tree has the positions. It is parsed only if something must be pointed at.
	tree *yamlnode.Node
}

// Parse reads a file's content.
func Parse(path string, data []byte) *File {
	file := &File{Path: path, target: path}
	file.parse(data)
	return file
}

// templateAction matches what Helm would render, and not the {{ $labels.x }} inside an alerting rule's strings.
var templateAction = regexp.MustCompile(`(?m)(^[ \t]*(- )?|: +)\{\{|\{\{[^}]*(\.Values|\.Release|\.Chart|include )`)

// taintWords matches a template that may render to something with taints: by a field's or value's name, or by its API.
var taintWords = regexp.MustCompile(`(?i)taints|taintkeeper\.io/v1|karpenter\.sh/v1|cluster\.x-k8s\.io/v1|machine\.openshift\.io/v1`)

func (f *File) parse(data []byte) {
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		f.Errors = []error{fmt.Errorf("%s: %w; save it as UTF-8", f.Path, err)}
		return
	}
	f.raw, f.text = data, string(text)
	for _, doc := range split(f.text) {
		value, err := decode(doc.text)
		if err != nil {
			f.Errors = append(f.Errors, f.syntaxError(doc, err))
			continue
		}
		f.collect(doc, value, nil, "", "")
	}
	switch {
	case f.Template || (len(f.Errors) > 0 && templateAction.MatchString(f.text)):
		f.Template, f.Objects, f.Errors = true, nil, nil
		f.hidesTaints = taintWords.MatchString(f.text)
	case f.inFolder && !strings.Contains(f.text, "apiVersion") && !strings.ContainsRune(f.text, 0):
		// A repository holds other YAML and JSON too, in dialects of their own.
		f.Errors = nil
	}
}

// decode reads a document into maps and lists, by kubectl's rules: to it, an unquoted yes is a boolean.
func decode(text string) (value any, err error) {
	data := []byte(text)
	if !json.Valid(data) {
		if data, err = yaml.YAMLToJSON(data); err != nil {
			return nil, err
		}
	}
	return value, kjson.UnmarshalCaseSensitivePreserveInts(data, &value)
}

var parserLine = regexp.MustCompile(`^(?:yaml: )?(?:line (\d+): )?`)

// syntaxError counts the parser's line from the top of the file.
func (f *File) syntaxError(doc *document, err error) error {
	match := parserLine.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(match[1])
	cause := err.Error()[len(match[0]):]
	if strings.ContainsRune(doc.text, 0) {
		cause = "it holds NUL bytes; save it as UTF-8"
	} else if strings.Contains(cause, "cannot start any token") && strings.Contains(doc.text, "\n\t") {
		cause += "; indent with spaces, not tabs"
	}
	return fmt.Errorf("%s:%d: not valid YAML or JSON: %.200s", f.Path, doc.line+max(line-1, 0), cause)
}
