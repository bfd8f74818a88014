// Package taint matches taints with tolerations as Kubernetes does.
package taint

import (
	"math"
	"slices"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
)

// Forever is the stay of a pod that never has to leave.
const Forever = time.Duration(math.MaxInt64)

// longestStay is where seconds stop fitting a Duration. Kubernetes overflows there; we read it as for ever.
const longestStay = int64(Forever / time.Second)

// Effects lists the effects that a taint can have.
var Effects = []corev1.TaintEffect{corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute}

// Tolerates reports whether the toleration matches the taint, with the Gt and Lt operators in force.
func Tolerates(toleration corev1.Toleration, taint corev1.Taint) bool {
	return toleration.ToleratesTaint(logr.Discard(), &taint, true)
}

// FirstMatch returns the index of the toleration that counts for the taint, or -1. Later matches never count.
func FirstMatch(tolerations []corev1.Toleration, taint corev1.Taint) int {
	return slices.IndexFunc(tolerations, func(t corev1.Toleration) bool { return Tolerates(t, taint) })
}

// Stay returns how long a pod with these tolerations may remain under a NoExecute taint.
func Stay(tolerations []corev1.Toleration, taint corev1.Taint) time.Duration {
	first := FirstMatch(tolerations, taint)
	if first < 0 {
		return 0
	}
	seconds := tolerations[first].TolerationSeconds
	if seconds == nil || *seconds >= longestStay {
		return Forever
	}
	return time.Duration(max(*seconds, 0)) * time.Second
}

// IsComparison reports whether the toleration uses Gt or Lt, which a cluster may have switched off.
func IsComparison(toleration corev1.Toleration) bool {
	return toleration.Operator == corev1.TolerationOpGt || toleration.Operator == corev1.TolerationOpLt
}

// Find returns the taint that has the same key and effect. A node can carry only one.
func Find(taints []corev1.Taint, like corev1.Taint) (corev1.Taint, bool) {
	for _, taint := range taints {
		if taint.MatchTaint(&like) {
			return taint, true
		}
	}
	return corev1.Taint{}, false
}

// Contains reports whether a taint with the same key, value and effect is among them.
func Contains(taints []corev1.Taint, wanted corev1.Taint) bool {
	taint, found := Find(taints, wanted)
	return found && taint.Value == wanted.Value
}

// Repels reports whether the taint keeps new pods off a node.
func Repels(taint corev1.Taint) bool {
	return taint.Effect == corev1.TaintEffectNoSchedule || taint.Effect == corev1.TaintEffectNoExecute
}
