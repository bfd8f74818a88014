package registration

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// AddNodeGuard adds the policy that keeps a node from writing our annotations. A kubelet may edit its own node, through
// the status too, and could otherwise rewrite its ledger or exempt itself from a lease.
func (p *Plan) AddNodeGuard() {
	spec := newPolicySpec(rule([]string{"nodes", "nodes/status"}, admissionv1.Create, admissionv1.Update))
	spec.MatchConditions = []admissionv1.MatchCondition{
		{Name: "is-node", Expression: "'system:nodes' in request.userInfo.?groups.orValue([])"},
	}
	spec.Variables = []admissionv1.Variable{
		{Name: "after", Expression: "object.metadata.?annotations.orValue({})"},
		{Name: "before", Expression: "request.operation == 'CREATE' ? {} : oldObject.metadata.?annotations.orValue({})"},
	}
	spec.Validations = []admissionv1.Validation{{
		Expression: "[variables.before, variables.after].all(annotations, annotations.all(key," +
			" !key.startsWith('taintkeeper.io/') || variables.before[?key] == variables.after[?key]))",
		Message: "a node may not add, change or remove taintkeeper.io/ annotations",
		Reason:  new(metav1.StatusReasonForbidden),
	}}
	p.addPolicy(NodeGuardName, spec, admissionv1.Deny)
}
