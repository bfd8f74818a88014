package plugin

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/aymanbagabas/go-udiff"
	"github.com/mattn/go-runewidth"
	"sigs.k8s.io/yaml"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/condition"
	"github.com/taintkeeper/taintkeeper/internal/inventory"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

var update = flag.Bool("update", false, "Write the golden files instead of comparing with them.")

func TestOutputOnATerminalOf80Columns(t *testing.T) {
	terminal := shop().serve(t)
	terminal.width = 80
	for name, commands := range map[string][]string{
		"list":             {"list", "list -o wide -l pool=gpu", "list --unowned", "list -l pool=none"},
		"explain-pending":  {"explain pod/trainer-1 -n shop", "explain pod hungry -n shop", "explain lost -n shop"},
		"explain-eviction": {"explain pod/db-0 -n shop", "explain pod/cache-0 -n shop", "explain pod/web-0 -n shop", "explain pod/tracer -n shop", "explain pod/trainer-0 -n shop"},
		"explain-node":     {"explain node/worker-3", "explain node/spare-1", "explain worker-1"},
		"plan":             {"plan -f testdata/drain.yaml --strict", "plan -f testdata/window.yaml", "plan -f testdata/policies.yaml", "plan -f testdata/refused.yaml"},
		"status":           {"status", "status bad-disk", "status window/patch-workers", "status firmware"},
		"calendar":         {"calendar"},
		"audit":            {"audit", "audit -f testdata/repo --offline", "audit -f testdata/repo --fix --dry-run --fail-on never", "audit -f testdata/refused.yaml --offline"},
		"purge":            {"purge --dry-run"},
		"help":             {"--help", "drain --help"},
	} {
		t.Run(name, func(t *testing.T) {
			var transcript strings.Builder
			for _, command := range commands {
				r := terminal.run(t, strings.Fields(command)...)
				expectNarrow(t, command, r.both)
				fmt.Fprintf(&transcript, "$ kubectl taintkeeper %s\n%s[exit %d]\n\n", command, r.both, r.code)
			}
			expectGolden(t, name+".txt", transcript.String())
		})
	}
}

func TestOutputForPrograms(t *testing.T) {
	pipe := shop().serve(t)
	for name, command := range map[string]string{
		"list-piped.txt": "list",
		"list.csv":       "list -o csv",
		"explain.json":   "explain pod/trainer-1 -n shop -o json",
		"plan.yaml":      "plan -f testdata/drain.yaml -o yaml",
		"add.yaml":       "add -l pool=gpu,zone!=b dedicated=true:NoSchedule --permanent --owner ml --reason Training --dry-run -o yaml",
	} {
		t.Run(name, func(t *testing.T) { expectGolden(t, name, pipe.run(t, strings.Fields(command)...).both) })
	}
}

func expectGolden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", "golden", name)
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if want, err := os.ReadFile(path); err != nil || string(want) != got {
		t.Errorf("differs from %s (%v); if that is meant, run go test -update\n%s", path, err, udiff.Unified("want", "got", string(want), got))
	}
}

func expectNarrow(t *testing.T, command, text string) {
	t.Helper()
	for line := range strings.SplitSeq(text, "\n") {
		if runewidth.StringWidth(line) > 80 {
			t.Errorf("%s prints a line of more than 80 columns: %s", command, line)
		}
	}
}

func TestEveryHelpHasAnExampleAndFits(t *testing.T) {
	for _, verb := range newApp(Env{}).command().Commands() {
		help := invocation{}.run(t, verb.Name(), "--help").stdout
		expectNarrow(t, verb.Name(), help)
		if !strings.Contains(help, "Examples:") {
			t.Errorf("%s has no example", verb.Name())
		}
	}
}

