package pool

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
)

// Scope is a group of new pods for which the API server calls the webhook. Policies share a scope where they can,
// because the API server tests every scope against every request.
type Scope struct {
	v1alpha1.Membership

	// Fails is true if these pods are refused while the webhook cannot be reached.
	Fails bool
	// Policies are those that the scope is there for.
	Policies []*Policy
}

type scopeKey struct {
	fails bool
	// label is set if the namespaces are picked by values of one label alone. Such selectors merge.
	label string
	// namespaces is any other selector.
	namespaces string
	// narrowing is set if the scope holds only some pods of its namespaces.
	narrowing string
}

// scopeKeys returns the scopes that a policy needs. One that fails closed must block only its members. But a webhook
// that was passed over is not called again when a later one adds the label that makes a member, so a policy that
// narrows its namespaces also listens to the whole of them, failing open.
func (p *Policy) scopeKeys() []scopeKey {
	whole := scopeKey{namespaces: p.namespaces.String()}
	if all := Requirements(&p.Spec.NamespaceSelector); len(all) == 1 && all[0].Operator == corev1.NodeSelectorOpIn {
		whole = scopeKey{label: all[0].Key}
	}
	if p.Fails() && (p.Spec.PodSelector != nil || len(p.Spec.ServiceAccountNames) > 0) {
		narrowing := fmt.Sprint(p.pods, p.Spec.ServiceAccountNames)
		return []scopeKey{{fails: true, namespaces: p.namespaces.String(), narrowing: narrowing}, whole}
	}
	whole.fails = p.Fails()
	return []scopeKey{whole}
}

// Scopes returns scopes that together hold every member of every policy, and no namespace that none selects.
func (s *Set) Scopes() []Scope {
	var keys []scopeKey
	groups := map[scopeKey][]*Policy{}
	for _, policy := range s.Policies {
		for _, key := range policy.scopeKeys() {
			if groups[key] == nil {
				keys = append(keys, key)
			}
			groups[key] = append(groups[key], policy)
		}
	}
	scopes := make([]Scope, len(keys))
	for i, key := range keys {
		scopes[i] = newScope(key, groups[key])
	}
	return scopes
}

func newScope(key scopeKey, policies []*Policy) Scope {
	scope := Scope{Fails: key.fails, Policies: policies}
	switch {
	case key.narrowing != "":
		scope.Membership = policies[0].Spec.Membership
	case key.label == "":
		scope.NamespaceSelector = policies[0].Spec.NamespaceSelector
	default:
		values := sets.New[string]()
		for _, policy := range policies {
			values.Insert(Requirements(&policy.Spec.NamespaceSelector)[0].Values...)
		}
		scope.NamespaceSelector.MatchExpressions = []v1alpha1.SelectorRequirement{
			{Key: v1alpha1.LabelKey(key.label), Operator: metav1.LabelSelectorOpIn, Values: sets.List(values)},
		}
	}
	return scope
}

// Holds reports whether a namespace with these labels is in the scope.
func (s Scope) Holds(namespace labels.Set) bool {
	return slices.ContainsFunc(s.Policies, func(p *Policy) bool { return p.namespaces.Matches(namespace) })
}

// Revision changes whenever one of the scope's policies does.
func (s Scope) Revision() string {
	var versions []byte
	for _, policy := range s.Policies {
		versions = fmt.Appendln(versions, policy.Name, policy.UID, policy.Generation)
	}
	return Digest(versions)
}
