package view

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/controllers/follow"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
	"github.com/taintkeeper/taintkeeper/internal/rollout"
)

// +kubebuilder:rbac:groups="",resources=nodes,verbs=get;list;watch
// +kubebuilder:rbac:groups=taintkeeper.io,resources=nodetaintleases;taintpolicies,verbs=get;list;watch

// New returns a view that fills once the cache starts. It does so on every replica, so a new leader is at work at once.
func New(ctx context.Context, informers cache.Informers) (*View, error) {
	v := newView(informers)
	err := errors.Join(
		Follow(ctx, v, &corev1.Node{}, v.watchedNode),
		Follow(ctx, v, &v1alpha1.NodeTaintLease{}, v.watchedLease),
		Follow(ctx, v, &v1alpha1.TaintPolicy{}, v.watchedPolicy),
		Follow(ctx, v, &v1alpha1.MaintenanceWindow{}, v.watchedWindow),
	)
	return v, err
}

// Follow passes each change to objects of a kind to changed, on every replica. The view is not whole, and no loop
// starts, until changed has seen those that exist. Call it before the manager starts.
func Follow[T client.Object](ctx context.Context, v *View, kind T, changed func(before, after T)) error {
	informer, err := v.informers.GetInformer(ctx, kind)
	if err != nil {
		return fmt.Errorf("watching %T (is config/crd applied?): %w", kind, err)
	}
	registration, err := informer.AddEventHandler(follow.Changes(changed))
	if err == nil {
		v.synced = append(v.synced, registration.HasSyncedChecker())
	}
	return err
}

// Ready is a readiness check that passes once the view is whole.
func (v *View) Ready(*http.Request) error {
	for _, synced := range v.synced {
		if !toolscache.IsDone(synced) {
			return fmt.Errorf("still waiting for %s", synced.Name())
		}
	}
	return nil
}

// Observe shows a node that was just written or read live, without waiting for the watch, and returns it parsed.
func (v *View) Observe(live *corev1.Node) *ledger.Node {
	node := v.Node(live.Name).Reread(nodes.Trim(live))
	v.change(func() func(subscriber) {
		old := v.nodes[node.Name]
		if old == nil || old.UID != node.UID || !Newer(node, old) {
			return nil
		}
		v.ahead.expect(node.Name)
		return v.setNode(node.Name, node)
	})
	return node
}

func (v *View) watchedNode(before, object *corev1.Node) {
	name := cmp.Or(object, before).Name
	var node *ledger.Node
	if object != nil {
		node = v.Node(name).Reread(object)
	}
	v.change(func() func(subscriber) {
		if v.ahead[name] != nil && node != nil && Newer(v.nodes[name], node) {
			return nil
		}
		v.ahead.end(name)
		return v.setNode(name, node)
	})
}

// Newer reports whether a is a later version of an object than b.
func Newer(a, b metav1.Object) bool {
	order, err := resourceversion.CompareResourceVersion(a.GetResourceVersion(), b.GetResourceVersion())
	return err == nil && order > 0
}

func (v *View) setNode(name string, node *ledger.Node) func(subscriber) {
	old := v.nodes[name]
	if old != nil {
		delete(v.nodes, name)
		v.indexNode(old, index.Remove)
		v.census.Remove(old)
	}
	if node != nil {
		v.nodes[name] = node
		v.indexNode(node, index.Add)
		v.census.Add(node)
	}
	if v.nodeNews.note(name, node != nil); SameNode(old, node) {
		return nil
	}
	v.noteNeeds(node)
	return func(s subscriber) { s.node(old, node) }
}

func (v *View) indexNode(node *ledger.Node, edit func(x index, key, node string)) {
	for key, byValue := range v.labelled {
		if value, has := node.Labels[key]; has {
			edit(byValue, value, node.Name)
		}
	}
	for _, hold := range node.Ledger.Holds {
		edit(v.held, hold.Lease, node.Name)
	}
	for name := range v.selections.Choosing(node.Node) {
		edit(v.selected, name, node.Name)
	}
}

// SameNode reports whether nothing but the resourceVersion differs, as after a kubelet's heartbeat.
func SameNode(a, b *ledger.Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	other := *b.Node
	other.ResourceVersion = a.ResourceVersion
	return a.ResourceVersion == b.ResourceVersion || equality.Semantic.DeepEqual(a.Node, &other)
}

func (v *View) watchedLease(before, object *v1alpha1.NodeTaintLease) {
	name := cmp.Or(object, before).Name
	v.change(func() func(subscriber) {
		v.leaseEchoes.end(name)
		return v.setLease(name, object)
	})
}

func (v *View) setLease(name string, object *v1alpha1.NodeTaintLease) func(subscriber) {
	old := v.leases[name]
	var l *lease.Lease
	if delete(v.leases, name); object != nil {
		l = lease.Parse(object, v.policy)
		v.putUnderWindow(l)
		v.leases[name] = l
	}
	if v.leaseNews.note(name, l != nil); Edited(old, l) {
		v.indexLease(name, l)
	}
	return func(s subscriber) { s.lease(old, l) }
}

func (v *View) indexLease(name string, l *lease.Lease) {
	v.selections.Delete(name)
	if delete(v.selected, name); l == nil {
		v.unjudged.Delete(name)
		return
	}
	v.unjudged.Insert(name)
	v.selections.Put(name, l.Nodes)
	for _, node := range v.candidates(l) {
		if l.Nodes.Matches(node.Node) {
			v.selected.Add(name, node.Name)
		}
	}
}

func (v *View) watchedPolicy(_, policy *v1alpha1.TaintPolicy) {
	v.change(func() func(subscriber) {
		old := v.policy
		v.policy = policy
		notices := []func(subscriber){func(s subscriber) { s.policy(old, policy) }}
		pauseChanged := old.Paused() != policy.Paused()
		if pauseChanged || !equality.Semantic.DeepEqual(blackoutsOf(old), blackoutsOf(policy)) {
			for name, window := range v.windows {
				v.setWindow(name, rollout.Parse(window.MaintenanceWindow, policy))
			}
			notices = append(notices, v.reparse(func(l *lease.Lease) bool { return pauseChanged || l.Window != nil })...)
		}
		return all(notices)
	})
}

// reparse reads leases again, after a change to something that they obey.
func (v *View) reparse(concerned func(*lease.Lease) bool) (notices []func(subscriber)) {
	for _, l := range values(v.leases) {
		if concerned(l) {
			notices = append(notices, v.setLease(l.Name, l.NodeTaintLease))
		}
	}
	return notices
}

func all(notices []func(subscriber)) func(subscriber) {
	return func(s subscriber) {
		for _, notice := range notices {
			notice(s)
		}
	}
}

// change runs an edit under the lock, then gives its notice, if any, to each subscriber outside the lock.
func (v *View) change(edit func() (notice func(subscriber))) {
	v.mu.Lock()
	notice, subscribers := edit(), v.subscribers
	v.mu.Unlock()
	if notice == nil {
		return
	}
	for _, s := range subscribers {
		notice(s)
	}
}
