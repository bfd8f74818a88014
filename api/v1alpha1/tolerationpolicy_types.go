package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// PoliciesAnnotation names on a pod the TolerationPolicies that changed it, sorted and joined by commas.
const PoliciesAnnotation = "taintkeeper.io/policies"

// TolerationPolicy gives new pods tolerations and node affinity, and can keep all other pods from tolerating the same
// taints. It makes dedicated pools and failover tiers with no change to an application's manifests.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,shortName=tolpol,categories=taintkeeper
// +kubebuilder:printcolumn:name="Owner",type=string,JSONPath=`.spec.owner`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Placement",type=string,JSONPath=`.spec.placement.mode`
// +kubebuilder:printcolumn:name="Exclusion",type=string,JSONPath=`.status.exclusion`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Priority",type=integer,JSONPath=`.spec.priority`,priority=1
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.spec.reason`,priority=1
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
type TolerationPolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec TolerationPolicySpec `json:"spec"`

	// +optional
	// +kubebuilder:default={}
	Status TolerationPolicyStatus `json:"status,omitzero"`
}

// TolerationPolicySpec says which pods are members and what they get. An edit changes no pod that already exists.
//
// +kubebuilder:validation:XValidation:rule="size(self.?tolerations.orValue([])) > 0 || has(self.placement)",message="write at least one toleration, or a placement",fieldPath=".tolerations"
// +kubebuilder:validation:XValidation:rule="!has(self.exclusive) || size(self.?tolerations.orValue([])) > 0",message="write the tolerations that are to be exclusive",fieldPath=".exclusive"
// +kubebuilder:validation:XValidation:rule="!has(self.exclusive) || !has(self.tolerations) || self.tolerations.all(t, !t.key.startsWith('node.kubernetes.io/') && !t.key.startsWith('node.cloudprovider.kubernetes.io/'))",message="Kubernetes' own keys cannot be exclusive: move that toleration to a policy of its own",fieldPath=".exclusive"
type TolerationPolicySpec struct {
	Accountability `json:",inline"`
	Membership     `json:",inline"`

	// Tolerations are added to each new member pod that lacks them. One for node.kubernetes.io/not-ready or
	// node.kubernetes.io/unreachable takes the place of the default 300 seconds; any other value that the pod chose stands.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	Tolerations []Toleration `json:"tolerations,omitempty"`

	// Placement draws member pods to the pool's nodes. DaemonSet pods get none.
	// +optional
	Placement *Placement `json:"placement,omitempty"`

	// Exclusive keeps pods that are not members from tolerating the same taints.
	// +optional
	Exclusive *Exclusive `json:"exclusive,omitempty"`

	// Priority decides where policies disagree about a pod: the higher wins, and among equals the first by name.
	// +optional
	// +kubebuilder:validation:Minimum=-1000000
	// +kubebuilder:validation:Maximum=1000000
	Priority int32 `json:"priority,omitempty"`

	// FailurePolicy says what happens to a new member pod while the operator cannot be reached: Fail refuses it,
	// and Ignore admits it unchanged. The default is Fail with Required placement, and otherwise Ignore.
	// +optional
	FailurePolicy FailurePolicy `json:"failurePolicy,omitempty"`
}

// Membership picks pods. A member meets all that is written.
type Membership struct {
	// NamespaceSelector picks namespaces by label. Use kubernetes.io/metadata.name to pick them by name.
	// kube-system, openshift-* and the operator's own namespaces are never picked.
	NamespaceSelector Selector `json:"namespaceSelector"`

	// PodSelector narrows the members to pods with these labels.
	// +optional
	PodSelector *Selector `json:"podSelector,omitempty"`

	// ServiceAccountNames narrows the members to pods that run as one of these service accounts.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=253
	// +kubebuilder:validation:items:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	ServiceAccountNames []string `json:"serviceAccountNames,omitempty"`
}

// Toleration is a toleration to give to pods. Unlike a pod's own, it must name a key.
//
// +kubebuilder:validation:XValidation:rule="self.?operator.orValue(\"\") != 'Exists' || self.?value.orValue(\"\") == \"\"",message="Exists matches every value: remove value, or the operator",fieldPath=".value"
// +kubebuilder:validation:XValidation:rule="!has(self.tolerationSeconds) || self.?effect.orValue(\"\") == 'NoExecute'",message="only NoExecute has a time: write effect: NoExecute",fieldPath=".tolerationSeconds"
type Toleration struct {
	// Key is the key of the taint to tolerate.
	Key LabelKey `json:"key"`

	// Operator is Equal (the default), or Exists to tolerate every value.
	// +optional
	// +kubebuilder:validation:Enum=Equal;Exists
	Operator corev1.TolerationOperator `json:"operator,omitempty"`

	// Value is the taint's value. Quote one that YAML would read as a number or a boolean.
	// +optional
	Value LabelValue `json:"value,omitempty"`

	// Effect is the taint's effect. Without it, all three are tolerated.
	// +optional
	// +kubebuilder:validation:Enum=NoSchedule;PreferNoSchedule;NoExecute
	Effect corev1.TaintEffect `json:"effect,omitempty"`

	// TolerationSeconds is how long a pod may stay under a NoExecute taint. Without it, the pod stays for ever.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=9000000000
	TolerationSeconds *int64 `json:"tolerationSeconds,omitempty"`
}

// Core returns the toleration as a pod carries it.
func (t Toleration) Core() corev1.Toleration {
	return corev1.Toleration{
		Key: string(t.Key), Operator: t.Operator, Value: string(t.Value), Effect: t.Effect,
		TolerationSeconds: t.TolerationSeconds,
	}
}

// Placement is the node affinity that member pods get.
type Placement struct {
	// NodeSelector picks the pool's nodes.
	NodeSelector Selector `json:"nodeSelector"`

	// Mode is Required, to run members nowhere else, or Preferred, to let them spill over.
	// +optional
	// +kubebuilder:default=Required
	Mode PlacementMode `json:"mode,omitempty"`
}

// PlacementMode says how firmly members are placed.
//
// +kubebuilder:validation:Enum=Required;Preferred
type PlacementMode string

// The placement modes.
const (
	PlacementRequired  PlacementMode = "Required"
	PlacementPreferred PlacementMode = "Preferred"
)

// Exclusive reserves a policy's taints for the members of the policies that name them.
type Exclusive struct {
	// Action is what an outsider meets: Deny refuses the pod, and Warn admits it with a warning.
	// A new Deny that would refuse a running DaemonSet only warns, until that namespace is exempt.
	// +optional
	// +kubebuilder:default=Deny
	Action ExclusiveAction `json:"action,omitempty"`

	// ExemptNamespaces may tolerate the taints without being members, as monitoring and storage agents must.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=63
	// +kubebuilder:validation:items:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	ExemptNamespaces []string `json:"exemptNamespaces,omitempty"`
}

// ExclusiveAction is what happens to an outsider that tolerates an exclusive taint.
//
// +kubebuilder:validation:Enum=Deny;Warn
type ExclusiveAction string

// The actions against outsiders.
const (
	ExclusiveDeny ExclusiveAction = "Deny"
	ExclusiveWarn ExclusiveAction = "Warn"
)

// FailurePolicy is what happens to a new member pod while the operator cannot be reached.
//
// +kubebuilder:validation:Enum=Fail;Ignore
type FailurePolicy string

// The failure policies.
const (
	FailureFail   FailurePolicy = "Fail"
	FailureIgnore FailurePolicy = "Ignore"
)

// ConditionNodesMatch is false while a TolerationPolicy's placement matches no node.
const ConditionNodesMatch = "NodesMatch"

// TolerationPolicyStatus says whether the policy is in force.
type TolerationPolicyStatus struct {
	Observed `json:",inline"`

	// Exclusion is the action that is registered against outsiders. It is Warn while a new Deny is held back.
	// +optional
	Exclusion ExclusiveAction `json:"exclusion,omitempty"`

	// NamespacesToExempt lists up to 20 namespaces whose running DaemonSets hold a Deny back.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=20
	NamespacesToExempt []string `json:"namespacesToExempt,omitempty"`

	// VettedDeny has the terms on which outsiders are refused. They follow the spec, unless an edit would refuse a
	// running DaemonSet that they admit. Neither an edit nor a DaemonSet that comes later turns them into a warning.
	// +optional
	VettedDeny *DenyTerms `json:"vettedDeny,omitempty"`
}

// DenyTerms are members, exemptions and taints that were checked against the running DaemonSets.
type DenyTerms struct {
	Membership `json:",inline"`

	// ExemptNamespaces may tolerate the taints without being members.
	// +optional
	// +listType=atomic
	ExemptNamespaces []string `json:"exemptNamespaces,omitempty"`

	// Taints are those that outsiders may not tolerate.
	// +listType=atomic
	Taints []DeniedTaint `json:"taints"`
}

// DeniedTaint is a taint that outsiders may not tolerate.
type DeniedTaint struct {
	// Key is the taint's key.
	Key string `json:"key"`

	// Value is the taint's value, or * for every value.
	// +optional
	Value string `json:"value,omitempty"`

	// Effect is the taint's effect.
	Effect corev1.TaintEffect `json:"effect"`
}

// TolerationPolicyList is a list of policies.
//
// +kubebuilder:object:root=true
type TolerationPolicyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []TolerationPolicy `json:"items"`
}

func init() { register(&TolerationPolicy{}, &TolerationPolicyList{}) }
