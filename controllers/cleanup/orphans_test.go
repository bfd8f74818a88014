package cleanup

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
)

var start = time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)

func taintedWith(key, value string) []*ledger.Node {
	taints := []corev1.Taint{{Key: key, Value: value, Effect: corev1.TaintEffectNoSchedule}}
	return []*ledger.Node{ledger.Read(&corev1.Node{Spec: corev1.NodeSpec{Taints: taints}})}
}

func TestAnOrphansClockStopsOnlyForWhatMatchedIt(t *testing.T) {
	// Away from the node that carries it, this key looks like a slip for a well-known one.
	const key = "nvidia.com/gpus"
	web := &appsv1.Deployment{}
	web.Spec.Template.Spec.Tolerations = []corev1.Toleration{{Key: key, Value: "legacy"}}
	w, _ := trimWorkload(web)
	later := start.Add(time.Hour)
	expecting := &v1alpha1.TaintPolicy{Spec: v1alpha1.TaintPolicySpec{ExpectedTaints: []v1alpha1.KeyPattern{key}}}
	for name, tc := range map[string]struct {
		gone audit.Cluster
		want time.Time
	}{
		"nothing has gone":         {audit.Cluster{}, start},
		"another taint has gone":   {audit.Cluster{Nodes: taintedWith("other", "")}, start},
		"its taint has gone":       {audit.Cluster{Nodes: taintedWith(key, "legacy")}, later},
		"it is no longer expected": {audit.Cluster{Policy: expecting}, later},
	} {
		t.Run(name, func(t *testing.T) {
			var c Cleaner
			p := &pass{now: start, listed: true, workloads: []workload{w}, cluster: audit.Cluster{Nodes: taintedWith(key, "current"), Complete: true}}
			c.clockOrphans(p, departure{})
			p.now = later
			c.clockOrphans(p, departure{Cluster: tc.gone})
			NewWithT(t).Expect(c.clocks.record.OrphanSince(w.UID, w.Tolerations()[0])).To(Equal(tc.want))
		})
	}
}

func TestAPassFollowsTheEndOfALeaseThatNeverTookItsNode(t *testing.T) {
	end := start.Add(time.Hour)
	waiting := &v1alpha1.NodeTaintLease{}
	waiting.Spec.NodeNames, waiting.Spec.ExpirationTime = []string{"a"}, v1alpha1.NewTime(end)
	p := &pass{now: start, cluster: audit.Cluster{Leases: []*lease.Lease{lease.Parse(waiting, nil)}}}
	new(Cleaner).audit(p)
	NewWithT(t).Expect(p.next).To(BeTemporally("==", end))
}
