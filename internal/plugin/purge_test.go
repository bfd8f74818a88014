package plugin

import (
	"slices"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/rollout"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

func TestPurgeDeletesOurJobsBeforeItOpensANode(t *testing.T) {
	s := shop()
	work := metav1.ObjectMeta{Namespace: "taintkeeper-work", Name: "theirs", Labels: map[string]string{v1alpha1.WindowLabel: "patch-workers"}}
	ours := rollout.State{Node: "worker-3"}.NewJob(fixture.Lease("turn"), &batchv1.CronJob{ObjectMeta: work})
	ours.Status.Active = 1
	s.add(ours, &batchv1.Job{ObjectMeta: work})
	r := s.serve(t).run(t, "purge", "--yes")

	const jobs = "DELETE /apis/batch/v1/namespaces/taintkeeper-work/jobs/"
	deleted := slices.Index(s.writes, jobs+ours.Name)
	opened := slices.IndexFunc(s.writes, func(write string) bool { return strings.Contains(write, "/nodes/") })
	if deleted < 0 || opened < deleted || slices.Contains(s.writes, jobs+"theirs") {
		t.Errorf("wrote %q\n%s", s.writes, r.both)
	}
	if !strings.Contains(r.both, "is at work on node worker-3") {
		t.Errorf("no word of the work that is cut short:\n%s", r.both)
	}
}

func TestPurgeChangesNothingIfItCannotSeeWhatActsOnNodes(t *testing.T) {
	for _, denied := range []string{"maintenancewindows", "jobs", "nodetaintleases"} {
		s := shop()
		s.denied = denied
		if r := s.serve(t).run(t, "purge", "--yes"); r.code != ExitError || len(s.writes) > 0 {
			t.Errorf("without %s: exit %d, wrote %q", denied, r.code, s.writes)
		}
	}
}
