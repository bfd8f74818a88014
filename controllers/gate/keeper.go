// Package gate asks Prometheus whether a window may begin a node. It does so in the background, so that a slow server
// delays nothing else.
package gate

import (
	"context"
	"slices"
	"sync"
	"time"

	promv1 "github.com/prometheus/client_golang/api/prometheus/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/controllers/wake"
	"github.com/taintkeeper/taintkeeper/internal/rollout"
)

// freshness is how long a verdict counts, and so how often a waiting window's gates are asked.
const freshness = 5 * time.Second

// Keeper holds each window's last verdict.
type Keeper struct {
	// Answered carries the windows that have a new verdict, or whose last has just become stale.
	Answered wake.Signal

	api     promv1.API
	timeout time.Duration

	mu        sync.Mutex
	inquiries map[string]*inquiry
}

// inquiry is about one list of gates.
type inquiry struct {
	gates   []v1alpha1.Gate
	asking  bool
	verdict rollout.Gates
	staleAt time.Time
}

// New checks the server's settings. It sends nothing.
func New(server Server) (*Keeper, error) {
	api, err := server.connect()
	if err != nil {
		return nil, err
	}
	return &Keeper{api: api, timeout: server.Timeout, inquiries: map[string]*inquiry{}}, nil
}

// Verdict returns the last word on these gates. Gates that are new are asked at once, so that a bad query is reported
// when it is written and not at the next opening.
func (k *Keeper) Verdict(ctx context.Context, window string, gates []v1alpha1.Gate) rollout.Gates {
	k.mu.Lock()
	defer k.mu.Unlock()
	if len(gates) == 0 {
		delete(k.inquiries, window)
		return rollout.Gates{}
	}
	q := k.inquiries[window]
	if q == nil || !slices.Equal(q.gates, gates) {
		q = &inquiry{gates: gates}
		k.inquiries[window] = q
		k.start(ctx, window, q)
	}
	if q.verdict.State == rollout.GatesOpen && time.Now().After(q.staleAt) {
		return rollout.Gates{}
	}
	return q.verdict
}

// Refresh asks the window's gates again, unless the verdict is fresh or on its way.
func (k *Keeper) Refresh(ctx context.Context, window string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if q := k.inquiries[window]; q != nil && !q.asking && time.Now().After(q.staleAt) {
		k.start(ctx, window, q)
	}
}

// Spend uses a verdict up, so that the next node is begun on an answer of its own.
func (k *Keeper) Spend(window string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if q := k.inquiries[window]; q != nil {
		q.staleAt = time.Time{}
	}
}

func (k *Keeper) start(ctx context.Context, window string, q *inquiry) {
	q.asking = true
	go func() {
		verdicts := make([]rollout.Gates, len(q.gates))
		var all sync.WaitGroup
		for i, gate := range q.gates {
			all.Go(func() { verdicts[i] = k.ask(ctx, gate) })
		}
		all.Wait()
		k.mu.Lock()
		q.verdict = slices.MaxFunc(verdicts, func(a, b rollout.Gates) int { return int(a.State - b.State) })
		q.asking, q.staleAt = false, time.Now().Add(freshness)
		k.mu.Unlock()
		k.Answered.Send(window)
		time.AfterFunc(freshness, func() { k.Answered.Send(window) })
	}()
}
