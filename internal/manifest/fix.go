package manifest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/natefinch/atomic"

	"github.com/taintkeeper/taintkeeper/internal/audit"
)

// Change is a fix to one toleration of an object.
type Change struct {
	Object *Object
	// Path leads from the object to the pod spec, and Index to the toleration there.
	Path  []string
	Index int
	Fix   audit.Fix
}

func (c Change) list() []string { return slices.Concat(c.Object.path, c.Path, []string{"tolerations"}) }

// Patch is a file with changes made, not yet written.
type Patch struct {
	File *File
	// Made are the changes that it holds. Declined says why it lacks the others.
	Made     []Change
	Declined []error

	text string
}

// Mend makes the changes in a copy of the file. It edits the text, so every other byte stays, and then reads each
// edited document again: one that says anything but what was meant is left as it was.
func (f *File) Mend(changes []Change) *Patch {
	p := &Patch{File: f, text: f.text}
	if !bytes.HasSuffix(f.raw, []byte(f.text)) {
		p.Declined = []error{fmt.Errorf("%s is not UTF-8, so writing it would change other lines; save it as UTF-8", f.Path)}
		return p
	}
	byDocument := map[*document][]Change{}
	for _, change := range changes {
		byDocument[change.Object.doc] = append(byDocument[change.Object.doc], change)
	}
	var edits []udiff.Edit
	for _, change := range changes {
		doc := change.Object.doc
		own, pending := byDocument[doc]
		if !pending {
			continue
		}
		delete(byDocument, doc)
		if text, sound := doc.mend(own); sound {
			edits, p.Made = append(edits, udiff.Edit{Start: doc.offset, End: doc.offset + len(doc.text), New: text}), append(p.Made, own...)
		} else {
			p.Declined = append(p.Declined, fmt.Errorf("%s:%d: %s cannot be edited without changing more, as through an anchor; edit it by hand",
				f.Path, change.Object.Line(), change.Object))
		}
	}
	p.text, _ = udiff.Apply(f.text, edits) // Documents do not overlap.
	return p
}

func (d *document) mend(changes []Change) (text string, sound bool) {
	text, err := udiff.Apply(d.text, d.edits(changes))
	if err != nil {
		return "", false
	}
	wanted, _ := decode(d.text)
	got, err := decode(text)
	// From the back, so that a removal moves no toleration that is still to be changed.
	for _, change := range slices.SortedFunc(slices.Values(changes), func(a, b Change) int { return cmp.Compare(b.Index, a.Index) }) {
		change.applyTo(wanted)
	}
	for _, change := range changes {
		change.dropEmptyList(wanted)
		change.dropEmptyList(got)
	}
	return text, err == nil && reflect.DeepEqual(wanted, got)
}

// podSpec returns the pod spec and its tolerations in a decoded document.
func (c Change) podSpec(value any) (spec map[string]any, tolerations []any) {
	for _, step := range slices.Concat(c.Object.path, c.Path) {
		items, _ := value.([]any)
		fields, _ := value.(map[string]any)
		if i, err := strconv.Atoi(step); err == nil && i < len(items) {
			value = items[i]
		} else {
			value = fields[step]
		}
	}
	spec, _ = value.(map[string]any)
	tolerations, _ = spec["tolerations"].([]any)
	return spec, tolerations
}

func (c Change) applyTo(document any) {
	spec, tolerations := c.podSpec(document)
	if c.Index >= len(tolerations) {
		return
	}
	if c.Fix.Remove {
		spec["tolerations"] = slices.Delete(tolerations, c.Index, c.Index+1)
	} else if toleration, ok := tolerations[c.Index].(map[string]any); ok {
		for _, edit := range c.Fix.Edits {
			toleration[string(edit.Field)] = edit.Value
		}
	}
}

func (c Change) dropEmptyList(document any) {
	if spec, tolerations := c.podSpec(document); len(tolerations) == 0 {
		delete(spec, "tolerations")
	}
}

// Diff returns the changes as a unified diff.
func (p *Patch) Diff() string { return udiff.Unified(p.File.Path, p.File.Path, p.File.text, p.text) }

// Bytes returns the new content, with the byte-order mark that the file had.
func (p *Patch) Bytes() []byte {
	if len(p.Made) == 0 {
		return p.File.raw
	}
	return []byte(strings.TrimSuffix(string(p.File.raw), p.File.text) + p.text)
}

// Write replaces the file in one step, and keeps its mode and any link to it.
func (p *Patch) Write() error {
	if len(p.Made) == 0 {
		return nil
	}
	err := p.checkUnchanged()
	if err == nil {
		err = atomic.WriteFile(p.File.target, bytes.NewReader(p.Bytes()))
	}
	if err != nil {
		return fmt.Errorf("%s is left as it was: %w", p.File.Path, err)
	}
	return nil
}

func (p *Patch) checkUnchanged() error {
	if info, err := os.Stat(p.File.target); err != nil || !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	current, err := os.ReadFile(p.File.target)
	if err == nil && !bytes.Equal(current, p.File.raw) {
		return errors.New("it has changed since it was read; run the command again")
	}
	return err
}
