package preview

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/limit"
	"github.com/taintkeeper/taintkeeper/internal/phrase"
	"github.com/taintkeeper/taintkeeper/internal/placement"
	"github.com/taintkeeper/taintkeeper/internal/rollout"
	"github.com/taintkeeper/taintkeeper/internal/schedule"
	"github.com/taintkeeper/taintkeeper/internal/when"
)

// Window previews the next opening of a window. Each node's pods are judged as if its turn came first, since nobody
// knows where the scheduler will put those that move before it.
func (c *Cluster) Window(object *v1alpha1.MaintenanceWindow, now time.Time) Report {
	w := c.storeWindow(object.DeepCopy(), now)
	r := Report{Kind: "MaintenanceWindow", Name: w.Name, Carries: Carries(w.Taints(), true), Nodes: []string{}}
	opening, err := NextOpening(w, now)
	if err != nil {
		r.Obstacles = []string{err.Error()}
		return r
	}
	r.Start, r.End = opening.Start, opening.End
	at := when.Later(now, opening.Start)
	before := c.nodesAt(at, now)
	refuges := placement.NewIndex(before)
	for _, turn := range turns(&r, w, before) {
		node := turn.Node
		l := c.TurnLease(w, node, opening, at)
		taken, obstacles := c.Take(node, l, at)
		r.Nodes, r.Obstacles = append(r.Nodes, node.Name), append(r.Obstacles, obstacles...)
		r.Pods = append(r.Pods, c.empty(taken, l, at, func(pod *corev1.Pod) bool { return refuges.FitsBesides(pod, node.Node) })...)
	}
	c.begin(&r, w, before, at)
	return r
}

// NextOpening returns the opening that the window is in, or else its next.
func NextOpening(w *rollout.Window, now time.Time) (schedule.Opening, error) {
	if w.Invalid != nil {
		return schedule.Opening{}, w.Invalid
	}
	if opening, open := w.Schedule.At(now); open {
		return opening, nil
	}
	if opening, found := w.Schedule.Next(now); found {
		return opening, nil
	}
	return schedule.Opening{}, fmt.Errorf("window %s will not open again; change spec.schedule", w.Name)
}

// TurnLease returns the lease that the window would make for the node.
func (c *Cluster) TurnLease(w *rollout.Window, node *ledger.Node, opening schedule.Opening, at time.Time) *lease.Lease {
	object := w.NewLease(rollout.ReadNode(node), at, opening.End, at)
	object.CreationTimestamp = metav1.NewTime(at)
	return lease.Parse(object, c.Policy)
}

func (c *Cluster) storeWindow(object *v1alpha1.MaintenanceWindow, now time.Time) *rollout.Window {
	live, exists := takeOut(&c.Windows, func(w v1alpha1.MaintenanceWindow) bool { return w.Name == object.Name })
	object.CreationTimestamp, object.Status = metav1.NewTime(now), live.Status
	if exists {
		inherit(object, &live)
	}
	c.Windows = append(c.Windows, *object)
	return rollout.Parse(object, c.Policy)
}

// turns returns the window's nodes in their order.
func turns(r *Report, w *rollout.Window, all []*ledger.Node) []*rollout.Node {
	var selected []*rollout.Node
	var exempt, finished []string
	missing := sets.New(w.Spec.NodeNames...)
	for _, node := range all {
		missing.Delete(node.Name)
		switch read, run := rollout.ReadNode(node), w.Status.Run; {
		case !w.Nodes.Matches(node.Node):
		case v1alpha1.IsExempt(node):
			exempt = append(exempt, node.Name)
		case run != nil && run.EndTime == nil && read.Record(w.Name).Run.Equal(run.StartTime.Get()):
			finished = append(finished, node.Name)
		default:
			selected = append(selected, read)
		}
	}
	slices.SortFunc(selected, w.CompareTurns)
	r.Notes = append(r.Notes, fmt.Sprintf("in that order, %s at a time; the work ends by doneWhen: %s",
		phrase.Count(w.Limit(len(selected)+len(exempt)+len(finished)), "node"), w.Spec.Work.DoneWhen))
	if len(finished) > 0 {
		r.Notes = append(r.Notes, "done already in the run that is under way: "+phrase.Some(finished, 5))
	}
	r.noteAbsent(exempt, sets.List(missing))
	return selected
}

// begin asks the roll itself which nodes it would begin with, and the limits whether it could have them.
func (c *Cluster) begin(r *Report, w *rollout.Window, all []*ledger.Node, at time.Time) {
	plan := rollout.Decide(rollout.Input{
		Cluster: c.rolls(all), Name: w.Name, Now: at, Gates: rollout.Gates{State: rollout.GatesOpen},
		Jobs: rollout.Jobs{Known: true, Templates: c.CronJobs, Namespace: c.Home.WorkNamespace},
	})
	if len(w.Spec.Gates) > 0 {
		r.Notes = append(r.Notes, "the gates are taken to be open: only the operator can ask them")
	}
	switch ready := meta.FindStatusCondition(plan.Status.Conditions, v1alpha1.ConditionReady); {
	case len(plan.Begin) > 0:
	case plan.Status.Phase == v1alpha1.WindowRolling || plan.Status.Phase == v1alpha1.WindowScheduled || plan.Status.Phase == v1alpha1.WindowCompleted:
		r.Notes = append(r.Notes, "no node would begin: "+ready.Message)
	default:
		r.Obstacles = append(r.Obstacles, "no node would begin: "+ready.Message)
	}
	leases := slices.Clone(c.Leases)
	for _, object := range plan.Begin {
		object.CreationTimestamp = metav1.NewTime(at)
		leases = append(leases, lease.Parse(object, c.Policy))
	}
	verdicts := limit.Decide(limit.Cluster{Nodes: all, Leases: leases, Policy: c.Policy}, at)
	for _, object := range plan.Begin {
		if verdict := verdicts[object.Name]; !verdict.Passed() {
			r.Obstacles = append(r.Obstacles, object.Spec.NodeNames[0]+" would be "+verdict.Refusal.Message)
			return
		}
	}
}

func (c *Cluster) rolls(all []*ledger.Node) *rollout.Cluster {
	cluster := rollout.NewCluster()
	for i := range c.Windows {
		cluster.SetWindow(c.Windows[i].Name, rollout.Parse(&c.Windows[i], c.Policy))
	}
	for _, node := range all {
		cluster.SetNode(node.Name, node)
	}
	for _, l := range c.Leases {
		cluster.SetLease(l.Name, l.NodeTaintLease)
	}
	return cluster
}
