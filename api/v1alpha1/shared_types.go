package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Accountability says whom to ask, and why the object exists.
type Accountability struct {
	// Owner is the team or person to ask.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.trim() != \"\"",message="write the team or person to ask"
	Owner string `json:"owner"`

	// Reason says why, for whoever meets this at three in the morning.
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:XValidation:rule="self.trim() != \"\"",message="write why this is needed, such as a ticket"
	Reason string `json:"reason"`
}

// NodeSelection picks nodes, by name or by label.
//
// +kubebuilder:validation:XValidation:rule="has(self.nodeNames) != has(self.nodeSelector)",message="write exactly one of nodeNames and nodeSelector"
type NodeSelection struct {
	// NodeNames names the nodes. A node need not exist yet.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=5000
	// +kubebuilder:validation:items:MaxLength=253
	// +kubebuilder:validation:items:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	NodeNames []string `json:"nodeNames,omitempty"`

	// NodeSelector picks nodes by label, and is followed as labels change.
	// +optional
	NodeSelector *Selector `json:"nodeSelector,omitempty"`
}

// Taint is a taint to put on nodes.
//
// +kubebuilder:validation:XValidation:rule="!(self.key in ['node.kubernetes.io/not-ready', 'node.kubernetes.io/unreachable', 'node.kubernetes.io/unschedulable', 'node.kubernetes.io/memory-pressure', 'node.kubernetes.io/disk-pressure', 'node.kubernetes.io/pid-pressure', 'node.kubernetes.io/network-unavailable', 'node.cloudprovider.kubernetes.io/uninitialized', 'node.cloudprovider.kubernetes.io/shutdown'])",message="Kubernetes sets and clears this key itself: write a key of your own, or cordon: true",fieldPath=".key"
type Taint struct {
	// Key is the taint's key.
	Key LabelKey `json:"key"`

	// Value is the taint's value. Quote one that YAML would read as a number or a boolean.
	// +optional
	Value LabelValue `json:"value,omitempty"`

	// Effect is what the taint does to pods that do not tolerate it. Only NoExecute evicts.
	// +kubebuilder:validation:Enum=NoSchedule;PreferNoSchedule;NoExecute
	Effect corev1.TaintEffect `json:"effect"`
}

// Core returns the taint as a node carries it.
func (t Taint) Core() corev1.Taint {
	return corev1.Taint{Key: string(t.Key), Value: string(t.Value), Effect: t.Effect}
}

// String returns the taint in kubectl's syntax, key=value:Effect.
func (t Taint) String() string {
	core := t.Core()
	return core.ToString()
}

// NewTaint converts from a node's taint.
func NewTaint(from corev1.Taint) Taint {
	return Taint{Key: LabelKey(from.Key), Value: LabelValue(from.Value), Effect: from.Effect}
}

// Taints is a list of taints, unique by key and effect as on a node.
//
// +listType=map
// +listMapKey=key
// +listMapKey=effect
// +kubebuilder:validation:MaxItems=16
// +kubebuilder:validation:XValidation:rule="self.all(a, a.effect != 'NoExecute' || self.all(b, b.effect != 'NoSchedule' || a.key != b.key || (has(a.value) ? a.value : \"\") == (has(b.value) ? b.value : \"\")))",message="a NoExecute taint is first written as NoSchedule: give both effects of a key the same value"
type Taints []Taint

// NodeCount is a number of nodes, such as 3, or a percentage, such as 25%.
//
// +kubebuilder:validation:Type=""
// +kubebuilder:validation:XIntOrString
// +kubebuilder:validation:XValidation:rule="type(self) == int ? (self >= 1 && self <= 100000) : self.matches('^(100|[1-9][0-9]?)%$')",message="write a number from 1 to 100000, or a percentage from 1% to 100%"
type NodeCount struct {
	intstr.IntOrString `json:",inline"`
}

// NewNodeCount reads "3" or "25%".
func NewNodeCount(text string) *NodeCount { return &NodeCount{intstr.Parse(text)} }

// Of returns the count out of total nodes. A percentage is rounded down, but is at least one node.
func (c *NodeCount) Of(total int) int {
	count, err := intstr.GetScaledValueFromIntOrPercent(&c.IntOrString, total, false)
	if err != nil {
		return 1
	}
	return max(count, 1)
}

// Observed is the part of a status that kstatus reads. Each kind defaults its status to {}, which brings in
// observedGeneration: -1, so that an object which no operator has seen does not pass for healthy.
type Observed struct {
	// ObservedGeneration is the generation that this status describes, or -1 until the operator has seen the object.
	// +optional
	// +kubebuilder:default=-1
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Conditions follow kstatus: Ready when the cluster is as the object wants it now, Stalled when a person is needed.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:XValidation:rule="self.all(c, c.lastTransitionTime > timestamp('1970-01-01T00:00:00Z'))",message="write lastTransitionTime in RFC 3339"
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// Blackout is a time at which no maintenance begins.
//
// +kubebuilder:validation:XValidation:rule="self.startTime < self.endTime",message="write a time after startTime",fieldPath=".endTime"
type Blackout struct {
	// StartTime is when the blackout begins, in RFC 3339.
	StartTime Time `json:"startTime"`

	// EndTime is when the blackout ends, in RFC 3339.
	EndTime Time `json:"endTime"`

	// Reason says why, such as "Year-end freeze".
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Reason string `json:"reason,omitempty"`
}
