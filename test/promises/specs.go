package promises

import (
	"cmp"
	"slices"
	"time"

	cron "github.com/netresearch/go-cron"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
)

// What the objects ask for, read afresh from their documentation.

type lease = v1alpha1.NodeTaintLease

func flagged(object metav1.Object, annotation string) bool {
	value, found := object.GetAnnotations()[annotation]
	return found && value != "false"
}

func paused(object metav1.Object) bool { return flagged(object, v1alpha1.PausedAnnotation) }

func selects(selection v1alpha1.NodeSelection, n *node) bool {
	selector, err := metav1.LabelSelectorAsSelector(selection.NodeSelector.LabelSelector())
	return slices.Contains(selection.NodeNames, n.Name) || (err == nil && selector.Matches(labels.Set(n.Labels)))
}

func covers(l *lease, n *node) bool {
	return selects(l.Spec.NodeSelection, n) && (l.Spec.Permanent || !flagged(n, v1alpha1.ExemptAnnotation))
}

func started(l *lease, at time.Time) bool { return !at.Before(l.Spec.StartTime.Get()) }

func expired(l *lease, at time.Time) bool {
	end := l.Spec.ExpirationTime.Get()
	if l.Spec.Duration != "" {
		end = cmp.Or(l.Spec.StartTime.Get(), l.CreationTimestamp.Time).Add(l.Spec.Duration.Or(0))
	}
	return !l.Spec.Permanent && !at.Before(end)
}

// lapsed reports whether the lease has let go of its nodes by that time.
func lapsed(l *lease, at time.Time) bool {
	return expired(l, at) && l.Spec.OnExpiry != v1alpha1.ExpiryHold
}

// declares reports whether the lease asks for this taint or for the cordon.
func declares(l *lease, t thing) bool {
	return (t == cordon && l.Spec.Cordon) || (t.kind == taintKind &&
		slices.ContainsFunc(l.Spec.Taints, func(declared v1alpha1.Taint) bool { return standsFor(t.taint(), declared.Core()) }))
}

func evictionOf(l *lease) v1alpha1.Eviction { return *cmp.Or(l.Spec.Eviction, &v1alpha1.Eviction{}) }

// scaled turns a number or a percentage into nodes: rounded down, and at least one.
func scaled(count *v1alpha1.NodeCount, fallback string, total int) int {
	value := intstr.Parse(fallback)
	if count != nil {
		value = count.IntOrString
	}
	nodes, _ := intstr.GetScaledValueFromIntOrPercent(&value, total, false) // The schema admits nothing else.
	return max(nodes, 1)
}

func blackedOut(blackouts []v1alpha1.Blackout, at time.Time) bool {
	return slices.ContainsFunc(blackouts, func(b v1alpha1.Blackout) bool {
		return !at.Before(b.StartTime.Get()) && at.Before(b.EndTime.Get())
	})
}

func isOpen(w *v1alpha1.MaintenanceWindow, at time.Time) bool {
	schedule, length := w.Spec.Schedule, w.Spec.Schedule.Duration.Or(0)
	start := schedule.StartTime.Get()
	if schedule.Cron != "" {
		fields := cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.DowNth | cron.DowLast | cron.DomL | cron.DowOrDom
		parsed, err := cron.MustNewParser(fields).Parse("CRON_TZ=" + schedule.TimeZone + " " + schedule.Cron)
		if err != nil {
			return false
		}
		start = parsed.Next(at.Add(-length))
	}
	return !at.Before(start) && at.Before(start.Add(length)) && !blackedOut(w.Spec.Blackouts, at)
}

func controllerKind(pod *corev1.Pod) string {
	return cmp.Or(metav1.GetControllerOf(pod), &metav1.OwnerReference{}).Kind
}
