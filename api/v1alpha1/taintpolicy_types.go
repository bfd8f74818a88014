package v1alpha1

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// TaintPolicyName is the name of the one TaintPolicy.
const TaintPolicyName = "cluster"

// Annotations on workloads.
const (
	// AuditIgnoreAnnotation lists, with commas, the checks that the audit skips for a workload, pod or node.
	// What is not reported is not cleaned up either.
	AuditIgnoreAnnotation = "taintkeeper.io/audit-ignore"
	// RemovedTolerationsAnnotation records what clean-up took out of a workload's template, so that it can be put back.
	RemovedTolerationsAnnotation = "taintkeeper.io/removed-tolerations"
)

// TaintPolicy sets the cluster's limits and its clean-up rules. There is one, named cluster.
// Without it the defaults apply: report, and remove nothing that is not ours.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,categories=taintkeeper
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Findings",type=integer,JSONPath=`.status.totalFindings`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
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

	// ExpectedTaints are keys that are never stale, and whose tolerations are never orphaned. They outrank every rule.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=1024
	ExpectedTaints []KeyPattern `json:"expectedTaints,omitempty"`

	// StaleTaints say when a taint that no lease holds is stale, and whether to remove it.
	// Of the rules that match a key, the one that names it most closely counts.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	StaleTaints []CleanupRule `json:"staleTaints,omitempty"`

	// OrphanedTolerations say when a toleration that matches no taint is orphaned, and whether to remove it.
	// Removal edits the workload's template, which restarts its pods, and needs the role taintkeeper-workload-edits.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	OrphanedTolerations []TolerationCleanupRule `json:"orphanedTolerations,omitempty"`
}

// KeyPattern is a taint's key, or the beginning of keys followed by '*', such as tmp.example.com/*.
//
// +kubebuilder:validation:MaxLength=317
// +kubebuilder:validation:XValidation:rule="self.matches('^(([a-z0-9][-a-z0-9.]*/)?([A-Za-z0-9][-A-Za-z0-9_.]*)?[*]|([a-z0-9][-a-z0-9.]*/)?[A-Za-z0-9][-A-Za-z0-9_.]*)$')",message="write a key such as maintenance, or a prefix such as tmp.example.com/*, with no value and no effect"
type KeyPattern string

// Matches reports whether the pattern covers the key.
func (p KeyPattern) Matches(key string) bool {
	if prefix, open := strings.CutSuffix(string(p), "*"); open {
		return strings.HasPrefix(key, prefix)
	}
	return key == string(p)
}

// CleanupRule says what to do about some keys, and after how long.
//
// +kubebuilder:validation:XValidation:rule="self.?action.orValue(\"\") != 'Remove' || !self.keys.exists(k, k == '*')",message="Remove needs named keys or prefixes, never a bare *",fieldPath=".keys"
// +kubebuilder:validation:XValidation:rule="self.?action.orValue(\"\") != 'Remove' || self.keys.all(k, k == '*' || !['node.kubernetes.io/', 'node.cloudprovider.kubernetes.io/', 'node-role.kubernetes.io/control-plane', 'node-role.kubernetes.io/master'].exists(own, k.startsWith(own) || (k.endsWith('*') && own.startsWith(k.substring(0, size(k) - 1)))))",message="Remove cannot cover the keys that Kubernetes owns: node.kubernetes.io/*, node.cloudprovider.kubernetes.io/* and the control-plane taints",fieldPath=".keys"
type CleanupRule struct {
	// Keys are the keys, or prefixes ending in '*', that the rule is for.
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	Keys []KeyPattern `json:"keys"`

	// OlderThan is how long the operator must have seen the taint there, or the toleration match nothing, without a break.
	OlderThan Duration `json:"olderThan"`

	// Action is Report (the default) or Remove.
	// +optional
	Action CleanupAction `json:"action,omitempty"`
}

// TolerationCleanupRule is a rule for orphaned tolerations.
type TolerationCleanupRule struct {
	CleanupRule `json:",inline"`

	// NamespaceSelector narrows the rule to some namespaces. Without it the rule is for all of them.
	// +optional
	NamespaceSelector *Selector `json:"namespaceSelector,omitempty"`
}

// CleanupAction is what a rule does once it falls due.
//
// +kubebuilder:validation:Enum=Report;Remove
type CleanupAction string

// The clean-up actions.
const (
	CleanupReport CleanupAction = "Report"
	CleanupRemove CleanupAction = "Remove"
)

// TaintPolicyList is a list of policies.
//
// +kubebuilder:object:root=true
type TaintPolicyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []TaintPolicy `json:"items"`
}

func init() { register(&TaintPolicy{}, &TaintPolicyList{}) }
