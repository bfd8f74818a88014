package audit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/internal/taint"
	"github.com/taintkeeper/taintkeeper/internal/wellknown"
)

// toleration returns the gravest finding about one toleration, so that no two fixes ever meet on it.
func (a *Auditor) toleration(w Workload, i int) (Finding, bool) {
	for _, check := range []func(Workload, int) (Finding, bool){invalid, a.nearMiss, a.orphaned, shadowed, a.tooWide, a.strays} {
		if finding, found := check(w, i); found {
			return finding, true
		}
	}
	return Finding{}, false
}

// Describe writes a toleration on one line, in the manner of kubectl's syntax for taints.
func Describe(t corev1.Toleration) string {
	text := t.Key
	switch {
	case t.Key == "":
		text = "(any key)"
	case t.Operator == corev1.TolerationOpGt:
		text += ">" + t.Value
	case t.Operator == corev1.TolerationOpLt:
		text += "<" + t.Value
	case t.Value != "":
		text += "=" + t.Value
	}
	if t.Effect != "" {
		text += ":" + string(t.Effect)
	}
	if t.TolerationSeconds != nil {
		text += fmt.Sprintf(" for %ds", *t.TolerationSeconds)
	}
	if strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) {
		// Only a manifest that the API server would refuse has these, and they must not reach a terminal.
		return strconv.Quote(text)
	}
	return text
}

func (a *Auditor) nearMiss(w Workload, i int) (Finding, bool) {
	t := w.Tolerations()[i]
	misses := a.known.match(t).misses
	if len(misses) == 0 {
		return Finding{}, false
	}
	nearest, fix := misses[0].taint, misses[0].fix
	if len(fix.Edits) == 1 && fix.Edits[0].Field == FieldEffect && taint.FirstMatch(w.Tolerations(), nearest) >= 0 {
		// To tolerate a key under each of its effects is a habit, and no mistake.
		return Finding{}, false
	}
	fix.Sure = fix.Sure && (len(misses) == 1 || len(misses[1].fix.Edits) > len(fix.Edits))
	return Finding{
		Check:   NearMissToleration,
		Message: fmt.Sprintf("toleration %s matches nothing, but nearly matches %s", Describe(t), nearest.ToString()),
		Remedy:  fix.String(),
		Taint:   nearest.ToString(),
		Fix:     &fix,
	}, true
}

// Unmatched returns the workload's tolerations that match no known taint, not even nearly.
func (a *Auditor) Unmatched(w Workload) []corev1.Toleration {
	return slices.DeleteFunc(slices.Clone(w.Tolerations()), func(t corev1.Toleration) bool { return !a.unmatched(t) })
}

func (a *Auditor) unmatched(t corev1.Toleration) bool {
	match := a.known.match(t)
	return !match.used && len(match.misses) == 0
}

func (a *Auditor) orphaned(w Workload, i int) (Finding, bool) {
	t := w.Tolerations()[i]
	if !a.cluster.Complete || !a.unmatched(t) {
		return Finding{}, false
	}
	finding := Finding{
		Check:   OrphanedToleration,
		Message: fmt.Sprintf("toleration %s matches no taint that the cluster has or expects", Describe(t)),
		Remedy:  "remove it, or list its key in expectedTaints",
		Fix:     &Fix{Remove: true, Sure: true},
		Since:   a.cluster.Ages.OrphanSince(w.UID, t),
	}
	rule := closest(a.rules.tolerations, t.Key, a.cluster.Namespaces[w.Object.Namespace], rule{})
	due := rule.dueAt(finding.Since)
	switch {
	case w.live:
		// Nothing is kept for each pod, and no rule can edit one, so there is no age to wait for.
		finding.Remedy = "remove it from whatever makes the pod"
		return finding, true
	case w.ManagedBy != "":
		finding.Remedy = fmt.Sprintf("%s manages this: remove it at the source, as with kubectl taintkeeper audit -f DIR --fix", w.ManagedBy)
	case w.Removed.Has(t):
		finding.Remedy = "it was removed once and has been put back, so clean-up leaves it: " + finding.Remedy
	case rule.remove && w.uneditable != "":
		finding.Remedy = fmt.Sprintf("clean-up leaves it while %s: %s", w.uneditable, finding.Remedy)
	case rule.remove:
		finding.RemovalTime = due
	}
	if rule.olderThan > 0 && !reached(due, a.now) {
		finding.Check, finding.Fix.Sure, finding.NextChange = UnmatchedToleration, false, due
	}
	return finding, true
}

// Orphans returns the indexes of the workload's tolerations for which a Remove rule has fallen due.
func (a *Auditor) Orphans(w Workload) []int {
	var due []int
	for _, finding := range a.Workload(w) {
		if finding.Due(a.now) {
			due = append(due, *finding.Toleration)
		}
	}
	return due
}

