package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// MaintenanceTaintKey is the key of the NoExecute taint that a window uses unless it names one of its own.
const MaintenanceTaintKey = "taintkeeper.io/maintenance"

// Annotations by which a person steers one node's turn. They go on the node's lease, which lasts for that turn alone
// and is not in Git, so an old signal cannot count and a sync cannot undo a new one.
const (
	// DoneAnnotation says that the work on the node is done.
	DoneAnnotation = "taintkeeper.io/done"
	// RetryAnnotation tries the step that failed again.
	RetryAnnotation = "taintkeeper.io/retry"
	// SkipAnnotation lets the roll go on without the node. A node whose work has begun stays held.
	SkipAnnotation = "taintkeeper.io/skip"
)

// Annotations in which the operator keeps a roll's state.
const (
	// TurnAnnotation, on a window's lease, says how far the node has come.
	TurnAnnotation = "taintkeeper.io/turn"
	// MaintainedAnnotation, on a node, records its last finished turn in each window.
	MaintainedAnnotation = "taintkeeper.io/maintained"
)

// ConditionOpen is true while a window is open and no blackout is in force.
const ConditionOpen = "Open"

// Signalled reports whether the lease carries DoneAnnotation, RetryAnnotation or SkipAnnotation.
func Signalled(lease metav1.Object, annotation string) bool { return flagged(lease, annotation) }

// MaintenanceWindow takes nodes out of service a few at a time, on a schedule. Each is drained, worked on and seen
// healthy before its slot goes to the next.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,shortName=mw,categories=taintkeeper
// +kubebuilder:validation:XValidation:rule="size(self.metadata.name) <= 63",message="the name labels the window's leases: write a metadata.name of at most 63 characters"
// +kubebuilder:printcolumn:name="Owner",type=string,JSONPath=`.spec.owner`
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Done",type=integer,JSONPath=`.status.nodes.done`
// +kubebuilder:printcolumn:name="Nodes",type=integer,JSONPath=`.status.nodes.total`
// +kubebuilder:printcolumn:name="Next",type=string,JSONPath=`.status.nextStart`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Cron",type=string,JSONPath=`.spec.schedule.cron`,priority=1
// +kubebuilder:printcolumn:name="Zone",type=string,JSONPath=`.spec.schedule.timeZone`,priority=1
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
type MaintenanceWindow struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec MaintenanceWindowSpec `json:"spec"`

	// +optional
	// +kubebuilder:default={}
	Status MaintenanceWindowStatus `json:"status,omitzero"`
}

// MaintenanceWindowSpec says which nodes are maintained, when, how many at a time, and what ends each node's turn.
type MaintenanceWindowSpec struct {
	Accountability `json:",inline"`
	NodeSelection  `json:",inline"`

	// Schedule says when the window is open.
	Schedule Schedule `json:"schedule"`

	// Blackouts are times at which the window stays closed. Those of the TaintPolicy apply too.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=256
	Blackouts []Blackout `json:"blackouts,omitempty"`

	// Rollout says how the window moves from node to node.
	// +optional
	Rollout Rollout `json:"rollout,omitzero"`

	// Work says what happens on a drained node.
	Work Work `json:"work"`

	// Gates must all be open before a node begins.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=16
	Gates []Gate `json:"gates,omitempty"`

	// Taints go on each node for its turn, with a cordon. Unless one of them is NoExecute,
	// taintkeeper.io/maintenance:NoExecute is added, so that the node is drained.
	// +optional
	// +kubebuilder:validation:XValidation:rule="self.all(t, t.key != 'node.kubernetes.io/out-of-service')",message="node.kubernetes.io/out-of-service force-detaches volumes: use a lease for it"
	// +kubebuilder:validation:XValidation:rule="size(self) < 16 || self.exists(t, t.effect == 'NoExecute')",message="write at most 15 taints, or make one of them NoExecute"
	Taints Taints `json:"taints,omitempty"`

	// Eviction says how pods leave. In a window, mode defaults to Drain and timeout to 30m, and a drain that times out
	// is given up.
	// +optional
	Eviction *Eviction `json:"eviction,omitempty"`
}

