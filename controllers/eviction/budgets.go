package eviction

import (
	"context"
	"sync"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/taintkeeper/taintkeeper/controllers/wake"
	"github.com/taintkeeper/taintkeeper/internal/drain"
	"github.com/taintkeeper/taintkeeper/internal/selectors"
)

// +kubebuilder:rbac:groups=policy,resources=poddisruptionbudgets,verbs=list;watch

// budgets has the cluster's budgets, and knows which nodes each one matters to.
type budgets struct {
	mu          sync.Mutex
	byNamespace map[string]*namespaceBudgets
}

type namespaceBudgets struct {
	selectors selectors.Index[string]
	byName    map[string]*readBudget
}

// readBudget is one version of a budget, with the nodes that have been decided on it.
type readBudget struct {
	*drain.Budget
	readers sets.Set[string]
}

// read returns, by namespace, the budgets that cover the pods. The node is woken when one of them changes.
func (b *budgets) read(node string, pods []*corev1.Pod) map[string][]*drain.Budget {
	b.mu.Lock()
	defer b.mu.Unlock()
	found, seen := map[string][]*drain.Budget{}, sets.New[*readBudget]()
	for _, pod := range pods {
		namespace := b.byNamespace[pod.Namespace]
		if namespace == nil {
			continue
		}
		for name := range namespace.selectors.Matching(pod.Labels) {
			if budget := namespace.byName[name]; !seen.Has(budget) {
				seen.Insert(budget)
				budget.readers.Insert(node)
				found[pod.Namespace] = append(found[pod.Namespace], budget.Budget)
			}
		}
	}
	return found
}

// set stores a budget, or removes it given nil, and returns the nodes that had read its last version.
func (b *budgets) set(key types.NamespacedName, budget *drain.Budget) (readers sets.Set[string]) {
	b.mu.Lock()
	defer b.mu.Unlock()
	namespace := b.byNamespace[key.Namespace]
	if namespace == nil {
		namespace = &namespaceBudgets{byName: map[string]*readBudget{}}
		b.byNamespace[key.Namespace] = namespace
	}
	if old := namespace.byName[key.Name]; old != nil {
		readers = old.readers
	}
	if budget != nil {
		namespace.selectors.Put(key.Name, budget.Selector)
		namespace.byName[key.Name] = &readBudget{Budget: budget, readers: sets.New[string]()}
		return readers
	}
	namespace.selectors.Delete(key.Name)
	if delete(namespace.byName, key.Name); len(namespace.byName) == 0 {
		delete(b.byNamespace, key.Namespace)
	}
	return readers
}

// source keeps the budgets current and wakes their readers. A budget that may cover new pods goes to selecting.
func (b *budgets) source(informers cache.Cache, selecting func(*drain.Budget)) source.Source {
	type (
		pdb   = *policyv1.PodDisruptionBudget
		queue = workqueue.TypedRateLimitingInterface[reconcile.Request]
	)
	b.byNamespace = map[string]*namespaceBudgets{}
	store := func(q queue, object pdb, budget *drain.Budget) *drain.Budget {
		for node := range b.set(client.ObjectKeyFromObject(object), budget) {
			wake.Queue{Requests: q}.Add(node)
		}
		return budget
	}
	return source.Kind(informers, &policyv1.PodDisruptionBudget{}, handler.TypedFuncs[pdb, reconcile.Request]{
		CreateFunc: func(_ context.Context, e event.TypedCreateEvent[pdb], q queue) {
			selecting(store(q, e.Object, drain.NewBudget(e.Object)))
		},
		UpdateFunc: func(_ context.Context, e event.TypedUpdateEvent[pdb], q queue) {
			budget := store(q, e.ObjectNew, drain.NewBudget(e.ObjectNew))
			if e.ObjectOld.Generation != e.ObjectNew.Generation {
				selecting(budget)
			}
		},
		DeleteFunc: func(_ context.Context, e event.TypedDeleteEvent[pdb], q queue) { store(q, e.Object, nil) },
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
