package rollout

import (
	"fmt"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
)

const (
	// NodeNameVariable gives the node's name to every container of a Job.
	NodeNameVariable = "NODE_NAME"
	// jobLeaseAnnotation, on a Job, names the lease of its turn.
	jobLeaseAnnotation = "taintkeeper.io/lease"

	// A finished Job stays long enough to be seen by an operator that was down, and by default for its logs to be read
	// after a weekend.
	minJobTTL     = int32(time.Hour / time.Second)
	defaultJobTTL = 72 * minJobTTL
)

// Jobs is what is known of the work namespace.
type Jobs struct {
	// Known is false until the namespace has been read.
	Known bool
	// Problem says why the namespace cannot be read.
	Problem error
	// ByName holds the window's Jobs.
	ByName map[string]*batchv1.Job
	// Templates holds the CronJobs, by name.
	Templates map[string]*batchv1.CronJob
	// Namespace is the work namespace's name.
	Namespace string
}

// check says why no Job can be made from the CronJob, as far as is known.
func (j Jobs) check(name string) error {
	switch cronJob := j.Templates[name]; {
	case j.Problem != nil || !j.Known:
		return j.Problem
	case cronJob == nil:
		return fmt.Errorf("CronJob %s/%s does not exist; create it, with suspend: true", j.Namespace, name)
	case cronJob.Spec.Suspend == nil || !*cronJob.Spec.Suspend:
		return fmt.Errorf("CronJob %s/%s also runs by itself, on nodes that are not drained; set suspend: true", j.Namespace, name)
	}
	return nil
}

// JobName returns the name of the Job for this attempt of the lease's turn. No other turn or attempt has it, so an old
// Job's success counts for nothing.
func (s State) JobName(lease *v1alpha1.NodeTaintLease) string {
	return suffixed(strings.ReplaceAll(lease.Name, ".", "-"), fmt.Sprint(lease.UID, "/", s.Retries), content.LabelValueMaxLength)
}

// NewJob returns the Job that works on the turn's node.
func (s State) NewJob(lease *v1alpha1.NodeTaintLease, cronJob *batchv1.CronJob) *batchv1.Job {
	template, window := cronJob.Spec.JobTemplate.DeepCopy(), lease.Labels[v1alpha1.WindowLabel]
	job := &batchv1.Job{
		Namespace: cronJob.Namespace, Name: s.JobName(lease), Labels: template.Labels, Annotations: template.Annotations,
		Spec: template.Spec,
	}
	metav1.SetMetaDataLabel(&job.ObjectMeta, v1alpha1.WindowLabel, window)
	metav1.SetMetaDataAnnotation(&job.ObjectMeta, jobLeaseAnnotation, lease.Name)
	metav1.SetMetaDataLabel(&job.Spec.Template.ObjectMeta, v1alpha1.WorkLabel, window)
	ttl := defaultJobTTL
	if chosen := job.Spec.TTLSecondsAfterFinished; chosen != nil {
		ttl = max(*chosen, minJobTTL)
	}
	job.Spec.TTLSecondsAfterFinished = &ttl

	pod := &job.Spec.Template.Spec
	pod.NodeName = s.Node
	// The first match counts, so this one overrides the 300 s that a pod gets on a node that is rebooting.
	pod.Tolerations = slices.Insert(pod.Tolerations, 0, corev1.Toleration{Operator: corev1.TolerationOpExists})
	for _, containers := range [][]corev1.Container{pod.InitContainers, pod.Containers} {
		for i := range containers {
			others := slices.DeleteFunc(containers[i].Env, func(v corev1.EnvVar) bool { return v.Name == NodeNameVariable })
			// First, so that the other variables can refer to it.
			containers[i].Env = slices.Insert(others, 0, corev1.EnvVar{Name: NodeNameVariable, Value: s.Node})
		}
	}
	return job
}

// LeaseOf names the lease of the turn that a Job was made for.
func LeaseOf(job *batchv1.Job) string { return job.Annotations[jobLeaseAnnotation] }

// jobEnd returns the condition that ended the Job, or nil while it runs.
func jobEnd(job *batchv1.Job) *batchv1.JobCondition {
	for i, c := range job.Status.Conditions {
		if c.Status == corev1.ConditionTrue && (c.Type == batchv1.JobComplete || c.Type == batchv1.JobFailed) {
			return &job.Status.Conditions[i]
		}
	}
	return nil
}

// running returns the unfinished Jobs, by the name of their lease.
func (j Jobs) running() map[string][]*batchv1.Job {
	running := map[string][]*batchv1.Job{}
	for _, job := range j.ByName {
		if lease, ours := job.Annotations[jobLeaseAnnotation]; ours && jobEnd(job) == nil {
			running[lease] = append(running[lease], job)
		}
	}
	return running
}

// strayJobs returns the unfinished Jobs that no turn waits for. Left alone, one could reboot a node that is in service.
func (d *decision) strayJobs() []*batchv1.Job {
	var stray []*batchv1.Job
	for lease, jobs := range d.running {
		if d.Unreadable[lease] != nil {
			continue
		}
		turn := d.Turns[lease]
		for _, job := range jobs {
			if wanted := turn != nil && turn.Stage == v1alpha1.StageWorking && job.Name == turn.JobName(turn.Lease); !wanted {
				stray = append(stray, job)
			}
		}
	}
	return stray
}

// TrimJob returns the part of a Job that decisions read.
func TrimJob(job *batchv1.Job) *batchv1.Job {
	trimmed := &batchv1.Job{ObjectMeta: identity(job.ObjectMeta)}
	trimmed.Labels = map[string]string{v1alpha1.WindowLabel: job.Labels[v1alpha1.WindowLabel]}
	if lease, ours := job.Annotations[jobLeaseAnnotation]; ours {
		trimmed.Annotations = map[string]string{jobLeaseAnnotation: lease}
	}
	if end := jobEnd(job); end != nil {
		trimmed.Status.Conditions = []batchv1.JobCondition{*end}
	}
	return trimmed
}

func identity(of metav1.ObjectMeta) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: of.Namespace, Name: of.Name, UID: of.UID, ResourceVersion: of.ResourceVersion, DeletionTimestamp: of.DeletionTimestamp,
	}
}
