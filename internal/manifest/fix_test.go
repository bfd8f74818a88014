package manifest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/taintkeeper/taintkeeper/internal/audit"
)

// mend removes every toleration of the key "old", and lower-cases every value.
func mend(f *File) *Patch {
	var changes []Change
	for _, object := range f.Objects {
		w, ok := audit.WorkloadOf(object.Value)
		for i := 0; ok && i < len(w.Tolerations()); i++ {
			change := Change{Object: object, Path: w.Path, Index: i}
			switch t := w.Tolerations()[i]; {
			case t.Key == "old":
				change.Fix.Remove = true
			case t.Value != strings.ToLower(t.Value):
				change.Fix.Edits = []audit.Edit{{Field: audit.FieldValue, Value: strings.ToLower(t.Value)}}
			default:
				continue
			}
			changes = append(changes, change)
		}
	}
	return f.Mend(changes)
}

const (
	podHead  = "apiVersion: v1\nkind: Pod\nspec:\n  nodeName: é\n"
	jsonHead = `{"apiVersion": "v1", "kind": "Pod", "spec": {"tolerations": `
)

var mendings = map[string]struct{ before, after string }{
	"a value, with its comment":  {podHead + "  tolerations:\n  - key: k\n    value:   GPU  # why\n", podHead + "  tolerations:\n  - key: k\n    value:   gpu  # why\n"},
	"quotes are kept":            {podHead + "  tolerations: [{key: é, value: 'GPU'}, {value: \"GPU\"}]", podHead + "  tolerations: [{key: é, value: 'gpu'}, {value: \"gpu\"}]"},
	"quotes are added if needed": {podHead + "  tolerations: [{key: k, value: tRue}]", podHead + "  tolerations: [{key: k, value: \"true\"}]"},
	"an item between comments": {
		podHead + "  tolerations:\n  # one\n  - key: old\n    # two\n    effect: NoSchedule\n\n  # three\n  - key: k\n",
		podHead + "  tolerations:\n  # one\n    # two\n\n  # three\n  - key: k\n",
	},
	"the last item takes the key": {podHead + "  tolerations:\n    - key: old\n    -\n      key: old\n  priority: 1\n", podHead + "  priority: 1\n"},
	"no final newline":            {podHead + "  tolerations:\n  - key: k\n  - key: old", podHead + "  tolerations:\n  - key: k\n"},
	"braces over several lines":   {podHead + "  tolerations:\n  - {\n    key: old\n    }\n  - key: k\n", podHead + "  tolerations:\n  - key: k\n"},
	"first and last in brackets":  {podHead + "  tolerations: [{key: old}, {key: k}, {key: old}, {key: old}]\n", podHead + "  tolerations: [{key: k}]\n"},
	"JSON":                        {jsonHead + "[\n\t{\"key\": \"k\"},\n\t{\n\t\t\"key\": \"old\"\n\t}\n]}}\n", jsonHead + "[\n\t{\"key\": \"k\"}\n]}}\n"},
	"all of a JSON list":          {jsonHead + `[{"key": "old"}, {"key": "old"}]}}`, jsonHead + "[]}}"},
	"a later document":            {clean + "--- # next\n" + podHead + "  tolerations: [{key: old}]\n", clean + "--- # next\n" + podHead + "  tolerations: []\n"},
	"an anchor that only workloads share": {
		"apiVersion: v1\nkind: PodList\nitems:\n- spec:\n    tolerations: &t\n    - {value: GPU}\n    - key: old\n- spec: {tolerations: *t}\n",
		"apiVersion: v1\nkind: PodList\nitems:\n- spec:\n    tolerations: &t\n    - {value: gpu}\n- spec: {tolerations: *t}\n",
	},
}

func TestMendingChangesOnlyTheLinesConcerned(t *testing.T) {
	saves := map[string]func(string) string{
		"LF":       func(text string) string { return text },
		"CRLF+BOM": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
	}
	for name, c := range mendings {
		for saved, save := range saves {
			patch := mend(Parse("f", []byte(save(c.before))))
			if got := string(patch.Bytes()); got != save(c.after) || len(patch.Declined) > 0 {
				t.Errorf("%s, %s: got %q, %v", name, saved, got, patch.Declined)
			}
		}
	}
}

func TestWhatCannotBeMendedSafelyIsLeft(t *testing.T) {
	for name, text := range map[string]string{
		"an anchor that something else uses": "x: &v GPU\n" + podHead + "  tolerations: [{value: *v}]\n  nodeSelector: {pool: *v}\n",
		"a shared list":                      podHead + "  tolerations: &t\n  - key: old\n  - key: k\nelsewhere: *t\n",
		"a comment in brackets":              podHead + "  tolerations: [{key: old}, # why\n    {key: k}]\n",
		"UTF-16":                             utf16(podHead + "  tolerations: [{key: old}]\n"),
		"Latin-1":                            "# caf\xe9\n" + podHead + "  tolerations: [{key: old}]\n",
	} {
		if patch := mend(Parse("f", []byte(text))); len(patch.Made) > 0 || len(patch.Declined) != 1 || string(patch.Bytes()) != text {
			t.Errorf("%s: got %q, %v", name, patch.Bytes(), patch.Declined)
		}
	}
}

func loadThroughLink(t *testing.T) (patch *Patch, target string) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "real.yaml"), filepath.Join(dir, "link.yaml")
	must(t, os.WriteFile(target, []byte(mendings["JSON"].before), 0o600))
	must(t, os.Chmod(target, 0o751))
	must(t, os.Symlink(target, link))
	files, err := Load([]string{link}, nil)
	must(t, err)
	return mend(files[0]), target
}

func TestWritingReplacesTheFileWholeAndKeepsModeAndLinks(t *testing.T) {
	patch, target := loadThroughLink(t)
	reader, err := os.Open(target)
	must(t, err)
	defer reader.Close()
	must(t, patch.Write())
	got, _ := os.ReadFile(target)
	info, _ := os.Stat(target)
	entries, _ := os.ReadDir(filepath.Dir(target))
	if string(got) != mendings["JSON"].after || info.Mode().Perm() != 0o751 || len(entries) != 2 || entries[0].Type()&os.ModeSymlink == 0 {
		t.Errorf("got %q, mode %v, beside %v", got, info.Mode(), entries)
	}
	if old, _ := reader.Stat(); old.Size() != int64(len(mendings["JSON"].before)) {
		t.Error("the file was written in place, so a reader could have seen half of it")
	}
}

func TestAFileThatHasChangedMeanwhileIsNotOverwritten(t *testing.T) {
	patch, target := loadThroughLink(t)
	must(t, os.WriteFile(target, []byte("newer"), 0o600))
	err := patch.Write()
	if got, _ := os.ReadFile(target); err == nil || string(got) != "newer" {
		t.Errorf("got %q, %v", got, err)
	}
}

func FuzzReadingAndMending(f *testing.F) {
	f.Add([]byte(clean + "---\n" + leaseHead))
	for _, c := range mendings {
		f.Add([]byte(c.before))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		before := Parse("f", data)
		workloads(before)
		patch := mend(before)
		after := Parse("f", patch.Bytes())
		sameNames := slices.EqualFunc(before.Objects, after.Objects, func(a, b *Object) bool { return a.Object == b.Object })
		if !sameNames || len(after.Errors) != len(before.Errors) {
			t.Fatalf("mending turned %q into %q", data, patch.Bytes())
		}
		if again := mend(after); len(patch.Declined) == 0 && len(again.Made)+len(again.Declined) > 0 {
			t.Fatalf("mending %q left something to mend in %q", data, patch.Bytes())
		}
	})
}
