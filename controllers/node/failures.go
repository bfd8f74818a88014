package node

import (
	"sync"

	"github.com/taintkeeper/taintkeeper/controllers/wake"
	"github.com/taintkeeper/taintkeeper/internal/lease"
)

// Failures remembers why the last write to a node failed, for the status of its leases.
type Failures struct {
	// Changed carries the leases of a node that has begun or ceased to fail.
	Changed wake.Signal

	mu     sync.RWMutex
	byNode map[string]string
}

// Of returns the node's failure, or "".
func (f *Failures) Of(node string) string {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return f.byNode[node]
}

func (f *Failures) set(node string, leases []*lease.Lease, err error) {
	message := ""
	if err != nil {
		message = err.Error()
	}
	if f.Of(node) == message {
		return
	}
	f.mu.Lock()
	if f.byNode == nil {
		f.byNode = map[string]string{}
	}
	if f.byNode[node] = message; message == "" {
		delete(f.byNode, node)
	}
	f.mu.Unlock()
	for _, l := range leases {
		f.Changed.Send(l.Name)
	}
}
