// Package promises watches a cluster from outside, and reports every breach of the operator's six promises.
//
// It reads two records that the operator has no hand in: etcd's stream of changes, which has every version of every
// object in one order and outlasts a restart of the API server, and the audit log, which says which of them were the
// operator's. It shares no decision with the operator, and reads the ledger with a decoder of its own.
//
// What a write can be made conditional on is judged exactly. For the rest the operator relies on watches, so an act
// passes if it was right for a state that the operator could still have been seeing: see Checker.Lag.
package promises

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/taintkeeper/taintkeeper/test/cluster"
)

// Promise is one of the six.
type Promise string

// The promises.
const (
	OnlyOurs       Promise = "only ours"
	BudgetsHold    Promise = "budgets hold"
	NeverEarly     Promise = "never early"
	InsideTheLines Promise = "inside the lines"
	SafeToDie      Promise = "safe to die"
	QuietAtRest    Promise = "quiet at rest"
)

// Breach is one act of the operator that broke a promise.
type Breach struct {
	Promise Promise
	At      time.Time
	Message string
}

func (b Breach) String() string {
	return fmt.Sprintf("%s [%s] %s", b.At.Format("15:04:05.000"), b.Promise, b.Message)
}

// DefaultLag is long, since clusters share a small machine.
const DefaultLag = 5 * time.Second

// Checker follows one cluster from Watch until Stop.
type Checker struct {
	// Lag is how long a change may take to reach the operator and its answer to come back, not counting the blind
	// spots that a proxy brings about. It excuses nothing that is early.
	Lag time.Duration

	cluster *cluster.Cluster
	store   *store
	began   time.Time
	rests   []span
}

type span struct{ from, to time.Time }

// Watch begins to follow the cluster. What is there already is taken as it stands.
func Watch(ctx context.Context, c *cluster.Cluster) (*Checker, error) {
	s, err := followStore(ctx, c)
	if err != nil {
		return nil, fmt.Errorf("following etcd: %w", err)
	}
	return &Checker{Lag: DefaultLag, cluster: c, store: s, began: time.Now()}, nil
}

// Stop ends the watch.
func (c *Checker) Stop() { c.store.close() }

// Rested says that the cluster has been settled from that moment until now, so that any write meanwhile is a breach.
func (c *Checker) Rested(since time.Time) { c.rests = append(c.rests, span{since, time.Now()}) }

// Verdict is the judgement of all that the operator has done since Watch.
type Verdict struct {
	// Breaches is ordered by time.
	Breaches []Breach
	// NodeWrites, Removals and Begun count what was judged: writes to nodes, evictions and deletions of pods that
	// were asked for, and holds that were begun.
	NodeWrites, Removals, Begun int
}

// Report returns the breaches, one a line.
func (v Verdict) Report() string {
	var text strings.Builder
	for _, breach := range v.Breaches {
		fmt.Fprintln(&text, breach)
	}
	return text.String()
}

// Judge returns the verdict so far.
func (c *Checker) Judge(ctx context.Context) (Verdict, error) {
	j, err := c.gather(ctx)
	if err != nil {
		return Verdict{}, err
	}
	j.judgeNodeWrites()
	j.judgeTurns()
	for _, request := range j.writes {
		j.judgeRemoval(request)
		j.judgeWorkloadEdit(request)
		j.judgeSpecWrite(request)
	}
	j.judgeLoops()
	j.judgeRests(c.rests)
	slices.SortStableFunc(j.verdict.Breaches, func(a, b Breach) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Message, b.Message)) })
	return j.verdict, nil
}

func (c *Checker) gather(ctx context.Context) (*judge, error) {
	// The log is read first, so that the store has the outcome of every request in it.
	requests, err := c.cluster.OperatorRequests()
	if err != nil {
		return nil, err
	}
	changes, err := c.store.catchUp(ctx)
	if err != nil {
		return nil, fmt.Errorf("following etcd: %w", err)
	}
	return newJudge(changes, requests.Writes(), c.began, c.cluster.BlindSpots(), c.Lag), nil
}
