package limit

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
)

// Census sums up nodes, so that a lease can be judged without reading those that it does not want.
// The zero Census has no nodes.
type Census struct {
	// open counts the nodes that take pods, and slots those that use one.
	size, open, slots int
	// controlPlaneOut names the control-plane nodes that use a slot or are down.
	controlPlaneOut sets.Set[string]
}

// Add counts a node.
func (c *Census) Add(node *ledger.Node) { c.count(node, usesSlot(node), 1) }

// Remove takes away a node, given as it was added.
func (c *Census) Remove(node *ledger.Node) { c.count(node, usesSlot(node), -1) }

// Without returns a copy from which the nodes have been removed.
func (c *Census) Without(some []*ledger.Node) Census {
	rest := *c
	rest.controlPlaneOut = c.controlPlaneOut.Clone()
	for _, node := range some {
		rest.Remove(node)
	}
	return rest
}

func (c *Census) count(node *ledger.Node, slot bool, n int) {
	c.size += n
	if nodes.Open(node.Node) {
		c.open += n
	}
	if slot {
		c.slots += n
	}
	switch {
	case n < 0:
		c.controlPlaneOut.Delete(node.Name)
	case nodes.ControlPlane(node.Node) && (slot || nodes.Down(node.Node)):
		if c.controlPlaneOut == nil {
			c.controlPlaneOut = sets.New[string]()
		}
		c.controlPlaneOut.Insert(node.Name)
	}
}

// usesSlot counts a node that has come back under a hold, even before its ledger says so.
func usesSlot(node *ledger.Node) bool {
	return hasSlot(node) || (slices.ContainsFunc(node.Ledger.Holds, ledger.Hold.TakesOut) && !nodes.Down(node.Node))
}

// hasSlot counts a closed node whose ledger is unreadable, since that may hide any hold.
func hasSlot(node *ledger.Node) bool {
	return slices.ContainsFunc(node.Ledger.Holds, ledger.Hold.Occupies) || (node.Unreadable != nil && !nodes.Open(node.Node))
}
