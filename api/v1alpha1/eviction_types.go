package v1alpha1

// Eviction says how pods leave a node under a NoExecute taint.
//
// +kubebuilder:validation:XValidation:rule="self.?onTimeout.orValue(\"\") != 'Delete' || has(self.timeout)",message="write how long to wait before deleting",fieldPath=".timeout"
type Eviction struct {
	// Mode is one of three. Staged (the default) closes the node with NoSchedule, evicts each pod at its deadline within
	// its budget, and then writes the real taint. Drain does the same but never writes NoExecute, so DaemonSet pods
	// stay. Immediate writes the real taint at once and ignores budgets.
	// +optional
	Mode EvictionMode `json:"mode,omitempty"`

	// Timeout is how long a pod may block once it is due. By default a lease waits 10m before it is Stalled.
	// +optional
	Timeout Duration `json:"timeout,omitempty"`

	// OnTimeout is Wait (the default), which reports Stalled and keeps trying, or Delete, which deletes the pod with
	// its grace period, whatever its budget says.
	// +optional
	OnTimeout TimeoutAction `json:"onTimeout,omitempty"`

	// UnmanagedPods decides, in Drain, about a pod that no controller would make again: Block (the default) or Evict.
	// +optional
	UnmanagedPods PodAction `json:"unmanagedPods,omitempty"`

	// EmptyDirPods decides, in Drain, about a pod that would lose an emptyDir volume: Evict (the default) or Block.
	// +optional
	EmptyDirPods PodAction `json:"emptyDirPods,omitempty"`
}

// EvictionMode is how a NoExecute taint comes on.
//
// +kubebuilder:validation:Enum=Staged;Drain;Immediate
type EvictionMode string

// The eviction modes.
const (
	ModeStaged    EvictionMode = "Staged"
	ModeDrain     EvictionMode = "Drain"
	ModeImmediate EvictionMode = "Immediate"
)

// TimeoutAction is what happens to a pod that has blocked for too long.
//
// +kubebuilder:validation:Enum=Wait;Delete
type TimeoutAction string

// The timeout actions.
const (
	TimeoutWait   TimeoutAction = "Wait"
	TimeoutDelete TimeoutAction = "Delete"
)

// PodAction decides about a pod whose eviction would lose something.
//
// +kubebuilder:validation:Enum=Block;Evict
type PodAction string

// The pod actions.
const (
	PodBlock PodAction = "Block"
	PodEvict PodAction = "Evict"
)
