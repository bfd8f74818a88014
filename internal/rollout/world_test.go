package rollout_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/hold"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
	"github.com/taintkeeper/taintkeeper/internal/rollout"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

const (
	day  = 24 * time.Hour
	week = 7 * day
)

const (
	done  = v1alpha1.DoneAnnotation
	retry = v1alpha1.RetryAnnotation
	skip  = v1alpha1.SkipAnnotation
)

// saturday is when the tests' windows first open, for six hours.
var saturday = time.Date(2030, time.January, 5, 22, 0, 0, 0, time.UTC)

// world is a cluster in memory, with the real node planner, in which time passes only when a test says so.
type world struct {
	*WithT
	now     time.Time
	nodes   map[string]*corev1.Node
	leases  map[string]*v1alpha1.NodeTaintLease
	windows map[string]*v1alpha1.MaintenanceWindow
	jobs    rollout.Jobs
	gates   rollout.Gates
	// paused stands for the TaintPolicy's pause.
	paused bool
	// stuck nodes do not drain, refused ones are kept from their leases by the cluster's limits,
	// and sick ones lack a DaemonSet pod.
	stuck, refused, sick sets.Set[string]

	// begun lists the nodes in the order in which they got a lease.
	begun []string
}

func newWorld(g *WithT, workers int) *world {
	w := &world{
		WithT: g, now: saturday, nodes: map[string]*corev1.Node{}, leases: map[string]*v1alpha1.NodeTaintLease{},
		windows: map[string]*v1alpha1.MaintenanceWindow{}, stuck: sets.New[string](), refused: sets.New[string](), sick: sets.New[string](),
		jobs: rollout.Jobs{Known: true, Namespace: "work", ByName: map[string]*batchv1.Job{},
			Templates: map[string]*batchv1.CronJob{"patch": fixture.CronJob("work", "patch")}},
	}
	for i := range workers {
		w.addNode(fmt.Sprint("n", i+1))
	}
	return w
}

// rolling returns a settled world of two nodes, in which the window "patch" has opened.
func rolling(t *testing.T, doneWhen v1alpha1.DoneWhen, options ...fixture.WindowOption) *world {
	w := newWorld(NewWithT(t), 2)
	w.addWindow("patch", doneWhen, options...)
	w.settle()
	return w
}

func (w *world) addNode(name string, options ...fixture.NodeOption) {
	node := fixture.Node(name, options...)
	node.UID, node.CreationTimestamp = types.UID(fmt.Sprint(name, w.now)), metav1.NewTime(w.now)
	w.nodes[name] = node
	w.setReady(name, true)
}

func (w *world) setReady(name string, ready bool) {
	status := map[bool]corev1.ConditionStatus{true: corev1.ConditionTrue, false: corev1.ConditionFalse}[ready]
	w.nodes[name].Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: status, LastTransitionTime: metav1.NewTime(w.now)}}
}

// addWindow adds a weekly window over every node.
func (w *world) addWindow(name string, doneWhen v1alpha1.DoneWhen, options ...fixture.WindowOption) *v1alpha1.MaintenanceWindow {
	defaults := []fixture.WindowOption{fixture.Over(corev1.LabelOSStable, "linux"), fixture.OpenEvery("0 22 * * SAT", "UTC", "6h")}
	window := fixture.Window(name, nil, doneWhen, append(defaults, options...)...)
	window.Generation, window.CreationTimestamp = 1, metav1.NewTime(w.now)
	w.windows[name] = window
	return window
}

func (w *world) input(name string) rollout.Input {
	in := rollout.Input{Cluster: rollout.NewCluster(), Name: name, Now: w.now, Gates: w.gates, Jobs: w.jobs, Daemons: map[string]rollout.Daemons{}}
	in.PolicyPaused = w.paused
	for name, lease := range w.leases {
		in.SetLease(name, lease)
	}
	for name, node := range w.nodes {
		in.SetNode(name, ledger.Read(node))
		in.Daemons[name] = rollout.Daemons{Known: true}
	}
	for name := range w.sick {
		in.Daemons[name] = rollout.Daemons{Known: true, Missing: []string{"system/agent"}}
	}
	for name, window := range w.windows {
		in.SetWindow(name, rollout.Parse(window, nil))
	}
	return in
}

