package rollout

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/taintkeeper/taintkeeper/internal/nodes"
)

// choice is the nodes that begin now or, if there are none, why not.
type choice struct {
	nodes           []*Node
	reason, message string
}

// chooser gives out the slots of one window, within the limits of the others that are at work on the same nodes.
type chooser struct {
	*decision
	*limits
}

// choose picks the next nodes of a run.
func (d *decision) choose(r *run) choice {
	if len(r.pending) == 0 {
		return choice{}
	}
	c := chooser{decision: d, limits: d.countLimits()}
	chosen := c.fill(r)
	// Whatever other windows do, one that has filled its limit by itself must wait for its own nodes.
	d.contends = d.contends || r.inHand+len(chosen.nodes) < c.own.limit
	return chosen
}

func (c chooser) fill(r *run) (chosen choice) {
	if c.own.inHand >= c.own.limit {
		return choice{reason: "LimitReached", message: c.own.explain(c.Name)}
	}
	for _, node := range c.candidates(r) {
		if c.own.inHand >= c.own.limit {
			break
		}
		obstacle, over := c.obstacle(node), c.over(node)
		switch full := slices.IndexFunc(over, func(s *slots) bool { return !s.admits(node) }); {
		case obstacle == "" && full < 0:
			chosen.nodes = append(chosen.nodes, node)
			c.chosen.Insert(node)
			for _, s := range over {
				s.take(node)
			}
		case chosen.reason != "":
			// Only the first refusal is explained.
		case obstacle != "":
			chosen.reason, chosen.message = "NodeBusy", fmt.Sprintf("%s is next, but %s", node.Name, obstacle)
		default:
			chosen.reason, chosen.message = "LimitReached", over[full].explain(c.Name)
		}
	}
	return chosen
}

// candidates returns the pending nodes of the current group, by rank and then by name.
func (c chooser) candidates(r *run) []*Node {
	current := c.window.group(slices.MinFunc(r.pending, c.window.compareGroups))
	for _, turn := range c.turns {
		if node := c.Nodes[turn.Node]; node != nil && !turn.Failed() {
			current = c.window.group(node)
		}
	}
	var ranks [rankDown + 1][]*Node
	for _, node := range r.pending {
		if c.window.group(node) == current {
			rank := node.rank(c.own.out.Has(node.Name))
			ranks[rank] = append(ranks[rank], node)
		}
	}
	for _, alike := range ranks {
		slices.SortFunc(alike, func(a, b *Node) int { return cmp.Compare(a.Name, b.Name) })
	}
	return slices.Concat(ranks[:]...)
}

func (c chooser) obstacle(node *Node) string {
	if window := c.holder(node); window != "" {
		return "window " + window + " has it in hand"
	}
	if name := LeaseName(c.Name, node.Name); c.leaseNames.Has(name) {
		return "another lease is named " + name
	}
	if nodes.ControlPlane(node.Core()) && c.controlPlaneInHand() {
		return "another control-plane node is in hand"
	}
	return node.obstacle()
}
