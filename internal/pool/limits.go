package pool

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/sets"
)

// All policies share one webhook configuration and one admission policy for each action, since RBAC can name only
// objects of fixed name. These limits keep each within what etcd stores and what CEL parses.
const (
	MaxPolicies    = 1000
	MaxPolicyBytes = 32 << 10
	MaxTotalBytes  = 256 << 10
	MaxScopes      = 400
	MaxClaims      = 1000
)

// room counts what the policies accepted so far have used.
type room struct {
	policies, bytes int
	scopes          sets.Set[scopeKey]
	claims          sets.Set[Reach]
}

func newRoom() *room { return &room{scopes: sets.New[scopeKey](), claims: sets.New[Reach]()} }

// take makes room for the policy, or says which limit it would cross.
func (r *room) take(policy *Policy) error {
	size := len(policy.terms())
	scopes, claims := sets.New(policy.scopeKeys()...).Difference(r.scopes), sets.New[Reach]()
	if policy.Spec.Exclusive != nil {
		claims = sets.New(policy.Reaches()...).Difference(r.claims)
	}
	switch {
	case size > MaxPolicyBytes:
		return fmt.Errorf("its selectors, tolerations and exemptions take %d bytes, and the limit is %d: select by a shared label", size, MaxPolicyBytes)
	case r.policies == MaxPolicies:
		return fmt.Errorf("the cluster already has %d policies, which is the limit", MaxPolicies)
	case r.bytes+size > MaxTotalBytes:
		return fmt.Errorf("the selectors, tolerations and exemptions of all policies would pass the limit of %d bytes", MaxTotalBytes)
	case len(r.scopes)+len(scopes) > MaxScopes:
		return fmt.Errorf("the policies would need more than %d webhooks: select namespaces by values of one label", MaxScopes)
	case len(r.claims)+len(claims) > MaxClaims:
		return fmt.Errorf("more than %d taints would be exclusive, which is the limit", MaxClaims)
	}
	r.policies++
	r.bytes += size
	r.scopes.Insert(scopes.UnsortedList()...)
	r.claims.Insert(claims.UnsortedList()...)
	return nil
}
