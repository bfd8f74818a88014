package cleanup

import (
	"maps"
	"sync"
	"time"

	"github.com/taintkeeper/taintkeeper/controllers/view"
	"github.com/taintkeeper/taintkeeper/internal/ages"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
)

// clocks holds the ages in memory. It sees each change to a node, so a taint that goes and returns between two passes
// starts again. The node watch waits for its lock, which is therefore never held for long.
type clocks struct {
	mu     sync.Mutex
	record ages.Record
	// unsaved is true once the record differs from the stored one.
	unsaved bool
	// watched says up to when each node's changes are known to have been seen.
	watched map[string]time.Time
}

// update runs a change to the record, which reports whether it changed anything.
func (c *clocks) update(change func(*ages.Record) bool) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.watched == nil {
		c.watched = map[string]time.Time{}
	}
	changed := change(&c.record)
	c.unsaved = c.unsaved || changed
	return changed
}

func (c *clocks) see(before, after *ledger.Node) bool {
	return c.update(func(record *ages.Record) bool {
		if after == nil {
			delete(c.watched, before.Name)
			return record.ForgetNode(before.Name)
		}
		now := time.Now()
		c.watched[after.Name] = now
		return record.SeeNode(after, now)
	})
}

// resume takes in a node that was read live, in case that the watch has skipped a change. It reports whether so.
func (c *clocks) resume(node *ledger.Node, last ages.Write) bool {
	return c.update(func(record *ages.Record) bool {
		changed := record.Resume(node, last, c.watched[node.Name])
		if last.Time.After(c.watched[node.Name]) {
			c.watched[node.Name] = last.Time
		}
		return changed
	})
}

// restore replaces the record with one that was read, and brings it up to date with the view.
func (c *clocks) restore(stored ages.Record, differs bool, cluster *view.View) {
	c.update(func(record *ages.Record) bool {
		*record, c.unsaved = stored, false
		for name := range record.Taints {
			if cluster.Node(name) == nil {
				differs = record.ForgetNode(name) || differs
			}
		}
		for _, node := range cluster.Nodes() {
			differs = record.SeeNode(node, time.Now()) || differs
		}
		return differs
	})
}

// snapshot returns a copy. An object's clocks are replaced and never changed, so the copy can share them.
func (c *clocks) snapshot() ages.Record {
	c.mu.Lock()
	defer c.mu.Unlock()
	return ages.Record{Taints: maps.Clone(c.record.Taints), Tolerations: maps.Clone(c.record.Tolerations)}
}

// of returns a record of one node.
func (c *clocks) of(node string) ages.Record {
	c.mu.Lock()
	defer c.mu.Unlock()
	return ages.Record{Taints: map[string]ages.Clocks{node: c.record.Taints[node]}}
}

// takeUnsaved reports whether the record has changed since it last did.
func (c *clocks) takeUnsaved() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	unsaved := c.unsaved
	c.unsaved = false
	return unsaved
}
