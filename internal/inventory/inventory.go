// Package inventory groups a cluster's taints and cordons across nodes, by whose they are.
package inventory

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/when"
)

// Entry is one taint, or the cordon, on all the nodes where it has the same keeper. A taint that two leases share
// makes two entries.
type Entry struct {
	Taint  corev1.Taint `json:"taint"`
	Cordon bool         `json:"cordon,omitempty"`
	Nodes  []string     `json:"nodes"`
	Source audit.Source `json:"source"`
	Owner  string       `json:"owner,omitempty"`
	Reason string       `json:"reason,omitempty"`
	Lease  string       `json:"lease,omitempty"`
	Window string       `json:"window,omitempty"`
	// Since is when the first node had it. If AtLeast is set, nothing recorded that, and it may be older.
	Since   time.Time `json:"since,omitzero"`
	AtLeast bool      `json:"sinceIsUpperBound,omitempty"`
	// Until is the lease's end.
	Until     time.Time `json:"until,omitzero"`
	Permanent bool      `json:"permanent,omitempty"`
}

// Name returns the taint in kubectl's syntax, or "cordon".
func (e Entry) Name() string {
	if e.Cordon {
		return "cordon"
	}
	return e.Taint.ToString()
}

// Unowned reports whether nobody is known to answer for it.
func (e Entry) Unowned() bool { return e.Source == audit.SourceUnknown }

// HeldBy returns the entry with a lease's hold as its keeper.
func (e Entry) HeldBy(hold ledger.Hold) Entry {
	e.Source, e.Owner, e.Reason, e.Lease, e.Window = audit.SourceLease, hold.Owner, hold.Reason, hold.Lease, hold.Window
	e.Until, e.Permanent = hold.Until, hold.Permanent()
	return e
}

// Of lists what the nodes carry, the unowned first.
func Of(auditor *audit.Auditor, nodes ...*ledger.Node) []Entry {
	type identity struct {
		name, owner, lease string
		source             audit.Source
	}
	entries, index := []Entry{}, map[identity]int{}
	for _, node := range nodes {
		for _, entry := range onNode(auditor, node) {
			id := identity{entry.Name(), entry.Owner, entry.Lease, entry.Source}
			if i, seen := index[id]; seen {
				entries[i].Nodes = append(entries[i].Nodes, node.Name)
				entries[i].Since = when.Sooner(entries[i].Since, entry.Since)
			} else {
				index[id], entries = len(entries), append(entries, entry)
			}
		}
	}
	order := []audit.Source{audit.SourceUnknown, audit.SourceLease, audit.SourceExpected, audit.SourceSystem}
	slices.SortFunc(entries, func(a, b Entry) int {
		return cmp.Or(slices.Index(order, a.Source)-slices.Index(order, b.Source),
			cmp.Compare(a.Lease, b.Lease), cmp.Compare(a.Name(), b.Name()), cmp.Compare(a.Owner, b.Owner))
	})
	return entries
}

func onNode(auditor *audit.Auditor, node *ledger.Node) []Entry {
	var entries []Entry
	for _, item := range auditor.Inventory(node) {
		entry := Entry{Taint: item.Taint, Cordon: item.Cordon, Nodes: []string{node.Name}, Source: item.Source, Owner: item.Owner, Since: item.Since.UTC()}
		entry.Taint.TimeAdded = nil
		if len(item.Holds) == 0 {
			entry.AtLeast = item.Taint.TimeAdded == nil && !item.Since.IsZero()
			entries = append(entries, entry)
		}
		for _, hold := range item.Holds {
			entry.Nodes = []string{node.Name}
			entries = append(entries, entry.HeldBy(hold))
		}
	}
	return entries
}
