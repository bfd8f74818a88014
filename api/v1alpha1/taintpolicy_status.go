package v1alpha1

// TaintPolicyStatus reports on the policy, and sums up the audit.
type TaintPolicyStatus struct {
	Observed `json:",inline"`

	// TotalFindings is how many findings the audit has.
	// +optional
	TotalFindings int32 `json:"totalFindings"`

	// Checks counts the findings of each check that has any.
	// +optional
	// +listType=map
	// +listMapKey=check
	// +kubebuilder:validation:MaxItems=64
	Checks []CheckCount `json:"checks,omitempty"`

	// Findings are the first few of each check, gravest first. kubectl taintkeeper audit lists them all.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=128
	Findings []FindingSummary `json:"findings,omitempty"`
}

// CheckCount is the number of findings of one check.
type CheckCount struct {
	// Check is the check's name, such as stale-taint.
	// +kubebuilder:validation:MaxLength=63
	Check string `json:"check"`

	// Count is how many findings it has.
	Count int32 `json:"count"`
}

// FindingSummary is one finding of the audit.
type FindingSummary struct {
	// Check is the check's name, such as stale-taint.
	Check string `json:"check"`

	// Severity is error, warning or info.
	Severity string `json:"severity"`

	// Object is the kind and name of what the finding is about, such as Deployment shop/web.
	Object string `json:"object"`

	// Message says what is wrong and what to do.
	Message string `json:"message"`

	// Since is when it began, at the latest.
	// +optional
	Since *Time `json:"since,omitempty"`

	// RemovalTime is when a Remove rule falls due for it.
	// +optional
	RemovalTime *Time `json:"removalTime,omitempty"`
}
