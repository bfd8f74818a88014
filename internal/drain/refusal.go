package drain

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/when"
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

	count int
	// bindsDelete is true if a deletion has to wait for RetryAt too: it was one that was refused, or the server is overloaded.
	bindsDelete bool
	// state is that of the pod's budgets when the request was sent.
	state string
}

// Refused records a failed removal on top of this one, which may be the zero Refusal.
func (r Refusal) Refused(removal Removal, err error, now time.Time) Refusal {
	next := Refusal{Reason: v1alpha1.BlockEvictionRefused, Message: err.Error(), bindsDelete: removal.Delete, state: removal.Budgets.State(removal.Pod)}
	wait := firstRetry
	switch {
	case apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause):
		next.Reason = v1alpha1.BlockNamespaceTerminating
	case apierrors.HasStatusCause(err, policyv1.DisruptionBudgetCause):
		next.Reason, wait = v1alpha1.BlockBudget, firstBudgetRetry
	case len(removal.Budgets) > 1 && apierrors.IsInternalError(err) && !removal.Delete:
		next.Reason, wait = v1alpha1.BlockSeveralBudgets, firstBudgetRetry
	}
	if next.Reason == r.Reason {
		next.count = r.count + 1
	}
	wait = min(wait<<min(next.count, 6), longestRetry)
	if seconds, asked := apierrors.SuggestsClientDelay(err); asked {
		wait = max(wait, when.RetryAfter(seconds))
		next.bindsDelete = next.bindsDelete || !next.byBudget()
	}
	next.RetryAt = now.Add(wait)
	return next
}

func (r Refusal) byBudget() bool {
	return r.Reason == v1alpha1.BlockBudget || r.Reason == v1alpha1.BlockSeveralBudgets
}

// worthRetrying reports whether to ask again: when the wait is over, or at once when a budget that said no has opened.
func (r Refusal) worthRetrying(pod *corev1.Pod, budgets Budgets, now time.Time) bool {
	return !now.Before(r.RetryAt) || (r.byBudget() && budgets.Allow(pod) && budgets.State(pod) != r.state)
}
