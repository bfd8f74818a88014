package rollout

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/internal/nodes"
)

// slots is one window's limit and what uses it up.
type slots struct {
	window *Window
	limit  int
	// out names the window's nodes that are out of service, and inHand counts those of them that some window has taken.
	out    sets.Set[string]
	inHand int
}

// takenNodes maps each node whose turn uses a slot to the window that has it.
func (c *Cluster) takenNodes() map[string]string {
	taken := make(map[string]string, len(c.Turns))
	for _, turn := range c.Turns {
		if !turn.givenUp() {
			taken[turn.Node] = turn.Window()
		}
	}
	return taken
}

// count finds the limit, and what uses it up.
func (s *slots) count(all map[string]*Node, taken map[string]string) {
	selected := 0
	s.out = sets.New[string]()
	for _, node := range all {
		holder, inHand := taken[node.Name]
		matches := s.window.Nodes.Matches(node.Core())
		if matches {
			selected++
		}
		if holder == s.window.Name || (matches && inHand) {
			s.take(node)
		} else if matches && node.outOfService() {
			s.out.Insert(node.Name)
		}
	}
	s.limit = s.window.Limit(selected)
}

// losesSlot reports whether the limit no longer has room for a node that has a lease but is not held yet.
// If so, the slot is counted as given back, so that no more leases are withdrawn than need be.
func (d *decision) losesSlot(node *Node) bool {
	if d.usage == nil {
		d.usage = &slots{window: d.window}
		d.usage.count(d.Nodes, d.takenNodes())
	}
	switch s := d.usage; {
	case !node.outOfService() && s.out.Len() > s.limit:
		s.out.Delete(node.Name)
	case s.inHand <= s.limit:
		return false
	}
	d.usage.inHand--
	return true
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
