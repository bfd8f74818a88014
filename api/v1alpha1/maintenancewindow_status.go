package v1alpha1

// MaintenanceWindowStatus says where the roll stands, what it waits for, and how the last runs went.
type MaintenanceWindowStatus struct {
	Observed `json:",inline"`

	// Phase sums the window up in a word. The Ready condition's message says what it waits for.
	// +optional
	Phase WindowPhase `json:"phase,omitempty"`

	// NextStart is when the window next opens, blackouts considered.
	// +optional
	NextStart *Time `json:"nextStart,omitempty"`

	// ClosingTime is when the window closes. It is set while the window is open.
	// +optional
	ClosingTime *Time `json:"closingTime,omitempty"`

	// LastStart says that openings scheduled up to this time are accounted for. A later one that has passed was missed.
	// +optional
	LastStart *Time `json:"lastStart,omitempty"`

	// Run is the run in progress, or else the last one.
	// +optional
	Run *WindowRun `json:"run,omitempty"`

	// Nodes counts the nodes of that run or, before the first, those selected.
	// +optional
	Nodes WindowNodeCounts `json:"nodes"`

	// Turns lists up to 20 nodes that are in hand, those that failed first.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=20
	Turns []NodeTurn `json:"turns,omitempty"`

	// History tells how the last 10 runs and openings ended, newest first.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10
	History []RunReport `json:"history,omitempty"`
}

// MaxHistory caps a window's history.
const MaxHistory = 10

// WindowPhase sums a window up in a word.
//
// +kubebuilder:validation:Enum=Scheduled;Rolling;Waiting;Finishing;Halted;Paused;Completed;Expired;Invalid
type WindowPhase string

// The phases of a window.
const (
	// WindowScheduled waits for its next opening.
	WindowScheduled WindowPhase = "Scheduled"
	// WindowRolling is open and has nodes in hand.
	WindowRolling WindowPhase = "Rolling"
	// WindowWaiting is open, but no node can begin.
	WindowWaiting WindowPhase = "Waiting"
	// WindowFinishing is closed, and still has nodes in hand.
	WindowFinishing WindowPhase = "Finishing"
	// WindowHalted begins no node until a person deals with a failure.
	WindowHalted WindowPhase = "Halted"
	// WindowPaused is paused, by itself or with the whole cluster.
	WindowPaused WindowPhase = "Paused"
	// WindowCompleted has finished its run and will not open again.
	WindowCompleted WindowPhase = "Completed"
	// WindowExpired will not open again, and did not finish a run.
	WindowExpired WindowPhase = "Expired"
	// WindowInvalid has a spec that cannot be acted on.
	WindowInvalid WindowPhase = "Invalid"
)

// WindowRun is one pass over the selected nodes. It takes as many openings as it needs.
type WindowRun struct {
	// StartTime is when the run began. Nodes made later are left for the next.
	StartTime Time `json:"startTime"`

	// EndTime is when the run's last node was finished.
	// +optional
	EndTime *Time `json:"endTime,omitempty"`
}

// WindowNodeCounts counts the nodes of a run.
type WindowNodeCounts struct {
	// Total is the sum of the other counts.
	// +optional
	Total int32 `json:"total"`
	// Pending nodes wait for their turn.
	// +optional
	Pending int32 `json:"pending"`
	// InProgress nodes are having it.
	// +optional
	InProgress int32 `json:"inProgress"`
	// Done nodes were worked on and seen healthy.
	// +optional
	Done int32 `json:"done"`
	// Failed nodes could not be drained, failed their work, or were skipped.
	// +optional
	Failed int32 `json:"failed"`
}

// NodeTurn says how far one node has come.
type NodeTurn struct {
	// Node is the node's name.
	Node string `json:"node"`
	// Lease is the node's lease, which takes the annotations taintkeeper.io/done, retry and skip.
	Lease string `json:"lease"`
	// Stage is the step that the node is at.
	Stage TurnStage `json:"stage"`
	// Failed is true if that step failed.
	// +optional
	Failed bool `json:"failed,omitempty"`
	// Since is when the step began.
	// +optional
	Since *Time `json:"since,omitempty"`
	// Message says what the node waits for.
	// +optional
	Message string `json:"message,omitempty"`
}

// TurnStage is a step of a node's turn.
type TurnStage string

// The stages of a turn, in order.
const (
	// StageDraining closes and empties the node.
	StageDraining TurnStage = "Draining"
	// StageWorking waits for work.doneWhen.
	StageWorking TurnStage = "Working"
	// StageReturning waits for the node, still held, to be Ready.
	StageReturning TurnStage = "Returning"
	// StageSoaking waits for the node, now released, to be healthy for rollout.soak.
	StageSoaking TurnStage = "Soaking"
)

// RunReport tells how a run or an opening ended.
type RunReport struct {
	// StartTime is when the run or the opening began.
	StartTime Time `json:"startTime"`
	// EndTime is when it ended.
	EndTime Time `json:"endTime"`
	// Result is Succeeded, Failed, Incomplete, Missed or Skipped.
	Result RunResult `json:"result"`
	// Message gives the counts, and names the nodes that failed.
	// +optional
	Message string `json:"message,omitempty"`
}

// RunResult is how a run or an opening ended.
type RunResult string

// The results.
const (
	// RunSucceeded did every node.
	RunSucceeded RunResult = "Succeeded"
	// RunFailed gave every node its turn, and some failed or were skipped.
	RunFailed RunResult = "Failed"
	// RunIncomplete is an opening that closed with nodes left.
	RunIncomplete RunResult = "Incomplete"
	// RunMissed is an opening that passed while the operator was down.
	RunMissed RunResult = "Missed"
	// RunSkipped is an opening that blackouts covered.
	RunSkipped RunResult = "Skipped"
)
