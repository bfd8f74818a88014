package eviction

import (
	"context"
	"slices"
	"sync"
	"time"
)

const (
	// maxInFlight bounds a burst. Twice as many are no faster, and make the API server drop pod watchers that fall behind.
	maxInFlight = 32
	// maxPerNode spreads a burst over the nodes. The watch of one node's pods, ours or its kubelet's, has a small buffer.
	maxPerNode = 16
	// slowRequest is when a request stops counting as in flight. By then it is stuck in some webhook, and is no
	// burden to the API server; counting it would let one webhook stall every drain.
	slowRequest = 2 * time.Second
	// budgetTurn is the longest that a request keeps its budget's next one waiting. By then it has either spent from the
	// budget, or collided with the controller manager and is sleeping in the API server.
	budgetTurn = 25 * time.Millisecond
)

// traffic admits requests first come, first served: a bounded number in all and for each node, and one at a time for each budget,
// because the API server makes evictions that collide on a budget wait half a second.
type traffic struct {
	slots chan struct{}

	mu *sync.Mutex
	// lanes are named for a node or for a budget, which has a slash in its name.
	lanes map[string]*lane
}

type lane struct {
	turn  chan struct{}
	users int
}

func newTraffic() traffic {
	return traffic{slots: make(chan struct{}, maxInFlight), mu: &sync.Mutex{}, lanes: map[string]*lane{}}
}

// admit runs send when its turn comes, unless the context ends first. The budget is "" for a request that spends none.
func (t traffic) admit(ctx context.Context, node, budget string, send func()) {
	gates := []gate{{t.join(node, maxPerNode), slowRequest}, {t.slots, slowRequest}}
	defer t.leave(node)
	if budget != "" {
		gates = slices.Insert(gates, 0, gate{t.join(budget, 1), budgetTurn})
		defer t.leave(budget)
	}
	pass(ctx, gates, send)
}

// gate has a number of places. A request gives up its place when it ends, or once it has been on its way for stay.
type gate struct {
	places chan struct{}
	stay   time.Duration
}

// pass takes a place at each gate in turn, and then runs send.
func pass(ctx context.Context, gates []gate, send func()) {
	releases := make([]func(), len(gates))
	for i, g := range gates {
		select {
		case g.places <- struct{}{}:
			releases[i] = sync.OnceFunc(func() { <-g.places })
			defer releases[i]()
		case <-ctx.Done():
			return
		}
	}
	for i, g := range gates {
		defer time.AfterFunc(g.stay, releases[i]).Stop()
	}
	send()
}

func (t traffic) join(name string, width int) chan struct{} {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.lanes[name] == nil {
		t.lanes[name] = &lane{turn: make(chan struct{}, width)}
	}
	t.lanes[name].users++
	return t.lanes[name].turn
}

func (t traffic) leave(name string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.lanes[name].users--; t.lanes[name].users == 0 {
		delete(t.lanes, name)
	}
}
