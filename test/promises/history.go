package promises

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/cluster"
)

// version is one state of an object.
type version[T any] struct {
	// object is nil while there is none of that name.
	object   *T
	revision int64
	seen     time.Time
	// requested is when the operator asked for this version, or zero if it is someone else's.
	requested time.Time
}

// history has, by name, each object's versions in order.
type history[T any] struct {
	resource string
	versions map[string][]version[T]
}

func newHistory[T any](resource string) history[T] {
	return history[T]{resource: resource, versions: map[string][]version[T]{}}
}

func (h history[T]) add(c change, object *T, requested time.Time) {
	if len(h.versions[c.name]) == 0 && !c.seen.IsZero() {
		h.versions[c.name] = []version[T]{{}}
	}
	h.versions[c.name] = append(h.versions[c.name], version[T]{object, c.revision, c.seen, requested})
}

// at returns the object exactly as it was at a revision, or nil.
func (h history[T]) at(name string, revision int64) *T {
	for _, v := range slices.Backward(h.versions[name]) {
		if v.revision <= revision {
			return v.object
		}
	}
	return nil
}

// allAt returns the objects that existed at a revision.
func (h history[T]) allAt(revision int64) []*T {
	var objects []*T
	for name := range h.versions {
		if object := h.at(name, revision); object != nil {
			objects = append(objects, object)
		}
	}
	return objects
}

// inView returns each state of the object that the operator may have gone by in an act. Nil stands for its absence.
func (h history[T]) inView(name string, a act) []*T {
	horizon := a.horizon(h.resource)
	var states []*T
	for _, v := range slices.Backward(h.versions[name]) {
		// The operator may hear of another's change before we do, but not of its own before it asks.
		if v.revision >= a.revision || cmp.Or(v.requested, v.seen.Add(-a.lag)).After(a.at) {
			continue
		}
		if states = append(states, v.object); v.seen.Before(horizon) {
			break
		}
	}
	if len(states) == 0 {
		return []*T{nil}
	}
	return states
}

// anyInView reports whether the object exists and matches in some state in view.
func (h history[T]) anyInView(name string, a act, matches func(*T) bool) bool {
	return slices.ContainsFunc(h.inView(name, a), func(object *T) bool { return object != nil && matches(object) })
}

// allInView reports whether the object exists and matches in every state in view.
func (h history[T]) allInView(name string, a act, matches func(*T) bool) bool {
	return !slices.ContainsFunc(h.inView(name, a), func(object *T) bool { return object == nil || !matches(object) })
}

// latest is a revision later than any.
const latest = math.MaxInt64

// act is the moment of something that the operator did.
type act struct {
	// at is when the request reached the API server.
	at time.Time
	// revision is the one that it made, or latest if that is not known.
	revision int64

	lag   time.Duration
	blind []cluster.BlindSpot
}

// horizon returns the earliest moment whose state of a resource the operator may still have been seeing.
// With no resource, it is the earliest moment at which the act may have been decided.
func (a act) horizon(resource string) time.Time {
	decided := a.at
	for _, spot := range a.blind {
		if spot.Resource == "" && spot.From.Before(decided) && spot.To.After(a.at.Add(-a.lag)) {
			decided = spot.From
		}
	}
	// Latest first, so that blind spots which overlap are followed back.
	informed := decided
	for _, spot := range a.blind {
		lasted := spot.To.IsZero() || spot.To.After(informed.Add(-a.lag))
		if resource != "" && spot.Resource == resource && spot.From.Before(informed) && lasted {
			informed = spot.From
		}
	}
	return informed.Add(-a.lag)
}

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
