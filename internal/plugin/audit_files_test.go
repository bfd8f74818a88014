package plugin

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

// fixed runs --fix on a copy of the test repository with one more file, and returns what becomes of apps.yaml.
func fixed(t *testing.T, s *scene, more string, flags ...string) (string, result) {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/repo")); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "more.yaml"), []byte(more), 0o600); err != nil {
		t.Fatal(err)
	}
	r := s.serve(t).run(t, append([]string{"audit", "-f", dir, "--fix"}, flags...)...)
	after, err := os.ReadFile(filepath.Join(dir, "apps.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	return string(after), r
}

func TestFixKeepsATolerationForAPoolThatIsOnlyInTheFiles(t *testing.T) {
	const pool = "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: batch}\nspec: {template: {spec: {taints: TAINTS}}}\n"
	for manifest, kept := range map[string]bool{
		strings.Replace(pool, "TAINTS", "[{key: old-pool, effect: NoSchedule}]", 1):                                     true,
		strings.Replace(pool, "TAINTS", "[{key: other, effect: NoSchedule}]", 1):                                        false,
		strings.Replace(pool, "TAINTS", "SUBSTITUTED_LATER", 1):                                                         true,
		"apiVersion: taintkeeper.io/v1alpha1\nkind: NodeTaintLease\nspec:\n  {{- toYaml .Values.lease | nindent 2 }}\n": true,
	} {
		if after, r := fixed(t, shop(), manifest); strings.Contains(after, "old-pool") != kept {
			t.Errorf("want kept to be %t beside:\n%s\n%s", kept, manifest, r.both)
		}
	}
}

func TestFixWritesNothingIfTheClustersTaintsAreUnknown(t *testing.T) {
	before, _ := os.ReadFile("testdata/repo/apps.yaml")
	for _, denied := range []string{"nodes", "nodetaintleases"} {
		s := shop()
		s.denied = denied
		if after, r := fixed(t, s, ""); after != string(before) || r.code != ExitError {
			t.Errorf("without %s: exit %d\n%s", denied, r.code, r.both)
		}
	}
}

func TestAnAuditThatCouldNotReadEverythingFailsAndOrphansNothing(t *testing.T) {
	s := shop()
	s.denied = "nodetaintleases"
	for _, args := range [][]string{{"audit"}, {"audit", "-f", "testdata/repo"}} {
		r := s.serve(t).run(t, args...)
		if r.code != ExitError || strings.Contains(r.both, "orphaned-toleration") || !strings.Contains(r.both, "the audit is incomplete") {
			t.Errorf("%v: exit %d\n%s", args, r.code, r.both)
		}
	}
}

func TestFixRemovesOrphansOnlyByAClustersWord(t *testing.T) {
	for flags, removed := range map[string]bool{"": true, "--offline": false} {
		before, _ := os.ReadFile("testdata/repo/apps.yaml")
		want := strings.Replace(string(before), "GPU #", "gpu #", 1)
		if removed {
			want = strings.Replace(want, "      - key: old-pool\n        operator: Exists\n", "", 1)
		}
		// Exists with a value is left for a person, so the check still fails.
		if got, r := fixed(t, shop(), "", strings.Fields(flags)...); got != want || r.code != ExitNo {
			t.Errorf("--fix %s: exit %d\n%s\n%s", flags, r.code, r.both, udiff.Unified("want", "got", want, got))
		}
	}
}
