package rollout

import (
	"fmt"
	"maps"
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
	// taken maps each node that uses a slot to the window that has it.
	taken map[string]string
	own   *slots
	// rivals are counted only once they bear on a node.
	rivals []*slots
}

func (d *decision) countLimits() *limits {
	l := &limits{cluster: &d.Cluster, taken: make(map[string]string, len(d.Turns)), own: &slots{window: d.window}}
	for _, turn := range d.Turns {
		if !turn.givenUp() {
			l.taken[turn.Node] = turn.Window()
		}
	}
	for _, name := range sets.List(sets.New(slices.Collect(maps.Values(l.taken))...)) {
		if window := d.Windows[name]; window != nil && window != d.window {
			l.rivals = append(l.rivals, &slots{window: window})
		}
	}
	l.count(l.own, d.selected)
	return l
}

func (l *limits) count(s *slots, selected []*Node) {
	s.limit, s.out = s.window.Limit(len(selected)), sets.New[string]()
	for name, holder := range l.taken {
		if node := l.cluster.Nodes[name]; node != nil && (holder == s.window.Name || s.window.Nodes.Matches(node.Core())) {
			s.take(node)
		}
	}
	for _, node := range selected {
		if OutOfService(node.Node) {
			s.out.Insert(node.Name)
		}
	}
}

// over returns the slots that one of the window's nodes counts against, the window's own first.
func (l *limits) over(node *Node) []*slots {
	over := []*slots{l.own}
	for _, rival := range l.rivals {
		if !rival.window.Nodes.Matches(node.Core()) {
			continue
		}
		if rival.out == nil {
			l.count(rival, l.cluster.selectedBy(rival.window))
		}
		over = append(over, rival)
	}
	return over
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
