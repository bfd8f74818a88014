package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/spf13/cobra"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/ages"
	"github.com/taintkeeper/taintkeeper/internal/hold"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/phrase"
	"github.com/taintkeeper/taintkeeper/internal/purge"
	"github.com/taintkeeper/taintkeeper/internal/registration"
	"github.com/taintkeeper/taintkeeper/internal/rollout"
	"github.com/taintkeeper/taintkeeper/internal/screen"
)

func (a *app) purge() *cobra.Command {
	var yes, dryRun bool
	var timeout time.Duration
	cmd := &cobra.Command{
		Use:   "purge",
		Short: "Take everything of Taintkeeper's off the cluster",
		Long: `Delete every lease, window and policy, the Jobs of windows, and the webhook and
admission policies, and take our taints, cordons, marks and conditions off the
nodes. What was on a node before a lease stays, unless the lease adopted it.

It needs no operator and no CRDs. Stop the operator first, or it registers again
what it needs. It leaves the operator's installation, the CRDs, and what has
been done to workloads. It shows what it will undo, and asks.

Before it opens a node, it waits for the pods of that node's Job to end. If
--timeout passes first, the node stays closed until you run purge again.`,
		Example: `  kubectl taintkeeper purge --dry-run
  kubectl taintkeeper purge --yes`,
		Args: expect(0, 0),
		RunE: a.connected(func(ctx context.Context, _ []string) error {
			nodes, err := a.purgeableNodes(ctx)
			if err != nil {
				return err
			}
			objects, failures, err := a.purgeableObjects(ctx)
			if err != nil {
				return err
			}
			a.printPurge(objects, nodes)
			switch {
			case len(objects)+len(nodes) == 0 && len(failures) == 0:
				a.out.Printf(screen.Plain, "There is nothing of Taintkeeper's to purge.")
				return nil
			case dryRun || len(objects)+len(nodes) == 0:
				return a.partly(failures, "there may be more")
			case !yes && !a.confirm("Purge all this?"):
				return answerNof("Nothing was changed. To purge without the question, pass --yes.")
			}
			return a.purgeAll(ctx, timeout)
		}),
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "Do not ask")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "Only show what it would undo")
	cmd.Flags().DurationVar(&timeout, "timeout", 2*time.Minute, "How long to wait for the pods of Jobs; 0 is no limit")
	return cmd
}

// purgeableObjects finds our objects, in the order in which to delete them: what makes leases and Jobs, before those.
// It goes on past what it cannot read, unless that could act on a node which the purge has opened.
func (a *app) purgeableObjects(ctx context.Context) (found []client.Object, failures []error, err error) {
	note := func(err error) bool {
		if client.IgnoreNotFound(err) != nil {
			failures = append(failures, err)
		}
		return err == nil
	}
	list := func(list client.ObjectList, options ...client.ListOption) {
		if note(a.client.List(ctx, list, options...)) {
			note(meta.EachListItem(list, func(item runtime.Object) error { found = append(found, item.(client.Object)); return nil }))
		}
	}
	list(&v1alpha1.MaintenanceWindowList{})
	list(&batchv1.JobList{}, client.InNamespace(a.home.WorkNamespace), client.HasLabels{v1alpha1.WindowLabel})
	list(&v1alpha1.NodeTaintLeaseList{})
	if len(failures) > 0 {
		return nil, nil, a.partly(failures, "nothing was changed")
	}
	found = slices.DeleteFunc(found, func(object client.Object) bool {
		job, isJob := object.(*batchv1.Job)
		return isJob && rollout.LeaseOf(job) == ""
	})
	list(&v1alpha1.TolerationPolicyList{})
	list(&v1alpha1.TaintPolicyList{})
	record := &corev1.ConfigMap{Namespace: a.home.Namespace, Name: ages.ConfigMapName}
	for _, object := range append(registration.Objects(), registration.Secret(a.home.Namespace), record) {
		if note(a.client.Get(ctx, client.ObjectKeyFromObject(object), object)) {
			found = append(found, object)
		}
	}
	return found, failures, nil
}

