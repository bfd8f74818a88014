// Package ages keeps track of how long each taint has been on its node, and how long each toleration has matched
// nothing. Kubernetes records neither. Any sign of a break starts an age again, so that no rule acts early.
package ages

import (
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
	"github.com/taintkeeper/taintkeeper/internal/wellknown"
	"github.com/taintkeeper/taintkeeper/internal/when"
)

// Record holds the ages of a cluster. The zero Record is empty and ready for use.
type Record struct {
	// ResourceVersion is that of the ConfigMap that the record was read from, if any.
	ResourceVersion string `json:"-"`
	// Saved is when the record was last stored.
	Saved time.Time `json:"saved,omitzero"`
	// Taints are by node name.
	Taints map[string]Clocks `json:"taints,omitempty"`
	// Tolerations are by workload.
	Tolerations map[types.UID]Clocks `json:"tolerations,omitempty"`
}

// Clocks say since when, in Unix milliseconds, each taint or toleration has been as it is.
type Clocks map[string]int64

func (c Clocks) since(name string) time.Time {
	if millis, found := c[name]; found {
		return time.UnixMilli(millis).UTC()
	}
	return time.Time{}
}

func roundUp(moment time.Time) int64 { return moment.Add(time.Millisecond - 1).UnixMilli() }

// put replaces one object's clocks and reports whether they differ.
func put[K comparable](all *map[K]Clocks, key K, clocks Clocks) bool {
	switch {
	case maps.Equal((*all)[key], clocks):
		return false
	case len(clocks) == 0:
		delete(*all, key)
	case *all == nil:
		*all = map[K]Clocks{key: clocks}
	default:
		(*all)[key] = clocks
	}
	return true
}

// Empty reports whether there is nothing to store.
func (r *Record) Empty() bool { return len(r.Taints) == 0 && len(r.Tolerations) == 0 }

// Tracked returns the node's taints, and its cordon, whose age neither the ledger nor Kubernetes keeps.
func Tracked(node *ledger.Node) []corev1.Taint {
	return slices.DeleteFunc(slices.Clone(nodes.Taints(node.Node)), func(t corev1.Taint) bool {
		entry, _ := node.Ledger.Entry(v1alpha1.NewTaint(t))
		return entry.Origin.Removable() ||
			t.Key == corev1.TaintNodeUnschedulable && node.Ledger.Cordon.Removable() ||
			t.TimeAdded != nil && wellknown.OwnedByKubernetes(t.Key)
	})
}

// TaintSince returns since when the node has carried the taint, or zero if that is not recorded.
func (r *Record) TaintSince(node *corev1.Node, t corev1.Taint) time.Time {
	since := r.Taints[node.Name].since(t.ToString())
	if since.Before(earliest(node, t)) {
		// The record is of an earlier node of that name, or of an earlier taint.
		return time.Time{}
	}
	return since
}

// earliest is a time before which the taint cannot have been there.
func earliest(node *corev1.Node, t corev1.Taint) time.Time {
	if t.TimeAdded != nil {
		return when.Later(t.TimeAdded.Time, node.CreationTimestamp.Time)
	}
	return node.CreationTimestamp.Time
}

// SeeNode starts a clock for each new taint and drops those of taints that have gone. It reports whether any changed.
func (r *Record) SeeNode(node *ledger.Node, now time.Time) bool {
	clocks := Clocks{}
	for _, t := range Tracked(node) {
		since := r.TaintSince(node.Node, t)
		if since.IsZero() {
			since = when.Later(now, earliest(node.Node, t))
		}
		clocks[t.ToString()] = roundUp(since)
	}
	return put(&r.Taints, node.Name, clocks)
}

// ForgetNode drops a node's clocks and reports whether it had any.
func (r *Record) ForgetNode(name string) bool { return put(&r.Taints, name, nil) }

// OrphanSince returns since when the workload's toleration has matched nothing, or zero if that is not recorded.
func (r *Record) OrphanSince(workload types.UID, t corev1.Toleration) time.Time {
	return r.Tolerations[workload].since(tolerationName(t))
}

// SeeOrphans keeps clocks for exactly these tolerations of the workload, and reports whether any changed.
func (r *Record) SeeOrphans(workload types.UID, unmatched []corev1.Toleration, now time.Time) bool {
	clocks := Clocks{}
	for _, t := range unmatched {
		since := r.OrphanSince(workload, t)
		if since.IsZero() {
			since = now
		}
		clocks[tolerationName(t)] = roundUp(since)
	}
	return put(&r.Tolerations, workload, clocks)
}

// KeepOrphans drops the clocks of all but these tolerations of the workload, and starts none.
func (r *Record) KeepOrphans(workload types.UID, keep []corev1.Toleration) bool {
	clocked := slices.DeleteFunc(slices.Clone(keep), func(t corev1.Toleration) bool { return r.OrphanSince(workload, t).IsZero() })
	return r.SeeOrphans(workload, clocked, time.Time{})
}

// tolerationName leaves out the seconds, which have no say in what a toleration matches.
func tolerationName(t corev1.Toleration) string {
	return fmt.Sprintf("%s %s %s:%s", t.Key, t.Operator, t.Value, t.Effect)
}
