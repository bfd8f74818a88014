package drain

import (
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/condition"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
	"github.com/taintkeeper/taintkeeper/internal/when"
)

// noSparePatience is how long a budget that can never allow an eviction may block before a person is called.
// Operators such as Rook and CloudNativePG change theirs soon after they see the node closed.
const noSparePatience = time.Minute

func (a *assessment) about(pod *corev1.Pod, reason v1alpha1.BlockReason, message string) v1alpha1.Blocker {
	return v1alpha1.Blocker{
		Node: a.Node.Name, Pod: nameOf(pod), Reason: reason,
		Message: condition.Clip(a.Node.Name + ": pod " + nameOf(pod) + " " + message),
	}
}

// patience reports whether the lease's timeout has run out for something due at this moment, and whether it is time
// to call a person, which comes to pass without a timeout too.
func (a *assessment) patience(o *order, due time.Time) (timedOut, exhausted bool) {
	exhausted = o.active && a.reached(o.blockedSince(due).Add(o.lease.Patience()))
	return exhausted && o.lease.Eviction.Timeout != "", exhausted
}

// block reports an obstacle to something that was due at this moment.
func (a *assessment) block(o *order, blocker v1alpha1.Blocker, due time.Time) v1alpha1.Blocker {
	timedOut, exhausted := a.patience(o, due)
	blocker.TimedOut, blocker.NeedsPerson = timedOut, blocker.NeedsPerson || exhausted
	o.report.Blockers = append(o.report.Blockers, blocker)
	return blocker
}

// obstacle says what keeps the API server from removing a pod. It has no reason if nothing is known to.
func (a *assessment) obstacle(removal Removal, refusal Refusal, since time.Time) v1alpha1.Blocker {
	pod, budgets := removal.Pod, removal.Budgets
	var blocker v1alpha1.Blocker
	switch {
	case refusal.Reason == v1alpha1.BlockNamespaceTerminating:
		return a.about(pod, refusal.Reason, "is in a namespace that is being deleted, and goes with it")
	case refusal.Reason == v1alpha1.BlockEvictionRefused:
		return a.about(pod, refusal.Reason, "was refused, and will be tried again: "+refusal.Message)
	case budgets.Allow(pod) && (!refusal.byBudget() || refusal.worthRetrying(pod, budgets, a.now)):
		return blocker
	case len(budgets) > 1:
		blocker = a.about(pod, v1alpha1.BlockSeveralBudgets,
			"is under budgets "+budgets.String()+", and Kubernetes evicts no pod that has more than one; narrow their selectors")
		blocker.NeedsPerson = true
	case len(budgets) == 0:
		blocker = a.about(pod, v1alpha1.BlockBudget, "waits for its budget: "+refusal.Message)
	default:
		b := budgets[0]
		advice := "it goes when another replica is ready"
		if b.hasNoSpare() {
			advice = "add a replica or set eviction.onTimeout"
		}
		blocker = a.about(pod, v1alpha1.BlockBudget,
			fmt.Sprintf("waits for budget %s (%d of %d must stay); %s", budgets, b.mustStay, b.expected, advice))
		blocker.NeedsPerson = b.hasNoSpare() && a.reached(since.Add(noSparePatience))
	}
	blocker.Budget = budgets.String()
	return blocker
}

// reportTerminating says why a pod is not gone yet, and returns whether its grace period is over.
func (a *assessment) reportTerminating(o *order, p leaver) (overstayed bool) {
	graceEnds := p.DeletionTimestamp.Time
	overstayed = a.reached(graceEnds)
	var why string
	switch {
	case len(p.Finalizers) > 0:
		why = "waits for finalizers " + strings.Join(p.Finalizers, ", ")
	case nodes.Down(a.Node.Node):
		why = "the node is not Ready, so its kubelet cannot confirm that; bring the node back, or shut it down and lease " +
			corev1.TaintNodeOutOfService
	case overstayed:
		why = "its kubelet has not confirmed that, although the grace period is over"
	default:
		why = "its grace period ends at " + graceEnds.UTC().Format(time.RFC3339)
	}
	due := p.Deadline
	if o.lease.Eviction.Timeout == "" {
		due = when.Later(due, graceEnds)
	}
	if overstayed {
		o.report.Blocked++
	}
	a.block(o, a.about(p.Pod, v1alpha1.BlockTerminating, "is terminating; "+why), due)
	return overstayed
}
