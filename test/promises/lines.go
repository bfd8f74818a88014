package promises

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
)

// judgeBeginnings checks each hold that a write begins, or makes evict or cordon. Slots has the nodes that were
// given a place under the cluster's limit and still use it.
func (j *judge) judgeBeginnings(w nodeWrite, slots sets.Set[types.UID]) {
	var disrupting []hold
	for _, h := range w.after.ledger.Holds {
		old, held := w.before.hold(h.Name)
		if !held {
			j.verdict.Begun++
			j.judgeTerm(w, h)
			j.judgeOwnLimit(w, h)
		}
		// A permanent lease takes the nodes that join its pool, whatever the limits.
		if h.disrupts() && !old.disrupts() && !h.Until.IsZero() {
			disrupting = append(disrupting, h)
		}
	}
	// A node that is shared, or down, needs no slot.
	if len(disrupting) == 0 || w.before.occupied() || j.nodes.anyInView(w.after.Name, w.act, (*node).down) {
		return
	}
	others := j.occupiedBeside(w, slots)
	j.judgeControlPlane(w, others)
	if !slices.ContainsFunc(disrupting, func(h hold) bool {
		return j.leases.anyInView(h.Name, w.act, func(l *lease) bool { return l.Spec.MaxNodes != nil })
	}) {
		slots.Insert(w.after.UID)
		j.judgeBlastRadius(w, others)
	}
}

// judgeTerm goes by the ledger's time of the decision, which judgeClocks ties to the write, and so is exact.
func (j *judge) judgeTerm(w nodeWrite, h hold) {
	// The ledger rounds up to a millisecond.
	decided := []time.Time{h.Since.Add(-time.Millisecond), h.Since}
	inTerm := j.running(w.act) && j.leases.anyInView(h.Name, w.act, func(l *lease) bool {
		return !paused(l) && covers(l, w.before) && started(l, decided[1]) && !expired(l, decided[0])
	})
	if !inTerm {
		j.breach(InsideTheLines, w.at, "%s: begun for lease %s, which is absent, paused, out of its term or not for this node", w.after.Name, h.Name)
	}
	if h.Window != "" && j.madeByOperator(h.Name) && !slices.ContainsFunc(decided, func(at time.Time) bool { return j.windowOpen(h.Window, w.act, at) }) {
		j.breach(InsideTheLines, w.at, "%s: begun while window %s is absent, paused, closed or blacked out", w.after.Name, h.Window)
	}
}

func (j *judge) madeByOperator(name string) bool {
	return slices.ContainsFunc(j.leases.versions[name], func(v version[lease]) bool {
		return v.object != nil && v.object.Annotations[v1alpha1.TurnAnnotation] != "" && !v.requested.IsZero()
	})
}

func (j *judge) windowOpen(name string, a act, at time.Time) bool {
	return j.windows.anyInView(name, a, func(w *v1alpha1.MaintenanceWindow) bool {
		return w.DeletionTimestamp == nil && !paused(w) && isOpen(w, at)
	}) &&
		j.policyAllows(a, func(policy *v1alpha1.TaintPolicy) bool { return !blackedOut(policy.Spec.Blackouts, at) })
}

// count returns how many nodes match in some state in view.
func (j *judge) count(a act, matches func(*node) bool) (count int) {
	for name := range j.nodes.versions {
		if j.nodes.anyInView(name, a, matches) {
			count++
		}
	}
	return count
}

func (j *judge) clusterSize(a act) int { return j.count(a, func(*node) bool { return true }) }

func (j *judge) judgeOwnLimit(w nodeWrite, h hold) {
	up := func(n *node) bool { return !j.nodes.anyInView(n.Name, w.act, (*node).down) }
	if h.Until.IsZero() || !up(w.after) {
		return
	}
	held := slices.DeleteFunc(j.nodes.allAt(w.revision), func(n *node) bool {
		// A node that the lease no longer wants is on its way out.
		_, held := n.hold(h.Name)
		return !held || !up(n) || !j.leases.allInView(h.Name, w.act, func(l *lease) bool { return covers(l, n) })
	})
	size := j.clusterSize(w.act)
	if len(held) > 1 && !j.leases.anyInView(h.Name, w.act, func(l *lease) bool { return len(held) <= scaled(l.Spec.MaxNodes, "100%", size) }) {
		j.breach(InsideTheLines, w.at, "%s: begun for lease %s, which then holds %d nodes, more than its maxNodes", w.after.Name, h.Name, len(held))
	}
}

// occupiedBeside returns the other nodes that count against a write. The operator's own grants count from the very
// revision that stored them. Those that came by a slot in another way count once the operator must have seen it.
func (j *judge) occupiedBeside(w nodeWrite, slots sets.Set[types.UID]) []*node {
	return slices.DeleteFunc(j.nodes.allAt(w.revision), func(n *node) bool {
		counts := slots.Has(n.UID) || (n.counts() && j.nodes.allInView(n.Name, w.act, (*node).counts))
		return n.Name == w.after.Name || !counts
	})
}

func (j *judge) judgeBlastRadius(w nodeWrite, others []*node) {
	size := j.clusterSize(w.act)
	if !j.policyAllows(w.act, func(policy *v1alpha1.TaintPolicy) bool {
		return len(others) < scaled(policy.Spec.MaxUnavailable, "33%", size)
	}) && j.running(w.act) {
		j.breach(InsideTheLines, w.at, "%s: begun beside %v, which is more than maxUnavailable allows of %d nodes", w.after.Name, namesOf(others), size)
	}
}

func (j *judge) judgeControlPlane(w nodeWrite, others []*node) {
	if !w.before.controlPlane() {
		return
	}
	for _, n := range j.nodes.allAt(w.revision) {
		down := n.down() && j.nodes.allInView(n.Name, w.act, (*node).down)
		if n.Name != w.after.Name && n.controlPlane() && (down || slices.Contains(others, n)) {
			j.breach(InsideTheLines, w.at, "%s: begun while control-plane node %s is held or down", w.after.Name, n.Name)
		}
	}
}

func namesOf(all []*node) []string {
	names := make([]string, len(all))
	for i, n := range all {
		names[i] = n.Name
	}
	slices.Sort(names)
	return names
}
