package node

import (
	"cmp"
	"sync"
	"time"

	"github.com/taintkeeper/taintkeeper/controllers/wake"
	"github.com/taintkeeper/taintkeeper/internal/leasestatus"
)

// Failures remembers why the last write to a node failed, for the status of its leases.
type Failures struct {
	// Changed carries the leases of a node that has begun or ceased to fail.
	Changed wake.Signal

	mu     sync.RWMutex
	byNode map[string]leasestatus.Failure
}

// Of returns the node's failure, which is zero if it has none.
func (f *Failures) Of(node string) leasestatus.Failure {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return f.byNode[node]
}

// set records the outcome of a write, and reports whether that is news.
func (f *Failures) set(node string, err error) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	old, failed := f.byNode[node]
	if err == nil {
		delete(f.byNode, node)
		return failed
	}
	if f.byNode == nil {
		f.byNode = map[string]leasestatus.Failure{}
	}
	f.byNode[node] = leasestatus.Failure{Message: err.Error(), Since: cmp.Or(old.Since, time.Now())}
	return old.Message != err.Error()
}
