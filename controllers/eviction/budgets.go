package eviction

import (
	"context"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/taintkeeper/taintkeeper/internal/drain"
)

// +kubebuilder:rbac:groups=policy,resources=poddisruptionbudgets,verbs=list;watch

// budgets has the cluster's budgets by namespace, their selectors parsed. A namespace's list is replaced, never edited,
// so readers may keep it.
type budgets struct {
	mu          sync.RWMutex
	byNamespace map[string][]*drain.Budget
}

// of returns the budgets of the pods' namespaces.
func (b *budgets) of(pods []*corev1.Pod) map[string][]*drain.Budget {
	b.mu.RLock()
	defer b.mu.RUnlock()
	found := map[string][]*drain.Budget{}
	for _, pod := range pods {
		found[pod.Namespace] = b.byNamespace[pod.Namespace]
	}
	return found
}

// replace swaps a budget for its successors: one, or none if it is gone.
func (b *budgets) replace(old *drain.Budget, successors ...*drain.Budget) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.byNamespace == nil {
		b.byNamespace = map[string][]*drain.Budget{}
	}
	others := slices.DeleteFunc(slices.Clone(b.byNamespace[old.Namespace]), func(other *drain.Budget) bool { return other.Name == old.Name })
	b.byNamespace[old.Namespace] = append(others, successors...)
	if len(b.byNamespace[old.Namespace]) == 0 {
		delete(b.byNamespace, old.Namespace)
	}
}

// source keeps the budgets current, and then passes each side of each change to changed.
func (b *budgets) source(informers cache.Cache, changed func(*drain.Budget)) source.Source {
	type (
		pdb   = *policyv1.PodDisruptionBudget
		queue = workqueue.TypedRateLimitingInterface[reconcile.Request]
	)
	return source.Kind(informers, &policyv1.PodDisruptionBudget{}, handler.TypedFuncs[pdb, reconcile.Request]{
		CreateFunc: func(_ context.Context, e event.TypedCreateEvent[pdb], _ queue) {
			budget := drain.NewBudget(e.Object)
			b.replace(budget, budget)
			changed(budget)
		},
		UpdateFunc: func(_ context.Context, e event.TypedUpdateEvent[pdb], _ queue) {
			budget := drain.NewBudget(e.ObjectNew)
			b.replace(budget, budget)
			changed(budget)
			if e.ObjectOld.Generation != e.ObjectNew.Generation {
				changed(drain.NewBudget(e.ObjectOld))
			}
		},
		DeleteFunc: func(_ context.Context, e event.TypedDeleteEvent[pdb], _ queue) {
			budget := drain.NewBudget(e.Object)
			b.replace(budget)
			changed(budget)
		},
	})
}

// TrimBudget returns the part of a budget that the evictor reads.
func TrimBudget(pdb *policyv1.PodDisruptionBudget) *policyv1.PodDisruptionBudget {
	trimmed := &policyv1.PodDisruptionBudget{
		ObjectMeta: metav1.ObjectMeta{Name: pdb.Name, Namespace: pdb.Namespace, ResourceVersion: pdb.ResourceVersion, Generation: pdb.Generation},
		Spec:       pdb.Spec,
		Status:     pdb.Status,
	}
	trimmed.Status.Conditions, trimmed.Status.DisruptedPods = nil, nil
	return trimmed
}