// writes decides for one window, and returns the writes in the order in which the controller makes them.
func (w *world) writes(name string) (writes []func()) {
	in := w.input(name)
	plan := rollout.Decide(in)
	for _, job := range plan.StopJobs {
		writes = append(writes, func() { delete(w.jobs.ByName, job.Name) })
	}
	for _, step := range plan.Steps {
		writes = append(writes, w.writesOf(in, step)...)
	}
	for _, l := range plan.Begin {
		writes = append(writes, func() {
			w.Expect(w.leases).NotTo(HaveKey(l.Name))
			w.begun = append(w.begun, l.Spec.NodeNames[0])
			l.UID, l.CreationTimestamp = types.UID(fmt.Sprint(len(w.begun))), metav1.NewTime(w.now)
			w.leases[l.Name] = l
		})
	}
	if window := w.windows[name]; window != nil && !equality.Semantic.DeepEqual(window.Status, plan.Status) {
		writes = append(writes, func() { window.Status = plan.Status })
	}
	return writes
}

func (w *world) writesOf(in rollout.Input, step rollout.Step) (writes []func()) {
	l, node := step.Turn.Lease, step.Turn.Node
	if step.Record != nil {
		text, err := in.Nodes[node].RecordsWith(*step.Record, in.Windows)
		w.Expect(err).NotTo(HaveOccurred())
		writes = append(writes, func() { fixture.NodeAnnotation(v1alpha1.MaintainedAnnotation, text)(w.nodes[node]) })
	}
	if step.Delete {
		writes = append(writes, func() { delete(w.leases, l.Name) })
	} else if step.Update != nil {
		writes = append(writes, func() { w.leases[l.Name] = step.Update })
	}
	if step.StartJob {
		job := step.Next.NewJob(l, w.jobs.Templates[step.Next.Work.CronJobName])
		writes = append(writes, func() { w.jobs.ByName[job.Name] = job })
	}
	return writes
}

func apply(writes []func()) {
	for _, write := range writes {
		write()
	}
}

// writeNode plays the node writer and the evictor for one write, and reports whether there was one.
func (w *world) writeNode(name string) bool {
	in := hold.Input{Node: ledger.Read(w.nodes[name]), Granted: sets.New[string]()}
	in.Progress.Basis = hold.BasisOf(in.Node)
	for _, l := range w.leases {
		if l.Spec.NodeNames[0] != name {
			continue
		}
		in.Leases = append(in.Leases, lease.Parse(l, nil))
		if !w.refused.Has(name) {
			in.Granted.Insert(l.Name)
		}
		if !w.stuck.Has(name) {
			in.Progress.Drained = append(in.Progress.Drained, l.Name)
		}
	}
	plan, err := hold.Make(in, w.now)
	w.Expect(err).NotTo(HaveOccurred())
	w.nodes[name] = plan.Node
	return plan.Changed
}

// settle runs every loop until none has anything to write.
func (w *world) settle() {
	for range 1000 {
		names, changed := sets.KeySet(w.windows), false
		for _, l := range w.leases {
			names.Insert(l.Labels[v1alpha1.WindowLabel])
		}
		for _, name := range sets.List(names) {
			writes := w.writes(name)
			apply(writes)
			changed = changed || len(writes) > 0
		}
		for name := range w.nodes {
			changed = w.writeNode(name) || changed
		}
		if !changed {
			return
		}
	}
	w.Fail("the writes never stop")
}

func (w *world) pass(length time.Duration) {
	w.now = w.now.Add(length)
	w.settle()
}

// signal annotates the node's lease in the window "patch".
func (w *world) signal(node, annotation string) {
	w.leases[rollout.LeaseName("patch", node)].Annotations[annotation] = "true"
	w.settle()
}

func (w *world) timeDrainOut(node string) {
	w.leases[rollout.LeaseName("patch", node)].Status.Blockers = []v1alpha1.Blocker{{Node: node, Message: "pod db-0 waits", TimedOut: true}}
	w.settle()
}

func (w *world) endJobs(how batchv1.JobConditionType) {
	for _, job := range w.jobs.ByName {
		if len(job.Status.Conditions) == 0 {
			job.Status.Conditions = []batchv1.JobCondition{{Type: how, Status: corev1.ConditionTrue, LastTransitionTime: metav1.NewTime(w.now)}}
		}
	}
	w.settle()
}

func (w *world) held() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(w.nodes)) {
		if len(ledger.Read(w.nodes[name]).Ledger.Holds) > 0 {
			names = append(names, name)
		}
	}
	return names
}

func (w *world) down(name string) bool { return nodes.Down(w.nodes[name]) }

func (w *world) status() v1alpha1.MaintenanceWindowStatus { return w.windows["patch"].Status }

func (w *world) message() string {
	return meta.FindStatusCondition(w.status().Conditions, v1alpha1.ConditionReady).Message
}

// history returns the results, oldest first.
func (w *world) history() (results []v1alpha1.RunResult) {
	for _, entry := range slices.Backward(w.status().History) {
		results = append(results, entry.Result)
	}
	return results
}
