package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Annotations and labels. Pause and exemption are annotations so that a GitOps sync does not undo them.
const (
	// LedgerAnnotation, on a node, records which lease holds what there.
	LedgerAnnotation = "taintkeeper.io/leases"
	// PausedAnnotation, on a lease, a window or the TaintPolicy, stops new nodes, evictions and clean-up there.
	PausedAnnotation = "taintkeeper.io/paused"
	// ExemptAnnotation, on a node, frees it from all but permanent leases.
	ExemptAnnotation = "taintkeeper.io/exempt"
	// WindowLabel, on a lease, names the window that made it.
	WindowLabel = "taintkeeper.io/window"
	// WorkLabel marks the pods of a window's Jobs. In the work namespace they are never evicted and never block.
	WorkLabel = "taintkeeper.io/work"
)

// LeaderLease names the Lease, in the operator's namespace, that its leader keeps renewing.
const LeaderLease = "taintkeeper"

// Condition types. Ready, Reconciling and Stalled follow kstatus.
const (
	// ConditionReady is true when the cluster is as the object wants it now.
	ConditionReady = "Ready"
	// ConditionReconciling is present while the operator is still working towards that.
	ConditionReconciling = "Reconciling"
	// ConditionStalled is present while a person is needed.
	ConditionStalled = "Stalled"
	// ConditionDrained is true when the pods that must leave a lease's nodes are gone and their volumes detached.
	ConditionDrained = "Drained"
	// ConditionExpired is true once a lease's end has passed.
	ConditionExpired = "Expired"
)

// IsPaused reports whether the object carries PausedAnnotation.
func IsPaused(object metav1.Object) bool { return flagged(object, PausedAnnotation) }

// Paused reports whether the policy pauses the whole cluster. It may be nil.
func (p *TaintPolicy) Paused() bool { return p != nil && IsPaused(p) }

// IsExempt reports whether the node carries ExemptAnnotation.
func IsExempt(node metav1.Object) bool { return flagged(node, ExemptAnnotation) }

// flagged takes any value but "false" for yes, so that the value can say who set the flag and why.
func flagged(object metav1.Object, annotation string) bool {
	value, found := object.GetAnnotations()[annotation]
	return found && value != "false"
}
