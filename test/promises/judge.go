package promises

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/cluster"
)

// judge holds the evidence, and the verdict as it grows.
type judge struct {
	nodes    history[node]
	pods     history[corev1.Pod]
	leases   history[v1alpha1.NodeTaintLease]
	windows  history[v1alpha1.MaintenanceWindow]
	policies history[v1alpha1.TaintPolicy]
	// writes are the operator's attempts, and stirs the times at which someone else changed something. Both are in order.
	writes cluster.Requests
	stirs  []time.Time

	lag     time.Duration
	blind   []cluster.BlindSpot
	verdict Verdict
}

func newJudge(changes []change, writes cluster.Requests, began time.Time, blind []cluster.BlindSpot, lag time.Duration) *judge {
	j := &judge{
		nodes: newHistory[node](nodes), pods: newHistory[corev1.Pod](pods), leases: newHistory[v1alpha1.NodeTaintLease](leases),
		windows: newHistory[v1alpha1.MaintenanceWindow](windows), policies: newHistory[v1alpha1.TaintPolicy](policies),
		writes: writes.Since(began), lag: lag, blind: blind,
	}
	slices.SortFunc(j.blind, func(a, b cluster.BlindSpot) int { return b.From.Compare(a.From) })
	slices.SortStableFunc(j.writes, func(a, b cluster.Request) int { return a.Time.Compare(b.Time) })
	requested := map[string]time.Time{}
	for _, write := range writes {
		requested[write.Stored] = write.Time
	}
	for _, c := range changes {
		if c.seen.IsZero() {
			j.add(c, time.Time{})
		} else {
			j.add(c, requested[strconv.FormatInt(c.revision, 10)])
		}
	}
	return j
}

func (j *judge) add(c change, requested time.Time) {
	switch c.resource {
	case nodes:
		next := readNode(as[corev1.Node](c))
		if requested.IsZero() && next.ledgerWrittenByOperator(j.nodes.at(c.name, latest)) {
			// The log lacks the outcome of a request whose client, or server, died before the reply.
			requested = j.lastAttempt(c)
		}
		j.nodes.add(c, next, requested)
	case pods:
		j.pods.add(c, as[corev1.Pod](c), requested)
	case leases:
		j.leases.add(c, as[v1alpha1.NodeTaintLease](c), requested)
	case windows:
		j.windows.add(c, as[v1alpha1.MaintenanceWindow](c), requested)
	case policies:
		j.policies.add(c, as[v1alpha1.TaintPolicy](c), requested)
	}
	if requested.IsZero() {
		j.stirs = append(j.stirs, c.seen)
	}
}

// lastAttempt returns when the operator asked for a change to a node whose outcome the log does not have.
func (j *judge) lastAttempt(c change) time.Time {
	for _, write := range slices.Backward(j.writes) {
		recent := write.Time.Before(c.seen) && c.seen.Sub(write.Time) < j.lag
		if recent && write.Resource == nodes && write.Name == c.name && !write.Succeeded() {
			return write.Time
		}
	}
	return c.seen
}

func as[T any](c change) *T {
	object, _ := any(c.object).(*T)
	return object
}

func (j *judge) actAt(at time.Time, revision int64) act {
	return act{at: at, revision: revision, lag: j.lag, blind: j.blind}
}

func (j *judge) breach(promise Promise, at time.Time, format string, args ...any) {
	j.verdict.Breaches = append(j.verdict.Breaches, Breach{Promise: promise, At: at, Message: fmt.Sprintf(format, args...)})
}

// policyAllows reports whether the TaintPolicy, or the defaults in its absence, passes a test in some state in view.
func (j *judge) policyAllows(a act, test func(*v1alpha1.TaintPolicy) bool) bool {
	return slices.ContainsFunc(j.policies.inView(v1alpha1.TaintPolicyName, a), func(policy *v1alpha1.TaintPolicy) bool {
		policy = cmp.Or(policy, &v1alpha1.TaintPolicy{})
		return !paused(policy) && test(policy)
	})
}

// running reports whether the cluster as a whole may have seemed not to be paused.
func (j *judge) running(a act) bool {
	return j.policyAllows(a, func(*v1alpha1.TaintPolicy) bool { return true })
}
