package plugin

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

// editedManifest returns a file of testdata, with each pair's first text replaced by its second.
func editedManifest(t *testing.T, name string, pairs ...string) string {
	text, err := os.ReadFile("testdata/" + name + ".yaml")
	if err != nil {
		t.Fatal(err)
	}
	return strings.NewReplacer(pairs...).Replace(string(text))
}

func TestAPreviewSaysWhatWouldStandInTheWay(t *testing.T) {
	edited := func(name string, pairs ...string) string { return editedManifest(t, name, pairs...) }
	s := shop()
	s.add(fixture.Node("a-cordoned", fixture.NodeLabel("pool", "workers"), fixture.InZone("a"), fixture.Cordoned()),
		fixture.Node("exempt", fixture.NodeLabel("pool", "workers"), fixture.NodeAnnotation(v1alpha1.ExemptAnnotation, "true")))
	pipe := s.serve(t)
	for want, manifest := range map[string]string{
		"no such node: worker-9":                   edited("drain", "worker-2", "worker-9"),
		"exempt, and left alone: exempt":           edited("drain", "worker-2", "exempt"),
		"Helm may create this lease again":         edited("drain", "name: rack-7", "name: rack-7, labels: {app.kubernetes.io/managed-by: Helm}"),
		"the lease ended at 2020-01-01":            edited("drain", "duration: 2h", "expirationTime: 2020-01-01T00:00:00Z"),
		"conflicts with bad-disk=nvme0:NoSchedule": edited("drain", "worker-2", "worker-3", v1alpha1.MaintenanceTaintKey, "bad-disk"),
		"Releases: worker-3":                       edited("drain", "rack-7", "bad-disk"),
		"takes no new node: waiting for room":      edited("drain") + "---\n" + edited("drain", "rack-7", "rack-8", "worker-2", "worker-1"),
		"worker-2, worker-3, a-cordoned, worker-1": edited("window"),
		"CronJob taintkeeper-work/patch does not":  edited("window", "doneWhen: Rebooted", "doneWhen: Rebooted, cronJobName: patch"),
		"spec.schedule.timeZone":                   edited("window", "Europe/Berlin", "Mars/Olympus"),
	} {
		pipe.stdin = manifest
		if r := pipe.run(t, "plan", "-f", "-"); r.code != ExitOK || !strings.Contains(r.stdout, want) {
			t.Errorf("want %q, got exit %d and:\n%s", want, r.code, r.both)
		}
	}
}

func TestWhatDependsOnUnreadLeasesAndPoliciesFails(t *testing.T) {
	for _, denied := range []string{"nodetaintleases", "taintpolicies"} {
		s := shop()
		s.denied = denied
		for _, command := range []string{"plan -f testdata/drain.yaml", "adopt spare-1 --for 1h --reason x --owner me --dry-run"} {
			expectOneLine(t, command, s.serve(t).run(t, strings.Fields(command)...), `cannot list resource "`+denied)
		}
	}
}

func TestAPodThatNoLongerSelectsItsOwnNodeNeedsOnlyOneOther(t *testing.T) {
	s := &scene{}
	s.add(fixture.Node("worker-1", fixture.NodeLabel("pool", "workers")), fixture.Node("fast-1", fixture.NodeLabel("disk", "ssd")))
	s.run("worker-1", "index-0", fixture.Managed(), fixture.Requiring("disk", "ssd"))
	if r := s.serve(t).run(t, "plan", "-f", "testdata/window.yaml", "--strict"); r.code != ExitOK || !strings.Contains(r.stdout, "1 would go") {
		t.Errorf("exit %d:\n%s", r.code, r.both)
	}
}

func TestAPreviewOfManyPoliciesReadsThePodsOnce(t *testing.T) {
	s := shop()
	pipe := s.serve(t)
	policy, _, _ := strings.Cut(editedManifest(t, "policies"), "---")
	pipe.stdin = policy + "---\n" + strings.ReplaceAll(policy, "gpu", "tpu")
	r := pipe.run(t, "plan", "-f", "-")
	podReads := slices.DeleteFunc(s.reads, func(path string) bool { return path != "/api/v1/pods" })
	if strings.Count(r.stdout, "it selects") != 2 || len(podReads) != 1 {
		t.Errorf("read the pods %d times:\n%s", len(podReads), r.both)
	}
}
