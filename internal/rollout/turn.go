package rollout

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
)

const (
	defaultTimeout = time.Hour
	// These values tell our pauses on a lease from one that a person put there.
	pausedByWindow  = "with its window"
	pausedToRelease = "to be released"
)

// Turn is one node's passage through a window: its lease, with the state that the lease's annotation holds.
type Turn struct {
	Lease *v1alpha1.NodeTaintLease
	State
}

// State is how far a turn has come. It has all that is needed to finish the turn once the window is deleted.
type State struct {
	Node    string    `json:"node"`
	NodeUID types.UID `json:"nodeUID"`
	// Run is when the run began.
	Run   time.Time          `json:"run"`
	Stage v1alpha1.TurnStage `json:"stage"`
	// Since is what the stage's timeout counts from.
	Since time.Time `json:"since"`
	// Closes is when the turn's opening ends.
	Closes time.Time         `json:"closes"`
	Work   v1alpha1.Work     `json:"work"`
	Soak   v1alpha1.Duration `json:"soak,omitempty"`

	// BootID is the node's when its work began.
	BootID string `json:"bootID,omitempty"`
	// Retries gives each attempt a Job of its own.
	Retries int `json:"retries,omitempty"`
	// JobSeen is true once this attempt's Job has existed, so that it is never made twice.
	JobSeen      bool      `json:"jobSeen,omitempty"`
	JobSucceeded bool      `json:"jobSucceeded,omitempty"`
	HealthySince time.Time `json:"healthySince,omitzero"`
	Paused       bool      `json:"paused,omitempty"`

	// GivingUp says why the drain is being stopped, to become the Failure once it has.
	GivingUp string `json:"givingUp,omitempty"`
	// Failure says why the stage failed. It stays until a person acts.
	Failure string `json:"failure,omitempty"`
	// Skipped is true if the roll goes on in spite of the failure.
	Skipped bool `json:"skipped,omitempty"`
}

var stages = []v1alpha1.TurnStage{v1alpha1.StageDraining, v1alpha1.StageWorking, v1alpha1.StageReturning, v1alpha1.StageSoaking}

// ReadTurn decodes the turn of a lease that a window made.
func ReadTurn(lease *v1alpha1.NodeTaintLease) (*Turn, error) {
	turn := &Turn{Lease: lease}
	err := json.Unmarshal([]byte(lease.Annotations[v1alpha1.TurnAnnotation]), &turn.State)
	if err == nil && (turn.Node == "" || turn.Closes.IsZero() || !slices.Contains(stages, turn.Stage)) {
		err = errors.New("it lacks a node, a closing time or a known stage")
	}
	if err != nil {
		return nil, fmt.Errorf("lease %s: annotation %s is unreadable: %w", lease.Name, v1alpha1.TurnAnnotation, err)
	}
	return turn, nil
}

// Window names the window that the turn belongs to.
func (t *Turn) Window() string { return t.Lease.Labels[v1alpha1.WindowLabel] }

// Failed reports whether the stage failed.
func (s State) Failed() bool { return s.Failure != "" }

// Halts reports whether the turn stops the roll.
func (s State) Halts() bool { return s.Failed() && !s.Skipped }

// Released reports whether the lease has let go of the node. It then stays only to hold the turn's state.
func (s State) Released() bool { return s.Stage == v1alpha1.StageSoaking || s.givenUp() }

// givenUp reports whether the drain failed. The node is untouched and back in service, so it uses no slot.
func (s State) givenUp() bool { return s.Stage == v1alpha1.StageDraining && s.Failed() }

func (s State) timeout() time.Duration { return s.Work.Timeout.Or(defaultTimeout) }

// deadline returns when the stage times out, or zero. A drain is timed by its lease.
func (s State) deadline() time.Time {
	if s.Stage == v1alpha1.StageWorking {
		if s.Work.DoneWhen == v1alpha1.DoneManual && s.Work.Timeout == "" {
			return time.Time{}
		}
		if s.Work.DoneWhen == v1alpha1.DoneWindowCloses && s.Closes.After(s.Since) {
			return s.Closes.Add(s.timeout())
		}
	}
	return s.Since.Add(s.timeout())
}

// LeaseName returns the name of the lease by which a window holds a node.
func LeaseName(window, node string) string {
	name := window + "-" + node
	if len(name) <= validation.DNS1123SubdomainMaxLength {
		return name
	}
	return suffixed(name, name, validation.DNS1123SubdomainMaxLength)
}

// suffixed ends a name with a hash of the seed, within a length.
func suffixed(name, seed string, length int) string {
	suffix := fmt.Sprintf("-%.5x", sha256.Sum256([]byte(seed)))
	return strings.TrimRight(name[:min(len(name), length-len(suffix))], ".-") + suffix
}

// NewLease returns the lease that begins the node's turn in a run, in an opening that closes at that time.
func (w *Window) NewLease(node *Node, run, closes, now time.Time) *v1alpha1.NodeTaintLease {
	lease := &v1alpha1.NodeTaintLease{
		Name: LeaseName(w.Name, node.Name), Labels: map[string]string{v1alpha1.WindowLabel: w.Name},
		Spec: v1alpha1.NodeTaintLeaseSpec{
			Accountability: w.Spec.Accountability,
			NodeSelection:  v1alpha1.NodeSelection{NodeNames: []string{node.Name}},
			Taints:         w.Taints(),
			Cordon:         true,
			Eviction:       w.Eviction(),
		},
	}
	state := State{
		Node: node.Name, NodeUID: node.UID, Run: run.UTC(), Stage: v1alpha1.StageDraining, Since: now.UTC(), Closes: closes.UTC(),
		Work: w.Spec.Work, Soak: w.Spec.Rollout.Soak,
	}
	state.writeTo(lease, now)
	return lease
}

// writeTo puts the state on the lease, with the end that follows from it. A draining lease ends at closing time, so
// that it takes no node after that. A working one ends at its deadline, so that the Overdue alert means what it says.
func (s State) writeTo(lease *v1alpha1.NodeTaintLease, now time.Time) {
	text, _ := json.Marshal(s) // Only a year past 9999 could fail, and the API admits none.
	metav1.SetMetaDataAnnotation(&lease.ObjectMeta, v1alpha1.TurnAnnotation, string(text))
	if s.Released() && lease.Spec.OnExpiry == v1alpha1.ExpiryRelease {
		return
	}
	end, onExpiry := s.Closes, v1alpha1.ExpiryHold
	switch {
	case s.Released():
		end, onExpiry = now, v1alpha1.ExpiryRelease
	case s.Stage != v1alpha1.StageDraining && !s.deadline().IsZero():
		end = s.deadline()
	}
	// A person may have renewed the lease in terms of their own.
	lease.Spec.StartTime, lease.Spec.Duration, lease.Spec.Permanent = nil, "", false
	lease.Spec.ExpirationTime, lease.Spec.OnExpiry = v1alpha1.NewTime(end), onExpiry
}
