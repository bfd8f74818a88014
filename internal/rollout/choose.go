package rollout

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/internal/nodes"
)

// choice is the nodes that begin now or, if there are none, why not.
type choice struct {
	nodes           []*Node
	reason, message string
}

// slots is one window's limit and what uses it up.
type slots struct {
	window *Window
	limit  int
	// out names the window's nodes that are out of service, and inHand counts those of them that some window has taken.
	out    sets.Set[string]
	inHand int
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
	c, others := &chooser{decision: d, taken: map[string]string{}, own: &slots{window: d.window}}, sets.New[string]()
	for _, turn := range d.Turns {
		if !turn.givenUp() {
			c.taken[turn.Node] = turn.Window()
			others.Insert(turn.Window())
		}
	}
	for _, name := range sets.List(others.Delete(d.Name)) {
		if window := d.Windows[name]; window != nil {
			c.rivals = append(c.rivals, &slots{window: window})
		}
	}
	if c.countSlots(c.own); c.own.inHand >= c.own.limit {
		return choice{reason: "LimitReached", message: c.own.explain(d.Name)}
	}

	var chosen choice
	for _, node := range c.candidates(r) {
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
			c.countSlots(rival)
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
	if name := LeaseName(c.Name, node.Name); c.Turns[name] != nil || c.Unreadable[name] != nil {
		return "another window's lease is named " + name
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

func (c *chooser) countSlots(s *slots) {
	window, selected := s.window, 0
	s.out = sets.New[string]()
	for _, node := range c.Nodes {
		holder, taken := c.taken[node.Name]
		matches := window.Nodes.Matches(node.Core())
		if matches {
			selected++
		}
		if holder == window.Name || (matches && taken) {
			s.take(node)
		} else if matches && node.outOfService() {
			s.out.Insert(node.Name)
		}
	}
	s.limit = window.Limit(selected)
}

func (s *slots) take(node *Node) {
	s.out.Insert(node.Name)
	s.inHand++
}

// admits reports whether the node may begin. One that is out of service already needs no further slot. One that is
// down often cannot be drained, so it waits until nothing else is going on, lest it halt a roll that could proceed.
func (s *slots) admits(node *Node) bool {
	switch {
	case nodes.Down(node.Core()):
		return s.inHand == 0 || s.out.Len() < s.limit
	case s.out.Has(node.Name):
		return s.inHand < s.limit
	}
	return s.out.Len() < s.limit
}

// explain tells the window that asks what fills the limit.
func (s *slots) explain(asking string) string {
	whose := "rollout.maxUnavailable"
	if s.window.Name != asking {
		whose += " of window " + s.window.Name
	}
	return fmt.Sprintf("%s is %d, and out of service: %s", whose, s.limit, list(sets.List(s.out)))
}
