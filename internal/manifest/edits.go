package manifest

import (
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	yamlnode "go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/sets"
)

// edits turns changes into edits of the text. Where it finds no good one it makes none, which the caller's check notices.
func (d *document) edits(changes []Change) []udiff.Edit {
	type list struct{ key, items *yamlnode.Node }
	g, removals := newGrid(d.text), map[list]sets.Set[int]{}
	// Objects that share an anchor ask for the same edit.
	edits := sets.New[udiff.Edit]()
	for _, change := range changes {
		if key, items, found := d.find(change.list()); found && change.Fix.Remove {
			removals[list{key, items}] = removals[list{key, items}].Clone().Insert(change.Index)
		}
		for _, edit := range change.Fix.Edits {
			if _, scalar, found := d.find(append(change.list(), strconv.Itoa(change.Index), string(edit.Field))); found {
				edits.Insert(g.replace(scalar, edit.Value)...)
			}
		}
	}
	for l, indexes := range removals {
		if l.items.Style&yamlnode.FlowStyle != 0 {
			edits.Insert(g.removeFromBrackets(l.items.Content, indexes)...)
			continue
		}
		for i, item := range l.items.Content {
			if indexes.Has(i) {
				edits.Insert(g.removeLines(item)...)
			}
		}
		if len(indexes) == len(l.items.Content) {
			// A key with nothing under it would, in a patch, delete the tolerations of its base.
			start, end := g.line(l.key.Line)
			edits.Insert(udiff.Edit{Start: start, End: end})
		}
	}
	return edits.UnsortedList()
}

// replace gives a scalar a new value, in the quotes that it had or that the value needs.
func (g grid) replace(scalar *yamlnode.Node, value string) []udiff.Edit {
	quote := ""
	switch {
	case scalar.Style&yamlnode.DoubleQuotedStyle != 0:
		quote = `"`
	case scalar.Style&yamlnode.SingleQuotedStyle != 0:
		quote = `'`
	}
	start, old := g.offset(scalar), quote+scalar.Value+quote
	if !strings.HasPrefix(g.text[start:], old) {
		return nil
	}
	if read, _ := decode(value); quote == "" && read != any(value) {
		quote = `"`
	}
	return []udiff.Edit{{Start: start, End: start + len(old), New: quote + value + quote}}
}

// removeLines takes out the lines of an item in a block list, but for those that hold only a comment.
func (g grid) removeLines(item *yamlnode.Node) []udiff.Edit {
	first, last := item.Line, g.end(item)
	if start, end := g.line(first - 1); strings.TrimSpace(g.text[start:end]) == "-" {
		first--
	}
	var edits []udiff.Edit
	for number := first; number < len(g.starts) && g.starts[number-1] <= last; number++ {
		if start, end := g.line(number); !strings.HasPrefix(strings.TrimSpace(g.text[start:end]), "#") {
			edits = append(edits, udiff.Edit{Start: start, End: end})
		}
	}
	return edits
}

// removeFromBrackets takes items out of a list in brackets, as JSON has them, each with one comma.
func (g grid) removeFromBrackets(items []*yamlnode.Node, indexes sets.Set[int]) []udiff.Edit {
	kept := len(items)
	for kept > 0 && indexes.Has(kept-1) {
		kept--
	}
	var edits []udiff.Edit
	for i := range items {
		switch {
		case !indexes.Has(i):
		case i < kept:
			edits = append(edits, udiff.Edit{Start: g.offset(items[i]), End: g.offset(items[i+1])})
		case i > 0:
			edits = append(edits, udiff.Edit{Start: g.end(items[i-1]), End: g.end(items[i])})
		default:
			opened := len(strings.TrimRight(g.text[:g.offset(items[i])], " \t"+lineBreaks))
			edits = append(edits, udiff.Edit{Start: opened, End: g.end(items[i])})
		}
	}
	return slices.DeleteFunc(edits, func(e udiff.Edit) bool { return e.End < e.Start || strings.Contains(g.text[e.Start:e.End], "#") })
}
