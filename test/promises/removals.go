package promises

import (
	"math"
	"slices"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/cluster"
)

// warrant is a lease's right to remove a pod from a moment on.
type warrant struct {
	lease *lease
	due   time.Time
}

// judgeRemoval checks a request to evict or delete a pod, whatever the answer was.
// An eviction cannot break a budget, since the API server would refuse it.
func (j *judge) judgeRemoval(r cluster.Request) {
	direct := r.Is("delete", pods)
	if !direct && !r.Is("create", "pods/eviction") {
		return
	}
	j.verdict.Removals++
	a := j.actAt(r.Time, latest)
	var warrants []warrant
	for _, pod := range j.statesOf(r, a) {
		warrants = append(warrants, j.warrants(pod, a)...)
	}
	if len(warrants) == 0 {
		j.breach(NeverEarly, r.Time, "%s, but no lease in force has closed its node and wants it gone", r)
		return
	}
	if first := slices.MinFunc(warrants, func(a, b warrant) int { return a.due.Compare(b.due) }); r.Time.Before(first.due) {
		j.breach(NeverEarly, r.Time, "%s, %s before its time under lease %s", r, first.due.Sub(r.Time), first.lease.Name)
		return
	}
	if direct && !slices.ContainsFunc(warrants, func(w warrant) bool { return w.mayDelete(r.Time) }) {
		j.breach(BudgetsHold, r.Time, "%s, but no lease is Immediate or has timed out with onTimeout: Delete", r)
	}
}

// statesOf returns the pod that a request is for, in each state in view. One that has gone since is as it last was.
func (j *judge) statesOf(r cluster.Request, a act) []*corev1.Pod {
	name := r.Namespace + "/" + r.Name
	other := func(pod *corev1.Pod) bool { return pod == nil || (r.UID != "" && pod.UID != r.UID) }
	if states := slices.DeleteFunc(j.pods.inView(name, a), other); len(states) > 0 {
		return states
	}
	for _, v := range slices.Backward(j.pods.versions[name]) {
		if !other(v.object) {
			return []*corev1.Pod{v.object}
		}
	}
	return nil
}

func (w warrant) mayDelete(at time.Time) bool {
	eviction := evictionOf(w.lease)
	timedOut := eviction.OnTimeout == v1alpha1.TimeoutDelete && !at.Before(w.due.Add(eviction.Timeout.Or(0)))
	return !at.Before(w.due) && (eviction.Mode == v1alpha1.ModeImmediate || timedOut)
}

func (j *judge) warrants(pod *corev1.Pod, a act) (found []warrant) {
	if !j.running(a) {
		return nil
	}
	for _, n := range j.nodes.inView(pod.Spec.NodeName, a) {
		if n == nil {
			continue
		}
		for _, h := range n.ledger.Holds {
			for _, l := range j.leases.inView(h.Name, a) {
				if l == nil || paused(l) || lapsed(l, a.horizon("")) || !covers(l, n) || j.windowStopped(h, a) {
					continue
				}
				if due, leaves := deadline(pod, n, h, l); leaves {
					found = append(found, warrant{l, due})
				}
			}
		}
	}
	return found
}

// windowStopped reports whether the hold's window is paused or, before its work has begun, closed or deleted.
func (j *judge) windowStopped(h hold, a act) bool {
	if h.WorkBegun || !j.madeByOperator(h.Name) {
		return j.windows.allInView(h.Window, a, func(w *v1alpha1.MaintenanceWindow) bool { return paused(w) })
	}
	// Openings last whole seconds.
	for decided := a.at; decided.After(a.horizon("")); decided = decided.Add(-time.Second) {
		if j.windowOpen(h.Window, a, decided) {
			return false
		}
	}
	return true
}

// deadline returns when the pod must leave for a hold whose taints have closed the node.
func deadline(pod *corev1.Pod, n *node, h hold, l *lease) (due time.Time, leaves bool) {
	tolerations := pod.Spec.Tolerations
	if evictionOf(l).Mode == v1alpha1.ModeDrain {
		if controllerKind(pod) == "DaemonSet" {
			return time.Time{}, false
		}
		tolerations = slices.DeleteFunc(slices.Clone(tolerations), func(t corev1.Toleration) bool { return t.Key == "" && t.TolerationSeconds == nil })
	}
	for _, c := range h.Claims {
		if c.Effect != corev1.TaintEffectNoExecute || !n.shows(c) || !declares(l, taintThing(c.Taint)) {
			continue
		}
		from := c.Since
		if arrived := arrival(pod); arrived.After(from) {
			from = arrived
		}
		if stay, limited := tolerated(tolerations, c.Taint); limited && (!leaves || from.Add(stay).Before(due)) {
			due, leaves = from.Add(stay), true
		}
	}
	return due, leaves
}

// tolerated returns how long the first matching toleration lasts, or false if that is for ever.
func tolerated(tolerations []corev1.Toleration, taint corev1.Taint) (stay time.Duration, limited bool) {
	for _, t := range tolerations {
		if !t.ToleratesTaint(logr.Discard(), &taint, true) {
			continue
		}
		if t.TolerationSeconds == nil || *t.TolerationSeconds >= int64(math.MaxInt64/time.Second) {
			return 0, false
		}
		return time.Duration(max(*t.TolerationSeconds, 0)) * time.Second, true
	}
	return 0, true
}

// arrival returns when the pod came to its node, less any fraction of a second.
func arrival(pod *corev1.Pod) time.Time {
	for _, c := range pod.Status.Conditions {
		if c.Type == corev1.PodScheduled && c.Status == corev1.ConditionTrue && c.LastTransitionTime.After(pod.CreationTimestamp.Time) {
			return c.LastTransitionTime.Time
		}
	}
	return pod.CreationTimestamp.Time
}

// judgeClocks checks that no deadline counts from before its taint was decided on, and that none moves.
func (j *judge) judgeClocks(w nodeWrite) {
	for _, h := range w.after.ledger.Holds {
		old, _ := w.before.hold(h.Name)
		for _, c := range h.Claims {
			i := slices.IndexFunc(old.Claims, func(o claim) bool { return taintThing(o.Taint) == taintThing(c.Taint) })
			if i >= 0 && !old.Claims[i].Since.Equal(c.Since) {
				j.breach(NeverEarly, w.at, "%s: moved the clock of lease %s by %s", w.after.Name, h.Name, c.Since.Sub(old.Claims[i].Since))
			} else if i < 0 && c.Since.Before(w.horizon("")) {
				j.breach(NeverEarly, w.at, "%s: started the clock of lease %s %s before its taint", w.after.Name, h.Name, w.at.Sub(c.Since))
			}
		}
	}
}
