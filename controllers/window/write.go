package window

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"
	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/controllers/outdated"
	"github.com/taintkeeper/taintkeeper/controllers/view"
	"github.com/taintkeeper/taintkeeper/internal/rollout"
)

const (
	// inFlight bounds the nodes whose writes are sent side by side.
	inFlight = 8
	// outdatedRetry is how soon a pass that lost a race is made again, should no event bring it sooner.
	outdatedRetry = 100 * time.Millisecond
	// writeTimeout keeps a hung request, as to a webhook, from holding up every window for long.
	writeTimeout = 15 * time.Second
)

// errOutdated says that a decision rested on something that has changed since. That is routine, and no failure.
var errOutdated = errors.New("the cache is behind")

// explain turns the errors of a lost race into errOutdated, and names the write in any other.
func explain(err error, doing string) error {
	switch {
	case err == nil:
		return nil
	case outdated.Is(err):
		return errOutdated
	}
	return fmt.Errorf("%s: %w", doing, err)
}

// firstFailure returns the first true failure among joined errors, or nil.
func firstFailure(err error) error {
	if joined, several := err.(interface{ Unwrap() []error }); several {
		for _, part := range joined.Unwrap() {
			if failure := firstFailure(part); failure != nil {
				return failure
			}
		}
		return nil
	}
	if errors.Is(err, errOutdated) {
		return nil
	}
	return err
}

// each calls do for every item, several at a time. One that fails stops no other.
func each[T any](ctx context.Context, items []T, do func(context.Context, T) error) error {
	errs := make([]error, len(items))
	var group errgroup.Group
	group.SetLimit(inFlight)
	for i, item := range items {
		group.Go(func() error {
			ctx, cancel := context.WithTimeout(ctx, writeTimeout)
			defer cancel()
			errs[i] = do(ctx, item)
			return nil
		})
	}
	return errors.Join(group.Wait(), errors.Join(errs...))
}

// carryOut makes the writes for the nodes in hand.
func (r *Roller) carryOut(ctx context.Context, in rollout.Input, plan rollout.Plan) error {
	return errors.Join(
		each(ctx, plan.StopJobs, func(ctx context.Context, job *batchv1.Job) error { return r.stopJob(ctx, in, job) }),
		each(ctx, plan.Steps, func(ctx context.Context, step rollout.Step) error { return r.takeStep(ctx, in, step) }),
	)
}

// takeStep makes a step's writes in order. Each names the version that was judged, so a stale pass changes nothing.
func (r *Roller) takeStep(ctx context.Context, in rollout.Input, step rollout.Step) error {
	node := in.Nodes[step.Turn.Node]
	if r.journal.awaits(step.Turn.Lease.Name) || r.pausedSince(in) || (aged(in) && node != nil && !view.SameNode(r.View.Node(node.Name), node.Node)) {
		return errOutdated
	}
	if step.Record != nil {
		if err := r.record(ctx, in, node, *step.Record); err != nil {
			return err
		}
	}
	if err := r.writeLease(ctx, step); err != nil {
		return err
	}
	r.announce(in.Windows[in.Name], r.Events.Bulk, step.Events...)
	if step.StartJob {
		return r.startJob(ctx, in, step)
	}
	return nil
}

// pausedSince reports whether a pause has come that the decision did not see.
func (r *Roller) pausedSince(in rollout.Input) bool {
	window := in.Windows[in.Name]
	return !in.PolicyPaused && (window == nil || !window.Paused) && r.View.WindowPaused(in.Name)
}

func (r *Roller) writeLease(ctx context.Context, step rollout.Step) (err error) {
	lease := step.Turn.Lease
	switch {
	case step.Delete:
		err = r.client.Delete(ctx, lease.DeepCopy(), client.Preconditions{UID: &lease.UID, ResourceVersion: &lease.ResourceVersion})
	case step.Update != nil:
		err = r.client.Patch(ctx, step.Update, client.MergeFromWithOptions(lease, client.MergeFromWithOptimisticLock{}))
	default:
		return nil
	}
	err = explain(err, "writing lease "+lease.Name)
	r.wrote(lease.Name, lease.ResourceVersion, step.Update, err)
	return err
}

// wrote puts a write to a lease in the journal, and keeps it in flight until the watch shows it.
func (r *Roller) wrote(name, replaced string, stored *v1alpha1.NodeTaintLease, err error) {
	if r.journal.note(name, replaced, stored, err); err == nil {
		r.View.AwaitLease(name, replaced)
	}
}

func (r *Roller) record(ctx context.Context, in rollout.Input, node *rollout.Node, record rollout.Record) error {
	records, err := node.RecordsWith(record, in.Windows)
	if err != nil {
		return err
	}
	base := node.Node
	if latest := r.View.Node(node.Name); view.SameNode(latest, base) {
		// A heartbeat is no reason to lose the race.
		base = latest
	}
	written := base.DeepCopy()
	metav1.SetMetaDataAnnotation(&written.ObjectMeta, v1alpha1.MaintainedAnnotation, records)
	if err := r.client.Patch(ctx, written, client.MergeFromWithOptions(base.Node, client.MergeFromWithOptimisticLock{})); err != nil {
		return explain(err, "writing node "+node.Name)
	}
	r.View.Observe(written)
	r.View.AwaitNode(node.Name)
	return nil
}
