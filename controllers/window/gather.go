package window

import (
	"context"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/rollout"
)

// gather reads all that a decision about the window needs, from memory.
func (r *Roller) gather(ctx context.Context, name string) (rollout.Input, error) {
	var windows v1alpha1.MaintenanceWindowList
	if err := r.client.List(ctx, &windows, client.UnsafeDisableDeepCopy); err != nil {
		return rollout.Input{}, err
	}
	// The journal is settled first, so that no lease of ours falls between it and the view.
	leases := r.journal.settle(r.View)
	for _, l := range r.View.Leases() {
		leases = append(leases, l.NodeTaintLease)
	}
	// Nodes after leases: a node's record is written before its lease is deleted, so one of the two is seen.
	r.parsed.SetLeases(leases)
	r.parsed.setNodes(r.View.Nodes())
	r.parsed.setWindows(windows.Items, r.View.Policy())
	in := rollout.Input{Cluster: r.parsed.Cluster, Name: name}

	turns := in.TurnsOf(name)
	needsJobs := slices.ContainsFunc(turns, func(t *rollout.Turn) bool { return t.Work.CronJobName != "" })
	var gates []v1alpha1.Gate
	if window := in.Windows[name]; window != nil {
		gates, needsJobs = window.Spec.Gates, needsJobs || window.Spec.Work.CronJobName != ""
	}
	in.Gates = r.gates.Verdict(r.lifetime, name, gates)
	in.Jobs = r.jobs.read(r.lifetime, name, needsJobs)
	in.Daemons = r.daemons.read(r.lifetime, name, turns, in.Nodes)
	in.Now = time.Now()
	return in, nil
}

// parsed keeps the cluster from one pass to the next, so that only what has changed is decoded again.
type parsed struct {
	rollout.Cluster
	policy *v1alpha1.TaintPolicy
}

func (p *parsed) setNodes(nodes []*ledger.Node) {
	if p.Nodes == nil {
		p.Nodes = make(map[string]*rollout.Node, len(nodes))
	}
	for _, node := range nodes {
		if known := p.Nodes[node.Name]; known == nil || known.Node != node {
			p.Nodes[node.Name] = rollout.ReadNode(node)
		}
	}
	if len(p.Nodes) > len(nodes) {
		all := p.Nodes
		p.Nodes = make(map[string]*rollout.Node, len(nodes))
		for _, node := range nodes {
			p.Nodes[node.Name] = all[node.Name]
		}
	}
}

func (p *parsed) setWindows(objects []v1alpha1.MaintenanceWindow, policy *v1alpha1.TaintPolicy) {
	windows := make(map[string]*rollout.Window, len(objects))
	for i := range objects {
		object := &objects[i]
		if object.DeletionTimestamp != nil {
			// It is deleted, though someone's finalizer keeps the object.
			continue
		}
		window := p.Windows[object.Name]
		if window == nil || window.ResourceVersion != object.ResourceVersion || policy != p.policy {
			// A copy, or one window would keep the whole list alive.
			window = rollout.Parse(new(*object), policy)
		}
		windows[object.Name] = window
	}
	p.Windows, p.policy, p.PolicyPaused = windows, policy, policy.Paused()
}
