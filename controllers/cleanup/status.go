package cleanup

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/controllers/outdated"
	"github.com/taintkeeper/taintkeeper/internal/condition"
)

const reasonIncomplete = "ReadFailed"

func incomplete(err error) condition.Health {
	return condition.Reconciling(reasonIncomplete, fmt.Sprintf("The audit is incomplete, and nothing is removed on a guess: %v", err))
}

// noteRead tells the pass how one of the things that it draws on stands.
func (p *pass) noteRead(done bool, failure error) {
	if failure != nil {
		p.troubles = append(p.troubles, incomplete(failure))
	} else if !done {
		p.unread = true
	}
}

// health returns what most needs telling: that a person is needed, then a failed read, then work in hand.
func (p *pass) health() condition.Health {
	stalled := slices.IndexFunc(p.troubles, func(h condition.Health) bool { return h.Type == v1alpha1.ConditionStalled })
	failed := slices.IndexFunc(p.troubles, func(h condition.Health) bool { return h.Reason == reasonIncomplete })
	switch {
	case stalled >= 0:
		return p.troubles[stalled]
	case len(p.troubles) > 0:
		return p.troubles[max(failed, 0)]
	case p.unread:
		return condition.Reconciling("Auditing", "The first audit is under way")
	case p.cluster.Policy.Paused():
		return condition.Ready("Paused", "Leases, windows and clean-up are paused; remove the annotation "+v1alpha1.PausedAnnotation+" to go on")
	}
	return condition.Ready("InForce", "The policy is in force, and no removal is due")
}

// report publishes the findings. After a restart it waits for a whole audit, so that a settled status stays as it is.
func (c *Cleaner) report(ctx context.Context, p *pass) error {
	if !p.unread {
		c.collector.set(p.summary, p.podsAudited)
	}
	policy := p.cluster.Policy
	if policy == nil || p.unread && policy.Status.ObservedGeneration == policy.Generation {
		return nil
	}
	wanted := policy.DeepCopy()
	p.summary.Fill(&wanted.Status)
	condition.Observe(&wanted.Status.Observed, policy.Generation, p.now).SetHealth(p.health())
	if equality.Semantic.DeepEqual(policy.Status, wanted.Status) {
		return nil
	}
	return outdated.Ignore(c.client.Status().Patch(ctx, wanted, client.MergeFromWithOptions(policy, client.MergeFromWithOptimisticLock{})))
}
