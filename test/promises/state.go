package promises

import (
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
)

// judgeBookkeeping checks that a successor could go on from this very write: all that is ours is in the ledger, and
// nothing else is.
func (j *judge) judgeBookkeeping(w nodeWrite, ours sets.Set[thing]) {
	things, recorded := w.after.things(), w.after.recorded()
	if w.before.things().Equal(things) && w.before.ledgerText() == w.after.ledgerText() {
		return
	}
	for t := range things.Difference(w.before.things()).Union(w.before.recorded().Intersection(things)).Difference(recorded) {
		if ours.Has(t) && !j.disowned(w, t) {
			j.breach(SafeToDie, w.at, "%s: left %s on the node and out of the ledger, so that nothing would take it off", w.after.Name, t)
		}
	}
	for t := range recorded.Difference(things) {
		j.breach(SafeToDie, w.at, "%s: put %s in the ledger and not on the node", w.after.Name, t)
	}
}

// disowned reports whether the thing was adopted, and its adopter has changed its mind.
func (j *judge) disowned(w nodeWrite, t thing) bool {
	if t == cordon {
		return w.before.ledger.Cordon == "Adopted" && w.after.ledger.Cordon == "Found"
	}
	return w.before.origin(t) == "Adopted" && w.after.origin(t) == "Found"
}

// judgeReleases checks that no node is opened under a lease that wants it still, as a new leader might.
func (j *judge) judgeReleases(w nodeWrite) {
	for _, h := range w.before.ledger.Holds {
		_, kept := w.after.hold(h.Name)
		// A taint that someone has replaced is theirs to keep, and a restored lease keeps its old end.
		displaced := slices.ContainsFunc(h.Claims, func(c claim) bool { return w.before.contests(c) })
		if kept || displaced || (!h.Until.IsZero() && !w.at.Before(h.Until)) {
			continue
		}
		if j.leases.allInView(h.Name, w.act, func(l *lease) bool {
			same := slices.ContainsFunc(h.Claims, func(c claim) bool { return declares(l, taintThing(c.Taint)) }) || (h.Cordon && l.Spec.Cordon)
			return same && string(modeOf(l, h)) == h.Mode && l.DeletionTimestamp == nil && covers(l, w.before) && started(l, w.horizon("")) && !lapsed(l, w.at)
		}) {
			j.breach(SafeToDie, w.at, "%s: released from lease %s, which still wants it", w.after.Name, h.Name)
		}
	}
}

// modeOf returns the mode in which the lease would carry out the hold.
func modeOf(l *lease, h hold) v1alpha1.EvictionMode {
	if mode := evictionOf(l).Mode; mode != "" || h.Mode == "" {
		return mode
	}
	return v1alpha1.ModeStaged
}

// Unsettled lists what the operator still owes the cluster as it stands now. However often it was killed, the list
// must become empty.
func (c *Checker) Unsettled(ctx context.Context) ([]string, error) {
	j, err := c.gather(ctx)
	if err != nil {
		return nil, err
	}
	var owed []string
	for _, n := range j.nodes.allAt(latest) {
		for _, h := range n.ledger.Holds {
			owed = append(owed, j.owedForHold(n, h)...)
		}
	}
	for _, l := range j.leases.allAt(latest) {
		owed = append(owed, j.owedForLease(l)...)
	}
	for _, w := range j.windows.allAt(latest) {
		if w.Status.ObservedGeneration != w.Generation {
			owed = append(owed, fmt.Sprintf("window %s: its status is behind", w.Name))
		}
	}
	slices.Sort(owed)
	return owed, nil
}

func (j *judge) standsStill(l *lease) bool {
	policy := j.policies.at(v1alpha1.TaintPolicyName, latest)
	return paused(l) || (policy != nil && paused(policy))
}

func (j *judge) owedForHold(n *node, h hold) (owed []string) {
	owe := func(format string, args ...any) {
		owed = append(owed, fmt.Sprintf("%s, lease %s: ", n.Name, h.Name)+fmt.Sprintf(format, args...))
	}
	l, now := j.leases.at(h.Name, latest), time.Now()
	if l != nil && j.standsStill(l) {
		return nil
	}
	if l == nil || lapsed(l, now) || !covers(l, n) {
		owe("not released")
		return owed
	}
	if (h.Cordon && !n.Spec.Unschedulable) || slices.ContainsFunc(h.Claims, func(c claim) bool { return !n.shows(c) }) {
		owe("a taint or the cordon is not put back")
	}
	for _, pod := range j.pods.allAt(latest) {
		due, leaves := deadline(pod, n, h, l)
		reported := l.Status.Pods.Blocked+l.Status.Pods.Staying > 0 || len(l.Status.Blockers) > 0
		if pod.Spec.NodeName == n.Name && isWorkload(pod) && leaves && due.Before(now) && !reported {
			owe("pod %s/%s is due, and neither gone nor reported", pod.Namespace, pod.Name)
		}
	}
	return owed
}

func (j *judge) owedForLease(l *lease) (owed []string) {
	ready, now := meta.FindStatusCondition(l.Status.Conditions, v1alpha1.ConditionReady), time.Now()
	if ready == nil || l.Status.ObservedGeneration != l.Generation {
		return []string{fmt.Sprintf("lease %s: its status is behind", l.Name)}
	}
	held := 0
	excused := meta.IsStatusConditionTrue(l.Status.Conditions, v1alpha1.ConditionStalled) || ready.Reason == "BlastRadius" || ready.Reason == "ControlPlane"
	takes := started(l, now) && !expired(l, now) && !j.standsStill(l)
	for _, n := range j.nodes.allAt(latest) {
		if _, holds := n.hold(l.Name); holds {
			held++
		} else if takes && covers(l, n) && !excused {
			owed = append(owed, fmt.Sprintf("%s, lease %s: not taken, and status says %s: %s", n.Name, l.Name, ready.Reason, ready.Message))
		}
	}
	if int(l.Status.Nodes.Held) != held {
		owed = append(owed, fmt.Sprintf("lease %s: holds %d nodes, and status says %d", l.Name, held, l.Status.Nodes.Held))
	}
	return owed
}
