package rollout

import (
	"encoding/json"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
)

const (
	// maxRecords bounds the annotation, should a node see very many windows.
	maxRecords = 128
	// maxFailure bounds the text in one record.
	maxFailure = 200
	// memory is how long a deleted window's records count. One that is made again later starts afresh.
	memory = 35 * 24 * time.Hour
)

// Record is a node's last finished turn in one window.
type Record struct {
	Window string `json:"window"`
	// Run is when the run began.
	Run      time.Time `json:"run"`
	Finished time.Time `json:"finished"`
	// Failure says, in short, why the roll went on without the node.
	Failure string `json:"failure,omitempty"`
}

// Node is a node with its ledger and its records read.
type Node struct {
	*ledger.Node
	// Records is ordered newest first.
	Records []Record
}

// ReadNode decodes the node's records. Unreadable ones count as none, and the node's next turn replaces them.
func ReadNode(node *ledger.Node) *Node {
	read := &Node{Node: node}
	if text, found := node.Annotations[v1alpha1.MaintainedAnnotation]; found {
		if err := json.Unmarshal([]byte(text), &read.Records); err != nil {
			read.Records = nil
		}
	}
	return read
}

// Core returns the node as Kubernetes has it.
func (n *Node) Core() *corev1.Node { return n.Node.Node }

// Record returns the node's last finished turn in the window, or the zero Record.
func (n *Node) Record(window string) Record {
	for _, record := range n.Records {
		if record.Window == window {
			return record
		}
	}
	return Record{}
}

// RecordsWith returns the value of the node's annotation with the record added, less old ones of deleted windows.
func (n *Node) RecordsWith(record Record, windows map[string]*Window) (string, error) {
	others := slices.DeleteFunc(slices.Clone(n.Records), func(r Record) bool {
		return r.Window == record.Window || (windows[r.Window] == nil && record.Finished.Sub(r.Finished) > memory)
	})
	records := append([]Record{record}, others...)
	text, err := json.Marshal(records[:min(len(records), maxRecords)])
	return string(text), err
}

// obstacle says what keeps any window from beginning the node, or returns "".
func (n *Node) obstacle() string {
	if tool := nodes.BusyWith(n.Core()); tool != "" {
		return tool + " is at work on it"
	}
	if n.Unreadable != nil {
		return n.Unreadable.Error()
	}
	// A new lease of the same name would inherit the hold, drained or not.
	for _, hold := range n.Ledger.Holds {
		if hold.Window != "" {
			return "window " + hold.Window + " holds it"
		}
	}
	return ""
}

// OutOfService reports whether the node is down, cordoned, being emptied or in another tool's hands.
func OutOfService(n *ledger.Node) bool {
	return nodes.Down(n.Node) || n.Spec.Unschedulable || nodes.BusyWith(n.Node) != "" ||
		slices.ContainsFunc(n.Ledger.Holds, func(h ledger.Hold) bool { return h.Evicts() && !h.Permanent() })
}
