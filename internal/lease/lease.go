// Package lease says what a NodeTaintLease wants at a given time.
package lease

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/gitops"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
	"github.com/taintkeeper/taintkeeper/internal/when"
)

// Lease is a NodeTaintLease with its spec parsed and its defaults filled in.
type Lease struct {
	*v1alpha1.NodeTaintLease

	Nodes nodes.Selection
	// Start and End bound the lease's term. End is zero for a permanent lease.
	Start, End time.Time
	// Eviction has its mode set if, and only if, the lease has a NoExecute taint.
	Eviction v1alpha1.Eviction
	// Paused is true if the lease or the whole cluster is paused.
	Paused bool
	// Invalid says why the spec cannot be acted on. Such a lease keeps what it holds and takes nothing.
	Invalid error
	// RecreatedBy names the tool that may have made this drain again, with only its creation to count a duration from.
	// Such a lease takes no node, lest an old drain be replayed.
	RecreatedBy string
	// Window is nil unless a window made the lease, and the caller knows how that window stands.
	Window Window
}

// Window is what a lease obeys of the window that made it. The window also writes its stops onto the lease, but that
// write can fail, or come after an eviction that a restarted operator sends at once.
type Window interface {
	// Lets reports whether the window's leases may now take their nodes, and drain them for work to begin.
	Lets(now time.Time) bool
}

// Stopped reports whether the lease's window is closed or gone.
func (l *Lease) Stopped(now time.Time) bool { return l.Window != nil && !l.Window.Lets(now) }

// Parse reads a lease under the cluster's policy, which may be nil. The object must have its creation time.
func Parse(object *v1alpha1.NodeTaintLease, policy *v1alpha1.TaintPolicy) *Lease {
	spec := object.Spec
	l := &Lease{NodeTaintLease: object, Paused: v1alpha1.IsPaused(object) || policy.Paused()}
	l.Nodes, l.Invalid = nodes.Select(spec.NodeSelection)
	l.Start = cmp.Or(spec.StartTime.Get(), object.CreationTimestamp.Time).UTC()
	l.End = spec.ExpirationTime.Get().UTC()
	if spec.Duration != "" {
		l.End = l.Start.Add(spec.Duration.Or(0))
	}
	if l.hasEffect(corev1.TaintEffectNoExecute) {
		if spec.Eviction != nil {
			l.Eviction = *spec.Eviction
		}
		l.Eviction.Mode = cmp.Or(l.Eviction.Mode, v1alpha1.ModeStaged)
	}
	if l.Disruptive() && spec.Duration != "" && spec.StartTime == nil {
		l.RecreatedBy = gitops.RecreatedBy(object)
	}
	return l
}

func (l *Lease) hasEffect(effect corev1.TaintEffect) bool {
	return slices.ContainsFunc(l.Spec.Taints, func(t v1alpha1.Taint) bool { return t.Effect == effect })
}

// Evicts reports whether the lease has a NoExecute taint.
func (l *Lease) Evicts() bool { return l.Eviction.Mode != "" }

// Disruptive reports whether the lease evicts or cordons, and so counts towards the blast radius.
func (l *Lease) Disruptive() bool { return l.Evicts() || l.Spec.Cordon }

// Closes reports whether the lease keeps new pods off its nodes.
func (l *Lease) Closes() bool { return l.Disruptive() || l.hasEffect(corev1.TaintEffectNoSchedule) }

// ClosesBySelector reports whether the lease closes nodes that its author has not named, and so might close them all.
func (l *Lease) ClosesBySelector() bool { return l.Closes() && l.Spec.NodeSelector != nil }

// Limited reports whether any limit concerns the lease.
func (l *Lease) Limited() bool {
	return l.Disruptive() || l.Spec.MaxNodes != nil || l.ClosesBySelector()
}

// Patience is how long something may block the lease before a person is called.
func (l *Lease) Patience() time.Duration { return l.Eviction.Timeout.Or(10 * time.Minute) }

// Started reports whether the term has begun. Without a startTime it has, even if the API server's clock is ahead.
func (l *Lease) Started(now time.Time) bool { return l.Spec.StartTime == nil || !now.Before(l.Start) }

// Expired reports whether the term is over.
func (l *Lease) Expired(now time.Time) bool { return !l.End.IsZero() && !now.Before(l.End) }

// Covers reports whether the lease applies to the node, whatever the time.
func (l *Lease) Covers(node *corev1.Node) bool {
	return l.Nodes.Matches(node) && !l.Exempts(node)
}

// Exempts reports whether the node is marked free of this lease.
func (l *Lease) Exempts(node *corev1.Node) bool { return !l.Spec.Permanent && v1alpha1.IsExempt(node) }

// Takes reports whether the lease may take nodes that it does not hold yet, limits aside.
func (l *Lease) Takes(now time.Time) bool {
	return l.Started(now) && !l.Expired(now) && !l.Paused && !l.Stopped(now) && l.Invalid == nil && l.RecreatedBy == "" && l.DeletionTimestamp == nil
}

// Keeps reports whether the lease goes on holding the nodes that it covers.
func (l *Lease) Keeps(now time.Time) bool { return l.KeepsOn(time.Time{}, now) }

// EndOn returns the lease's end on a node whose ledger records an end for it, or zero for none.
// A lease that was made again finds its nodes, but its duration does not start over.
func (l *Lease) EndOn(recorded time.Time) time.Time {
	if l.RecreatedBy != "" {
		return when.Sooner(l.End, recorded)
	}
	return l.End
}

// KeepsOn is Keeps for a node whose ledger records an end for the lease.
func (l *Lease) KeepsOn(recorded, now time.Time) bool {
	end := l.EndOn(recorded)
	return l.Started(now) && (end.IsZero() || now.Before(end) || l.Spec.OnExpiry == v1alpha1.ExpiryHold)
}

// NextChange returns the next time at which the lease wants something else, or zero if there is none.
func (l *Lease) NextChange(now time.Time) time.Time {
	switch {
	case !l.Started(now):
		return l.Start
	case !l.Expired(now):
		return l.End
	}
	return time.Time{}
}

// DeleteAt returns when the lease is to be deleted, or zero if it is to stay.
func (l *Lease) DeleteAt() time.Time {
	if l.Spec.DeleteAfter == "" || l.End.IsZero() || l.Paused {
		return time.Time{}
	}
	return l.End.Add(l.Spec.DeleteAfter.Or(0))
}

// Named returns the lease of that name among them, or nil.
func Named(leases []*Lease, name string) *Lease {
	if i := slices.IndexFunc(leases, func(l *Lease) bool { return l.Name == name }); i >= 0 {
		return leases[i]
	}
	return nil
}

// CompareAge orders leases first come, first served.
func CompareAge(a, b *Lease) int {
	return cmp.Or(a.Start.Compare(b.Start), cmp.Compare(a.Name, b.Name))
}

// Version returns the resourceVersion, which is empty for a nil lease.
func (l *Lease) Version() string {
	if l == nil {
		return ""
	}
	return l.ResourceVersion
}
