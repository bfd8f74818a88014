package ages

import (
	"bytes"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/when"
)

// Write is the last write to a node's list of taints, as the API server noted it. The zero Write is an unknown one.
type Write struct {
	Time    time.Time
	Manager string
}

// LastWrite finds that write in a node's managed fields. The list is atomic, so whoever changes it comes to own it all.
func LastWrite(fields []metav1.ManagedFieldsEntry) Write {
	var last Write
	for _, entry := range fields {
		if entry.Time != nil && entry.Time.After(last.Time) && entry.FieldsV1 != nil &&
			bytes.Contains(entry.FieldsV1.GetRawBytes(), []byte(`"f:taints"`)) {
			last = Write{entry.Time.Time, entry.Manager}
		}
	}
	return last
}

// Resume accounts for the time since the node was last watched, and reports whether any clock changed.
//
// A taint that is not on record has been there at least since the last write. If someone wrote the list unwatched and
// yet it reads the same, then a taint came and went, and since we cannot tell which, all start again.
func (r *Record) Resume(node *ledger.Node, last Write, watched time.Time) bool {
	if last.Time.IsZero() {
		return false
	}
	tracked := Tracked(node)
	same := len(tracked) == len(r.Taints[node.Name]) &&
		!slices.ContainsFunc(tracked, func(t corev1.Taint) bool { return r.TaintSince(node.Node, t).IsZero() })
	// These two write the taints that have no clock here, which explains their writes.
	explained := last.Manager == "taintkeeper" || last.Manager == "kube-controller-manager"
	restart := same && !explained && last.Time.After(watched)

	clocks := Clocks{}
	for _, t := range tracked {
		since := r.TaintSince(node.Node, t)
		switch {
		case t.Key == corev1.TaintNodeUnschedulable && since.IsZero():
			// A cordon is written apart from the list.
			continue
		case since.IsZero() || restart:
			// The API server drops the fraction of the second.
			since = when.Later(last.Time.Add(time.Second), earliest(node.Node, t))
		}
		clocks[t.ToString()] = roundUp(since)
	}
	return put(&r.Taints, node.Name, clocks)
}
