package eviction

import (
	"cmp"
	"sync"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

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

func newBudgets() *budgets { return &budgets{byNamespace: map[string]*namespaceBudgets{}} }

// read returns the budgets that cover each pod. The node is woken when one of them changes.
func (b *budgets) read(node string, pods []*corev1.Pod) map[types.UID]drain.Budgets {
	b.mu.Lock()
	defer b.mu.Unlock()
	found := map[types.UID]drain.Budgets{}
	for _, pod := range pods {
		namespace := b.byNamespace[pod.Namespace]
		if namespace == nil {
			continue
		}
		for name := range namespace.selectors.Matching(pod.Labels) {
			budget := namespace.byName[name]
			budget.readers.Insert(node)
			found[pod.UID] = append(found[pod.UID], budget.Budget)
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

// budgetChanged wakes the nodes that were decided on the budget, and those whose pods it may have come to cover.
func (e *Evictor) budgetChanged(before, after *policyv1.PodDisruptionBudget) {
	var budget *drain.Budget
	if after != nil {
		budget = drain.NewBudget(after)
	}
	key := client.ObjectKeyFromObject(cmp.Or(after, before))
	for node := range e.budgets.set(key, budget) {
		e.changed.Send(node)
	}
	e.traffic.budgetWritten(key.String())
	if after != nil && (before == nil || before.UID != after.UID || before.Generation != after.Generation) {
		e.wakeNodesUnder(budget)
	}
}

// TrimBudget returns the part of a budget that the evictor reads.
func TrimBudget(pdb *policyv1.PodDisruptionBudget) *policyv1.PodDisruptionBudget {
	trimmed := &policyv1.PodDisruptionBudget{
		Name: pdb.Name, Namespace: pdb.Namespace, UID: pdb.UID, ResourceVersion: pdb.ResourceVersion, Generation: pdb.Generation,
		Spec:   pdb.Spec,
		Status: pdb.Status,
	}
	trimmed.Status.Conditions, trimmed.Status.DisruptedPods = nil, nil
	return trimmed
}
