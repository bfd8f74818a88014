package cleanup

import (
	"context"
	"fmt"
	"slices"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/condition"
)

// rights is what is known of the right to edit workloads, for one generation of the policy. Only the loop touches it.
type rights struct {
	generation int64
	allowed    bool
	// since is when it was first asked for, and next when to ask again.
	since, next time.Time
}

// mayEdit asks whether the opt-in role is there, if a rule needs it, so that status can say so before anything is due.
func (c *Cleaner) mayEdit(ctx context.Context, p *pass) bool {
	policy, r := p.cluster.Policy, &c.rights
	if policy == nil || !slices.ContainsFunc(policy.Spec.OrphanedTolerations,
		func(rule v1alpha1.TolerationCleanupRule) bool { return rule.Action == v1alpha1.CleanupRemove }) {
		*r = rights{}
		return false
	}
	if r.generation != policy.Generation {
		*r = rights{generation: policy.Generation, since: p.now}
	}
	if !r.allowed && !p.now.Before(r.next) {
		var err error
		if r.allowed, err = c.askRights(ctx); err != nil {
			p.retry(incomplete(err))
			return false
		}
		r.next = p.now.Add(rightsPace.after(p.now.Sub(r.since)))
	}
	if !r.allowed {
		p.wakeAt(r.next)
		p.troubles = append(p.troubles, condition.Stalled("WorkloadEditsNotAllowed", "A rule in orphanedTolerations says Remove, but the operator may not edit workloads. "+
			"Add the role taintkeeper-workload-edits (config/components/workload-edits), or write action: Report"))
	}
	return r.allowed
}

func (c *Cleaner) askRights(ctx context.Context) (bool, error) {
	for _, kind := range editable {
		review := &authorizationv1.SelfSubjectAccessReview{}
		review.Spec.ResourceAttributes = &authorizationv1.ResourceAttributes{Verb: "patch", Group: kind.group, Resource: kind.resource}
		if err := c.client.Create(ctx, review); err != nil {
			return false, fmt.Errorf("asking for the right to edit workloads: %w", err)
		}
		if !review.Status.Allowed {
			return false, nil
		}
	}
	return true, nil
}
