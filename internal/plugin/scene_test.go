package plugin

import (
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/condition"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/preview"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

// now is a Wednesday.
var now = time.Date(2027, 3, 3, 3, 0, 0, 0, time.UTC)

// scene is a cluster in memory. Verbs that write are tested on a real one, in test/e2e/plugin.
type scene struct {
	objects []client.Object
	// denied is a resource that the user may not read.
	denied string
	// writes has the method and path of each write that was asked for. Only deletions are carried out.
	writes []string
	// reads has the path of each read.
	reads []string
	// renewing makes each read of the leader's Lease show a new renewal.
	renewing bool
	mu       sync.Mutex
}

func (s *scene) add(objects ...client.Object) {
	for _, object := range objects {
		if object.GetCreationTimestamp().Time.IsZero() {
			object.SetCreationTimestamp(metav1.NewTime(now.Add(-30 * 24 * time.Hour)))
		}
		object.SetUID(types.UID(object.GetName()))
		object.SetGeneration(1)
		object.SetResourceVersion("1")
		s.objects = append(s.objects, object)
	}
}

// hold adds a lease of some age, and writes its nodes as the operator would have.
func (s *scene) hold(object *v1alpha1.NodeTaintLease, age time.Duration, phase v1alpha1.LeasePhase, health condition.Health) {
	object.CreationTimestamp = metav1.NewTime(now.Add(-age))
	s.add(object)
	l := lease.Parse(object, nil)
	for i, other := range s.objects {
		if node, isNode := other.(*corev1.Node); isNode && l.Covers(node) {
			taken, _ := new(preview.Cluster).Take(ledger.Read(node), l, l.Start)
			s.objects[i] = taken.Node
			object.Status.Nodes.Selected++
			object.Status.Nodes.Held++
		}
	}
	object.Status.Phase = phase
	condition.Observe(&object.Status.Observed, 1, now).SetHealth(health)
}

func (s *scene) run(node, name string, options ...fixture.PodOption) {
	pod := fixture.Pod("shop", name, append(options, fixture.OnNode(node), fixture.ToleratingFor("node.kubernetes.io/unreachable:NoExecute", 300))...)
	pod.Status = corev1.PodStatus{Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}}
	s.add(pod)
}

func (s *scene) wait(name, message string, options ...fixture.PodOption) {
	pod := fixture.Pod("shop", name, options...)
	pod.Status = corev1.PodStatus{Phase: corev1.PodPending, Conditions: []corev1.PodCondition{{
		Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable, Message: message,
	}}}
	s.add(pod)
}

func (s *scene) budget(app string, healthy, mustStay int32) {
	budget := fixture.Budget("shop", app, fixture.MinAvailable(int(mustStay)))
	budget.Status = policyv1.PodDisruptionBudgetStatus{
		ObservedGeneration: 1, CurrentHealthy: healthy, ExpectedPods: healthy, DesiredHealthy: mustStay, DisruptionsAllowed: healthy - mustStay,
	}
	s.add(budget)
}

func (s *scene) window(name, reason string, schedule v1alpha1.Schedule) *v1alpha1.MaintenanceWindow {
	window := &v1alpha1.MaintenanceWindow{Name: name, Spec: v1alpha1.MaintenanceWindowSpec{
		Accountability: v1alpha1.Accountability{Owner: "platform", Reason: reason}, Schedule: schedule,
		NodeSelection: v1alpha1.NodeSelection{NodeSelector: fixture.Selector("pool", "workers")}, Work: v1alpha1.Work{DoneWhen: v1alpha1.DoneRebooted},
	}}
	window.Status.ObservedGeneration = -1
	s.add(window)
	return window
}

func writtenAgo(age time.Duration) fixture.NodeOption {
	return func(n *corev1.Node) {
		n.ManagedFields = []metav1.ManagedFieldsEntry{{
			Time: new(metav1.NewTime(now.Add(-age))), FieldsType: "FieldsV1",
			FieldsV1: metav1.NewFieldsV1(`{"f:spec":{"f:taints":{},"f:unschedulable":{}}}`),
		}}
	}
}

func ownedBy(kind string) fixture.PodOption {
	return fixture.OwnedBy(&metav1.ObjectMeta{Name: "owner", UID: "owner"}, schema.GroupVersionKind{Group: "apps", Version: "v1", Kind: kind})
}

