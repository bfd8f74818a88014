package suite

import (
	"github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
)

// InPhase matches an object whose status has this phase.
func InPhase[Phase ~string](phase Phase) gomega.OmegaMatcher {
	return gomega.HaveField("Status.Phase", phase)
}

// Reporting matches an object with a true condition of this type and reason, whose message has all the given parts.
func Reporting(conditionType, reason string, messageParts ...string) gomega.OmegaMatcher {
	return gomega.HaveField("Status.Conditions", gomega.ContainElement(gomega.And(
		gomega.HaveField("Type", conditionType), gomega.HaveField("Status", metav1.ConditionTrue), because(reason, messageParts))))
}

// BlockedBy matches a lease that lists a blocker with this reason, whose message has all the given parts.
func BlockedBy(reason v1alpha1.BlockReason, messageParts ...string) gomega.OmegaMatcher {
	return gomega.HaveField("Status.Blockers", gomega.ContainElement(because(reason, messageParts)))
}

// Including matches a list of Events with one of this reason, whose message has all the given parts.
func Including(reason string, messageParts ...string) gomega.OmegaMatcher {
	return gomega.ContainElement(because(reason, messageParts))
}

func because[Reason ~string](reason Reason, messageParts []string) gomega.OmegaMatcher {
	matchers := []gomega.OmegaMatcher{gomega.HaveField("Reason", reason)}
	for _, part := range messageParts {
		matchers = append(matchers, gomega.HaveField("Message", gomega.ContainSubstring(part)))
	}
	return gomega.And(matchers...)
}

// Untouched matches a node with no taint, cordon or ledger.
func Untouched() gomega.OmegaMatcher {
	return gomega.And(
		gomega.HaveField("Spec.Taints", gomega.BeEmpty()),
		gomega.HaveField("Spec.Unschedulable", false),
		gomega.HaveField("Annotations", gomega.Not(gomega.HaveKey(v1alpha1.LedgerAnnotation))))
}
