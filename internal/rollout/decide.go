package rollout

import (
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/schedule"
	"github.com/taintkeeper/taintkeeper/internal/when"
)

// Input is all that a decision about one window reads.
type Input struct {
	*Cluster
	// Name is the window's. If no window has it, its leases are still seen to their end.
	Name string
	Now  time.Time

	// Gates is the last word of the window's gates, if it has any.
	Gates Gates
	// Jobs is read if the window or one of its turns names a CronJob.
	Jobs Jobs
	// Daemons is read, by node name, for the turns that are soaking.
	Daemons map[string]Daemons
}

// Gates is the verdict of a window's gates, taken together.
type Gates struct {
	State GateState
	// Message says which gate is not open, and why.
	Message string
}

// GateState orders verdicts from best to worst.
type GateState int

// The verdicts.
const (
	// GatesUnknown has no recent answer.
	GatesUnknown GateState = iota
	GatesOpen
	// GatesClosed may open by itself.
	GatesClosed
	// GatesBroken stays closed until a person mends the query or the operator's settings.
	GatesBroken
)

// Plan is what a window does now.
type Plan struct {
	// Steps has one entry for each of the window's turns.
	Steps []Step
	// StopJobs are to be deleted.
	StopJobs []*batchv1.Job
	// Begin are the leases to create.
	Begin []*v1alpha1.NodeTaintLease
	// AskGates is true while a node could begin, so that the gates' verdict matters.
	AskGates bool

	// Status describes the cluster as it was read. It is zero for a deleted window.
	Status v1alpha1.MaintenanceWindowStatus
	// Reports are the entries that Status adds to the history, oldest first.
	Reports []v1alpha1.RunReport
	// Events tell of the change in status, once it is written.
	Events []Event

	// Wake is when to decide again if nothing changes, or zero.
	Wake time.Time
	// Active is true while a change to a node could call for a write, beyond the counts in status.
	Active bool
	// Contends is true while other windows, and nodes that this one does not select, could call for one too.
	Contends bool
}

// decision holds what the parts of one call to Decide share.
type decision struct {
	Input
	// window is nil if it has been deleted.
	window   *Window
	selected []*Node
	opening  schedule.Opening
	open     bool
	turns    []*Turn
	halted   bool
	running  map[string][]*batchv1.Job
	wake     time.Time
	// untaken is true if a lease has long been waiting for room to take its node.
	untaken bool
	// waiting has the limits as they stand for such leases. It is counted when it is first needed.
	waiting  *limits
	contends bool
}

// Decide returns what the window does now.
func Decide(in Input) Plan {
	in.Now = in.Now.UTC()
	d := &decision{Input: in, window: in.Windows[in.Name], turns: in.TurnsOf(in.Name), running: in.Jobs.running()}
	d.halted = slices.ContainsFunc(d.turns, (*Turn).Halts)
	if d.window != nil {
		d.selected = in.selected[d.Name].UnsortedList()
	}
	if d.window != nil && d.window.Invalid == nil {
		d.opening, d.open = d.window.Schedule.At(d.Now)
		d.wakeAt(d.window.Schedule.NextChange(d.Now))
	}

	plan := Plan{StopJobs: d.strayJobs(), Active: len(d.turns) > 0}
	for _, turn := range d.turns {
		step := d.step(turn)
		d.halted = d.halted || step.Next.Halts()
		plan.Steps = append(plan.Steps, step)
	}
	if d.window != nil {
		d.roll(&plan)
	}
	plan.Wake, plan.Contends = d.wake, d.contends || d.untaken
	return plan
}

func (d *decision) wakeAt(moment time.Time) {
	if moment.After(d.Now) {
		d.wake = when.Sooner(d.wake, moment)
	}
}

// roll begins the nodes that may begin, and describes the window.
func (d *decision) roll(plan *Plan) {
	r := d.currentRun()
	var next choice
	if d.open && r.inProgress() && !d.window.Paused && !d.halted && d.fault() == "" {
		next = d.choose(r)
	}
	plan.Active = plan.Active || (d.open && (r.inProgress() || len(d.selected) == 0))
	plan.AskGates = len(d.window.Spec.Gates) > 0 && (len(next.nodes) > 0 || d.untaken)
	if len(next.nodes) > 0 {
		if waits := d.notYet(); waits != nil {
			next = *waits
		}
	}
	for _, node := range next.nodes {
		plan.Begin = append(plan.Begin, d.window.NewLease(node, r.start, d.opening.End, d.Now))
	}
	d.describe(plan, r, next)
}

// fault says what a person must mend before any node begins, or returns "".
func (d *decision) fault() string {
	var faults []string
	for _, lease := range d.Unreadable {
		if lease.Window == d.Name {
			faults = append(faults, lease.Err.Error()+"; check its node, then delete the lease")
		}
	}
	if len(faults) > 0 {
		return slices.Min(faults)
	}
	if name := d.window.Spec.Work.CronJobName; name != "" {
		if err := d.Jobs.check(name); err != nil {
			return err.Error()
		}
	}
	return ""
}

// notYet says what a node that has its slot must still wait for, or returns nil.
func (d *decision) notYet() *choice {
	switch {
	case d.window.Spec.Work.CronJobName != "" && !d.Jobs.Known:
		return &choice{reason: "Starting", message: "Reading the work namespace"}
	case len(d.window.Spec.Gates) == 0 || d.Gates.State == GatesOpen:
		return nil
	case d.Gates.State == GatesUnknown:
		return &choice{reason: "Starting", message: "Asking the gates"}
	}
	return &choice{reason: "GateClosed", message: d.Gates.Message}
}