func (a *app) purgeAll(ctx context.Context, timeout time.Duration) error {
	// The question may have waited for long, and a roll may have moved on meanwhile.
	objects, failures, err := a.purgeableObjects(ctx)
	if err != nil {
		return err
	}
	atWork, err := a.deleteAll(ctx, objects, timeout)
	if err != nil {
		// A lease would take its nodes again, and a Job could reboot one that is back in service.
		return a.partly(append(failures, err), "no node was changed")
	}
	nodes, err := a.purgeableNodes(ctx)
	if err != nil {
		return err
	}
	nodes = slices.DeleteFunc(nodes, func(node purge.Node) bool { return atWork[node.Before.Name] != "" })
	for _, node := range slices.Sorted(maps.Keys(atWork)) {
		failures = append(failures, fmt.Errorf("node %s is left as it is, since the pods of Job %s have not ended in %s; if the node is down for good, "+
			"run kubectl -n %s delete pod -l job-name=%[2]s --force", node, atWork[node], timeout, a.home.WorkNamespace))
	}
	results := make([]error, len(nodes))
	workqueue.ParallelizeUntil(ctx, inFlight, len(nodes), func(i int) { results[i] = a.purgeNode(ctx, nodes[i].Before.Name) })
	failures = append(failures, slices.DeleteFunc(results, func(err error) bool { return err == nil })...)
	if err := cmp.Or(ctx.Err(), a.partly(failures, "the rest is purged; run purge again once that is dealt with")); err != nil {
		return err
	}
	a.out.Printf(screen.Green, "Purged.")
	return nil
}

// deleteAll deletes the objects and waits for the Jobs among them. It returns, by node, the Jobs that outlast the wait.
func (a *app) deleteAll(ctx context.Context, objects []client.Object, timeout time.Duration) (atWork map[string]string, err error) {
	jobs := map[string]client.Object{}
	for _, object := range objects {
		policy := metav1.DeletePropagationBackground
		if _, isJob := object.(*batchv1.Job); isJob {
			// The Job then stays until its pods are gone, for this run and any later one to see.
			policy, jobs[object.GetName()] = metav1.DeletePropagationForeground, object
		}
		if err := a.client.Delete(ctx, object, client.PropagationPolicy(policy)); client.IgnoreNotFound(err) != nil {
			return nil, err
		}
	}
	if len(jobs) == 0 {
		return nil, nil
	}
	a.out.Printf(screen.Plain, "Waiting for the pods of %s to end.", phrase.Count(len(jobs), "Job"))
	left := jobs
	err = a.await(ctx, vigil{
		list: &batchv1.JobList{}, scope: client.InNamespace(a.home.WorkNamespace), timeout: timeout,
		matters: func(job client.Object) bool { return jobs[job.GetName()] != nil },
		enough:  func(still map[string]client.Object) (bool, error) { left = still; return len(left) == 0, nil },
	})
	if !errors.Is(err, errTimedOut) {
		return nil, err
	}
	atWork = map[string]string{}
	for name, job := range left {
		atWork[job.(*batchv1.Job).Spec.Template.Spec.NodeName] = name
	}
	return atWork, nil
}

func (a *app) purgeableNodes(ctx context.Context) ([]purge.Node, error) {
	var nodes []purge.Node
	err := a.reader.Nodes(ctx, func(node *ledger.Node, _ ages.Write) {
		if plan := purge.Plan(node, a.Now()); len(plan.Removes) > 0 || plan.Left != "" {
			nodes = append(nodes, plan)
		}
	})
	return nodes, err
}

// purgeNode writes with the resourceVersion, so that it drops no taint that someone adds meanwhile.
func (a *app) purgeNode(ctx context.Context, name string) error {
	err := retry.RetryOnConflict(wait.Backoff{Steps: 10, Duration: 10 * time.Millisecond, Factor: 1.5, Jitter: 1}, func() error {
		node := &corev1.Node{}
		if err := a.client.Get(ctx, client.ObjectKey{Name: name}, node); err != nil {
			return err
		}
		plan := purge.Plan(ledger.Read(node), a.Now())
		if err := a.client.Patch(ctx, plan.After, client.MergeFromWithOptions(node, client.MergeFromWithOptimisticLock{})); err != nil {
			return err
		}
		if conditions, changed := hold.Conditions(ledger.Read(plan.After), a.Now()); changed {
			bare := plan.After.DeepCopy()
			bare.Status.Conditions = conditions
			if err := a.client.Status().Patch(ctx, bare, client.StrategicMergeFrom(plan.After, client.MergeFromWithOptimisticLock{})); err != nil {
				return err
			}
		}
		if plan.Left != "" {
			return fmt.Errorf("node %s: %s", name, plan.Left)
		}
		return nil
	})
	return client.IgnoreNotFound(err)
}
