package audit

import (
	"cmp"
	"path"
	"slices"
	"time"
)

// Check is the stable name of something that the audit looks for.
type Check string

// The checks. docs/checks.md describes each.
const (
	InvalidToleration   Check = "invalid-toleration"
	CriticalEviction    Check = "critical-evicted-at-once"
	PendingOnTaints     Check = "pending-on-taints"
	PoolOutsider        Check = "pool-outsider"
	NearMissToleration  Check = "near-miss"
	ShadowedToleration  Check = "shadowed-toleration"
	StaleTaint          Check = "stale-taint"
	ForgottenCordon     Check = "forgotten-cordon"
	OrphanedToleration  Check = "orphaned-toleration"
	ToleratesEverything Check = "tolerates-everything"
	ToleratesControl    Check = "tolerates-control-plane"
	PolicyMissedPod     Check = "policy-missed-pod"
	DaemonSetKeptOff    Check = "daemonset-kept-off"
	FlappingTaints      Check = "flapping-taints"
	TooManyTaints       Check = "too-many-taints"
	PoolWithoutAffinity Check = "pool-without-affinity"
	UnownedTaint        Check = "unowned-taint"
	UnmatchedToleration Check = "unmatched-toleration"
)

// Checks lists every check, gravest first.
var Checks = []Check{
	InvalidToleration, CriticalEviction, PendingOnTaints, PoolOutsider,
	NearMissToleration, ShadowedToleration, StaleTaint, ForgottenCordon, OrphanedToleration, ToleratesEverything,
	ToleratesControl, PolicyMissedPod, PoolWithoutAffinity, FlappingTaints, TooManyTaints,
	DaemonSetKeptOff, UnownedTaint, UnmatchedToleration,
}

// Severity is how much a finding matters.
type Severity string

// The severities.
const (
	// Error is something that is broken now.
	Error Severity = "error"
	// Warning is something that is very likely a mistake.
	Warning Severity = "warning"
	// Info is something that may well be meant.
	Info Severity = "info"
)

// Severity returns the severity of all the check's findings.
func (c Check) Severity() Severity {
	switch c {
	case InvalidToleration, CriticalEviction, PendingOnTaints, PoolOutsider:
		return Error
	case DaemonSetKeptOff, UnownedTaint, UnmatchedToleration:
		return Info
	default:
		return Warning
	}
}

// Object names what a finding is about.
type Object struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// String returns the object as in "Deployment shop/web".
func (o Object) String() string { return o.Kind + " " + path.Join(o.Namespace, o.Name) }

// Finding is one thing that the audit found. Its texts hold no age, so that it stays the same while nothing changes.
type Finding struct {
	Check    Check    `json:"check"`
	Severity Severity `json:"severity"`
	Object   Object   `json:"object"`
	// Message says what is wrong, and Remedy what to do.
	Message string `json:"message"`
	Remedy  string `json:"remedy"`
	// Taint is the taint concerned, in kubectl's syntax.
	Taint string `json:"taint,omitempty"`
	// Toleration is the index of the toleration concerned, in the pod's or the template's list.
	Toleration *int `json:"toleration,omitempty"`
	// Fix is the likely change to that toleration.
	Fix *Fix `json:"fix,omitempty"`
	// Since is when it began, at the latest, if that is known.
	Since time.Time `json:"since,omitzero"`
	// RemovalTime is when a Remove rule falls due for it. It is zero if the operator will not remove it.
	RemovalTime time.Time `json:"removalTime,omitzero"`
	// NextChange is when time alone will change the finding or make it due, or zero.
	NextChange time.Time `json:"-"`
}

// Due reports whether a Remove rule has fallen due for the finding.
func (f Finding) Due(now time.Time) bool { return reached(f.RemovalTime, now) }

// Fix is a change to one toleration: its removal, or edits to its fields.
type Fix struct {
	Remove bool   `json:"remove,omitempty"`
	Edits  []Edit `json:"edits,omitempty"`
	// Sure is true if the change can be made without asking what the author meant.
	Sure bool `json:"sure"`
}

// Edit gives one field of a toleration a new value.
type Edit struct {
	Field Field  `json:"field"`
	Value string `json:"value"`
}

// Field is a toleration's field, named as in a manifest.
type Field string

// The fields that a fix can edit.
const (
	FieldKey      Field = "key"
	FieldOperator Field = "operator"
	FieldValue    Field = "value"
	FieldEffect   Field = "effect"
)

// Compare orders findings gravest first, then by check and object.
func Compare(a, b Finding) int {
	return cmp.Or(
		cmp.Compare(slices.Index(Checks, a.Check), slices.Index(Checks, b.Check)),
		cmp.Compare(a.Object.Namespace, b.Object.Namespace),
		cmp.Compare(a.Object.Name, b.Object.Name),
		cmp.Compare(a.Object.Kind, b.Object.Kind),
		cmp.Compare(a.Message, b.Message),
	)
}

// finish names the object of each finding, and drops those of checks that the object asks to have skipped.
func finish(findings []Finding, object Object, ignored []Check) []Finding {
	for i := range findings {
		findings[i].Object, findings[i].Severity = object, findings[i].Check.Severity()
	}
	return slices.DeleteFunc(findings, func(f Finding) bool {
		return slices.Contains(ignored, f.Check) ||
			f.Check == UnownedTaint && (slices.Contains(ignored, StaleTaint) || slices.Contains(ignored, ForgottenCordon)) ||
			f.Check == UnmatchedToleration && slices.Contains(ignored, OrphanedToleration)
	})
}
