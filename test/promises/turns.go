package promises

import (
	"encoding/json"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
)

// turn is the part of a window's lease that says how far its node has come.
type turn struct {
	window               string
	Node, Stage, Failure string
	Run                  time.Time
}

// readTurn returns false for a lease that is no window's, and for one whose drain was given up, which uses no slot.
func readTurn(l *lease) (t turn, inHand bool) {
	err := json.Unmarshal([]byte(l.Annotations[v1alpha1.TurnAnnotation]), &t)
	t.window = l.Labels[v1alpha1.WindowLabel]
	return t, err == nil && t.window != "" && (t.Stage != string(v1alpha1.StageDraining) || t.Failure == "")
}

// judgeTurns checks each lease that the operator made for a window.
func (j *judge) judgeTurns() {
	for _, versions := range j.leases.versions {
		for i, v := range versions {
			if i == 0 || versions[i-1].object != nil || v.requested.IsZero() {
				continue
			}
			if t, inHand := readTurn(v.object); inHand {
				a := j.actAt(v.requested, v.revision)
				j.judgeRollout(t, a)
				j.judgeRepeat(t, a)
			}
		}
	}
}

func (j *judge) judgeRollout(t turn, a act) {
	inHand := sets.New[string]()
	for _, l := range j.leases.allAt(a.revision) {
		if other, counts := readTurn(l); counts && other.window == t.window && j.nodes.at(other.Node, a.revision) != nil {
			inHand.Insert(other.Node)
		}
	}
	outOfService := func(n *node) bool { return n.down() || n.Spec.Unschedulable }
	if !j.windows.anyInView(t.window, a, func(w *v1alpha1.MaintenanceWindow) bool {
		selected := func(n *node) bool { return selects(w.Spec.NodeSelection, n) }
		out := inHand.Clone()
		// A node that is out of service already can still have its turn.
		if !j.nodes.anyInView(t.Node, a, func(n *node) bool { return outOfService(n) || len(n.ledger.Holds) > 0 }) {
			for name := range j.nodes.versions {
				if j.nodes.allInView(name, a, func(n *node) bool { return selected(n) && outOfService(n) }) {
					out.Insert(name)
				}
			}
		}
		return out.Len() <= scaled(w.Spec.Rollout.MaxUnavailable, "1", j.count(a, selected))
	}) {
		j.breach(InsideTheLines, a.at, "%s: given its turn beyond the limit of window %s, which has %v in hand", t.Node, t.window, sets.List(inHand))
	}
}

// judgeRepeat checks that a node has one turn in a run, however often the operator starts again.
func (j *judge) judgeRepeat(t turn, a act) {
	type record struct {
		Window string
		Run    time.Time
	}
	var records []record
	n := j.nodes.at(t.Node, a.revision)
	if n == nil || json.Unmarshal([]byte(n.Annotations[v1alpha1.MaintainedAnnotation]), &records) != nil {
		return
	}
	if slices.ContainsFunc(records, func(r record) bool { return r.Window == t.window && r.Run.Equal(t.Run) }) {
		j.breach(SafeToDie, a.at, "%s: given a second turn in one run of window %s", t.Node, t.window)
	}
}
