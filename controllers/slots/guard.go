// Package slots grants nodes to leases within the blast radius. One loop judges together all that lack a node, and the
// node writer claims a grant before it writes, so that writes which the view does not show yet are counted too.
package slots

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/metadata"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/taintkeeper/taintkeeper/controllers/view"
	"github.com/taintkeeper/taintkeeper/controllers/wake"
	"github.com/taintkeeper/taintkeeper/internal/hold"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/limit"
	"github.com/taintkeeper/taintkeeper/internal/when"
)

const (
	// everything is the loop's only key.
	everything = "cluster"
	// restFactor makes the loop rest between passes, so that a storm of changes keeps it busy a fifth of the time at most.
	restFactor = 4
	// routinePass is how long a change waits that is not pressing. Open claims are looked at as often,
	// since the change that settles one may be a mere heartbeat.
	routinePass = time.Second
)

// Guard holds the current verdicts.
type Guard struct {
	// Granted carries the nodes that have just been granted, and Judged the leases whose verdict has changed.
	Granted, Judged wake.Signal

	view *view.View
	live metadata.Interface
	// restEnd is when the next pass may begin.
	restEnd atomic.Pointer[time.Time]
	// tookOver is true once the view has been seen to show what earlier leaders wrote. Only the loop touches it.
	tookOver bool

	mu      sync.Mutex
	rulings map[string]ruling
	// pending names the leases that the next pass judges again. The others have all their nodes, or can take none.
	pending sets.Set[string]
	// asking is true if some ruling grants or refuses something.
	asking bool
	claims map[string]claim
}

// ruling is a verdict on one generation of a lease.
type ruling struct {
	limit.Verdict
	lease *lease.Lease
}

func (r ruling) concerns(l *lease.Lease) bool {
	return r.lease != nil && r.lease.UID == l.UID && r.lease.Generation == l.Generation
}

// claim is a write to a node that may land. Since a write carries the resourceVersion, the first later version
// that the view shows either includes it or rules it out. That settles a write whose reply was lost, too.
type claim struct {
	resourceVersion string
	leases          []*lease.Lease
}

// Setup starts the loop.
func Setup(mgr ctrl.Manager, v *view.View) (*Guard, error) {
	live, err := metadata.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	g := &Guard{view: v, live: live, rulings: map[string]ruling{}, pending: sets.New[string](), claims: map[string]claim{}}
	g.restEnd.Store(new(time.Now()))
	return g, ctrl.NewControllerManagedBy(mgr).Named("slots").WithOptions(wake.Workers(1)).WatchesRawSource(v.Source(g.handlers())).Complete(g)
}

// Reconcile judges the pending leases afresh.
func (g *Guard) Reconcile(ctx context.Context, _ ctrl.Request) (ctrl.Result, error) {
	if !g.tookOver {
		if err := g.checkView(ctx); err != nil {
			return ctrl.Result{}, fmt.Errorf("granting no slot yet: %w", err)
		}
		g.tookOver = true
	}
	if left := g.restLeft(); left > 0 {
		return ctrl.Result{RequeueAfter: left}, nil
	}
	return wake.At(g.judge()), nil
}

func (g *Guard) restLeft() time.Duration { return time.Until(*g.restEnd.Load()) }

// judge publishes new verdicts, and returns when time alone will call for the next.
func (g *Guard) judge() (next time.Time) {
	g.mu.Lock()
	defer g.mu.Unlock()
	now := time.Now()
	// The view is read after the claims are settled against it, so no write can fall between the two.
	cluster := g.view.ToJudge(g.pending, g.openClaims(), now)
	cluster.Admitted = sets.New[string]()
	for _, l := range cluster.Leases {
		if old := g.rulings[l.Name]; l.Spec.Permanent && old.concerns(l) && old.Passed() {
			cluster.Admitted.Insert(l.Name)
		}
	}
	verdicts := limit.Decide(cluster, now)
	g.pending, g.asking = sets.New[string](), false
	for _, l := range cluster.Leases {
		verdict, judged := verdicts[l.Name]
		if judged {
			g.publish(l, verdict)
		} else {
			delete(g.rulings, l.Name)
		}
		asks := len(verdict.Granted) > 0 || !verdict.Passed()
		if g.asking = g.asking || asks; asks || limit.MayAsk(l, g.view.NodesOf, now) {
			g.pending.Insert(l.Name)
			next = when.Sooner(next, l.NextChange(now))
		}
	}
	if len(g.claims) > 0 {
		next = when.Sooner(next, now.Add(routinePass))
	}
	g.restEnd.Store(new(time.Now().Add(restFactor * time.Since(now))))
	return next
}

func (g *Guard) openClaims() map[string][]*lease.Lease {
	open := map[string][]*lease.Lease{}
	for name, c := range g.claims {
		if node := g.view.Node(name); node != nil && node.ResourceVersion == c.resourceVersion {
			open[name] = c.leases
		} else {
			delete(g.claims, name)
		}
	}
	return open
}

func (g *Guard) publish(l *lease.Lease, verdict limit.Verdict) {
	old := g.rulings[l.Name]
	g.rulings[l.Name] = ruling{Verdict: verdict, lease: l}
	for node, ground := range verdict.Granted {
		if !old.concerns(l) || old.Granted[node] != ground {
			g.Granted.Send(node)
		}
	}
	if !old.concerns(l) || old.Refusal != verdict.Refusal {
		g.Judged.Send(l.Name)
	}
}

// Verdict returns the verdict on the lease as it now stands, or nil if there is none yet.
func (g *Guard) Verdict(l *lease.Lease) *limit.Verdict {
	g.mu.Lock()
	defer g.mu.Unlock()
	if r := g.rulings[l.Name]; r.concerns(l) {
		return &r.Verdict
	}
	return nil
}

// Claim returns the names of those leases that may take the node, and counts it as theirs from now on.
// Call giveBack if nothing was written for certain.
func (g *Guard) Claim(node *ledger.Node, leases []*lease.Lease) (granted sets.Set[string], giveBack func()) {
	granted, giveBack = sets.New[string](), func() {}
	if !slices.ContainsFunc(leases, func(l *lease.Lease) bool { return hold.NeedsGrant(l, node) }) {
		return granted, giveBack
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	earlier, next := g.claims[node.Name], claim{resourceVersion: node.ResourceVersion}
	for _, l := range leases {
		if r := g.rulings[l.Name]; r.concerns(l) && r.Grants(node) {
			granted.Insert(l.Name)
			next.leases = append(next.leases, l)
		}
	}
	if len(granted) == 0 {
		return granted, giveBack
	}
	if earlier.resourceVersion == next.resourceVersion {
		next.leases = append(next.leases, slices.DeleteFunc(slices.Clone(earlier.leases), func(l *lease.Lease) bool {
			return slices.Contains(next.leases, l)
		})...)
	}
	g.claims[node.Name] = next
	return granted, func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.claims[node.Name] = earlier
	}
}
