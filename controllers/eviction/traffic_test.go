package eviction

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// peaks sends requests that each take this long, and returns how many were in flight at most, and the time for all.
func peaks(t *testing.T, nodes int, routes []route, each time.Duration) (peak int32, total time.Duration) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		var (
			group    sync.WaitGroup
			mu       sync.Mutex
			inFlight int32
		)
		count := func(by int32) {
			mu.Lock()
			defer mu.Unlock()
			inFlight += by
			peak = max(peak, inFlight)
		}
		traffic, began := newTraffic(), time.Now()
		for i, by := range routes {
			by.kind, by.lease, by.node = cmp.Or(by.kind, evicting), "lease", fmt.Sprint("node-", i%nodes)
			group.Add(1)
			traffic.enqueue(by, func() bool {
				defer group.Done()
				count(1)
				<-time.After(each)
				count(-1)
				return true
			})
		}
		group.Wait()
		total = time.Since(began)
		synctest.Wait()
		if len(traffic.lanes) > 0 {
			t.Errorf("%d lanes were never given back", len(traffic.lanes))
		}
	})
	return peak, total
}

func TestABurstIsBounded(t *testing.T) {
	for kind, want := range map[kind]int32{evicting: 25, spending: 16, deleting: 5} {
		if peak, _ := peaks(t, 10, slices.Repeat([]route{{kind: kind}}, 500), 100*time.Millisecond); peak != want {
			t.Errorf("%d requests of kind %d were in flight, want %d", peak, kind, want)
		}
	}
	if peak, _ := peaks(t, 1, make([]route, 500), 100*time.Millisecond); peak != maxPerNode {
		t.Errorf("%d requests were in flight for one node, want %d", peak, maxPerNode)
	}
}

func TestABurstBeginsNarrowAndAgainAfterALull(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		traffic := newTraffic()
		firstRound := func() int32 {
			var group sync.WaitGroup
			defer group.Wait()
			var sent atomic.Int32
			for i := range 200 {
				group.Add(1)
				traffic.enqueue(route{kind: evicting, lease: "lease", node: fmt.Sprint("node-", i)}, func() bool {
					defer group.Done()
					sent.Add(1)
					<-time.After(100 * time.Millisecond)
					return true
				})
			}
			synctest.Wait()
			return sent.Load()
		}
		for _, burst := range []struct {
			after time.Duration
			want  int32
		}{{0, 10}, {time.Second, 25}, {time.Minute, 10}} {
			<-time.After(burst.after)
			if sent := firstRound(); sent != burst.want {
				t.Errorf("after %v a burst began with %d requests, want %d", burst.after, sent, burst.want)
			}
		}
	})
}

func TestEachBudgetGetsOneRequestAtATime(t *testing.T) {
	if peak, _ := peaks(t, 10, slices.Repeat([]route{{budget: "a"}, {budget: "b"}}, 50), budgetTurn/2); peak != 2 {
		t.Errorf("%d requests were in flight, want one for each of 2 budgets", peak)
	}
}

func TestStuckRequestsDoNotStallTheRest(t *testing.T) {
	if _, total := peaks(t, 10, make([]route, firstPlaces+1), time.Hour); total != time.Hour+slowRequest {
		t.Errorf("the last request ended after %v, want it sent after %v", total, slowRequest)
	}
}

func TestARequestThatSleepsInTheAPIServerDoesNotHoldUpItsBudget(t *testing.T) {
	const sleep = 500 * time.Millisecond
	if _, total := peaks(t, 1, slices.Repeat([]route{{budget: "a"}}, 3), sleep); total != sleep+2*budgetTurn {
		t.Errorf("three requests took %v, want each sent %v after the last", total, budgetTurn)
	}
}

func TestRequestsThatWaitCostNoGoroutines(t *testing.T) {
	traffic, before, done := newTraffic(), runtime.NumGoroutine(), make(chan struct{})
	defer close(done)
	for i := range 10_000 {
		traffic.enqueue(route{kind: evicting, node: fmt.Sprint("node-", i%100)}, func() bool { <-done; return true })
	}
	if added := runtime.NumGoroutine() - before; added > 1000 {
		t.Errorf("%d goroutines were started for %d requests in flight", added, maxInFlight[evicting])
	}
}

func TestABudgetsNextRequestGoesOnceTheBudgetIsWritten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		traffic, sent, reply := newTraffic(), make(chan struct{}, 3), make(chan struct{})
		defer close(reply)
		for range cap(sent) {
			traffic.enqueue(route{kind: spending, lease: "lease", node: "node", budget: "a"}, func() bool { sent <- struct{}{}; <-reply; return true })
		}
		traffic.budgetWritten("b")
		traffic.budgetWritten("a")
		if synctest.Wait(); len(sent) != 2 {
			t.Errorf("%d requests were sent, want 2", len(sent))
		}
	})
}

