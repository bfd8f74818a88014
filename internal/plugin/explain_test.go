package plugin

import (
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/condition"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

func expectEvictionInTenMinutes(t *testing.T, s *scene, pod string) {
	t.Helper()
	const want = "will be evicted at Wed 3 Mar 03:10"
	r := s.serve(t).run(t, "explain", "pod/"+pod, "-n", "shop")
	if verdict, _, _ := strings.Cut(r.stdout, "\n"); !strings.Contains(verdict, want) {
		t.Errorf("want %q in the first line of:\n%s", want, r.both)
	}
}

func TestSomeoneWhoMayNotReadLeasesIsStillToldOfAnEviction(t *testing.T) {
	s := shop()
	s.denied = "nodetaintleases"
	expectEvictionInTenMinutes(t, s, "cache-0")
}

func TestARealTaintEvictsWhateverBecomesOfItsLease(t *testing.T) {
	s := shop()
	l := fixture.Lease("fence", fixture.ForNodes("worker-1"), fixture.Tainting("fence:NoExecute"), fixture.Lasting("4h"))
	l.Spec.Eviction = &v1alpha1.Eviction{Mode: v1alpha1.ModeImmediate}
	s.hold(l, time.Minute, v1alpha1.LeaseDraining, condition.Ready("Held", "1 node held"))
	s.run("worker-1", "timed", fixture.ToleratingFor("fence:NoExecute", 660))

	l.Annotations = map[string]string{v1alpha1.PausedAnnotation: "true"}
	expectEvictionInTenMinutes(t, s, "timed")
	s.objects = slices.DeleteFunc(s.objects, func(object client.Object) bool { return object == client.Object(l) })
	expectEvictionInTenMinutes(t, s, "timed")
}

func TestAStayUnderAnothersTaintCountsFromThePodsArrival(t *testing.T) {
	s := shop()
	s.run("spare-1", "late", fixture.ToleratingFor("debug:NoExecute", 660))
	pod := s.objects[len(s.objects)-1].(*corev1.Pod)
	pod.Status.Conditions = append(pod.Status.Conditions,
		corev1.PodCondition{Type: corev1.PodScheduled, Status: corev1.ConditionTrue, LastTransitionTime: metav1.NewTime(now.Add(-time.Minute))})
	expectEvictionInTenMinutes(t, s, "late")
}
