package pool_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"pgregory.net/rapid"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/condition"
	"github.com/taintkeeper/taintkeeper/internal/pool"
	. "github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/fixture/random"
)

func TestInvalidPolicyIsSetAside(t *testing.T) {
	for field, spoil := range map[string]PoolOption{
		"spec.namespaceSelector":      func(p *v1alpha1.TolerationPolicy) { p.Spec.NamespaceSelector = v1alpha1.Selector{} },
		"spec.podSelector":            ForPods("a..b/c", "d"),
		"spec.placement.nodeSelector": Placing(required, "pool", "not a value"),
		"spec.exclusive":              FailingOverAfter(5),
	} {
		t.Run(field, func(t *testing.T) {
			set := compile(forML("bad", Granting("a"), Excluding(deny), spoil), forML("good", Granting("b")))
			g := NewWithT(t)
			g.Expect(set.Rejected).To(HaveKeyWithValue("bad", MatchError(HavePrefix(field))))
			g.Expect(set.Policies).To(ConsistOf(HaveField("Name", "good")))
			g.Expect(set.Claims).To(BeEmpty())
		})
	}
}

func TestLimitTurnsAwayTheNewest(t *testing.T) {
	for limit, c := range map[string]struct {
		fit   int
		shape func(i int) PoolOption
	}{
		"policies": {pool.MaxPolicies, func(int) PoolOption { return Granting("a") }},
		"webhooks": {pool.MaxScopes, func(i int) PoolOption {
			return func(p *v1alpha1.TolerationPolicy) { p.Spec.NamespaceSelector = *Selector(fmt.Sprint("key", i), "x") }
		}},
		"taints": {pool.MaxClaims / 3, func(i int) PoolOption {
			return func(p *v1alpha1.TolerationPolicy) { Granting(fmt.Sprint("key", i))(p); Excluding(deny)(p) }
		}},
		"bytes": {pool.MaxTotalBytes / 30_000, func(int) PoolOption { return ForAccounts(strings.Repeat("a", 30_000)) }},
	} {
		t.Run(limit, func(t *testing.T) {
			var all policies
			for i := range c.fit + 1 {
				policy := forML(fmt.Sprint("policy-", i), c.shape(i))
				policy.CreationTimestamp = metav1.NewTime(time.Unix(int64(10_000-i), 0))
				all = append(all, policy)
			}
			NewWithT(t).Expect(compile(all...).Rejected).To(And(HaveLen(1), HaveKeyWithValue("policy-0", MatchError(ContainSubstring(limit)))))
		})
	}
}

func TestEditPastALimitTurnsAwayOnlyTheEditedPolicy(t *testing.T) {
	g, large := NewWithT(t), ForAccounts(strings.Repeat("a", 30_000))
	oldest := forML("a", Granting("a"))
	all := policies{oldest}
	for i := range pool.MaxTotalBytes / 30_000 {
		all = append(all, forML(fmt.Sprint("b", i), large))
	}
	for i, policy := range compile(all...).Policies {
		all[i].Status = policy.NextStatus(pool.Admission{Health: condition.Ready(pool.ReasonInForce, "")}, nil, time.Time{})
	}
	large(oldest)
	oldest.Generation++
	for range 2 {
		set := compile(all...)
		g.Expect(set.Rejected).To(And(HaveLen(1), HaveKey("a")))
		oldest.Status = set.RejectedStatus(oldest, time.Time{})
	}
}

func TestScopesCallForMembersAndBlockOnlyThoseThatFailClosed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		matches := func(selector *v1alpha1.Selector, set labels.Set) bool {
			parsed, err := selector.Parse()
			g.Expect(err).NotTo(HaveOccurred())
			return selector == nil || parsed.Matches(set)
		}
		set, pod := pool.Compile(random.TolerationPolicies(t)), random.Pod(false).Draw(t, "pod")
		namespace := random.Namespaces[pod.Namespace]
		var called, blocked bool
		for _, scope := range set.Scopes() {
			g.Expect(scope.Holds(namespace)).To(Equal(matches(&scope.NamespaceSelector, namespace)))
			if scope.Holds(namespace) && matches(scope.PodSelector, pod.Labels) &&
				(scope.ServiceAccountNames == nil || slices.Contains(scope.ServiceAccountNames, pod.Spec.ServiceAccountName)) {
				called, blocked = true, blocked || scope.Fails
			}
		}
		g.Expect(called).To(Equal(slices.ContainsFunc(set.Policies, func(p *pool.Policy) bool { return matches(&p.Spec.NamespaceSelector, namespace) })))
		g.Expect(blocked).To(Equal(slices.ContainsFunc(set.Selecting(pod, namespace), (*pool.Policy).Fails)))
	})
}

func TestFailurePolicyOverridesThePlacement(t *testing.T) {
	open, closed := forML("a", Placing(required, "pool", "gpu")), forML("b", Granting(gpu))
	open.Spec.FailurePolicy, closed.Spec.FailurePolicy = v1alpha1.FailureIgnore, v1alpha1.FailureFail
	NewWithT(t).Expect(compile(open, closed).Scopes()).To(HaveExactElements(HaveField("Fails", false), HaveField("Fails", true)))
}
