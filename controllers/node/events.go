package node

import (
	"context"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/hold"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
)

// announce tells what a write has changed.
func (w *Writer) announce(ctx context.Context, before, after *ledger.Node, plan hold.Plan) {
	ctrl.LoggerFrom(ctx).V(1).Info("Wrote the node", "taints", after.Spec.Taints, "cordoned", after.Spec.Unschedulable)
	for _, h := range after.Ledger.Holds {
		old, held := before.Ledger.Hold(h.Lease)
		switch {
		case !held:
			w.Events.Bulk.Eventf(after.Node, corev1.EventTypeNormal, "Held",
				"Lease %s of %s holds the node with %s %s: %s", h.Lease, h.Owner, carried(h), term(h), h.Reason)
		case carried(old) != carried(h):
			w.Events.Bulk.Eventf(after.Node, corev1.EventTypeNormal, "TaintsChanged", "Lease %s now has %s", h.Lease, carried(h))
		case h.Drained() && !old.Drained():
			w.Events.Bulk.Eventf(after.Node, corev1.EventTypeNormal, "Drained", "The node is drained for lease %s", h.Lease)
		}
	}
	for _, h := range before.Ledger.Holds {
		if _, held := after.Ledger.Hold(h.Lease); !held {
			w.Events.Bulk.Eventf(after.Node, corev1.EventTypeNormal, "Released", "Lease %s of %s released the node", h.Lease, h.Owner)
		}
	}
	for _, restored := range plan.Restored {
		w.reportRestored(after, restored)
	}
	if len(plan.Swept) > 0 {
		w.Sweeper.Swept(after, plan.Swept)
	}
}

func (w *Writer) reportRestored(node *ledger.Node, restored hold.Restored) {
	const message = "Someone removed %[1]s from %[2]s, and lease %[3]s puts it back. To release the node, " +
		"run kubectl delete nodetaintlease %[3]s, or kubectl annotate node %[2]s " + v1alpha1.ExemptAnnotation + "=true unless the lease is permanent"
	w.Events.Prompt.Eventf(node.Node, corev1.EventTypeWarning, "Restored", message, restored.What, node.Name, restored.Lease)
	if l := w.View.Lease(restored.Lease); l != nil {
		w.Events.Prompt.Eventf(l.NodeTaintLease, corev1.EventTypeWarning, "Restored", message, restored.What, node.Name, restored.Lease)
	}
}

func (w *Writer) reportUnreadable(node *ledger.Node) {
	w.Events.Prompt.Event(node.Node, corev1.EventTypeWarning, string(v1alpha1.BlockLedgerUnreadable), node.LeftAlone())
}

func carried(h ledger.Hold) string {
	var parts []string
	for _, t := range hold.Carried(h) {
		parts = append(parts, t.String())
	}
	if h.Cordon {
		parts = append(parts, "a cordon")
	}
	return strings.Join(parts, ", ")
}

func term(h ledger.Hold) string {
	if h.Permanent() {
		return "permanently"
	}
	return "until " + h.Until.Format(time.RFC3339)
}
