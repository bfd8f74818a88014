package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// TaintPolicyName is the name of the one TaintPolicy.
const TaintPolicyName = "cluster"

// TaintPolicy sets the cluster's limits and its clean-up rules. There is one, named cluster.
// Without it the defaults apply: report, and remove nothing that is not ours.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,categories=taintkeeper
// +kubebuilder:validation:XValidation:rule="self.metadata.name == 'cluster'",message="there is one TaintPolicy: write metadata.name: cluster"
type TaintPolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +optional
	Spec TaintPolicySpec `json:"spec,omitzero"`

	// +optional
	// +kubebuilder:default={}
	Status TaintPolicyStatus `json:"status,omitzero"`
}

// TaintPolicySpec holds the limits and rules.
type TaintPolicySpec struct {
	// MaxUnavailable is the most nodes that leases which evict or cordon may hold together. The default is 33%.
	// +optional
	MaxUnavailable *NodeCount `json:"maxUnavailable,omitempty"`

	// Blackouts are times at which no window begins a node.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=256
	Blackouts []Blackout `json:"blackouts,omitempty"`
}

// TaintPolicyStatus reports on the policy.
type TaintPolicyStatus struct {
	Observed `json:",inline"`
}

// TaintPolicyList is a list of policies.
//
// +kubebuilder:object:root=true
type TaintPolicyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []TaintPolicy `json:"items"`
}

func init() { register(&TaintPolicy{}, &TaintPolicyList{}) }