// shadowed finds a toleration whose seconds never count. One that merely repeats an earlier one does no harm.
func shadowed(w Workload, i int) (Finding, bool) {
	t := w.Tolerations()[i]
	first := slices.IndexFunc(w.Tolerations()[:i], func(earlier corev1.Toleration) bool { return covers(earlier, t) })
	if first < 0 || t.Effect != corev1.TaintEffectNoExecute && t.Effect != "" || stay(w.Tolerations()[first]) == stay(t) {
		return Finding{}, false
	}
	return Finding{
		Check:   ShadowedToleration,
		Message: fmt.Sprintf("toleration %s never counts, because %s comes first", Describe(t), Describe(w.Tolerations()[first])),
		Remedy:  "move it ahead of the other, or remove one of them",
	}, true
}

// stay returns how long the toleration lets a pod remain under a NoExecute taint that it matches.
func stay(t corev1.Toleration) time.Duration {
	return taint.Stay([]corev1.Toleration{{Operator: corev1.TolerationOpExists, TolerationSeconds: t.TolerationSeconds}}, corev1.Taint{})
}

// covers reports whether the wide toleration matches every NoExecute taint that the narrow one does.
func covers(wide, narrow corev1.Toleration) bool {
	sample := corev1.Taint{Key: narrow.Key, Value: narrow.Value, Effect: corev1.TaintEffectNoExecute}
	switch {
	case narrow.Effect == "" && wide.Effect != "":
		// The narrow one still counts for the other effects.
		return false
	case taint.IsComparison(narrow) && wide.Operator == narrow.Operator && wide.Value == narrow.Value:
		wide.Operator = corev1.TolerationOpExists
	case taint.IsComparison(narrow) && wide.Operator == narrow.Operator:
	case taint.IsComparison(narrow) || narrow.Operator == corev1.TolerationOpExists:
		return wide.Operator == corev1.TolerationOpExists && taint.Tolerates(wide, sample)
	}
	return taint.Tolerates(wide, sample)
}

func (a *Auditor) tooWide(w Workload, i int) (Finding, bool) {
	t := w.Tolerations()[i]
	if t.TolerationSeconds != nil || t.Effect == corev1.TaintEffectPreferNoSchedule || !w.ordinary() {
		return Finding{}, false
	}
	if t.Key == "" {
		return Finding{
			Check:   ToleratesEverything,
			Message: fmt.Sprintf("toleration %s lets it onto nodes that are reserved, broken or being emptied", Describe(t)),
			Remedy:  "name the keys that it needs",
		}, true
	}
	if owner, _ := wellknown.OwnerOf(t.Key); owner.Purpose == wellknown.ControlPlane && !asksFor(w.Pod, "node-role.kubernetes.io/") {
		return Finding{
			Check:   ToleratesControl,
			Message: fmt.Sprintf("toleration %s lets it compete with the control plane", Describe(t)),
			Remedy:  "remove it, or select the control plane's nodes if it belongs there",
		}, true
	}
	return Finding{}, false
}

// criticalEviction finds a critical workload that leaves the moment that its node misses its heartbeats.
func criticalEviction(w Workload) []Finding {
	unreachable := corev1.Taint{Key: corev1.TaintNodeUnreachable, Effect: corev1.TaintEffectNoExecute}
	if !w.critical() || taint.Stay(w.admitted(), unreachable) > 0 {
		return nil
	}
	return []Finding{{
		Check:   CriticalEviction,
		Message: "is system-critical, yet is evicted from an unreachable node with no delay",
		Remedy:  fmt.Sprintf("make its first toleration for %s one with operator Exists and tolerationSeconds above 0", unreachable.ToString()),
		Taint:   unreachable.ToString(),
	}}
}

// admitted returns the tolerations for an unreachable node that the workload's pods end up with.
func (w Workload) admitted() []corev1.Toleration {
	all := slices.Clone(w.Tolerations())
	standard := corev1.Toleration{Key: corev1.TaintNodeUnreachable, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute}
	switch {
	case w.live:
		return all
	case w.daemon:
		// The DaemonSet controller replaces its own kind of toleration with one that lasts for ever.
		return append(slices.DeleteFunc(all, func(t corev1.Toleration) bool { return t.MatchToleration(&standard) }), standard)
	case slices.ContainsFunc(all, func(t corev1.Toleration) bool {
		return (t.Key == "" || t.Key == standard.Key) && (t.Effect == "" || t.Effect == standard.Effect)
	}):
		// The API server adds no default then, even if the value keeps that toleration from matching.
		return all
	}
	return append(all, standard)
}
