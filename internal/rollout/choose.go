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
	rivals map[string]*slots
	own    *slots
}

// choose picks the next nodes of a run.
func (d *decision) choose(r *run) choice {
	c := &chooser{decision: d, taken: map[string]string{}, rivals: map[string]*slots{}}
	for _, turn := range d.Turns {
		if !turn.givenUp() {
			c.taken[turn.Node] = turn.Window()
			if turn.Window() != d.Name && d.Windows[turn.Window()] != nil {
				c.rivals[turn.Window()] = nil
			}
		}
	}
	c.own = c.countSlots(d.window)
	if len(r.pending) == 0 {
		return choice{}
	}
	if c.own.inHand >= c.own.limit {
		return c.own.full(d.Name)
	}

	var chosen choice
	for _, node := range c.candidates(r) {
		refusal := c.refuse(node)
		if refusal.reason == "" {
			chosen.nodes = append(chosen.nodes, node)
			c.grant(node)
		} else if chosen.reason == "" {
			chosen.reason, chosen.message = refusal.reason, refusal.message
		}
	}
	return chosen
}

// candidates returns the pending nodes of the current group. Those that are out of service go last.
func (c *chooser) candidates(r *run) []*Node {
	current := c.window.group(slices.MinFunc(r.pending, func(a, b *Node) int { return c.window.Compare(a.Node.Node, b.Node.Node) }).Node.Node)
	for _, turn := range c.turns {
		if node := c.Nodes[turn.Node]; node != nil && !turn.Failed() {
			current = c.window.group(node.Node.Node)
		}
	}
	candidates := slices.DeleteFunc(slices.Clone(r.pending), func(n *Node) bool { return c.window.group(n.Node.Node) != current })
	rank := func(n *Node) int {
		switch {
		case !c.own.out.Has(n.Name):
			return 0
		case !nodes.Down(n.Node.Node):
			return 1
		}
		return 2
	}
	slices.SortFunc(candidates, func(a, b *Node) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Name, b.Name)) })
	return candidates
}

// refuse says why the node cannot begin, or returns the zero choice.
func (c *chooser) refuse(node *Node) choice {
	if obstacle := c.obstacle(node); obstacle != "" {
		return choice{reason: "NodeBusy", message: fmt.Sprintf("%s is next, but %s", node.Name, obstacle)}
	}
	if !c.own.admits(node) {
		return c.own.full(c.Name)
	}
	var refusal choice
	for name := range c.rivals {
		if !c.Windows[name].Nodes.Matches(node.Node.Node) {
			continue
		}
		if c.rivals[name] == nil {
			c.rivals[name] = c.countSlots(c.Windows[name])
		}
		if rival := c.rivals[name]; !rival.admits(node) {
			// The least message, so that status does not follow the order of a map.
			if full := rival.full(c.Name); refusal.reason == "" || full.message < refusal.message {
				refusal = full
			}
		}
	}
	return refusal
}

func (c *chooser) obstacle(node *Node) string {
	if window, taken := c.taken[node.Name]; taken {
		return "window " + window + " has it in hand"
	}
	if name := LeaseName(c.Name, node.Name); c.Turns[name] != nil || c.Unreadable[name] != nil {
		return "another window's lease is named " + name
	}
	if nodes.ControlPlane(node.Node.Node) {
		for name := range c.taken {
			if other := c.Nodes[name]; other != nil && nodes.ControlPlane(other.Node.Node) {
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
		if rival != nil && rival.window.Nodes.Matches(node.Node.Node) {
			rival.take(node)
		}
	}
}

func (c *chooser) countSlots(window *Window) *slots {
	s, selected := &slots{window: window, out: sets.New[string]()}, 0
	for _, node := range c.Nodes {
		holder, taken := c.taken[node.Name]
		matches := window.Nodes.Matches(node.Node.Node)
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
	return s
}

func (s *slots) take(node *Node) {
	s.out.Insert(node.Name)
	s.inHand++
}

// admits reports whether the node may begin. One that is out of service already needs no further slot. One that is
// down often cannot be drained, so it waits until nothing else is going on, lest it halt a roll that could proceed.
func (s *slots) admits(node *Node) bool {
	switch {
	case nodes.Down(node.Node.Node):
		return s.inHand == 0 || s.out.Len() < s.limit
	case s.out.Has(node.Name):
		return s.inHand < s.limit
	}
	return s.out.Len() < s.limit
}

// full explains the limit to the window that asks.
func (s *slots) full(asking string) choice {
	whose := "rollout.maxUnavailable"
	if s.window.Name != asking {
		whose += " of window " + s.window.Name
	}
	return choice{reason: "LimitReached", message: fmt.Sprintf("%s is %d, and out of service: %s", whose, s.limit, list(sets.List(s.out)))}
}
