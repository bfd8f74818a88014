package rollout

import (
	"cmp"

	"github.com/taintkeeper/taintkeeper/internal/nodes"
)

// CompareTurns orders nodes as the window would take them if they stayed as they are.
func (w *Window) CompareTurns(a, b *Node) int {
	return cmp.Or(w.compareGroups(a, b), a.rank(OutOfService(a.Node))-b.rank(OutOfService(b.Node)), cmp.Compare(a.Name, b.Name))
}

// group is a set of nodes that is finished before the next begins.
type group struct {
	controlPlane bool
	zone         string
}

func (w *Window) group(node *Node) group {
	return group{controlPlane: nodes.ControlPlane(node.Core()), zone: node.Labels[string(w.Spec.Rollout.TopologyKey)]}
}

func (w *Window) compareGroups(a, b *Node) int {
	switch first, second := w.group(a), w.group(b); {
	case first.controlPlane == second.controlPlane:
		return cmp.Compare(first.zone, second.zone)
	case first.controlPlane:
		return 1
	}
	return -1
}

// The order within a group.
const (
	rankInService = iota
	rankOut
	rankDown
)

// rank places a node within its group, given whether it is out of service.
func (n *Node) rank(out bool) int {
	switch {
	case !out:
		return rankInService
	case !nodes.Down(n.Core()):
		return rankOut
	}
	return rankDown
}
