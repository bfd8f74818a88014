package audit_test

import (
	"runtime"
	"strconv"
	"testing"

	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/pool"
)

func pod(namespace, nodeName string, tolerations ...corev1.Toleration) *corev1.Pod {
	return &corev1.Pod{
		Namespace: namespace, Name: "p", UID: "p",
		Spec: corev1.PodSpec{NodeName: nodeName, Tolerations: tolerations},
	}
}

func ownedBy(apiVersion, kind, name string, p *corev1.Pod) *corev1.Pod {
	p.OwnerReferences = []metav1.OwnerReference{{APIVersion: apiVersion, Kind: kind, Name: name, UID: types.UID(name), Controller: new(true)}}
	return p
}

func unschedulable(pool string, tolerations ...corev1.Toleration) *corev1.Pod {
	p := pod("shop", "", tolerations...)
	if pool != "" {
		p.Spec.NodeSelector = map[string]string{"pool": pool}
	}
	p.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodScheduled, Reason: corev1.PodReasonUnschedulable}}
	return p
}

func TestEachPodGetsTheOneFindingThatFitsItOrNone(t *testing.T) {
	c := busyCluster()
	cordoned := node("cordoned")
	cordoned.Spec.Unschedulable = true
	c.Nodes = append(c.Nodes, node("ml", "tenant=ml:NoSchedule"), cordoned)
	c.Namespaces["monitoring"] = labels.Set{}
	orphan := func() *corev1.Pod { return pod("shop", "open", tolerates("old-pool")) }
	ofDeployment := func(p *corev1.Pod) { p.Labels = labels.Set{"pod-template-hash": "x"} }

	for want, cases := range map[audit.Check]map[string]*corev1.Pod{
		"": {
			"a Deployment's":              with(ownedBy("apps/v1", "ReplicaSet", "web-x", orphan()), ofDeployment),
			"a StatefulSet's":             ownedBy("apps/v1", "StatefulSet", "db", orphan()),
			"a CronJob's":                 ownedBy("batch/v1", "Job", "backup-30000000", orphan()),
			"finished":                    with(orphan(), func(p *corev1.Pod) { p.Status.Phase = corev1.PodSucceeded }),
			"Pending beside an open node": unschedulable(""),
			"Pending on its selector":     unschedulable("none"),
			"Pending though it tolerates": unschedulable("gpu", tolerates("gpu")),
			"a member":                    pool.Compile(c.TolerationPolicies).Inject(pod("ml", "ml"), c.Namespaces["ml"]).Pod,
			"exempt on the pool":          pod("monitoring", "ml"),
		},
		audit.OrphanedToleration: {
			"bare":                orphan(),
			"a plain Job's":       ownedBy("batch/v1", "Job", "migrate-30000000", orphan()),
			"a bare ReplicaSet's": ownedBy("apps/v1", "ReplicaSet", "web", orphan()),
			"an operator's":       ownedBy("example.com/v1", "StatefulSet", "db", orphan()),
		},
		audit.PendingOnTaints: {"by a taint": unschedulable("gpu"), "by a cordon": unschedulable("cordoned")},
		audit.PolicyMissedPod: {"older than the policy": pod("ml", "open"), "with no affinity": pod("ml", "ml", tolerates("tenant=ml"))},
		audit.PoolOutsider:    {"with no toleration": pod("shop", "ml")},
	} {
		for name, p := range cases {
			t.Run(string(want)+"/"+name, func(t *testing.T) {
				auditor := audit.New(c, now)
				auditor.Workload(workload(&batchv1.CronJob{Namespace: "shop", Name: "backup"}))
				if want == "" {
					NewWithT(t).Expect(auditor.Pod(p)).To(BeEmpty())
				} else {
					NewWithT(t).Expect(checksOf(auditor.Pod(p))).To(ConsistOf(want))
				}
			})
		}
	}
}

func TestPodsOfOneControllerShareAFinding(t *testing.T) {
	g := NewWithT(t)
	auditor := audit.New(busyCluster(), now)
	g.Expect(auditor.Pod(ownedBy("apps/v1", "StatefulSet", "a", unschedulable("gpu")))).To(
		ConsistOf(HaveField("Message", HaveSuffix("gpu=true:NoSchedule (1 node)"))))
	g.Expect(auditor.Pod(ownedBy("apps/v1", "StatefulSet", "a", unschedulable("gpu")))).To(BeEmpty())
	g.Expect(auditor.Pod(ownedBy("apps/v1", "StatefulSet", "b", unschedulable("gpu")))).To(HaveLen(1))
}

func TestMemoryDoesNotGrowWithPods(t *testing.T) {
	auditor := audit.New(busyCluster(), now)
	var summary audit.Summary
	heapAfter := func(from, to int) int64 {
		for i := from; i < to; i++ {
			// Each has a selector, a toleration and a Job of its own, which is the worst case for what the auditor remembers.
			own := strconv.Itoa(i)
			summary.Add(auditor.Pod(ownedBy("batch/v1", "Job", own, unschedulable(own, tolerates("gpu=v"+own))))...)
		}
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	few, many := heapAfter(0, 2_000), heapAfter(2_000, 40_000)
	runtime.KeepAlive(auditor)
	NewWithT(t).Expect(summary.Count(audit.OrphanedToleration)).To(Equal(40_000))
	NewWithT(t).Expect(many - few).To(BeNumerically("<", 1<<20))
}
