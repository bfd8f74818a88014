package rollout

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/internal/nodes"
	"github.com/taintkeeper/taintkeeper/internal/phrase"
)

// slots is one window's limit and what uses it up.
type slots struct {
	window *Window
	limit  int
	// out names the window's nodes that are out of service, and inHand counts those of them that some window has taken.
	out    sets.Set[string]
	inHand int
}

// limits is the slots of one window, and of its rivals: the other windows that have nodes in hand.
type limits struct {
	cluster *Cluster
	own     *slots
	// rivals are counted only once they bear on a node.
	rivals map[string]*slots
	// chosen are the nodes that the window is about to begin.
	chosen sets.Set[*Node]
}

func (d *decision) countLimits() *limits {
	l := &limits{cluster: d.Cluster, rivals: map[string]*slots{}, chosen: sets.New[*Node]()}
	l.own = l.count(d.window)
	return l
}

// holder names the window that uses a slot for the node, or returns "".
func (l *limits) holder(node *Node) (window string) {
	if l.chosen.Has(node) {
		return l.own.window.Name
	}
	for turn := range l.cluster.turnsOn[node.Name] {
		if !turn.givenUp() {
			window = max(window, turn.Window())
		}
	}
	return window
}

func (l *limits) count(window *Window) *slots {
	selected := l.cluster.selected[window.Name]
	s := &slots{window: window, limit: window.Limit(len(selected)), out: sets.New[string]()}
	for node := range selected {
		if l.holder(node) != "" {
			s.take(node)
		} else if OutOfService(node.Node) {
			s.out.Insert(node.Name)
		}
	}
	// A node that the window no longer selects keeps its slot until its turn ends.
	for turn := range l.cluster.turnsIn[window.Name] {
		if node := l.cluster.Nodes[turn.Node]; node != nil && !turn.givenUp() && !selected.Has(node) {
			s.take(node)
		}
	}
	return s
}

// over returns the slots that one of the window's nodes counts against, the window's own first.
func (l *limits) over(node *Node) []*slots {
	over := []*slots{l.own}
	for _, name := range slices.Sorted(l.cluster.selections.Choosing(node.Core())) {
		if _, seen := l.rivals[name]; !seen {
			l.rivals[name] = l.countRival(name)
		}
		if rival := l.rivals[name]; rival != nil {
			over = append(over, rival)
		}
	}
	return over
}

// countRival returns nil unless the window is a rival.
func (l *limits) countRival(name string) *slots {
	for turn := range l.cluster.turnsIn[name] {
		if name != l.own.window.Name && !turn.givenUp() {
			return l.count(l.cluster.Windows[name])
		}
	}
	return nil
}

// controlPlaneInHand reports whether any window uses a slot for a control-plane node.
func (l *limits) controlPlaneInHand() bool {
	inHand := l.chosen.UnsortedList()
	for name := range l.cluster.turnsOn {
		inHand = append(inHand, l.cluster.Nodes[name])
	}
	return slices.ContainsFunc(inHand, func(n *Node) bool { return n != nil && nodes.ControlPlane(n.Core()) && l.holder(n) != "" })
}

// lostSlot names a limit that no longer has room for a node that has a lease but is not held yet, or returns "".
// The slot is then counted as given back, so that no more leases are withdrawn than need be.
func (d *decision) lostSlot(node *Node) string {
	if d.waiting == nil {
		d.waiting = d.countLimits()
	}
	over, inService := d.waiting.over(node), !OutOfService(node.Node)
	d.contends = d.contends || len(over) > 1
	i := slices.IndexFunc(over, func(s *slots) bool { return s.inHand > s.limit || (inService && s.out.Len() > s.limit) })
	if i < 0 {
		return ""
	}
	for _, s := range over {
		if s.inHand--; inService {
			s.out.Delete(node.Name)
		}
	}
	return over[i].title(d.Name)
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

// title names the limit to the window that asks.
func (s *slots) title(asking string) string {
	if s.window.Name == asking {
		return "rollout.maxUnavailable"
	}
	return "rollout.maxUnavailable of window " + s.window.Name
}

// explain tells the window that asks what fills the limit.
func (s *slots) explain(asking string) string {
	return fmt.Sprintf("%s is %d, and out of service: %s", s.title(asking), s.limit, phrase.Some(sets.List(s.out), maxNamed))
}