// Schedule is a cron schedule in a time zone, or a single opening.
//
// +kubebuilder:validation:XValidation:rule="has(self.cron) != has(self.startTime)",message="write exactly one of cron and startTime"
// +kubebuilder:validation:XValidation:rule="!has(self.cron) || has(self.timeZone)",message="write the time zone that cron is read in, such as Europe/Berlin or UTC",fieldPath=".timeZone"
type Schedule struct {
	// Cron says when the window opens: minute, hour, day of month, month and day of week, as in "0 22 * * SAT".
	// TUE#2 is a month's second Tuesday. If both days are restricted, either one opens the window.
	// +optional
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:XValidation:rule="self.matches('^ *[^ =@]+( +[^ ]+){4} *$')",message="write five fields (minute, hour, day of month, month, day of week), such as '0 22 * * SAT'"
	Cron string `json:"cron,omitempty"`

	// TimeZone is the IANA zone in which cron is read, such as Europe/Berlin or UTC.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=64
	TimeZone string `json:"timeZone,omitempty"`

	// StartTime opens the window once, in RFC 3339.
	// +optional
	StartTime *Time `json:"startTime,omitempty"`

	// Duration is how long each opening lasts, in elapsed time, such as 6h.
	// +kubebuilder:validation:XValidation:rule="self.matches('[1-9]')",message="write a duration above zero"
	Duration Duration `json:"duration"`
}

// Rollout says how a window moves from node to node. Control-plane nodes go last, one at a time.
type Rollout struct {
	// MaxUnavailable is how many of the selected nodes may be out of service at once, as a number or a percentage of
	// them. Nodes that are down or cordoned for any reason count. The default is 1.
	// +optional
	MaxUnavailable *NodeCount `json:"maxUnavailable,omitempty"`

	// TopologyKey is a node label, such as topology.kubernetes.io/zone. Nodes with one value are finished before those
	// with the next begin.
	// +optional
	TopologyKey LabelKey `json:"topologyKey,omitempty"`

	// Soak is how long a returned node must stay healthy before its slot goes to the next. The default is 0s.
	// +optional
	Soak Duration `json:"soak,omitempty"`

	// OnFailure is Halt (the default), which begins no node until a person acts, or Skip, which goes on within the limit.
	// +optional
	OnFailure FailureAction `json:"onFailure,omitempty"`
}

// FailureAction is what a roll does when a node's turn fails.
//
// +kubebuilder:validation:Enum=Halt;Skip
type FailureAction string

// The failure actions.
const (
	FailureHalt FailureAction = "Halt"
	FailureSkip FailureAction = "Skip"
)

// Work says what happens on a drained node.
//
// +kubebuilder:validation:XValidation:rule="self.doneWhen != 'JobSucceeded' || has(self.cronJobName)",message="JobSucceeded needs a Job: write the name of a suspended CronJob",fieldPath=".cronJobName"
type Work struct {
	// DoneWhen says what ends the work. Manual: taintkeeper.io/done is set on the node's lease. Rebooted: the node's
	// boot ID has changed since it was drained. JobSucceeded: the node's Job has succeeded. Drained: the node is empty.
	// WindowCloses: the opening ends.
	DoneWhen DoneWhen `json:"doneWhen"`

	// Timeout is how long the work may take, and then how long the node may take to be healthy again.
	// The default is 1h, except that Manual work may take any time.
	// +optional
	// +kubebuilder:validation:XValidation:rule="self.matches('[1-9]')",message="write a duration above zero"
	Timeout Duration `json:"timeout,omitempty"`

	// CronJobName names a suspended CronJob in the operator's work namespace. A Job made from it runs on each drained
	// node, with the node's name in NODE_NAME.
	// +optional
	// +kubebuilder:validation:MaxLength=52
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	CronJobName string `json:"cronJobName,omitempty"`
}

// DoneWhen is what ends the work on a node.
//
// +kubebuilder:validation:Enum=Manual;Rebooted;JobSucceeded;Drained;WindowCloses
type DoneWhen string

// The ends of work.
const (
	DoneManual       DoneWhen = "Manual"
	DoneRebooted     DoneWhen = "Rebooted"
	DoneJobSucceeded DoneWhen = "JobSucceeded"
	DoneDrained      DoneWhen = "Drained"
	DoneWindowCloses DoneWhen = "WindowCloses"
)

// Gate is a check that must pass before a node begins.
type Gate struct {
	// Name is what status calls the gate.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// Prometheus asks the server that the operator's --prometheus-url names.
	Prometheus PrometheusGate `json:"prometheus"`
}

// PrometheusGate is open while its query returns nothing. No answer means closed.
type PrometheusGate struct {
	// Query is an instant query in PromQL, such as ALERTS{severity="page",alertstate="firing"}.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=8192
	Query string `json:"query"`
}

// MaintenanceWindowList is a list of windows.
//
// +kubebuilder:object:root=true
type MaintenanceWindowList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []MaintenanceWindow `json:"items"`
}

func init() { register(&MaintenanceWindow{}, &MaintenanceWindowList{}) }
