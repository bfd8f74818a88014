package promises

import (
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/cluster"
)

// judgeOwnership checks what a write took off a node and put on it, and returns what is the operator's afterwards.
// That goes by who was seen to add each thing, not by what the ledger claims.
func (j *judge) judgeOwnership(w nodeWrite, ours sets.Set[thing]) sets.Set[thing] {
	before, after := w.before.things(), w.after.things()
	if w.before.unreadable && (!before.Equal(after) || w.before.ledgerText() != w.after.ledgerText()) {
		j.breach(OnlyOurs, w.at, "%s: changed although its ledger is unreadable or of a newer release", w.after.Name)
	}
	for t := range before.Difference(after).Difference(ours) {
		if !j.adopted(w, t) && !j.stale(w, t) {
			j.breach(OnlyOurs, w.at, "%s: removed %s, which the operator did not add, no lease adopts and no rule has due", w.after.Name, t)
		}
	}
	ours = ours.Clone()
	if w.before.ledgerText() != w.after.ledgerText() {
		// Until now, one that was taken off and put back by hand could not be told from the original.
		ours = ours.Intersection(after)
	}
	for t := range after {
		if !before.Has(t) && !j.askedFor(w, t) {
			j.breach(OnlyOurs, w.at, "%s: added %s, which no lease there asks for", w.after.Name, t)
		}
		if !before.Has(t) || (w.after.recorded().Has(t) && j.adopted(w, t)) {
			ours.Insert(t)
		}
	}
	return ours
}

// askedFor accepts any version of a lease, since one whose edit waits for a slot keeps what it had.
func (j *judge) askedFor(w nodeWrite, t thing) bool {
	return slices.ContainsFunc(w.after.ledger.Holds, func(h hold) bool {
		if t != cordon && t.kind != taintKind {
			return h.Window != ""
		}
		return slices.ContainsFunc(j.leases.versions[h.Name], func(v version[lease]) bool { return v.object != nil && declares(v.object, t) })
	})
}

func (j *judge) adopted(w nodeWrite, t thing) bool {
	return slices.ContainsFunc(slices.Concat(w.before.ledger.Holds, w.after.ledger.Holds), func(h hold) bool {
		return j.leases.anyInView(h.Name, w.act, func(l *lease) bool {
			return l.Spec.AdoptionPolicy == v1alpha1.AdoptIfPresent && declares(l, t)
		})
	})
}

// stale reports whether a clean-up rule has the taint due.
func (j *judge) stale(w nodeWrite, t thing) bool {
	if t.kind != taintKind {
		return false
	}
	var arrived time.Time
	for _, v := range slices.Backward(j.nodes.versions[w.after.Name]) {
		if v.revision >= w.revision {
			continue
		}
		if v.object == nil || !v.object.things().Has(t) {
			break
		}
		arrived = v.seen
	}
	return j.policyAllows(w.act, func(policy *v1alpha1.TaintPolicy) bool {
		return !names(policy.Spec.ExpectedTaints, t.key) && slices.ContainsFunc(policy.Spec.StaleTaints, func(rule v1alpha1.CleanupRule) bool {
			// We may have heard of the taint later than the operator did.
			due := arrived.Add(rule.OlderThan.Or(0) - j.lag)
			return rule.Action == v1alpha1.CleanupRemove && names(rule.Keys, t.key) && !w.at.Before(due)
		})
	})
}

func names(patterns []v1alpha1.KeyPattern, key string) bool {
	return slices.ContainsFunc(patterns, func(pattern v1alpha1.KeyPattern) bool {
		prefix, open := strings.CutSuffix(string(pattern), "*")
		return key == prefix || (open && strings.HasPrefix(key, prefix))
	})
}

// judgeWorkloadEdit checks that no workload is edited without a rule that says so.
func (j *judge) judgeWorkloadEdit(r cluster.Request) {
	if !r.Succeeded() || (r.Group != "apps" && r.Resource != "cronjobs") {
		return
	}
	if !j.policyAllows(j.actAt(r.Time, latest), func(policy *v1alpha1.TaintPolicy) bool {
		return slices.ContainsFunc(policy.Spec.OrphanedTolerations, func(rule v1alpha1.TolerationCleanupRule) bool {
			return rule.Action == v1alpha1.CleanupRemove
		})
	}) {
		j.breach(OnlyOurs, r.Time, "%s, with no clean-up rule in force", r)
	}
}
