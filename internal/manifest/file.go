// Package manifest reads Kubernetes manifests as kubectl would, and mends tolerations in them line by line.
package manifest

import (
	"encoding/json"
	"fmt"
	"iter"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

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

// split cuts the text into documents, so that one that is broken hides no other.
func split(text string) []*document {
	if docs := splitJSON(text); docs != nil {
		return docs
	}
	current := &document{line: 1}
	var docs []*document
	offset, number := 0, 1
	cut := func(end, next, line int) {
		current.text = text[current.offset:end]
		docs, current = append(docs, current), &document{offset: next, line: line}
	}
	for line := range lines(text) {
		switch {
		case isMarker(line, "---"):
			cut(offset, offset, number)
		case isMarker(line, "...") || isMarker(line, "%YAML"):
			cut(offset, offset+len(line), number+1)
		}
		offset, number = offset+len(line), number+1
	}
	cut(offset, offset, number)
	return docs
}

func isMarker(line, marker string) bool {
	rest, found := strings.CutPrefix(line, marker)
	return found && (rest == "" || strings.IndexAny(rest, " \t"+lineBreaks) == 0)
}

// splitJSON returns the values of a JSON stream, as jq writes one, or nil if the text is something else.
func splitJSON(text string) []*document {
	var docs []*document
	decoder := json.NewDecoder(strings.NewReader(text))
	for offset, line := 0, 1; strings.TrimSpace(text[offset:]) != ""; {
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil || (value[0] != '{' && value[0] != '[') {
			if rest := strings.TrimSpace(text[offset:]); len(docs) > 0 && rest[0] == '{' {
				return append(docs, &document{text: text[offset:], offset: offset, line: line})
			}
			return nil
		}
		doc := &document{text: text[offset:decoder.InputOffset()], offset: offset, line: line}
		docs, offset, line = append(docs, doc), offset+len(doc.text), line+strings.Count(doc.text, "\n")
	}
	return docs
}

// lineBreaks are those that the YAML parser counts lines by.
const lineBreaks = "\n\r\u0085\u2028\u2029"

// lines yields each line with its ending.
func lines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for text != "" {
			end := len(text)
			if i := strings.IndexFunc(text, func(r rune) bool { return (r < ' ' || r > '~') && strings.ContainsRune(lineBreaks, r) }); i >= 0 {
				_, size := utf8.DecodeRuneInString(text[i:])
				if end = i + size; strings.HasPrefix(text[i:], "\r\n") {
					end++
				}
			}
			if !yield(text[:end]) {
				return
			}
			text = text[end:]
		}
	}
}
