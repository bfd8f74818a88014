package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// NodeTaintLease puts taints on nodes, with an owner, a reason and an end. Deleting it releases the nodes.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,shortName=ntl,categories=taintkeeper
// +kubebuilder:printcolumn:name="Owner",type=string,JSONPath=`.spec.owner`
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Nodes",type=integer,JSONPath=`.status.nodes.held`
// +kubebuilder:printcolumn:name="Expires",type=string,JSONPath=`.status.expirationTime`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.spec.reason`,priority=1
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
type NodeTaintLease struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec NodeTaintLeaseSpec `json:"spec"`

	// +optional
	// +kubebuilder:default={}
	Status NodeTaintLeaseStatus `json:"status,omitzero"`
}

// NodeTaintLeaseSpec says what to put on which nodes, and for how long. Every field can be edited.
//
// +kubebuilder:validation:XValidation:rule="[has(self.duration), has(self.expirationTime), self.?permanent.orValue(false)].exists_one(set, set)",message="write exactly one of duration, expirationTime and permanent: true"
// +kubebuilder:validation:XValidation:rule="size(self.?taints.orValue([])) > 0 || self.?cordon.orValue(false)",message="write at least one taint, or cordon: true",fieldPath=".taints"
// +kubebuilder:validation:XValidation:rule="!has(self.startTime) || !has(self.expirationTime) || self.startTime < self.expirationTime",message="write a time after startTime",fieldPath=".expirationTime"
// +kubebuilder:validation:XValidation:rule="!has(self.deleteAfter) || !self.?permanent.orValue(false)",message="a permanent lease never expires: remove deleteAfter",fieldPath=".deleteAfter"
// +kubebuilder:validation:XValidation:rule="!has(self.eviction) || (has(self.taints) && self.taints.exists(t, t.effect == 'NoExecute'))",message="only a NoExecute taint evicts: add one, or remove eviction",fieldPath=".eviction"
// +kubebuilder:validation:XValidation:rule="!has(self.taints) || self.taints.all(t, t.key != 'node.kubernetes.io/out-of-service') || (has(self.nodeNames) && self.?eviction.?mode.orValue(\"\") == 'Immediate')",message="node.kubernetes.io/out-of-service force-detaches volumes: write nodeNames and eviction.mode: Immediate",fieldPath=".taints"
type NodeTaintLeaseSpec struct {
	Accountability `json:",inline"`
	NodeSelection  `json:",inline"`

	// Taints are put on each node. NoSchedule and PreferNoSchedule are written as declared; NoExecute follows eviction.mode.
	// +optional
	Taints Taints `json:"taints,omitempty"`

	// Cordon also marks the nodes unschedulable. Storage and database operators know a drain by the cordon.
	// +optional
	Cordon bool `json:"cordon,omitempty"`

	// StartTime is when the lease begins, and what duration counts from. By default it is the lease's creation.
	// +optional
	StartTime *Time `json:"startTime,omitempty"`

	// Duration is how long the lease lasts, such as 90s, 1h30m, 3d or 2w.
	// +optional
	// +kubebuilder:validation:XValidation:rule="self.matches('[1-9]')",message="write a duration above zero"
	Duration Duration `json:"duration,omitempty"`

	// ExpirationTime is when the lease ends, in RFC 3339.
	// +optional
	ExpirationTime *Time `json:"expirationTime,omitempty"`

	// Permanent gives the lease no end, as for a dedicated pool.
	// +optional
	Permanent bool `json:"permanent,omitempty"`

	// OnExpiry is Release (the default), or Hold: the nodes stay held and the lease is Overdue.
	// +optional
	OnExpiry ExpiryAction `json:"onExpiry,omitempty"`

	// DeleteAfter deletes the lease this long after it expires, once it holds no node.
	// By default an expired lease stays, inert, so that GitOps does not create it again.
	// +optional
	DeleteAfter Duration `json:"deleteAfter,omitempty"`

	// AdoptionPolicy decides about an equal taint or cordon that was there first.
	// With Never (the default) it outlives the lease; with IfPresent it goes with the lease.
	// +optional
	AdoptionPolicy AdoptionPolicy `json:"adoptionPolicy,omitempty"`

	// MaxNodes is the most nodes that this lease may hold, as a number or a percentage of the cluster.
	// It replaces the cluster's size limits for this lease, but not the rule of one control-plane node at a time.
	// +optional
	MaxNodes *NodeCount `json:"maxNodes,omitempty"`

	// Eviction says how pods leave under a NoExecute taint.
	// +optional
	Eviction *Eviction `json:"eviction,omitempty"`
}

// ExpiryAction is what happens to a lease's nodes at its end.
//
// +kubebuilder:validation:Enum=Release;Hold
type ExpiryAction string

// The expiry actions.
const (
	ExpiryRelease ExpiryAction = "Release"
	ExpiryHold    ExpiryAction = "Hold"
)

// AdoptionPolicy decides whether what was on a node first goes with the lease.
//
// +kubebuilder:validation:Enum=Never;IfPresent
type AdoptionPolicy string

// The adoption policies.
const (
	AdoptNever     AdoptionPolicy = "Never"
	AdoptIfPresent AdoptionPolicy = "IfPresent"
)

// NodeTaintLeaseList is a list of leases.
//
// +kubebuilder:object:root=true
type NodeTaintLeaseList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []NodeTaintLease `json:"items"`
}

func init() { register(&NodeTaintLease{}, &NodeTaintLeaseList{}) }
