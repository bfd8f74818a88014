// Package cleanup runs the audit, reports it in metrics and in the TaintPolicy's status, and removes what a rule names.
//
// One reconcile audits the nodes and workloads in memory, and so reads nothing from the API server unless a removal is
// due. Pods and node templates are read beside it, each at its own pace.
package cleanup

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/controllers/event"
	"github.com/taintkeeper/taintkeeper/controllers/view"
	"github.com/taintkeeper/taintkeeper/controllers/wake"
	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/condition"
	"github.com/taintkeeper/taintkeeper/internal/drain"
	"github.com/taintkeeper/taintkeeper/internal/scan"
)

const (
	// retryAfter paces the attempts at something that has failed.
	retryAfter = 5 * time.Second
	// readTimeout keeps a server that does not answer from holding up the loop for good.
	readTimeout = time.Minute
)

// Cleaner is the loop. It is also the node writer's Sweeper.
type Cleaner struct {
	View   *view.View
	Events event.Recorders
	Home   drain.Home
	// WriteFailure says why the node writer last failed on a node, or returns "".
	WriteFailure func(node string) string

	client client.Client
	live   client.Reader
	reader *scan.Reader

	queue  atomic.Pointer[wake.Queue]
	gather atomic.Int64

	clocks    clocks
	store     store
	index     index
	templates templates
	pods      podAudit
	departed  departed
	changes   changes
	sweeps    sweeps
	edits     edits
	rights    rights
	collector collector
}

// Reconcile audits the cluster, removes what is due and reports.
func (c *Cleaner) Reconcile(ctx context.Context, _ ctrl.Request) (ctrl.Result, error) {
	if !c.store.loaded {
		c.loadAges(ctx)
	}
	// What departs from here on is for the next pass, since this one may or may not see it.
	departed := c.departed.take()
	p, err := c.begin(ctx)
	if err != nil {
		return ctrl.Result{}, err
	}
	c.clockOrphans(p, departed)
	c.audit(p)
	c.auditPods(ctx, p)
	gather := passPace.after(time.Since(p.now))
	c.gather.Store(int64(gather))
	if c.store.loaded && !p.cluster.Policy.Paused() {
		c.sweep(ctx, p)
		c.removeOrphans(ctx, p)
	}
	c.saveAges(ctx, p)
	if err := c.report(ctx, p); err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "Could not write the TaintPolicy's status")
		p.wakeAt(time.Now().Add(time.Second))
	}
	if earliest := time.Now().Add(gather); !p.next.IsZero() && p.next.Before(earliest) {
		p.next = earliest
	}
	return wake.At(p.next), nil
}

// begin gathers what is in memory.
func (c *Cleaner) begin(ctx context.Context) (*pass, error) {
	var windows v1alpha1.MaintenanceWindowList
	var policies v1alpha1.TolerationPolicyList
	if err := errors.Join(
		c.client.List(ctx, &windows, client.UnsafeDisableDeepCopy),
		c.client.List(ctx, &policies, client.UnsafeDisableDeepCopy),
	); err != nil {
		return nil, err
	}
	p := &pass{cluster: audit.Cluster{
		Nodes:              c.View.Nodes(),
		Leases:             c.View.Leases(),
		Policy:             c.View.Policy(),
		Windows:            windows.Items,
		TolerationPolicies: policies.Items,
		OwnNamespaces:      []string{c.Home.Namespace, c.Home.WorkNamespace},
	}}
	c.index.fill(p)
	c.templates.fill(p)
	// Clocks start from this, so it must not be earlier than anything that was gathered.
	p.now = time.Now()
	c.changes.fill(p)
	return p, nil
}

// audit goes over the nodes and workloads, and notes what is due for removal and what will be next.
func (c *Cleaner) audit(p *pass) {
	p.cluster.Ages = c.clocks.snapshot()
	auditor := audit.New(p.cluster, p.now)
	if err := auditor.PolicyFault(); err != nil {
		p.troubles = append(p.troubles, condition.Stalled("InvalidRule", err.Error()))
	}
	due := func(findings []audit.Finding) (found bool) {
		p.summary.Add(findings...)
		for _, finding := range findings {
			p.wakeAt(finding.NextChange)
			found = found || finding.Due(p.now)
		}
		return found
	}
	for _, node := range p.cluster.Nodes {
		if due(auditor.Node(node)) {
			p.dueNodes = append(p.dueNodes, node.Name)
		}
	}
	for _, l := range p.cluster.Leases {
		// A lease spares the taints that it wants even on nodes that it has not taken, where its end changes nothing else.
		p.wakeAt(l.NextChange(p.now))
	}
	for _, w := range p.workloads {
		if due(auditor.Workload(w.Workload)) {
			p.dueWorkloads = append(p.dueWorkloads, w)
		}
	}
}
