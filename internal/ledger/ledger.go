// Package ledger reads and writes the node annotation that says which lease holds what on a node.
// Release works from the ledger alone, which is why leases need no finalizers.
package ledger

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/taint"
)

// Version is the format that this release writes.
const Version = 1

// Ledger is what leases hold on one node, and what we put there for them.
type Ledger struct {
	Version int `json:"version"`
	// Holds is sorted by lease.
	Holds []Hold `json:"leases,omitempty"`
	// Taints are the taints on the node that holds rely on.
	Taints []Entry `json:"taints,omitempty"`
	// Cordon says where the cordon came from. It outlasts the holds while another tool is at work on the node.
	Cordon Origin `json:"cordon,omitempty"`
	// Marks are the keys of the labels and annotations that we added to keep autoscalers and remediation away.
	Marks []string `json:"marks,omitempty"`
}

// Origin says whether we put something on the node, and so may take it off.
type Origin string

// The origins.
const (
	// Ours goes with the last hold that wants it.
	Ours Origin = "Ours"
	// Found was there first, and outlives the holds.
	Found Origin = "Found"
	// Adopted was there first, and goes as if it were ours.
	Adopted Origin = "Adopted"
)

// Removable reports whether what has this origin goes with the last hold that wants it.
func (o Origin) Removable() bool { return o == Ours || o == Adopted }

// Entry is a taint on the node that some hold relies on.
type Entry struct {
	v1alpha1.Taint
	Origin Origin `json:"origin"`
	// Since is when it was last written, or found.
	Since time.Time `json:"since"`
}

// Hold is one lease's share of a node.
type Hold struct {
	Lease  string `json:"name"`
	Owner  string `json:"owner"`
	Reason string `json:"reason"`
	// Window names the window that made the lease.
	Window string    `json:"window,omitempty"`
	Since  time.Time `json:"since"`
	// Until is zero for a permanent lease.
	Until  time.Time `json:"until,omitzero"`
	Claims []Claim   `json:"taints,omitempty"`
	Cordon bool      `json:"cordon,omitempty"`
	// Adopts is true if what was found on the node goes with this hold.
	Adopts bool `json:"adopts,omitempty"`
	// WasDown is true if the node was taken while down, and so has no slot. Once it is up, evictions wait for one.
	WasDown bool `json:"wasDown,omitempty"`

	Drain
}

// Claim is a taint as a lease declares it. What the node carries for a NoExecute claim depends on the hold's mode.
type Claim struct {
	v1alpha1.Taint
	// Since is what tolerationSeconds count from.
	Since time.Time `json:"since"`
	// Enforced is true once a Staged hold has stepped to the real taint.
	Enforced bool `json:"enforced,omitempty"`
}

// Evicts reports whether the claim is on a NoExecute taint.
func (c Claim) Evicts() bool { return c.Effect == corev1.TaintEffectNoExecute }

// Closing returns the NoSchedule taint that closes a node on behalf of a NoExecute claim.
func (c Claim) Closing() v1alpha1.Taint {
	return v1alpha1.Taint{Key: c.Key, Value: c.Value, Effect: corev1.TaintEffectNoSchedule}
}

// Drain is how far the emptying of the node has come. It is zero for a hold that evicts nothing.
type Drain struct {
	Mode v1alpha1.EvictionMode `json:"mode,omitempty"`
	// ClearedAt is when the ordinary pods were gone and something that had waited for them began to block:
	// a system-critical pod, a volume or another lease. Its timeout counts from then.
	ClearedAt time.Time `json:"clearedAt,omitzero"`
	// DrainedAt is when the pods were seen gone and their volumes detached.
	DrainedAt time.Time `json:"drainedAt,omitzero"`
	// WorkBegun is true once a window's hold has been drained, even if a pod lands later. BootID is the node's at that
	// moment. Outside tooling may act on the news at once, so both are written with it.
	WorkBegun bool   `json:"workBegun,omitempty"`
	BootID    string `json:"bootID,omitempty"`
	// Paused and ResumedAt keep a pause from using up eviction.timeout.
	Paused    bool      `json:"paused,omitempty"`
	ResumedAt time.Time `json:"resumedAt,omitzero"`
	// Returning names the workloads, as namespace/Kind/name, whose pods came back each time they were evicted.
	Returning []string `json:"returning,omitempty"`
}

// Drained reports whether the node is empty for this hold.
func (d Drain) Drained() bool { return !d.DrainedAt.IsZero() }

// Evicts reports whether the hold has a NoExecute claim.
func (d Drain) Evicts() bool { return d.Mode != "" }

