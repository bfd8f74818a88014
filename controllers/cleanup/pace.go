package cleanup

import "time"

// pace spaces some work by a multiple of what it last took, within bounds, so that a larger cluster costs no more.
type pace struct {
	factor      time.Duration
	least, most time.Duration
}

func (p pace) after(took time.Duration) time.Duration {
	return min(max(p.factor*took, p.least), p.most)
}

// schedule sets the earliest time of the next round, given when the one that is ending began.
func (p pace) schedule(next *time.Time, began time.Time) {
	*next = time.Now().Add(p.after(time.Since(began)))
}

var (
	// passPace is how long changes are gathered before the next audit in memory.
	passPace = pace{20, 200 * time.Millisecond, 10 * time.Second}
	// sweepPace and editPace space the live reads that come before removals.
	sweepPace = pace{2, 0, retryAfter}
	editPace  = pace{10, 0, time.Minute}
	// rightsPace spaces the questions about a role that is missing, by how long it has been.
	rightsPace = pace{1, retryAfter, time.Minute}
	// routinePace spaces the audits of pods, and eagerPace does after a failure or a change to taints or policies.
	routinePace = pace{300, 15 * time.Second, time.Hour}
	eagerPace   = pace{50, 2 * time.Second, 10 * time.Minute}
)
