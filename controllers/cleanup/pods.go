package cleanup

import (
	"context"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/scan"
)

// +kubebuilder:rbac:groups="",resources=pods,verbs=list

// podAudit holds the latest audit of the pods, which are never cached or watched for it.
type podAudit struct {
	mu       sync.Mutex
	summary  audit.Summary
	failure  error
	running  bool
	outdated bool
	// succeeded is when an audit last read every pod, and ended when one last came to any end.
	succeeded, ended time.Time
	took             time.Duration
}

func (a *podAudit) outdate() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.outdated = true
}

// auditPods adds the latest findings about pods to the pass, and starts another audit beside the loop when it is time.
func (c *Cleaner) auditPods(ctx context.Context, p *pass) {
	a := &c.pods
	a.mu.Lock()
	defer a.mu.Unlock()
	waiting := p.unread
	p.summary.Merge(a.summary)
	p.podsAudited = a.succeeded
	p.noteRead(!a.ended.IsZero(), a.failure)
	if a.running || waiting {
		return
	}
	pace := routinePace
	if a.outdated || a.failure != nil {
		pace = eagerPace
	}
	if p.tooSoon(a.ended.Add(pace.after(a.took))) {
		return
	}
	a.running, a.outdated = true, false
	auditor := audit.New(p.cluster, p.now)
	for _, w := range p.workloads {
		// The auditor must know the CronJobs, to pass over their pods.
		if w.Object.Kind == "CronJob" {
			auditor.Workload(w.Workload)
		}
	}
	go func() {
		a.run(ctx, c.reader, auditor)
		c.wake()
	}()
}

func (a *podAudit) run(ctx context.Context, reader *scan.Reader, auditor *audit.Auditor) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute)
	defer cancel()
	began := time.Now()
	var summary audit.Summary
	err := reader.Pods(ctx, func(pod *corev1.Pod) { summary.Add(auditor.Pod(pod)...) })
	ctrl.LoggerFrom(ctx).V(1).Info("Audited the pods", "took", time.Since(began), "error", err)

	a.mu.Lock()
	defer a.mu.Unlock()
	a.running, a.failure, a.ended, a.took = false, err, time.Now(), time.Since(began)
	if err == nil {
		a.summary, a.succeeded = summary, a.ended
	}
}
