package v1alpha1

// NodeTaintLeaseStatus says where the lease stands and what it waits for.
type NodeTaintLeaseStatus struct {
	Observed `json:",inline"`

	// Phase sums the lease up in a word.
	// +optional
	Phase LeasePhase `json:"phase,omitempty"`

	// ExpirationTime is when the lease ends. A permanent lease has none.
	// +optional
	ExpirationTime *Time `json:"expirationTime,omitempty"`

	// AdmittedGeneration is the generation at which a permanent lease passed the blast-radius limits.
	// Until it is edited again it takes every node that joins.
	// +optional
	AdmittedGeneration int64 `json:"admittedGeneration,omitempty"`

	// Nodes counts the lease's nodes.
	// +optional
	Nodes LeaseNodeCounts `json:"nodes"`

	// Pods counts the pods on the nodes that the lease is emptying.
	// +optional
	Pods LeasePodCounts `json:"pods"`

	// Blockers lists what the lease waits for, up to 20, those that need a person first.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=20
	Blockers []Blocker `json:"blockers,omitempty"`

	// Staying lists up to 20 pods that a Drain leaves in place, DaemonSet and mirror pods aside.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=20
	Staying []Blocker `json:"staying,omitempty"`
}

// MaxListed caps the lists in a lease's status.
const MaxListed = 20

// LeasePhase sums a lease up in a word.
//
// +kubebuilder:validation:Enum=Pending;Active;Draining;Drained;Overdue;Expired
type LeasePhase string

// The phases of a lease.
const (
	// LeasePending holds no node yet.
	LeasePending LeasePhase = "Pending"
	// LeaseActive holds nodes and evicts nothing.
	LeaseActive LeasePhase = "Active"
	// LeaseDraining is emptying its nodes.
	LeaseDraining LeasePhase = "Draining"
	// LeaseDrained has emptied its nodes.
	LeaseDrained LeasePhase = "Drained"
	// LeaseOverdue is past its end and still holds nodes.
	LeaseOverdue LeasePhase = "Overdue"
	// LeaseExpired is past its end and holds nothing.
	LeaseExpired LeasePhase = "Expired"
)

// LeaseNodeCounts counts a lease's nodes.
type LeaseNodeCounts struct {
	// Selected nodes exist and match the lease.
	// +optional
	Selected int32 `json:"selected"`
	// Held nodes carry the lease.
	// +optional
	Held int32 `json:"held"`
	// Drained nodes are held and empty.
	// +optional
	Drained int32 `json:"drained"`
}

// LeasePodCounts counts pods on the nodes that a lease is emptying.
type LeasePodCounts struct {
	// Remaining pods have yet to leave, now or at their deadlines.
	// +optional
	Remaining int32 `json:"remaining"`
	// Blocked pods are due but cannot leave.
	// +optional
	Blocked int32 `json:"blocked"`
	// Staying pods are left in place by a Drain, DaemonSet and mirror pods aside.
	// +optional
	Staying int32 `json:"staying"`
}

// Blocker is one thing that a lease waits for.
type Blocker struct {
	// Node is where.
	Node string `json:"node"`
	// Pod is the pod, as namespace/name.
	// +optional
	Pod string `json:"pod,omitempty"`
	// Budget is the PodDisruptionBudget, as namespace/name. Several are joined by commas.
	// +optional
	Budget string `json:"budget,omitempty"`
	// Reason is the kind of obstacle, for programs.
	Reason BlockReason `json:"reason"`
	// Message says what happened and what to do.
	Message string `json:"message"`
	// NeedsPerson is true when waiting will not help. It makes the lease Stalled.
	// +optional
	NeedsPerson bool `json:"needsPerson,omitempty"`
	// TimedOut is true when it has blocked for longer than eviction.timeout.
	// +optional
	TimedOut bool `json:"timedOut,omitempty"`
}

// BlockReason is a kind of obstacle.
type BlockReason string

// Obstacles on a node.
const (
	BlockNodeNotFound     BlockReason = "NodeNotFound"
	BlockConflict         BlockReason = "Conflict"
	BlockLedgerUnreadable BlockReason = "LedgerUnreadable"
	BlockLedgerFull       BlockReason = "LedgerFull"
	BlockNodeIsReady      BlockReason = "NodeIsReady"
	BlockWriteRefused     BlockReason = "NodeWriteRefused"
	BlockReadFailed       BlockReason = "ReadFailed"
	BlockVolumeAttached   BlockReason = "VolumeAttached"
	BlockOtherLease       BlockReason = "OtherLease"
)

// Obstacles that a pod presents.
const (
	BlockBudget               BlockReason = "DisruptionBudget"
	BlockSeveralBudgets       BlockReason = "SeveralBudgets"
	BlockEvictionRefused      BlockReason = "EvictionRefused"
	BlockNamespaceTerminating BlockReason = "NamespaceTerminating"
	BlockTerminating          BlockReason = "Terminating"
	BlockUnmanaged            BlockReason = "Unmanaged"
	BlockEmptyDir             BlockReason = "EmptyDir"
	BlockDoNotDisrupt         BlockReason = "DoNotDisrupt"
	BlockReturning            BlockReason = "KeepsReturning"
	BlockComparison           BlockReason = "ComparisonToleration"
	BlockTolerates            BlockReason = "Tolerates"
)
