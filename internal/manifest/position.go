package manifest

import (
	"slices"
	"strconv"
	"strings"

	yamlnode "go.yaml.in/yaml/v3"
)

// maxMerges bounds a chain of merge keys, which may be circular.
const maxMerges = 8

// FieldPath splits a field as in spec.taints[0].effect.
func FieldPath(field string) []string {
	return strings.FieldsFunc(field, func(r rune) bool { return strings.ContainsRune(".[]", r) })
}

// Line returns the line of the field at this path in the object, or of as much of the path as is written.
func (o *Object) Line(path ...string) int {
	key, _, _ := o.doc.find(slices.Concat(o.path, path))
	return o.doc.line + max(key.Line-1, 0)
}

// find follows the path as far as it goes, and returns the last value with the node that begins it: its key, or itself
// in a list.
func (d *document) find(path []string) (key, value *yamlnode.Node, whole bool) {
	if d.tree == nil {
		d.tree = &yamlnode.Node{}
		var parsed yamlnode.Node
		if err := yamlnode.Unmarshal([]byte(d.text), &parsed); err == nil && len(parsed.Content) > 0 {
			d.tree = parsed.Content[0]
		}
	}
	key, value = d.tree, d.tree
	for _, step := range path {
		nextKey, next := child(value, step, maxMerges)
		if next == nil {
			return key, value, false
		}
		key, value = nextKey, resolve(next)
	}
	return key, value, true
}

func resolve(node *yamlnode.Node) *yamlnode.Node {
	if node.Alias != nil {
		return node.Alias
	}
	return node
}

func child(parent *yamlnode.Node, step string, merges int) (key, value *yamlnode.Node) {
	if parent.Kind == yamlnode.SequenceNode {
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(parent.Content) {
			return parent.Content[i], parent.Content[i]
		}
		return nil, nil
	}
	var merged *yamlnode.Node
	// Of two equal keys, the last counts.
	for i := len(parent.Content) - 2; i >= 0; i -= 2 {
		switch parent.Content[i].Value {
		case step:
			return parent.Content[i], parent.Content[i+1]
		case "<<":
			merged = resolve(parent.Content[i+1])
		}
	}
	if merged == nil || merges == 0 {
		return nil, nil
	}
	return child(merged, step, merges-1)
}

// grid turns the parser's lines and columns into offsets in a document.
type grid struct {
	text string
	// starts has the offset of each line, and then the end of the text.
	starts []int
}

func newGrid(text string) grid {
	g := grid{text, []int{0}}
	for line := range lines(text) {
		g.starts = append(g.starts, g.starts[len(g.starts)-1]+len(line))
	}
	return g
}

// line returns the extent of a line, counted from 1, with its ending.
func (g grid) line(number int) (start, end int) {
	last := len(g.starts) - 1
	return g.starts[min(max(number-1, 0), last)], g.starts[min(number, last)]
}

func (g grid) offset(node *yamlnode.Node) int {
	start, end := g.line(node.Line)
	column := 1
	for i := range g.text[start:end] {
		if column == node.Column {
			return start + i
		}
		column++
	}
	return end
}

// end returns the offset just past a toleration in braces, or that of the last value of one without.
func (g grid) end(item *yamlnode.Node) int {
	if len(item.Content) == 0 {
		return g.offset(item)
	}
	last := g.offset(item.Content[len(item.Content)-1])
	if item.Style&yamlnode.FlowStyle == 0 {
		return last
	}
	return last + strings.IndexByte(g.text[last:], '}') + 1
}
