package rollout

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
)

// Cluster is the state that all windows share. Each map is keyed by the object's name.
type Cluster struct {
	Nodes   map[string]*Node
	Windows map[string]*Window
	// Turns holds the leases of every window, deleted windows too.
	Turns map[string]*Turn
	// Unreadable holds the leases that are labelled for a window but have no readable turn. They are left alone.
	Unreadable map[string]*UnreadableTurn
	// PolicyPaused is true if the TaintPolicy is paused. That stops the turns of deleted windows too.
	PolicyPaused bool

	// leaseNames has every lease, a window's or not.
	leaseNames sets.Set[string]
}

// UnreadableTurn is a window's lease whose state has been damaged.
type UnreadableTurn struct {
	Window string
	Err    error
}

// SetLeases reads the turns among the leases. An object that the last call was given is not decoded again.
func (c *Cluster) SetLeases(leases []*v1alpha1.NodeTaintLease) {
	known := c.Turns
	c.Turns, c.Unreadable = make(map[string]*Turn, len(known)), map[string]*UnreadableTurn{}
	c.leaseNames = make(sets.Set[string], len(leases))
	for _, lease := range leases {
		c.leaseNames.Insert(lease.Name)
		window, ours := lease.Labels[v1alpha1.WindowLabel]
		if !ours {
			continue
		}
		if turn := known[lease.Name]; turn != nil && turn.Lease == lease {
			c.Turns[lease.Name] = turn
		} else if turn, err := ReadTurn(lease); err != nil {
			c.Unreadable[lease.Name] = &UnreadableTurn{Window: window, Err: err}
		} else {
			c.Turns[lease.Name] = turn
		}
	}
}

// TurnsOf returns a window's turns, by node name.
func (c *Cluster) TurnsOf(window string) []*Turn {
	var turns []*Turn
	for _, turn := range c.Turns {
		if turn.Window() == window {
			turns = append(turns, turn)
		}
	}
	slices.SortFunc(turns, func(a, b *Turn) int { return cmp.Compare(a.Node, b.Node) })
	return turns
}

func (c *Cluster) selectedBy(window *Window) (selected []*Node) {
	for _, node := range c.Nodes {
		if window.Nodes.Matches(node.Core()) {
			selected = append(selected, node)
		}
	}
	return selected
}

// Accounts reports whether a choice of nodes made on this state stands, given a window's lease as it is live: the turn
// was known, and has not halted its roll since. Other steps change no slot, and in a large roll there is always one.
func (c *Cluster) Accounts(live metav1.ObjectMeta) bool {
	known := c.Turns[live.Name]
	if known == nil || known.Lease.UID != live.UID {
		return c.Unreadable[live.Name] != nil
	}
	if known.Halts() || known.Lease.Annotations[v1alpha1.TurnAnnotation] == live.Annotations[v1alpha1.TurnAnnotation] {
		return true
	}
	turn, err := ReadTurn(&v1alpha1.NodeTaintLease{ObjectMeta: live})
	return err == nil && !turn.Halts()
}