func TestABacklogDoesNotDelayAnotherLease(t *testing.T) {
	const quick = 10 * time.Millisecond
	for name, backlog := range map[string]struct {
		kind   kind
		budget string
		each   time.Duration
	}{"of a wide drain": {evicting, "", quick}, "of an app whose evictions hang": {spending, "a", time.Minute}} {
		synctest.Test(t, func(t *testing.T) {
			var group sync.WaitGroup
			defer group.Wait()
			traffic, sent := newTraffic(), make(chan time.Time)
			for i := range 10_000 {
				group.Add(1)
				traffic.enqueue(route{kind: backlog.kind, lease: "wide", node: fmt.Sprint("node-", i%500), budget: backlog.budget}, func() bool { <-time.After(backlog.each); group.Done(); return true })
			}
			asked := <-time.After(time.Second)
			traffic.enqueue(route{kind: backlog.kind, lease: "urgent", node: "other"}, func() bool { sent <- time.Now(); return true })
			if waited := (<-sent).Sub(asked); waited > quick {
				t.Errorf("a request waited %v behind the backlog %s", waited, name)
			}
		})
	}
}

func TestABacklogDoesNotKeepABudgetsTurnFromAnotherLease(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const each = 10 * time.Millisecond
		var group sync.WaitGroup
		defer group.Wait()
		traffic, sent, asked := newTraffic(), make(chan time.Time), time.Now()
		for i := range 2000 {
			group.Add(1)
			traffic.enqueue(route{kind: spending, lease: "wide", node: fmt.Sprint("node-", i%500), budget: fmt.Sprint(i)}, func() bool { <-time.After(each); group.Done(); return true })
		}
		traffic.enqueue(route{kind: spending, lease: "urgent", node: "other", budget: "1999"}, func() bool { sent <- time.Now(); return true })
		if waited := (<-sent).Sub(asked); waited > each {
			t.Errorf("a request waited %v for a budget whose turn the backlog had not reached", waited)
		}
	})
}

func TestFewerEvictionsGoWhileTheServerIsOverloadedButNotWhenItIsMerelyFarAway(t *testing.T) {
	slowing := func(n int) time.Duration { return time.Duration(min(50+10*n, 400)) * time.Millisecond }
	for name, c := range map[string]struct {
		// reply is how long the nth request takes.
		reply func(n int) time.Duration
		kind  kind
		want  int
	}{
		"far away":                  {func(int) time.Duration { return 400 * time.Millisecond }, evicting, maxInFlight[evicting]},
		"overloaded":                {slowing, evicting, fewestPlaces},
		"overloaded, under budgets": {slowing, spending, fewestPlaces},
		"colliding on budgets": {func(n int) time.Duration {
			if n%2 == 0 {
				return collision
			}
			return 100 * time.Millisecond
		}, spending, maxInFlight[spending]},
		"behind a webhook that hangs": {func(n int) time.Duration {
			if n%2 == 0 {
				return slowRequest
			}
			return 100 * time.Millisecond
		}, evicting, maxInFlight[evicting]},
		"recovered": {func(n int) time.Duration {
			if n > 10 && n < 40 {
				return 400 * time.Millisecond
			}
			return 100 * time.Millisecond
		}, evicting, maxInFlight[evicting]},
	} {
		synctest.Test(t, func(t *testing.T) {
			var group sync.WaitGroup
			defer group.Wait()
			var sent, inFlight atomic.Int32
			traffic, late := newTraffic(), make(chan struct{})
			for i := range 500 {
				group.Add(1)
				traffic.enqueue(route{kind: c.kind, lease: "lease", node: fmt.Sprint("node-", i%10)}, func() bool {
					defer group.Done()
					n := int(sent.Add(1))
					if inFlight.Add(1); n == 400 {
						close(late)
					}
					<-time.After(c.reply(n))
					inFlight.Add(-1)
					return true
				})
			}
			<-late
			if synctest.Wait(); int(inFlight.Load()) != c.want {
				t.Errorf("%s: %d evictions were in flight, want %d", name, inFlight.Load(), c.want)
			}
		})
	}
}

func TestABacklogDoesNotDelayAnotherLeaseOnAnOverloadedServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const slow = 400 * time.Millisecond
		var group sync.WaitGroup
		defer group.Wait()
		traffic, sent := newTraffic(), make(chan time.Time)
		for i := range 1000 {
			group.Add(1)
			traffic.enqueue(route{kind: evicting, lease: "wide", node: fmt.Sprint("node-", i)}, func() bool {
				defer group.Done()
				<-time.After(min(time.Duration(i+1)*50*time.Millisecond, slow))
				return true
			})
		}
		asked := <-time.After(10 * time.Second)
		traffic.enqueue(route{kind: evicting, lease: "urgent", node: "other"}, func() bool { sent <- time.Now(); return true })
		if waited := (<-sent).Sub(asked); waited > slow {
			t.Errorf("a request waited %v, which is longer than one reply", waited)
		}
	})
}