// Permanent reports whether the hold has no end.
func (h Hold) Permanent() bool { return h.Until.IsZero() }

// Provisional reports whether the hold is a window's whose work has not begun. Its drain stops by itself at the lease's
// end, which is closing time, since after a restart the evictor may well get to the node before the window does.
func (h Hold) Provisional() bool { return h.Window != "" && !h.WorkBegun }

// TakesOut reports whether the hold keeps its node out of service.
func (h Hold) TakesOut() bool {
	settledPool := h.Permanent() && h.Drained()
	return (h.Evicts() || h.Cordon) && !settledPool
}

// Occupies reports whether the hold has a slot within the blast radius.
func (h Hold) Occupies() bool { return h.TakesOut() && !h.WasDown }

// Claim returns the hold's claim on exactly this taint.
func (h Hold) Claim(taint v1alpha1.Taint) (Claim, bool) {
	return find(h.Claims, func(c Claim) bool { return c.Taint == taint })
}

// Hold returns the hold of the named lease.
func (l Ledger) Hold(lease string) (Hold, bool) {
	return find(l.Holds, func(h Hold) bool { return h.Lease == lease })
}

// Entry returns the record of exactly this taint.
func (l Ledger) Entry(taint v1alpha1.Taint) (Entry, bool) {
	return find(l.Taints, func(e Entry) bool { return e.Taint == taint })
}

func find[T any](items []T, matches func(T) bool) (item T, found bool) {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i], true
	}
	return item, false
}

// Empty reports whether there is nothing to record.
func (l Ledger) Empty() bool {
	return len(l.Holds) == 0 && len(l.Taints) == 0 && l.Cordon == "" && len(l.Marks) == 0
}

// Encode returns the annotation's value, or "" for an empty ledger.
func (l Ledger) Encode() (string, error) {
	if l.Empty() {
		return "", nil
	}
	l.Version = Version
	text, err := json.Marshal(l)
	return string(text), err
}

var errNewer = fmt.Errorf("and this release reads version %d", Version)

// Decode reads the annotation's value.
func Decode(text string) (Ledger, error) {
	var l Ledger
	// A field of the wrong type does not stop the decoder, so a newer format still yields its version.
	err := json.Unmarshal([]byte(text), &l)
	switch {
	case l.Version > Version:
		return Ledger{}, fmt.Errorf("it has version %d, %w", l.Version, errNewer)
	case err != nil:
		return Ledger{}, err
	case l.Version != Version:
		return Ledger{}, errors.New("it has no version")
	}
	for i, hold := range l.Holds {
		if len(validation.IsDNS1123Subdomain(hold.Lease)) > 0 || (i > 0 && l.Holds[i-1].Lease >= hold.Lease) {
			return Ledger{}, errors.New("its leases are not named, unique and sorted")
		}
	}
	return l, nil
}

// Node is a node with its ledger read.
type Node struct {
	*corev1.Node
	Ledger Ledger
	// Unreadable says why the ledger could not be read. Nothing is written to such a node.
	Unreadable error
}

// Read decodes the node's ledger. A node without the annotation has an empty one.
func Read(node *corev1.Node) *Node {
	text, found := node.Annotations[v1alpha1.LedgerAnnotation]
	if !found {
		return &Node{Node: node}
	}
	l, err := Decode(text)
	if err != nil {
		err = fmt.Errorf("annotation %s is unreadable: %w", v1alpha1.LedgerAnnotation, err)
	}
	return &Node{Node: node, Ledger: l, Unreadable: err}
}

// Reread is Read for another version of the node, and decodes no ledger that n has decoded. n may be nil.
func (n *Node) Reread(node *corev1.Node) *Node {
	text := node.Annotations[v1alpha1.LedgerAnnotation]
	if n == nil || text == "" || text != n.Annotations[v1alpha1.LedgerAnnotation] {
		return Read(node)
	}
	return &Node{Node: node, Ledger: n.Ledger, Unreadable: n.Unreadable}
}

// LeftAlone says why a node with an unreadable ledger is not changed, and what to do about it.
func (n *Node) LeftAlone() string {
	remedy := "it is repaired, or removed with the taints and cordon that it stood for"
	if errors.Is(n.Unreadable, errNewer) {
		remedy = "the operator is upgraded"
	}
	return fmt.Sprintf("%v; nothing on the node is changed until %s", n.Unreadable, remedy)
}

// Carries reports whether the node has exactly this taint, whoever put it there.
func (n *Node) Carries(t v1alpha1.Taint) bool { return taint.Contains(n.Spec.Taints, t.Core()) }
