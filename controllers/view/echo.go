package view

import "time"

// LongestEcho is how long a write keeps its place among those in flight while it has yet to come back on our watch.
// The API server drops a watcher that keeps falling 20 changes behind, so a burst must go no faster than watchers are served.
// The limit keeps a broken watch from stopping the work.
const LongestEcho = 500 * time.Millisecond

// echoes has, by the name of an object that we wrote, a channel that is closed when the watch shows the write.
type echoes map[string]chan struct{}

func (e echoes) expect(name string) <-chan struct{} {
	if e[name] == nil {
		e[name] = make(chan struct{})
	}
	return e[name]
}

func (e echoes) end(name string) {
	if echo := e[name]; echo != nil {
		close(echo)
		delete(e, name)
	}
}

func await(echo <-chan struct{}) {
	select {
	case <-echo:
	case <-time.After(LongestEcho):
	}
}

// AwaitNode returns once the watch has shown what Observe was given of the node, or after LongestEcho.
func (v *View) AwaitNode(name string) {
	v.mu.RLock()
	echo := v.ahead[name]
	v.mu.RUnlock()
	if echo != nil {
		await(echo)
	}
}

// AwaitLease returns once the view has moved on from the resourceVersion that a write replaced, or after LongestEcho.
// A creation replaces the empty one.
func (v *View) AwaitLease(name, replaced string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.leases[name].Version() != replaced {
		return
	}
	echo := v.leaseEchoes.expect(name)
	v.mu.Unlock()
	await(echo)
	v.mu.Lock()
	v.leaseEchoes.end(name)
}
