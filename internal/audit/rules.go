package audit

import (
	"fmt"
	"math"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
)

// DefaultStaleAfter is the age at which a taint or cordon that no rule covers is reported as stale.
const DefaultStaleAfter = 24 * time.Hour

// rules is the policy's clean-up section, parsed.
type rules struct {
	expected            []v1alpha1.KeyPattern
	taints, tolerations []parsedRule
	fault               error
}

type parsedRule struct {
	v1alpha1.CleanupRule
	// namespaces is nil if the selector cannot be parsed.
	namespaces labels.Selector
}

// rule is what the policy says about one key.
type rule struct {
	olderThan time.Duration
	// named is false for a bare "*" and where no rule matches.
	named  bool
	remove bool
}

func newRules(policy *v1alpha1.TaintPolicy) rules {
	if policy == nil {
		return rules{}
	}
	parsed := rules{expected: policy.Spec.ExpectedTaints}
	for _, r := range policy.Spec.StaleTaints {
		parsed.taints = append(parsed.taints, parsedRule{r, labels.Everything()})
	}
	for i, r := range policy.Spec.OrphanedTolerations {
		namespaces := labels.Everything()
		if r.NamespaceSelector != nil {
			var err error
			if namespaces, err = r.NamespaceSelector.Parse(); err != nil {
				parsed.fault = fmt.Errorf("spec.orphanedTolerations[%d] removes nothing, and spares its keys in every namespace: namespaceSelector: %w", i, err)
				namespaces = nil
			}
		}
		parsed.tolerations = append(parsed.tolerations, parsedRule{r.CleanupRule, namespaces})
	}
	return parsed
}

// PolicyFault says why one of the policy's rules cannot act, if one cannot. The others still count.
func (a *Auditor) PolicyFault() error { return a.rules.fault }

func (r rules) expects(key string) bool {
	return slices.ContainsFunc(r.expected, func(p v1alpha1.KeyPattern) bool { return p.Matches(key) })
}

// closest returns the rule that names the key most closely: in full, or else by the longest prefix. The first wins a tie.
// Nil labels are those of a namespace that was not read. A rule that may or may not be for the namespace removes
// nothing, yet counts, since it may be the exception to a wider one.
func closest(among []parsedRule, key string, namespace labels.Set, otherwise rule) rule {
	best, bestScore := otherwise, 0
	for _, r := range among {
		sure := r.namespaces != nil && (r.namespaces.Empty() || namespace != nil)
		if sure && !r.namespaces.Matches(namespace) {
			continue
		}
		for _, pattern := range r.Keys {
			score := len(pattern)
			if string(pattern) == key {
				score = math.MaxInt
			}
			if score <= bestScore || !pattern.Matches(key) {
				continue
			}
			// A policy read from a file has passed no schema.
			olderThan, err := r.OlderThan.Parse()
			named := pattern != "*"
			best, bestScore = rule{olderThan, named, sure && named && err == nil && r.Action == v1alpha1.CleanupRemove}, score
		}
	}
	return best
}

// dueAt returns when something that began at that time is old enough, or zero if its beginning is unknown.
func (r rule) dueAt(since time.Time) time.Time {
	if since.IsZero() {
		return time.Time{}
	}
	return since.Add(r.olderThan)
}

func reached(due, now time.Time) bool { return !due.IsZero() && !now.Before(due) }
