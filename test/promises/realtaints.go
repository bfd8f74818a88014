package promises

import (
	"slices"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	schedulinghelper "k8s.io/component-helpers/scheduling/corev1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/cluster"
)

// returnTime is how long the real taint must wait for the replacement of an evicted pod that could land on the node.
const returnTime = 5 * time.Second

// isWorkload reports whether the pod is one that a drain waits for.
func isWorkload(pod *corev1.Pod) bool {
	finished := pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
	work := pod.Namespace == cluster.WorkNamespace && metav1.HasLabel(pod.ObjectMeta, v1alpha1.WorkLabel)
	return !finished && !work && pod.DeletionTimestamp == nil && controllerKind(pod) != "DaemonSet" &&
		!metav1.HasAnnotation(pod.ObjectMeta, corev1.MirrorPodAnnotationKey)
}

// judgeRealTaints checks each NoExecute taint that a write adds, since Kubernetes then deletes pods past their budgets.
func (j *judge) judgeRealTaints(w nodeWrite) {
	for t := range w.after.things().Difference(w.before.things()) {
		if t.effect != corev1.TaintEffectNoExecute || j.immediate(w, t) {
			continue
		}
		j.judgeReturns(w, t.taint())
		for _, pod := range j.pods.allAt(w.revision) {
			if _, limited := tolerated(pod.Spec.Tolerations, t.taint()); pod.Spec.NodeName == w.after.Name && limited && isWorkload(pod) && j.wasThere(pod, w) {
				j.breach(BudgetsHold, w.at, "%s: wrote the real %s over pod %s/%s, and no lease is Immediate", w.after.Name, t, pod.Namespace, pod.Name)
			}
		}
	}
}

func (j *judge) immediate(w nodeWrite, t thing) bool {
	return slices.ContainsFunc(w.after.ledger.Holds, func(h hold) bool {
		return j.leases.anyInView(h.Name, w.act, func(l *lease) bool { return evictionOf(l).Mode == v1alpha1.ModeImmediate && declares(l, t) })
	})
}

// wasThere leaves out a pod that landed on the closed node so late that no read before the write need have shown it.
func (j *judge) wasThere(pod *corev1.Pod, w nodeWrite) bool {
	name := pod.Namespace + "/" + pod.Name
	there := func(p *corev1.Pod) bool { return p != nil && p.UID == pod.UID && p.Spec.NodeName == w.after.Name }
	closedAt := w.revision
	for _, v := range slices.Backward(j.nodes.versions[w.after.Name]) {
		if v.revision < w.revision && (v.object == nil || v.object.ledgerText() != w.before.ledgerText() || w.before.ledgerText() == "") {
			break
		}
		closedAt = min(closedAt, v.revision)
	}
	return there(j.pods.at(name, closedAt)) || j.pods.allInView(name, w.act, there)
}

// judgeReturns checks that a real taint does not follow so soon on an eviction that it would meet the replacement.
func (j *judge) judgeReturns(w nodeWrite, taint corev1.Taint) {
	// A write that a test held up may have been sent before a pod landed.
	sent := w.horizon("").Add(w.lag)
	for _, r := range j.writes.Since(w.at.Add(-returnTime)).Of("create", "pods/eviction") {
		claimed := slices.ContainsFunc(w.before.ledger.Holds, func(h hold) bool {
			return slices.ContainsFunc(h.Claims, func(c claim) bool { return taintThing(c.Taint) == taintThing(taint) && c.Since.Before(r.Time) })
		})
		if !claimed || !r.Succeeded() || r.Time.After(sent) {
			continue
		}
		if slices.ContainsFunc(j.statesOf(r, j.actAt(r.Time, latest)), func(pod *corev1.Pod) bool { return j.mayReturn(pod, w, taint) }) {
			j.breach(BudgetsHold, w.at, "%s: wrote the real taint %s after %s, whose replacement may land there", w.after.Name, w.at.Sub(r.Time), r)
		}
	}
}

// mayReturn reports whether a replacement of the pod could land on the node, and be deleted by the real taint.
func (j *judge) mayReturn(pod *corev1.Pod, w nodeWrite, taint corev1.Taint) bool {
	_, limited := tolerated(pod.Spec.Tolerations, taint)
	repels := func(t *corev1.Taint) bool { return t.Effect != corev1.TaintEffectPreferNoSchedule }
	sinceEviction := w.act
	sinceEviction.lag += returnTime
	return pod.Spec.NodeName == w.after.Name && limited && isWorkload(pod) && controllerKind(pod) != "" &&
		!j.nodes.anyInView(w.after.Name, sinceEviction, func(n *node) bool {
			_, closed := schedulinghelper.FindMatchingUntoleratedTaint(logr.Discard(), n.Spec.Taints, pod.Spec.Tolerations, repels, true)
			return closed || n.Spec.Unschedulable
		})
}
