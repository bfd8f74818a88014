package cleanup

import (
	"time"

	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/condition"
)

// pass is one reconcile.
type pass struct {
	now     time.Time
	cluster audit.Cluster
	// workloads are all that the audit can say anything about. They are whole only if listed is true.
	workloads []workload
	listed    bool
	// unread is true while something that the audit draws on is being read for the first time.
	unread      bool
	podsAudited time.Time

	summary      audit.Summary
	dueNodes     []string
	dueWorkloads []workload

	// troubles are the reasons not to be Ready.
	troubles []condition.Health
	next     time.Time
}

// wakeAt asks for another pass no later than this. The zero time asks for none.
func (p *pass) wakeAt(moment time.Time) {
	if !moment.IsZero() && (p.next.IsZero() || moment.Before(p.next)) {
		p.next = moment
	}
}

// tooSoon reports whether the moment is still to come, and if so asks for a pass then.
func (p *pass) tooSoon(moment time.Time) bool {
	if p.now.Before(moment) {
		p.wakeAt(moment)
		return true
	}
	return false
}

// retry notes a trouble, and asks for another try soon.
func (p *pass) retry(trouble condition.Health) {
	p.troubles = append(p.troubles, trouble)
	p.wakeAt(p.now.Add(retryAfter))
}
