package drain

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
)

const (
	firstRetry = time.Second
	// firstBudgetRetry is longer, since a budget that opens ends the wait by itself.
	firstBudgetRetry = 10 * time.Second
	longestRetry     = time.Minute
)

// Refusal is the API server's last no to the removal of a pod.
type Refusal struct {
	Reason  v1alpha1.BlockReason
	Message string
	// RetryAt is when to ask again if nothing has changed.
	RetryAt time.Time

	count    int
	ofDelete bool
	// state is that of the pod's budgets when the request was sent.
	state string
}

// Refused records a failed removal on top of the last one, which may be the zero Refusal.
func (last Refusal) Refused(removal Removal, err error, now time.Time) Refusal {
	r := Refusal{Reason: v1alpha1.BlockEvictionRefused, Message: err.Error(), ofDelete: removal.Delete, state: removal.Budgets.State(removal.Pod)}
	wait := firstRetry
	switch {
	case apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause):
		r.Reason = v1alpha1.BlockNamespaceTerminating
	case apierrors.HasStatusCause(err, policyv1.DisruptionBudgetCause):
		r.Reason, wait = v1alpha1.BlockBudget, firstBudgetRetry
	case len(removal.Budgets) > 1 && apierrors.IsInternalError(err) && !removal.Delete:
		r.Reason, wait = v1alpha1.BlockSeveralBudgets, firstBudgetRetry
	}
	if r.Reason == last.Reason {
		r.count = last.count + 1
	}
	wait = min(wait<<min(r.count, 6), longestRetry)
	if seconds, asked := apierrors.SuggestsClientDelay(err); asked {
		wait = max(wait, min(time.Duration(seconds)*time.Second, longestRetry))
	}
	r.RetryAt = now.Add(wait)
	return r
}

func (r Refusal) byBudget() bool {
	return r.Reason == v1alpha1.BlockBudget || r.Reason == v1alpha1.BlockSeveralBudgets
}

// worthRetrying reports whether to ask again: when the wait is over, or at once when a budget that said no has opened.
func (r Refusal) worthRetrying(pod *corev1.Pod, budgets Budgets, now time.Time) bool {
	return !now.Before(r.RetryAt) || (r.byBudget() && budgets.Allow(pod) && budgets.State(pod) != r.state)
}
