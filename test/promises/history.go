package promises

import (
	"cmp"
	"math"
	"slices"
	"time"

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
