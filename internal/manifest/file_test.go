package manifest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/taintkeeper/taintkeeper/internal/audit"
)

const clean = `apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  tolerations:
  - {key: gpu, value: "true"}
---
apiVersion: v1
kind: Pod
metadata: {name: b}
spec:
  tolerations:
  - {key: gpu, value: "true"}
`

// workloads sums up all that the audit would see of a file.
func workloads(f *File) (seen []string) {
	for _, object := range f.Objects {
		if w, ok := audit.WorkloadOf(object.Value); ok {
			for _, t := range w.Tolerations() {
				seen = append(seen, w.Object.Name+" "+audit.Describe(t))
			}
		}
		for _, refusal := range append(object.Refusals, object.Unusable()...) {
			seen = append(seen, fmt.Sprintf("%d: %v", object.Line(FieldPath(refusal.Field)...), refusal))
		}
	}
	for _, err := range f.Errors {
		seen = append(seen, err.Error())
	}
	return seen
}

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestFilesAsPeopleSaveThemReadAsCleanOnes(t *testing.T) {
	pod := func(name string) string {
		return `{"apiVersion":"v1","kind":"Pod","metadata":{"name":"` + name + `"},"spec":{"tolerations":[{"key":"gpu","value":"true"}]}}`
	}
	for name, text := range map[string]string{
		"clean":            clean,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"byte-order mark":  "\ufeff" + clean,
		"UTF-16":           utf16(clean),
		"Latin-1 comment":  "# caf\xe9\n" + clean,
		"empty documents":  "---\n# nothing\n--- # here\n" + clean + "---\n\n---",
		"document ends":    "%YAML 1.2\n---\n" + strings.ReplaceAll(clean, "---", "..."),
		"other kinds":      "apiVersion: v1\nkind: ConfigMap\ndata:\n  rule: '{{ $labels.pod }}'\n---\n- 1\n---\njust text\n---\n" + clean,
		"variables":        strings.ReplaceAll(clean, "spec:\n", "spec:\n  priority: ${PRIORITY}\n  newField: 1\n"),
		"JSON stream":      pod("a") + "\n" + pod("b"),
		"JSON array":       "[" + pod("a") + ",\n\t" + pod("b") + "]",
		"JSON documents":   pod("a") + "\n---\n" + pod("b"),
		"JSON list":        `{"apiVersion":"v1","kind":"List","items":[` + pod("a") + "," + pod("b") + "]}",
		"anchors and list": "apiVersion: v1\nkind: PodList\nitems:\n- metadata: {name: a}\n  spec: &s\n    tolerations: [{key: gpu, value: 'true'}]\n- metadata: {name: b}\n  spec: {<<: *s}\n",
	} {
		if got := workloads(Parse("f", []byte(text))); !slices.Equal(got, []string{"a gpu=true", "b gpu=true"}) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

const leaseHead = "apiVersion: taintkeeper.io/v1alpha1\nkind: NodeTaintLease\nmetadata: {name: l}\nspec:\n  owner: o\n  reason: r\n  nodeNames: [node]\n"

func TestFaultsAreNamedWithTheirLine(t *testing.T) {
	for want, text := range map[string]string{
		"f:16: not valid YAML":                                  clean + "---\nkind: Pod\n\tbroken: yes\n",
		"5: spec.tolerations.value":                             strings.Replace(clean, `"true"`, "true", 1),
		"put it in quotes":                                      strings.Replace(clean, `"true"`, "yes", 1),
		"6: spec.tolerations[0].efect: there is no such field":  strings.Replace(clean, "value", "efect", 1),
		`2: kind: there is no kind "pod"; write Pod`:            strings.Replace(clean, "Pod", "pod", 1),
		"indent with spaces, not tabs":                          strings.ReplaceAll(clean, "\n  ", "\n\t"),
		"1: apiVersion: it is missing":                          strings.Replace(clean, "apiVersion: v1\n", "", 1),
		"NUL bytes; save it as UTF-8":                           utf16(clean)[2:],
		"f:1: not valid YAML or JSON":                           `{"kind": "Pod"} {"kind": `,
		"8: spec.duration":                                      leaseHead + "  duration: -5m\n  cordon: true\n",
		"4: spec: Invalid value: write exactly one of duration": leaseHead + "  cordon: true\n",
		"10: spec.taints[0].effect: Unsupported value":          leaseHead + "  permanent: true\n  taints:\n  - {key: k, effect: noschedule}\n",
		"has no kind NodeTaintLeas;":                            strings.Replace(leaseHead, "Lease", "Leas", 1),
		"3: metadata.name":                                      strings.Replace(leaseHead, "name: l", "name: L", 1),
		`4: spec.taints[0].effect: "Never" is not an effect`:    "apiVersion: v1\nkind: Node\nspec:\n  taints: [{key: k, effect: Never}]\n",
		"9: spec.schedule.timeZone": strings.Replace(leaseHead, "NodeTaintLease", "MaintenanceWindow", 1) +
			"  work: {doneWhen: Manual}\n  schedule: {cron: '0 0 * * *', timeZone: Mars/Olympus, duration: 1h}\n",
	} {
		if got := workloads(Parse("f", []byte(text))); !strings.Contains(strings.Join(got, "\n"), want) {
			t.Errorf("want %q, got %q", want, got)
		}
	}
}

func TestABrokenDocumentHidesNoOther(t *testing.T) {
	if f := Parse("f", []byte("kind: [\n---\n"+clean)); len(f.Objects) != 2 || len(f.Errors) != 1 {
		t.Errorf("got %q", workloads(f))
	}
}

func TestTemplatesAreSkipped(t *testing.T) {
	for _, text := range []string{
		"{{- if .Values.on }}\n" + clean + "{{- end }}\n",
		strings.Replace(clean, "{name: a}", "\n  name: {{ include \"name\" . }}", 1),
		strings.Replace(clean, `"true"`, `"{{ .Values.gpu }}"`, 1),
	} {
		if f := Parse("f", []byte(text)); !f.Template || len(f.Objects)+len(f.Errors) > 0 {
			t.Errorf("got %q for:\n%s", workloads(f), text)
		}
	}
}

func TestAnAliasBombIsRefused(t *testing.T) {
	bomb := "kind: Pod\na0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := range 12 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
	}
	if got := workloads(Parse("f", []byte(bomb))); len(got) != 1 || !strings.Contains(got[0], "excessive aliasing") {
		t.Errorf("got %q", got)
	}
}

func TestAFolderIsReadOnceAndOnlyForItsManifests(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"a.yaml": clean, "deep/b.YML": clean, ".git/c.yaml": clean, "notes.txt": clean, "tsconfig.json": "{ // not: [JSON"} {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(text), 0o600))
	}
	must(t, os.Symlink("a.yaml", filepath.Join(dir, "link.yaml")))
	files, err := Load([]string{dir, filepath.Join(dir, "a.yaml"), Stdin}, strings.NewReader(clean))
	must(t, err)
	var got []string
	for _, f := range files {
		got = append(got, fmt.Sprint(filepath.Base(f.Path), " ", len(f.Objects), len(f.Errors)))
	}
	if want := []string{"a.yaml 2 0", "b.YML 2 0", "tsconfig.json 0 0", "<stdin> 2 0"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestInputPastTheLimitIsRefused(t *testing.T) {
	files, err := Load([]string{Stdin}, strings.NewReader(strings.Repeat(" ", MaxFileSize+1)))
	must(t, err)
	if got := workloads(files[0]); len(got) != 1 || !strings.Contains(got[0], "larger than 64 MiB") {
		t.Errorf("got %q", got)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