func TestBadInputGetsOneLineWithCauseAndFix(t *testing.T) {
	pipe := shop().serve(t)
	const rest = " --for 4h --reason x --owner me"
	for command, want := range map[string]string{
		"add worker-1 dedicated=gpu=NoSchedule" + rest:              "a colon comes before the effect; write dedicated=gpu:NoSchedule",
		"add worker-1 gpu:noschedule" + rest:                        "case-sensitive; write gpu:NoSchedule",
		"add worker-1 gpu=true" + rest:                              "no effect; write gpu=true:NoSchedule",
		"add worker-1 example.com/gpu" + rest:                       "no effect; write example.com/gpu:NoSchedule",
		"add worker-1 gpu:Never" + rest:                             `"Never" is not an effect`,
		"add worker-1 gpu:NoSchedule-" + rest:                       "use kubectl taintkeeper release",
		"add worker-1 by=me@example.com:NoSchedule" + rest:          "put the rest in --reason",
		"add worker-1 a=1:NoSchedule a=2:NoSchedule" + rest:         "give a:NoSchedule once",
		"add worker-1" + rest:                                       "no taint is given",
		"add gpu:NoSchedule" + rest:                                 "no node is given",
		"add worker-1 -l pool=gpu gpu:NoSchedule" + rest:            "choose nodes one way",
		"add -l size>3 gpu:NoSchedule" + rest:                       "list the values",
		"add worker-9 gpu:NoSchedule" + rest:                        `no node "worker-9"; kubectl get nodes`,
		"add worker-1 gpu:NoSchedule --reason x --for 4 hours":      "with a unit and no space, like 4h",
		"add worker-1 gpu:NoSchedule --reason x --for 0s":           "above zero",
		"add worker-1 gpu:NoSchedule --reason x":                    "add --for 4h",
		"add worker-1 gpu:NoSchedule --for 4h":                      "needs a reason",
		"add worker-1 gpu:NoSchedule --permanent" + rest:            "only one of",
		"add worker-1 gpu:NoSchedule --reason x --until tomorrow":   "like 2027-03-01T06:00:00Z",
		"drain worker-1 --reason x --until 2020-01-01T00:00:00Z":    "in the past",
		"add worker-1 gpu:NoSchedule --mode Drain --dry-run" + rest: "only a NoExecute taint evicts",
		"adopt worker-1 debug=true:NoExecute" + rest:                "worker-1 lacks debug=true:NoExecute",
		"adopt worker-1" + rest:                                     "nothing like that to adopt",
		"renew bad-disk --for 4 hours":                              "with a unit and no space",
		"release gpu-1":                                             "write lease/gpu-pool if you mean them all",
		"release worker-1":                                          "no lease holds node worker-1",
		"release nothing":                                           `no lease or node "nothing"`,
		"explain pod/db-0":                                          "in namespace default; check the name, or pass -n",
		"explain deployment/web":                                    "write pod/NAME or node/NAME",
		"list -o xml":                                               "write one of json, yaml, wide, csv",
		"done worker-1":                                             "no window has node",
		"pause":                                                     "or give --all",
		"plan":                                                      "pass -f",
		"plan -f testdata/repo/apps.yaml":                           "use audit -f",
		"audit -f testdata/nowhere":                                 "no such file",
		"audit -f -":                                                "found no Kubernetes object",
		"audit --fix":                                               "pass -f",
		"lsit":                                                      "Did you mean this? list",
	} {
		expectOneLine(t, command, pipe.run(t, strings.Fields(command)...), want)
	}
}

func expectOneLine(t *testing.T, command string, r result, want string) {
	t.Helper()
	if r.code != ExitError || r.stdout != "" || strings.Count(r.both, "\n") != 1 || !strings.Contains(r.both, want) {
		t.Errorf("%s: want exit 2 and one line with %q, got exit %d and:\n%s", command, want, r.code, r.both)
	}
}

