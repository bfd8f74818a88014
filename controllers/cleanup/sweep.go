package cleanup

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/taintkeeper/taintkeeper/controllers/wake"
	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/condition"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/taint"
)

const (
	// sweepBatch is how many nodes one live reading of the policy and the leases vouches for.
	sweepBatch   = 250
	sweepReaders = 8
)

// clearance lets the node writer remove taints that live reads have just shown to be stale.
type clearance struct {
	taints []corev1.Taint
	// version is that of the node as it was read. Any other version needs a new clearance.
	version string
	until   time.Time
}

type sweeps struct {
	fallingDue wake.Signal
	// failures says why the writer last failed on each node that is due. Only the loop touches it.
	failures map[string]string
	// next is the earliest time of the next live reading. Only the loop touches it.
	next time.Time

	mu      sync.Mutex
	cleared map[string]clearance
}

func (s *sweeps) of(node string) clearance {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.cleared[node]
}

func (s *sweeps) edit(change func(cleared map[string]clearance)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cleared == nil {
		s.cleared = map[string]clearance{}
	}
	change(s.cleared)
}

// clearedOn returns the taints that were cleared for removal from this very version of the node.
func (s *sweeps) clearedOn(node *ledger.Node) []corev1.Taint {
	if cleared := s.of(node.Name); cleared.version == node.ResourceVersion {
		return cleared.taints
	}
	return nil
}

// sweep has the taints removed that are due.
func (c *Cleaner) sweep(ctx context.Context, p *pass) {
	c.sweeps.edit(func(cleared map[string]clearance) {
		maps.DeleteFunc(cleared, func(_ string, c clearance) bool { return p.now.After(c.until.Add(time.Minute)) })
	})
	slices.Sort(p.dueNodes)
	c.reportFailedWrites(p)
	if len(p.dueNodes) == 0 {
		return
	}
	p.retry(condition.Reconciling("RemovingTaints", fmt.Sprintf("Removing stale taints, beginning with node %s", p.dueNodes[0])))
	// Those that were tried longest ago come first, so that nodes which refuse every write hold up no others.
	waiting := slices.DeleteFunc(slices.Clone(p.dueNodes), func(name string) bool {
		node, cleared := c.View.Node(name), c.sweeps.of(name)
		return node == nil || len(c.sweeps.clearedOn(node)) > 0 && p.now.Before(cleared.until)
	})
	slices.SortStableFunc(waiting, func(a, b string) int { return c.sweeps.of(a).until.Compare(c.sweeps.of(b).until) })
	if len(waiting) == 0 || p.tooSoon(c.sweeps.next) {
		return
	}
	defer sweepPace.schedule(&c.sweeps.next, time.Now())
	if err := c.clear(ctx, waiting[:min(len(waiting), sweepBatch)]); err != nil {
		p.troubles = append(p.troubles, incomplete(err))
	}
}

// reportFailedWrites remembers a failure for as long as the node is due, since the writer forgets it between clearances.
func (c *Cleaner) reportFailedWrites(p *pass) {
	failures := map[string]string{}
	for _, name := range p.dueNodes {
		if failure := cmp.Or(c.WriteFailure(name), c.sweeps.failures[name]); failure != "" {
			failures[name] = failure
			p.troubles = append(p.troubles, condition.Stalled("EditRefused",
				fmt.Sprintf("Removing a stale taint from node %s failed, and will be tried again: %s", name, failure)))
		}
	}
	c.sweeps.failures = failures
}

// clear judges the nodes again on live reads, since a lagging watch may hide a pause, a new lease or a taint's return.
func (c *Cleaner) clear(ctx context.Context, names []string) error {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	nodes := make([]*ledger.Node, len(names))
	var reads errgroup.Group
	reads.SetLimit(sweepReaders)
	for i, name := range names {
		reads.Go(func() error {
			node, last, err := c.reader.Node(ctx, name)
			if err == nil {
				if c.clocks.resume(node, last) {
					c.wake()
				}
				nodes[i] = node
			}
			return client.IgnoreNotFound(err)
		})
	}
	if err := reads.Wait(); err != nil {
		return err
	}
	var live audit.Cluster
	if err := c.reader.OwnKinds(ctx, &live); err != nil || live.Policy.Paused() || !c.agesReadable(ctx) {
		return err
	}
	live.Ages = c.clocks.snapshot()
	now := time.Now()
	auditor := audit.New(live, now)
	for _, node := range slices.DeleteFunc(nodes, func(n *ledger.Node) bool { return n == nil }) {
		granted := clearance{auditor.StaleTaints(node), node.ResourceVersion, now.Add(retryAfter)}
		c.sweeps.edit(func(cleared map[string]clearance) { cleared[node.Name] = granted })
		c.View.Observe(node.Node)
		c.sweeps.fallingDue.Send(node.Name)
	}
	return nil
}

// Due returns the taints that the node writer is to take off the node now.
func (c *Cleaner) Due(node *ledger.Node, now time.Time) []corev1.Taint {
	cleared := c.sweeps.clearedOn(node)
	if len(cleared) == 0 || !now.Before(c.sweeps.of(node.Name).until) || c.View.Policy().Paused() {
		return nil
	}
	// The writer may have been busy for a while, and the watches may have brought news since.
	latest := audit.Cluster{Leases: c.View.LeasesOf(node), Policy: c.View.Policy(), Ages: c.clocks.of(node.Name)}
	return slices.DeleteFunc(audit.New(latest, now).StaleTaints(node), func(t corev1.Taint) bool { return !taint.Contains(cleared, t) })
}

// Swept counts and tells of the taints that the node writer has removed.
func (c *Cleaner) Swept(node *ledger.Node, taints []corev1.Taint) {
	for _, t := range taints {
		cleanups.WithLabelValues(kindTaint).Inc()
		c.Events.Bulk.Eventf(node.Node, corev1.EventTypeNormal, "StaleTaintRemoved",
			"Removed the stale taint %[1]s, as the TaintPolicy says. To put it back, run kubectl taint node %[2]s %[1]s", t.ToString(), node.Name)
	}
}

// FallingDue carries the nodes on which a taint has been cleared for removal.
func (c *Cleaner) FallingDue() source.Source { return c.sweeps.fallingDue.Source(0) }
