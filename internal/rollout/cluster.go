package rollout

import (
	"cmp"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/multimap"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
)

// Cluster is the state that all windows share. Each map is keyed by the object's name, and changed only by the setters.
// They keep it indexed, so that a decision costs no more for the nodes of other windows.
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
	selections nodes.Index[string]
	// selected has the nodes of each window; turnsIn has the turns by window, and turnsOn by node.
	selected         multimap.Map[*Node]
	turnsIn, turnsOn multimap.Map[*Turn]
}

// UnreadableTurn is a window's lease whose state has been damaged.
type UnreadableTurn struct {
	Window string
	Err    error
}

// NewCluster returns an empty cluster.
func NewCluster() *Cluster {
	return &Cluster{
		Nodes: map[string]*Node{}, Windows: map[string]*Window{}, Turns: map[string]*Turn{}, Unreadable: map[string]*UnreadableTurn{},
		leaseNames: sets.New[string](), selected: multimap.Map[*Node]{},
		turnsIn: multimap.Map[*Turn]{}, turnsOn: multimap.Map[*Turn]{},
	}
}

// SetNode puts a node in place, or removes it if that is nil. So do SetWindow and SetLease.
func (c *Cluster) SetNode(name string, node *ledger.Node) {
	if old := c.Nodes[name]; old != nil {
		for window := range c.selections.Choosing(old.Core()) {
			c.selected.Remove(window, old)
		}
	}
	if delete(c.Nodes, name); node == nil {
		return
	}
	c.Nodes[name] = ReadNode(node)
	for window := range c.selections.Choosing(node.Node) {
		c.selected.Add(window, c.Nodes[name])
	}
}

// SetWindow searches the nodes only if the window has been edited.
func (c *Cluster) SetWindow(name string, window *Window) {
	old := c.Windows[name]
	if c.Windows[name] = window; window != nil && old.Describes(window.MaintenanceWindow) {
		return
	}
	c.selections.Delete(name)
	if delete(c.selected, name); window == nil {
		delete(c.Windows, name)
		return
	}
	c.selections.Put(name, window.Nodes)
	for _, node := range c.Nodes {
		if window.Nodes.Matches(node.Core()) {
			c.selected.Add(name, node)
		}
	}
}

// SetLease reads the lease's turn, if it is a window's.
func (c *Cluster) SetLease(name string, lease *v1alpha1.NodeTaintLease) {
	if old := c.Turns[name]; old != nil {
		c.turnsIn.Remove(old.Window(), old)
		c.turnsOn.Remove(old.Node, old)
	}
	delete(c.Turns, name)
	delete(c.Unreadable, name)
	if c.leaseNames.Delete(name); lease == nil {
		return
	}
	c.leaseNames.Insert(name)
	window, ours := lease.Labels[v1alpha1.WindowLabel]
	if !ours {
		return
	}
	turn, err := ReadTurn(lease)
	if err != nil {
		c.Unreadable[name] = &UnreadableTurn{Window: window, Err: err}
		return
	}
	c.Turns[name] = turn
	c.turnsIn.Add(window, turn)
	c.turnsOn.Add(turn.Node, turn)
}

// TurnsOf returns a window's turns, by node name.
func (c *Cluster) TurnsOf(window string) []*Turn {
	return slices.SortedFunc(maps.Keys(c.turnsIn[window]), func(a, b *Turn) int { return cmp.Compare(a.Node, b.Node) })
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
