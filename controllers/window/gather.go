package window

import (
	"context"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/rollout"
)

// gather reads all that a decision about the window needs, from memory.
func (r *Roller) gather(ctx context.Context, name string) (rollout.Input, error) {
	if err := r.readOwn(ctx, name, r.catchUp()); err != nil {
		return rollout.Input{}, err
	}
	in := rollout.Input{Cluster: r.cluster, Name: name}

	turns := in.TurnsOf(name)
	needsJobs := slices.ContainsFunc(turns, func(t *rollout.Turn) bool { return t.Work.CronJobName != "" })
	var gates []v1alpha1.Gate
	if window := in.Windows[name]; window != nil {
		gates, needsJobs = window.Spec.Gates, needsJobs || window.Spec.Work.CronJobName != ""
	}
	in.Gates = r.gates.Verdict(r.lifetime, name, gates)
	in.Jobs = r.jobs.read(r.lifetime, name, needsJobs)
	in.Daemons = r.daemons.read(r.lifetime, name, turns, in.Nodes)
	in.Now = time.Now()
	return in, nil
}

// catchUp brings the loop's cluster up to the view, and adds the leases that it has created since. It returns the policy.
func (r *Roller) catchUp() *v1alpha1.TaintPolicy {
	// The journal is settled first, so that no lease of ours falls between it and the view.
	created := r.journal.settle(r.View)
	changes := r.View.TakeChanges(r.assumed...)
	for name, node := range changes.Nodes {
		r.cluster.SetNode(name, node)
	}
	for name, window := range changes.Windows {
		r.cluster.SetWindow(name, window)
	}
	for name, l := range changes.Leases {
		if l == nil {
			r.cluster.SetLease(name, nil)
		} else {
			r.cluster.SetLease(name, l.NodeTaintLease)
		}
	}
	r.assumed = nil
	for _, lease := range created {
		if changes.Leases[lease.Name] == nil {
			r.cluster.SetLease(lease.Name, lease)
			r.assumed = append(r.assumed, lease.Name)
		}
	}
	r.cluster.PolicyPaused = changes.Policy.Paused()
	return changes.Policy
}

// readOwn reads the window that is being decided from the cache, since the view does not follow its status.
func (r *Roller) readOwn(ctx context.Context, name string, policy *v1alpha1.TaintPolicy) error {
	object := &v1alpha1.MaintenanceWindow{}
	switch err := r.client.Get(ctx, client.ObjectKey{Name: name}, object, client.UnsafeDisableDeepCopy); {
	// One with a deletionTimestamp is deleted, though someone's finalizer keeps the object.
	case apierrors.IsNotFound(err) || object.DeletionTimestamp != nil:
		r.cluster.SetWindow(name, nil)
	case err != nil:
		return err
	case r.cluster.Windows[name].Describes(object):
		window := *r.cluster.Windows[name]
		window.MaintenanceWindow = object
		r.cluster.SetWindow(name, &window)
	default:
		r.cluster.SetWindow(name, rollout.Parse(object, policy))
	}
	return nil
}
