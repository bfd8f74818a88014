package window

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	typedbatchv1 "k8s.io/client-go/kubernetes/typed/batch/v1"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/controllers/wake"
	"github.com/taintkeeper/taintkeeper/internal/rollout"
)

// +kubebuilder:rbac:groups=batch,resources=cronjobs,verbs=list;watch,namespace=taintkeeper-work
// +kubebuilder:rbac:groups=batch,resources=jobs,verbs=list;watch;create;delete,namespace=taintkeeper-work

// jobWatch follows the work namespace, from the first time that a window needs it.
type jobWatch struct {
	namespace string
	api       typedbatchv1.JobInterface
	needed    atomic.Bool
	jobs      *optionalWatch[batchv1.Job]
	templates *optionalWatch[batchv1.CronJob]
}

func newJobWatch(api kubernetes.Interface, namespace string, wakeOne func(window string), wakeAll func()) *jobWatch {
	return &jobWatch{
		namespace: namespace, api: api.BatchV1().Jobs(namespace),
		jobs: newOptionalWatch(api.BatchV1().Jobs(namespace), watchOptions[batchv1.Job]{
			label: v1alpha1.WindowLabel, trim: rollout.TrimJob, settled: wakeAll,
			changed: func(job client.Object) { wakeOne(job.GetLabels()[v1alpha1.WindowLabel]) },
		}),
		templates: newOptionalWatch(api.BatchV1().CronJobs(namespace), watchOptions[batchv1.CronJob]{
			settled: wakeAll, changed: func(client.Object) { wakeAll() },
			trim: func(cronJob *batchv1.CronJob) *batchv1.CronJob {
				cronJob.ManagedFields = nil
				return cronJob
			},
		}),
	}
}

// findLeftovers starts the watch if Jobs are there from before a restart. Their window and their leases may be gone,
// and then nothing else would. It asks only until it has an answer, since an install may lack the right for good.
func (w *jobWatch) findLeftovers(ctx context.Context, requests workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	ctx, answered := context.WithCancel(ctx)
	go wait.UntilWithContext(ctx, func(ctx context.Context) {
		jobs, err := w.api.List(ctx, metav1.ListOptions{LabelSelector: v1alpha1.WindowLabel, Limit: 1})
		if err == nil && len(jobs.Items) > 0 {
			w.needed.Store(true)
			wake.Queue{Requests: requests}.Add(jobs.Items[0].Labels[v1alpha1.WindowLabel])
		}
		if err == nil || apierrors.IsForbidden(err) {
			answered()
		}
	}, time.Second)
	return nil
}

func (w *jobWatch) read(ctx context.Context, window string, needed bool) rollout.Jobs {
	read := rollout.Jobs{Namespace: w.namespace}
	if needed {
		w.needed.Store(true)
	} else if !w.needed.Load() {
		return read
	}
	jobs, jobsKnown, jobsErr := w.jobs.read(ctx, window)
	templates, templatesKnown, templatesErr := w.templates.read(ctx, "")
	read.Known, read.Problem = jobsKnown && templatesKnown, cmp.Or(jobsErr, templatesErr)
	if apierrors.IsForbidden(read.Problem) {
		read.Problem = fmt.Errorf("the operator may not read Jobs and CronJobs in namespace %s; create that namespace, "+
			"and give the operator its Role there", w.namespace)
	}
	read.ByName, read.Templates = map[string]*batchv1.Job{}, map[string]*batchv1.CronJob{}
	for _, job := range jobs {
		read.ByName[job.Name] = job
	}
	for _, template := range templates {
		read.Templates[template.Name] = template
	}
	return read
}

// startJob is safe to repeat, since the Job's name is fixed by its turn.
func (r *Roller) startJob(ctx context.Context, in rollout.Input, step rollout.Step) error {
	lease := step.Turn.Lease
	if step.Update == nil {
		// No write has confirmed the lease, and a Job must not start on a node that has been released.
		if err := r.confirmLease(ctx, in, lease.Name); err != nil {
			return err
		}
	}
	if r.pausedSince(in) {
		return errOutdated
	}
	job := step.Next.NewJob(lease, in.Jobs.Templates[step.Next.Work.CronJobName])
	if err := r.client.Create(ctx, job); client.IgnoreAlreadyExists(err) != nil {
		return fmt.Errorf("creating the Job for %s: %w", step.Turn.Node, err)
	}
	return nil
}

// stopJob deletes in the foreground, so that the Job is seen to run until its pods are gone.
func (r *Roller) stopJob(ctx context.Context, in rollout.Input, job *batchv1.Job) error {
	if job.DeletionTimestamp != nil {
		return nil
	}
	// The watch may show a Job before the write to the lease that called for it.
	if err := r.confirmLease(ctx, in, rollout.LeaseOf(job)); err != nil {
		return err
	}
	err := r.client.Delete(ctx, job.DeepCopy(), client.PropagationPolicy(metav1.DeletePropagationForeground),
		client.Preconditions{UID: &job.UID, ResourceVersion: &job.ResourceVersion})
	return explain(err, "deleting Job "+job.Name)
}

// confirmLease checks that a turn's lease is as the decision saw it, or absent if it saw none.
func (r *Roller) confirmLease(ctx context.Context, in rollout.Input, name string) error {
	live := &v1alpha1.NodeTaintLease{}
	if err := r.live.Get(ctx, client.ObjectKey{Name: name}, live); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("reading lease %s: %w", name, err)
	}
	var seen string
	if turn := in.Turns[name]; turn != nil {
		seen = turn.Lease.ResourceVersion
	}
	if live.ResourceVersion != seen {
		return errOutdated
	}
	return nil
}
