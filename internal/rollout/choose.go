package rollout

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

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
	// taken maps each node that uses a slot to the window that has it.
	taken map[string]string
	// rivals are the other windows with nodes in hand. Their slots are counted only if they are needed.
	rivals []*slots
	own    *slots
}

// choose picks the next nodes of a run.
func (d *decision) choose(r *run) choice {
	if len(r.pending) == 0 {
		return choice{}
	}
	c := &chooser{decision: d, taken: d.takenNodes(), own: &slots{window: d.window}}
	others := sets.New(slices.Collect(maps.Values(c.taken))...)
	for _, name := range sets.List(others.Delete(d.Name)) {
		if window := d.Windows[name]; window != nil {
			c.rivals = append(c.rivals, &slots{window: window})
		}
	}
	if c.own.count(d.Nodes, c.taken); c.own.inHand >= c.own.limit {
		return choice{reason: "LimitReached", message: c.own.explain(d.Name)}
	}

	var chosen choice
	for _, node := range c.candidates(r) {
		if c.own.inHand >= c.own.limit {
			break
		}
		obstacle := c.obstacle(node)
		switch full := c.noRoom(node); {
		case obstacle == "" && full == nil:
			chosen.nodes = append(chosen.nodes, node)
			c.grant(node)
		case chosen.reason != "":
			// Only the first refusal is explained.
		case obstacle != "":
			chosen.reason, chosen.message = "NodeBusy", fmt.Sprintf("%s is next, but %s", node.Name, obstacle)
		default:
			chosen.reason, chosen.message = "LimitReached", full.explain(d.Name)
		}
	}
	return chosen
}

// candidates returns the pending nodes of the current group. Those that are out of service go last.
func (c *chooser) candidates(r *run) []*Node {
	current := c.window.group(slices.MinFunc(r.pending, c.window.Compare))
	for _, turn := range c.turns {
		if node := c.Nodes[turn.Node]; node != nil && !turn.Failed() {
			current = c.window.group(node)
		}
	}
	candidates := slices.DeleteFunc(slices.Clone(r.pending), func(n *Node) bool { return c.window.group(n) != current })
	rank := func(n *Node) int { return n.rank(c.own.out.Has(n.Name)) }
	slices.SortFunc(candidates, func(a, b *Node) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Name, b.Name)) })
	return candidates
}

// rank places a node within its group, given whether it is out of service.
func (n *Node) rank(out bool) int {
	switch {
	case !out:
		return 0
	case !nodes.Down(n.Core()):
		return 1
	}
	return 2
}

// CompareTurns orders nodes as the window would take them if they stayed as they are.
func (w *Window) CompareTurns(a, b *Node) int {
	return cmp.Or(w.group(a).compare(w.group(b)), a.rank(a.outOfService())-b.rank(b.outOfService()), cmp.Compare(a.Name, b.Name))
}

// noRoom returns the slots that have no room for the node, or nil.
func (c *chooser) noRoom(node *Node) *slots {
	if !c.own.admits(node) {
		return c.own
	}
	for _, rival := range c.rivals {
		if !rival.window.Nodes.Matches(node.Core()) {
			continue
		}
		if rival.out == nil {
			rival.count(c.Nodes, c.taken)
		}
		if !rival.admits(node) {
			return rival
		}
	}
	return nil
}

func (c *chooser) obstacle(node *Node) string {
	if window, taken := c.taken[node.Name]; taken {
		return "window " + window + " has it in hand"
	}
	if name := LeaseName(c.Name, node.Name); c.leaseNames.Has(name) {
		return "another lease is named " + name
	}
	if nodes.ControlPlane(node.Core()) {
		for name := range c.taken {
			if other := c.Nodes[name]; other != nil && nodes.ControlPlane(other.Core()) {
				return "another control-plane node is in hand"
			}
		}
	}
	return node.obstacle()
}

func (c *chooser) grant(node *Node) {
	c.taken[node.Name] = c.Name
	c.own.take(node)
	for _, rival := range c.rivals {
		if rival.out != nil && rival.window.Nodes.Matches(node.Core()) {
			rival.take(node)
		}
	}
}