func TestAClusterThatCannotBeUsedGetsOneLine(t *testing.T) {
	untrusted := httptest.NewUnstartedServer(shop())
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	expectOneLine(t, "list", invocation{server: untrusted.URL}.run(t, "list"), "cannot reach the cluster at "+untrusted.URL)
	expectOneLine(t, "list", (&scene{denied: "nodes"}).serve(t).run(t, "list"), `cannot list resource "nodes"; ask an administrator`)
}

func TestWithNoKubeconfigNoServerIsTried(t *testing.T) {
	a := newApp(Env{})
	*a.flags.KubeConfig = os.DevNull
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	if _, err := a.restConfig(); !errors.Is(err, errNoCluster) {
		t.Errorf("got %v", err)
	}
}

func TestADrainManifestIsNotReplayedByGit(t *testing.T) {
	r := shop().serve(t).run(t, "drain", "worker-1", "--for", "4h", "--reason", "x", "--owner", "me", "--dry-run", "-o", "yaml")
	var object v1alpha1.NodeTaintLease
	if err := yaml.UnmarshalStrict([]byte(r.stdout), &object); err != nil {
		t.Fatal(err, r.both)
	}
	object.Labels = map[string]string{"kustomize.toolkit.fluxcd.io/name": "infra"}
	if l := lease.Parse(&object, nil); !l.Takes(now) || l.Takes(now.Add(4*time.Hour)) {
		t.Errorf("under Flux it should hold from now for 4h:\n%s", r.stdout)
	}
}

func TestOwnerAndReasonStayText(t *testing.T) {
	const owner, reason = `=HYPERLINK("x")`, "a\x1b[2J\u009b31m\u202e\x7f\r\nEND:VEVENT,\"b\""
	s := shop()
	s.hold(fixture.Lease("odd", fixture.ForNodes("worker-1"), fixture.Tainting("odd:NoSchedule"), fixture.Because(owner, reason)),
		time.Minute, v1alpha1.LeaseActive, condition.Ready("Held", reason))
	s.window("odd", reason, v1alpha1.Schedule{StartTime: v1alpha1.NewTime(now), Duration: "1h"})
	pipe := s.serve(t)
	for _, command := range []string{
		"list", "list -o json", "list -o yaml", "list -o csv", "explain node/worker-1", "status -o wide", "status lease/odd", "calendar", "calendar -o ics",
	} {
		out := strings.ReplaceAll(pipe.run(t, strings.Fields(command)...).stdout, "\r\n", "\n")
		if !strings.Contains(out, "[2J") || strings.Contains(out, "\nEND:VEVENT,") || strings.ContainsFunc(out, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }) {
			t.Errorf("%s printed %q", command, out)
		}
	}
	rows, err := csv.NewReader(strings.NewReader(pipe.run(t, "list", "-o", "csv", "-l", "kubernetes.io/hostname=worker-1").stdout)).ReadAll()
	if err != nil || len(rows) != 2 || rows[1][2] != "'"+owner {
		t.Errorf("CSV: %q, %v", rows, err)
	}
	for format, decode := range map[string]func([]byte, any) error{"json": json.Unmarshal, "yaml": func(data []byte, into any) error { return yaml.Unmarshal(data, into) }} {
		var list items[inventory.Entry]
		err := decode([]byte(pipe.run(t, "list", "-o", format, "-l", "kubernetes.io/hostname=worker-1").stdout), &list)
		if err != nil || list.Items[0].Reason != reason {
			t.Errorf("%s changed the reason: %+v, %v", format, list, err)
		}
	}
}

func TestUnownedTaintsAreRedOnATerminal(t *testing.T) {
	terminal := shop().serve(t)
	terminal.colour = true
	out := terminal.run(t, "list").stdout
	if !strings.Contains(out, "UNOWNED") {
		t.Fatalf("no taint is listed as unowned:\n%s", out)
	}
	for line := range strings.Lines(out) {
		if strings.HasPrefix(line, "\x1b[31m") != strings.Contains(line, "UNOWNED") {
			t.Errorf("%q", line)
		}
	}
}
