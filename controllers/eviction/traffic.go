package eviction

import (
	"slices"
	"sync"
	"time"
)

// A kind of request has places of its own.
type kind int

const (
	// evicting is an eviction that spends no budget.
	evicting kind = iota + 1
	spending
	deleting
)

// maxInFlight bounds each kind's burst. The API server holds evictions until its cache of budgets has proved itself
// current, ten times a second, and then carries them out together. A larger batch keeps it from its pod watchers for so
// long that it drops them. An eviction that spends a budget brings more writes, and a deletion never idles.
var maxInFlight = map[kind]int{evicting: 25, spending: 16, deleting: 5}

const (
	// maxPerNode spreads a burst over the nodes. The watch of one node's pods, ours or its kubelet's, has a small buffer.
	maxPerNode = 16
	// maxPerBudget keeps an app whose evictions hang from taking every place.
	maxPerBudget = 12
	// slowRequest is when a request stops counting as in flight. By then it is stuck in some webhook, and is no
	// burden to the API server; counting it would let one webhook stall every drain.
	slowRequest = 2 * time.Second
	// collision is how long the API server puts an eviction to sleep that has lost a race for its budget.
	collision = 500 * time.Millisecond
	// budgetTurn is the longest that a request keeps its budget's next one waiting, should the watch not show its write.
	budgetTurn = 25 * time.Millisecond
)

// traffic sends requests first come, first served: a bounded number in all and for each node, and one at a time for each
// budget, because the API server makes evictions that collide on a budget wait half a second.
// A request that waits has no goroutine, since there may be a hundred thousand.
type traffic struct {
	mu    sync.Mutex
	lanes map[gate]*lane
	kinds [deleting + 1]congestion
}

// route says what a request shares with others. Only one that is spending has a budget.
type route struct {
	kind                kind
	lease, node, budget string
}

// gate lets a number of requests through. Each gives up its place when it ends, or once it has been on its way for stay.
type gate struct {
	route
	places int
	stay   time.Duration
}

func budgetGate(budget string) gate { return gate{route{budget: budget}, 1, budgetTurn} }

func kindGate(k kind) gate { return gate{route{kind: k}, maxInFlight[k], slowRequest} }

// lane is the state of a gate that is in use.
type lane struct {
	taken   int
	waiting []*request
	// endTurn ends the budget's turn of the request that was sent last.
	endTurn func()
}

type request struct {
	gates  []gate
	passed int
	send   func() (done bool)
}

func newTraffic() *traffic { return &traffic{lanes: map[gate]*lane{}} }

// enqueue has send run in the background when its turn comes. It reports whether the API server did the work,
// since the time of a refusal says little about the load.
func (t *traffic) enqueue(by route, send func() (done bool)) {
	var ownTurn, budgetGates []gate
	if by.budget != "" {
		ownTurn = []gate{{route{lease: by.lease, budget: by.budget}, 1, budgetTurn}}
		budgetGates = []gate{{route{kind: by.kind, budget: by.budget}, maxPerBudget, slowRequest}, budgetGate(by.budget)}
	}
	// A lease's backlog waits at the lease's own gates, where it keeps no budget's turn and no place in flight from another lease.
	gates := slices.Concat(ownTurn,
		[]gate{{route{node: by.node}, maxPerNode, slowRequest}, {route{lease: by.lease, kind: by.kind}, maxInFlight[by.kind], slowRequest}},
		budgetGates,
		[]gate{kindGate(by.kind)})
	t.mu.Lock()
	defer t.mu.Unlock()
	t.advance(&request{gates: gates, send: send})
}

// advance takes the request through its gates as far as there are places.
func (t *traffic) advance(r *request) {
	for ; r.passed < len(r.gates); r.passed++ {
		g := r.gates[r.passed]
		if t.lanes[g] == nil {
			t.lanes[g] = &lane{}
		}
		l := t.lanes[g]
		if t.full(g) {
			l.waiting = append(l.waiting, r)
			return
		}
		l.taken++
	}
	t.start(r)
}

// full narrows a lease's gate and a budget's in step with their kind's, so that neither comes to take every place.
func (t *traffic) full(g gate) bool {
	if g.kind == 0 {
		return t.lanes[g].taken >= g.places
	}
	most := maxInFlight[g.kind]
	return t.lanes[g].taken >= g.places*t.kinds[g.kind].places(most)/most
}

func (t *traffic) start(r *request) {
	var all, turn []func()
	for _, g := range r.gates {
		leave := sync.OnceFunc(func() { t.leave(g) })
		timer := time.AfterFunc(g.stay, leave)
		all = append(all, func() { timer.Stop(); leave() })
		if g.stay == budgetTurn {
			turn = append(turn, leave)
			t.lanes[g].endTurn = func() { call(turn) }
		}
	}
	// The last gate is the one for all requests of the kind.
	shared := r.gates[len(r.gates)-1]
	inFlight := t.lanes[shared].taken
	go func() {
		sent := time.Now()
		done, took := r.send(), time.Since(sent)
		// One that was stuck in a webhook, or put to sleep, says nothing of the load.
		telling := done && took < slowRequest && (shared.kind != spending || took < collision)
		t.mu.Lock()
		t.kinds[shared.kind].observe(reply{sent: sent, inFlight: inFlight, telling: telling}, shared.places)
		t.mu.Unlock()
		call(all)
	}()
}

func call(functions []func()) {
	for _, f := range functions {
		f()
	}
}

// budgetWritten lets the budget's next request go. The last one has now either spent from the budget or collided,
// and the rest of its time is spent on the pod.
func (t *traffic) budgetWritten(budget string) {
	var endTurn func()
	t.mu.Lock()
	if l := t.lanes[budgetGate(budget)]; l != nil {
		endTurn = l.endTurn
	}
	t.mu.Unlock()
	if endTurn != nil {
		endTurn()
	}
}

// leave gives the free places to those who have waited longest.
func (t *traffic) leave(g gate) {
	t.mu.Lock()
	defer t.mu.Unlock()
	l := t.lanes[g]
	l.taken--
	for len(l.waiting) > 0 && !t.full(g) {
		next := l.waiting[0]
		l.waiting[0], l.waiting = nil, l.waiting[1:]
		t.advance(next)
	}
	if l.taken == 0 {
		delete(t.lanes, g)
	}
}
