// Package eviction empties the nodes that leases hold. It watches pods only on those nodes, sends each eviction in the
// background, and leaves every write to a node to the node writer.
package eviction

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/client-go/kubernetes"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/taintkeeper/taintkeeper/controllers/event"
	"github.com/taintkeeper/taintkeeper/controllers/follow"
	"github.com/taintkeeper/taintkeeper/controllers/view"
	"github.com/taintkeeper/taintkeeper/controllers/wake"
	"github.com/taintkeeper/taintkeeper/internal/drain"
	"github.com/taintkeeper/taintkeeper/internal/hold"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
)

// +kubebuilder:rbac:groups="",resources=pods,verbs=list;watch;delete
// +kubebuilder:rbac:groups="",resources=pods/eviction,verbs=create

const workers = 16

// Evictor reconciles the nodes that are being emptied.
type Evictor struct {
	View   *view.View
	Events event.Recorders
	Home   drain.Home

	// Reported carries the leases whose reports have changed.
	Reported wake.Signal

	// lifetime ends the watches and requests that outlive a reconcile.
	lifetime   context.Context
	api        kubernetes.Interface
	pods       follow.PodSource
	cached     client.Reader
	budgets    *budgets
	traffic    *traffic
	changed    wake.Signal
	progressed wake.Signal
	// tookOver returns when this replica began to lead.
	tookOver func() time.Time

	mu    sync.RWMutex
	sites map[string]*site
}

// Setup starts the loop.
func (e *Evictor) Setup(ctx context.Context, mgr ctrl.Manager) error {
	api, err := newAPI(mgr)
	if err != nil {
		return err
	}
	e.lifetime, e.api, e.pods, e.cached = ctx, api, follow.NewPodSource(api), mgr.GetCache()
	e.budgets, e.traffic, e.sites = newBudgets(), newTraffic(), map[string]*site{}
	e.tookOver = sync.OnceValue(time.Now)
	return errors.Join(
		mgr.Add(manager.RunnableFunc(func(context.Context) error { e.tookOver(); return nil })),
		indexAttachments(ctx, mgr),
		view.Follow(ctx, e.View, &storagev1.VolumeAttachment{}, e.attachmentChanged),
		view.Follow(ctx, e.View, &policyv1.PodDisruptionBudget{}, e.budgetChanged),
		ctrl.NewControllerManagedBy(mgr).Named("eviction").WithOptions(wake.UrgentFirst(wake.Workers(workers), e.View.HasNarrowLease)).
			WatchesRawSource(e.View.NodeSource(drain.Watched)).
			WatchesRawSource(e.changed.Source(0)).
			Complete(e),
	)
}

// Reconcile looks at one node: it sends the removals that are due, and says how far the node has come.
func (e *Evictor) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	node := e.View.Node(request.Name)
	s := e.siteFor(request.Name, node)
	if s == nil {
		return ctrl.Result{}, nil
	}
	result, err := e.assess(ctx, s, node)
	if err != nil {
		e.publish(s, drain.Unknown(node, err))
		return ctrl.Result{}, err
	}
	if result != nil {
		e.publish(s, *result)
		return wake.At(result.Wake), nil
	}
	return ctrl.Result{}, nil
}

// assess returns nil while the node's pods are being listed for the first time.
func (e *Evictor) assess(ctx context.Context, s *site, node *ledger.Node) (*drain.Result, error) {
	pods, listed, err := s.pods.List()
	if !listed {
		return nil, err
	}
	s.observe(e.Home, node, pods)
	result, err := e.decide(ctx, s, node, pods)
	if err != nil {
		return nil, err
	}
	for _, removal := range result.Removals {
		e.dispatch(s, removal)
	}
	if !result.Advances || result.Progress.Equal(s.published().Progress) {
		return &result, nil
	}
	// A pod that the watch has yet to show would be deleted by the real taint, or be there when work begins.
	if pods, err = s.pods.ListLive(ctx); err != nil {
		return nil, err
	}
	result, err = e.decide(ctx, s, node, pods)
	return &result, err
}

func (e *Evictor) decide(ctx context.Context, s *site, node *ledger.Node, pods []*corev1.Pod) (drain.Result, error) {
	in := e.gather(s, node, pods)
	attached, err := e.attachedVolumes(ctx, node.Name)
	if err != nil {
		return drain.Result{}, err
	}
	in.Attached = attached
	result := drain.Assess(in, time.Now())
	if !result.WaitsForVolumes {
		return result, nil
	}
	// Only now is it worth asking which of the volumes belong to pods that stay.
	inUse, err := e.volumesOf(ctx, s, pods)
	if err != nil {
		return drain.Result{}, err
	}
	in.Attached = slices.DeleteFunc(attached, inUse.Has)
	return drain.Assess(in, time.Now()), nil
}

func (e *Evictor) gather(s *site, node *ledger.Node, pods []*corev1.Pod) drain.Input {
	in := s.recall()
	in.Home, in.Node, in.Pods = e.Home, node, pods
	in.Leases, in.Budgets = e.View.LeasesOf(node), e.budgets.read(node.Name, pods)
	return in
}

// siteFor returns the node's site while it is being emptied, opening and closing it as needed.
func (e *Evictor) siteFor(name string, node *ledger.Node) *site {
	s := e.site(name)
	wanted := node != nil && drain.Watched(node)
	if s != nil && (!wanted || s.uid != node.UID) {
		s.close()
		e.mu.Lock()
		delete(e.sites, name)
		e.mu.Unlock()
		s = nil
	}
	if s == nil && wanted {
		s = openSite(e.lifetime, e.pods, node, func() { e.changed.Send(name) })
		s.returns.TakeOver(node, e.tookOver())
		e.mu.Lock()
		e.sites[name] = s
		e.mu.Unlock()
	}
	return s
}

func (e *Evictor) site(node string) *site {
	e.mu.RLock()
	defer e.mu.RUnlock()
	return e.sites[node]
}

func (e *Evictor) wakeNodesUnder(budget *drain.Budget) {
	e.mu.RLock()
	defer e.mu.RUnlock()
	for name, s := range e.sites {
		if s.pods.Has(budget.Covers) {
			e.changed.Send(name)
		}
	}
}

func (e *Evictor) publish(s *site, result drain.Result) {
	old := s.publish(result)
	if !old.Progress.Equal(result.Progress) {
		e.progressed.Send(s.node)
	}
	for name, report := range result.Reports {
		if before, reported := old.Reports[name]; !reported || !before.Equal(report) {
			e.Reported.Send(name)
		}
	}
}

// Progress returns what the node's ledger should record.
func (e *Evictor) Progress(node string) hold.Progress { return e.site(node).published().Progress }

// Progressed carries the nodes whose progress has changed.
func (e *Evictor) Progressed() source.Source { return e.progressed.Source(0) }

// Report says where a lease's drain of a node stands, if the node has been looked at.
func (e *Evictor) Report(node, lease string) (drain.Report, bool) {
	report, found := e.site(node).published().Reports[lease]
	return report, found
}
