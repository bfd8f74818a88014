package rollout

import (
	"slices"
	"time"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/when"
)

// run is one pass over a window's nodes, known by its start.
type run struct {
	// start is zero before the first run, and end until the run is finished.
	start, end time.Time

	pending []*Node
	inHand  int
	done    int
	failed  []string
	// lastActive is when a node last began or finished.
	lastActive time.Time
	// ended is the run that was found finished just now, if there is one.
	ended *run
}

func (r *run) inProgress() bool { return !r.start.IsZero() && r.end.IsZero() }

// includes reports whether the record stands for the node's turn in this run. One that began in another run does if it
// ended in this one, as after a late retry, or when two leaders each gave the run a start.
func (r *run) includes(record Record) bool {
	return !r.start.IsZero() && (record.Run.Equal(r.start) || !record.Finished.Before(r.start))
}

func (r *run) counts() v1alpha1.WindowNodeCounts {
	c := v1alpha1.WindowNodeCounts{Pending: int32(len(r.pending)), InProgress: int32(r.inHand), Done: int32(r.done), Failed: int32(len(r.failed))}
	c.Total = c.Pending + c.InProgress + c.Done + c.Failed
	return c
}

// currentRun returns the run that is in progress, starts one if that is due, or else returns the last.
func (d *decision) currentRun() *run {
	r := d.lastRun()
	d.count(r)
	if r.inProgress() && len(r.pending) == 0 && r.inHand == 0 && !d.halted && d.window.Invalid == nil {
		r.end, r.ended = when.Later(r.start, r.lastActive).Truncate(time.Second), r
	}
	// A run in which no node ever began starts over, so as to take in the nodes that have joined since.
	idle := r.inProgress() && r.lastActive.IsZero()
	due := (!r.inProgress() || idle) && d.opening.Scheduled.After(when.Later(r.start, r.end))
	if d.open && due && !d.window.Paused && !d.halted {
		fresh := &run{start: d.Now.Truncate(time.Second), ended: r.ended}
		if d.count(fresh); len(fresh.pending) > 0 {
			return fresh
		}
	}
	return r
}

// lastRun finds the newest run. Leases and nodes know of it before status does, and after status has been lost.
func (d *decision) lastRun() *run {
	r := &run{}
	if known := d.window.Status.Run; known != nil {
		r.start, r.end = known.StartTime.Get().UTC(), known.EndTime.Get().UTC()
	}
	consider := func(start time.Time) {
		if start.After(r.start) {
			r.start, r.end = start, time.Time{}
		}
	}
	for _, turn := range d.turns {
		consider(turn.Run)
	}
	for _, node := range d.selected {
		record := node.Record(d.Name)
		if d.Now.Sub(record.Finished) < memory || (d.open && !record.Finished.Before(d.opening.Scheduled)) {
			consider(record.Run)
		}
	}
	return r
}

// count sorts the run's nodes by how far they have come. Before the first run, all are pending.
func (d *decision) count(r *run) {
	hasTurn := make(map[string]bool, len(d.turns))
	for _, turn := range d.turns {
		hasTurn[turn.Node] = true
		r.lastActive = when.Later(r.lastActive, turn.Since)
		if turn.Failed() {
			r.failed = append(r.failed, turn.Node)
		} else {
			r.inHand++
		}
	}
	for _, node := range d.selected {
		switch record := node.Record(d.Name); {
		case hasTurn[node.Name]:
		case r.includes(record):
			r.lastActive = when.Later(r.lastActive, record.Finished)
			if record.Failure != "" {
				r.failed = append(r.failed, node.Name)
			} else {
				r.done++
			}
		case v1alpha1.IsExempt(node):
		case r.start.IsZero() || (r.inProgress() && !node.CreationTimestamp.After(r.start)):
			r.pending = append(r.pending, node)
		}
	}
	slices.Sort(r.failed)
}