// shop is a small cluster in the middle of a night's work.
func shop() *scene {
	s := &scene{}
	workers, managed := fixture.NodeLabel("pool", "workers"), fixture.Managed()
	s.add(fixture.Node("control-1", fixture.ControlPlane(), fixture.Tainted("node-role.kubernetes.io/control-plane:NoSchedule"), writtenAgo(720*time.Hour)))
	s.add(fixture.Objects(fixture.Nodes("gpu", 2, fixture.NodeLabel("pool", "gpu")))...)
	s.add(fixture.Node("worker-1", workers, fixture.InZone("b")), fixture.Node("worker-2", workers, fixture.InZone("a"), fixture.NodeLabel("disk", "ssd")),
		fixture.Node("worker-3", workers, fixture.InZone("a")),
		fixture.Node("spare-1", fixture.Cordoned(), fixture.Tainted("debug=true:NoExecute"), writtenAgo(200*time.Hour)),
		fixture.Namespace("shop"))
	s.hold(fixture.Lease("gpu-pool", fixture.Selecting("pool", "gpu"), fixture.Tainting("dedicated=gpu:NoSchedule"), fixture.Permanent(),
		fixture.Because("ml-platform", "GPUs are for training")), 288*time.Hour, v1alpha1.LeaseActive, condition.Ready("Held", "2 nodes held"))
	disk := fixture.Lease("bad-disk", fixture.ForNodes("worker-3"), fixture.Tainting("bad-disk=nvme0:NoExecute"), fixture.Lasting("4h"),
		fixture.Because("storage-sre", "Replace NVMe, INC-4211"))
	waits := "worker-3: pod shop/db-0 waits for budget shop/db (2 of 2 must stay); add a replica or set eviction.onTimeout"
	disk.Status.Pods, disk.Status.Blockers = v1alpha1.LeasePodCounts{Remaining: 3, Blocked: 1}, []v1alpha1.Blocker{{Message: waits}}
	s.hold(disk, 20*time.Minute, v1alpha1.LeaseDraining, condition.Stalled("DisruptionBudget", waits))
	s.run("worker-3", "db-0", managed, fixture.InApp("db"))
	s.run("worker-3", "cache-0", managed, fixture.ToleratingFor("bad-disk:NoExecute", 1800))
	s.run("worker-3", "agent-3", ownedBy("DaemonSet"))
	s.run("worker-2", "agent-2", ownedBy("DaemonSet"))
	s.run("worker-2", "db-1", managed, fixture.InApp("db"))
	s.run("worker-2", "web-0", managed, fixture.InApp("web"))
	s.run("worker-2", "index-0", managed, fixture.Requiring("disk", "ssd"))
	s.run("worker-2", "report-0", managed, fixture.ToleratingFor("taintkeeper.io/maintenance:NoExecute", 600))
	s.run("worker-2", "probe-0", managed, fixture.Tolerating("taintkeeper.io/maintenance"))
	s.run("worker-2", "debug-shell")
	s.run("spare-1", "tracer", fixture.ToleratingFor("debug:NoExecute", 750_000))
	s.run("gpu-1", "trainer-0", managed, fixture.Tolerating("dedicated=gpu:NoSchedule"), fixture.Requiring("pool", "gpu"))
	s.wait("trainer-1", "0/7 nodes are available", fixture.Requiring("pool", "gpu"), fixture.Tolerating("dedicated=GPU:NoSchedule"))
	s.wait("hungry", "0/7 nodes are available: 2 Insufficient memory, 5 node(s) had untolerated taint(s).")
	s.wait("lost", "0/7 nodes are available: 7 node(s) didn't match Pod's node affinity/selector.", fixture.Requiring("pool", "arm"))
	s.budget("db", 2, 2)
	s.budget("web", 4, 3)
	s.add(fixture.Deployment("shop", "old", 1, fixture.Tolerating("old-pool:NoSchedule")))

	patch := s.window("patch-workers", "Weekly kernel patches", v1alpha1.Schedule{Cron: "0 22 * * SAT", TimeZone: "Europe/Berlin", Duration: "6h"})
	patch.Status.Phase, patch.Status.NextStart = v1alpha1.WindowScheduled, v1alpha1.NewTime(now.Add(90*time.Hour))
	patch.Status.Nodes = v1alpha1.WindowNodeCounts{Total: 3, Done: 3}
	patch.Status.History = []v1alpha1.RunReport{{StartTime: *v1alpha1.NewTime(now.Add(-78 * time.Hour)), EndTime: *v1alpha1.NewTime(now), Result: v1alpha1.RunSucceeded, Message: "3 of 3 nodes done"}}
	condition.Observe(&patch.Status.Observed, 1, now).SetHealth(condition.Ready("Scheduled", "Opens at 2027-03-06T21:00:00Z"))
	s.window("firmware", "BIOS update", v1alpha1.Schedule{StartTime: v1alpha1.NewTime(now.Add(93 * time.Hour)), Duration: "12h"})
	s.add(&v1alpha1.TaintPolicy{Name: v1alpha1.TaintPolicyName, Spec: v1alpha1.TaintPolicySpec{Blackouts: []v1alpha1.Blackout{{
		StartTime: *v1alpha1.NewTime(now.Add(213 * time.Hour)), EndTime: *v1alpha1.NewTime(now.Add(285 * time.Hour)), Reason: "Spring sale",
	}}}})
	return s
}
