package eviction

import (
	"context"
	"maps"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/controllers/follow"
	"github.com/taintkeeper/taintkeeper/internal/drain"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
)

// site is what the evictor keeps in memory about one node while it is being emptied. All of it can be lost:
// that costs a repeated request or a wait for replacements, and moves no deadline.
type site struct {
	node string
	uid  types.UID
	pods *follow.Pods
	// ctx ends when the site is closed.
	ctx   context.Context
	close context.CancelFunc
	// volumes has the volume bound to each claim. Only the node's reconcile touches it.
	volumes map[types.NamespacedName]string

	mu sync.Mutex
	// requested has the pods whose removal is queued, in flight or accepted.
	requested sets.Set[types.UID]
	refusals  map[types.UID]drain.Refusal
	present   sets.Set[types.UID]
	returns   drain.Returns
	result    drain.Result
}

func openSite(ctx context.Context, pods follow.PodSource, node *ledger.Node, changed func()) *site {
	s := &site{
		node: node.Name, uid: node.UID,
		volumes: map[types.NamespacedName]string{}, requested: sets.New[types.UID](), refusals: map[types.UID]drain.Refusal{},
	}
	s.ctx, s.close = context.WithCancel(ctx)
	s.pods = pods.OnNode(s.ctx, node.Name, changed)
	return s
}

// observe notes which pods have come and gone.
func (s *site) observe(home drain.Home, node *ledger.Node, pods []*corev1.Pod) {
	present := make(sets.Set[types.UID], len(pods))
	for _, pod := range pods {
		present.Insert(pod.UID)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for gone := range s.present.Difference(present) {
		s.requested.Delete(gone)
		delete(s.refusals, gone)
	}
	s.present = present
	s.returns.Observe(home, node, pods, time.Now())
}

// recall returns the part of a decision's input that comes from memory.
func (s *site) recall() drain.Input {
	s.mu.Lock()
	defer s.mu.Unlock()
	return drain.Input{Refusals: maps.Clone(s.refusals), Returning: s.returns.Looping, ReturnAwaitedUntil: s.returns.AwaitedUntil}
}

// request reports whether the pod's removal is a new one.
func (s *site) request(pod types.UID) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	fresh := !s.requested.Has(pod)
	s.requested.Insert(pod)
	return fresh
}

// withdraw lets the pod's removal be requested again.
func (s *site) withdraw(pod types.UID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requested.Delete(pod)
}

// refused records the error that a removal met, and withdraws it.
func (s *site) refused(removal drain.Removal, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	uid := removal.Pod.UID
	s.requested.Delete(uid)
	if s.present.Has(uid) {
		s.refusals[uid] = s.refusals[uid].Refused(removal, err, time.Now())
	}
}

// accepted forgets what the pod was once refused for.
func (s *site) accepted(pod types.UID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.refusals, pod)
}

func (s *site) publish(result drain.Result) (old drain.Result) {
	s.mu.Lock()
	defer s.mu.Unlock()
	result.Removals = nil // They have been dispatched.
	old, s.result = s.result, result
	return old
}

// published returns the last result. A node with no site has the zero one.
func (s *site) published() drain.Result {
	if s == nil {
		return drain.Result{}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.result
}
