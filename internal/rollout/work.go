package rollout

import (
	"cmp"
	"fmt"
	"time"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
)

// rebootGrace is how long a failed Job may still turn out to have died of the reboot that it asked for.
const rebootGrace = 2 * time.Minute

func (s *stepper) work() {
	waits := ""
	if !s.take(v1alpha1.DoneAnnotation) {
		waits = s.unfinishedWork()
	}
	switch {
	case s.Next.Failed():
	case waits == "":
		s.enter(v1alpha1.StageReturning)
	default:
		s.await(waits)
	}
}

// unfinishedWork says what the work waits for, or returns "" if it is done.
func (s *stepper) unfinishedWork() string {
	work, bootID := s.Next.Work, s.node.Status.NodeInfo.BootID
	if work.CronJobName != "" && !s.Next.JobSeen {
		return s.startJob()
	}
	if work.DoneWhen == v1alpha1.DoneRebooted && bootID != "" && bootID != s.Next.BootID {
		return ""
	}
	if work.CronJobName != "" && !s.Next.JobSucceeded {
		return s.followJob()
	}
	switch {
	case work.DoneWhen == v1alpha1.DoneRebooted:
		return "a reboot"
	case work.DoneWhen == v1alpha1.DoneManual:
		return fmt.Sprintf("`kubectl taintkeeper done %s`", s.node.Name)
	case work.DoneWhen == v1alpha1.DoneWindowCloses && s.Now.Before(s.Next.Closes):
		s.wakeAt(s.Next.Closes)
		return "the window to close"
	}
	return ""
}

func (s *stepper) jobTitle() string { return "Job " + s.Jobs.Namespace + "/" + s.Next.JobName(s.lease) }

// noteJob keeps what the Job shows, even during a pause, since a finished Job is deleted in time.
func (s *stepper) noteJob() {
	if s.Next.Stage != v1alpha1.StageWorking || s.Next.Work.CronJobName == "" {
		return
	}
	if job := s.Jobs.ByName[s.Next.JobName(s.lease)]; job != nil {
		end := jobEnd(job)
		s.Next.JobSeen, s.Next.JobSucceeded = true, end != nil && end.Type == batchv1.JobComplete
	}
}

// startJob has the Job made once it can run, and says what it waits for.
func (s *stepper) startJob() string {
	err := s.Jobs.check(s.Next.Work.CronJobName)
	switch {
	case err != nil:
		return "its Job to start: " + err.Error()
	case len(s.running[s.lease.Name]) > 0:
		return "its last Job to stop"
	case nodes.Down(s.node.Core()):
		// The boot that brings the node back would pass for the Job's.
		return "the node to be Ready, to start its Job"
	case s.Jobs.Known:
		// A reboot from before the Job is not the one that the Job is for.
		s.StartJob, s.Next.BootID = true, s.node.Status.NodeInfo.BootID
	}
	return "its Job to start"
}

// followJob says what a Job that has not succeeded waits for, and fails the turn if it never will.
func (s *stepper) followJob() string {
	job, waits := s.Jobs.ByName[s.Next.JobName(s.lease)], s.jobTitle()+" to succeed"
	if job == nil {
		if s.Jobs.Known {
			s.fail(s.jobTitle() + " was deleted")
		}
		return waits
	}
	end := jobEnd(job)
	switch {
	case end == nil:
		return waits
	case s.Next.Work.DoneWhen == v1alpha1.DoneRebooted:
		if patience := end.LastTransitionTime.Add(rebootGrace); s.Now.Before(patience) || nodes.Down(s.node.Core()) {
			s.wakeAt(patience)
			return "a reboot; " + s.jobTitle() + " has failed, as a reboot would make it"
		}
	}
	s.fail(fmt.Sprintf("%s failed (%s)", s.jobTitle(), cmp.Or(end.Message, end.Reason)))
	return waits
}
