package cleanup

import (
	"context"
	"reflect"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/scan"
)

// +kubebuilder:rbac:groups=karpenter.sh,resources=nodepools,verbs=list
// +kubebuilder:rbac:groups=cluster.x-k8s.io,resources=machinedeployments;machinesets;machinepools,verbs=list
// +kubebuilder:rbac:groups=bootstrap.cluster.x-k8s.io,resources=kubeadmconfigtemplates,verbs=list
// +kubebuilder:rbac:groups=machine.openshift.io,resources=machinesets,verbs=list
// +kubebuilder:rbac:groups="",resources=pods,verbs=list

// templateInterval is how often node templates are read. Their CRDs come and go, so there is nothing lasting to watch.
// A removal does not rely on this: it reads them again.
const templateInterval = 15 * time.Second

// templates holds the latest reading of the node templates.
type templates struct {
	doubted chan struct{}

	mu      sync.Mutex
	latest  []audit.NodeTemplate
	read    bool
	failure error
}

func (t *templates) poll(ctx context.Context, reader *scan.Reader, changed func()) {
	for ctx.Err() == nil {
		reading, cancel := context.WithTimeout(ctx, readTimeout)
		latest, err := reader.Templates(reading)
		cancel()
		if t.set(latest, err) {
			changed()
		}
		interval := templateInterval
		if err != nil {
			interval = retryAfter
		}
		select {
		case <-ctx.Done():
		case <-t.doubted:
		case <-time.After(interval):
		}
	}
}

// reread has the templates read now, when another read has cast doubt on the latest.
func (t *templates) reread() {
	select {
	case t.doubted <- struct{}{}:
	default:
	}
}

func (t *templates) set(latest []audit.NodeTemplate, failure error) (changed bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	changed = !t.read || (failure == nil) != (t.failure == nil) || !reflect.DeepEqual(t.latest, latest)
	t.latest, t.read, t.failure = latest, true, failure
	return changed
}

func (t *templates) fill(p *pass) {
	t.mu.Lock()
	defer t.mu.Unlock()
	p.noteRead(t.read, t.failure)
	p.cluster.Templates, p.cluster.Complete = t.latest, t.read && t.failure == nil
}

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
