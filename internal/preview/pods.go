package preview

import (
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/drain"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/podkind"
	"github.com/taintkeeper/taintkeeper/internal/when"
)

// Outcome is what becomes of a pod.
type Outcome string

// The outcomes.
const (
	// Goes is a pod that is removed at its deadline, as fast as its budget allows.
	Goes Outcome = "Goes"
	// Blocked is a pod that must go, but that could not as things stand.
	Blocked Outcome = "Blocked"
	// Stays is a pod that is left where it is.
	Stays Outcome = "Stays"
)

// Pod is what one lease means for one pod.
type Pod struct {
	Namespace string  `json:"namespace"`
	Name      string  `json:"name"`
	Node      string  `json:"node"`
	Outcome   Outcome `json:"outcome"`
	// Due is the pod's deadline, and Taint the taint that sets it.
	Due   time.Time `json:"due,omitzero"`
	Taint string    `json:"taint,omitempty"`
	// Budget names the budgets that pace or block it.
	Budget string `json:"budget,omitempty"`
	// Why says how it goes, or why it does not.
	Why string `json:"why"`
	// Stranded is true if its replacement would find no node that it selects and tolerates.
	Stranded bool `json:"stranded,omitempty"`
}

// Judge says what the lease's hold on the node means for the pod. The hold must be one that evicts.
func (c *Cluster) Judge(pod *corev1.Pod, node *ledger.Node, l *lease.Lease, now time.Time) Pod {
	h, _ := node.Ledger.Hold(l.Name)
	fate, budgets := c.Home.FateOf(pod, h), c.budgetsOf(pod)
	p := Pod{Namespace: pod.Namespace, Name: pod.Name, Node: node.Name, Outcome: Stays}
	switch {
	case fate.Outcome == drain.Ignored && podkind.Daemon(pod):
		p.Why = "belongs to a DaemonSet, which a Drain leaves"
	case fate.Outcome == drain.Ignored:
		p.Why = "is a mirror pod, a finished pod or a window's Job, and is not evicted"
	case fate.Outcome == drain.Stays:
		p.Why = "tolerates the taint for ever"
	case !l.Keeps(when.Later(fate.Deadline, now)) && fate.Deadline.After(now):
		p.Why = "tolerates the taint for longer than the lease lasts"
		return p
	default:
		p.Outcome, p.Due, p.Taint = Goes, fate.Deadline.UTC(), fate.Taint.String()
		p.Why, p.Budget = manner(pod, h.Mode, budgets.String())
	}
	// Alone on the node, the pod waits for no other's turn, so what stands in its own way shows at once.
	alone := drain.Input{Home: c.Home, Node: node, Leases: []*lease.Lease{l}, Pods: []*corev1.Pod{pod}, Budgets: map[types.UID]drain.Budgets{pod.UID: budgets}}
	for _, blocker := range drain.Assess(alone, when.Later(fate.Deadline, now)).Reports[l.Name].Blockers {
		if blocker.Pod == "" {
			continue
		}
		p.Why = strings.TrimPrefix(blocker.Message, fmt.Sprintf("%s: pod %s ", node.Name, blocker.Pod))
		if p.Outcome == Goes && blocker.Reason != v1alpha1.BlockTerminating {
			p.Outcome = Blocked
		}
	}
	if p.Outcome == Blocked && l.Eviction.OnTimeout == v1alpha1.TimeoutDelete {
		p.Why += fmt.Sprintf(" (it is deleted once it has blocked for %s)", l.Eviction.Timeout)
	}
	return p
}

// manner says how a pod goes, and names its budget if that has a bearing.
func manner(pod *corev1.Pod, mode v1alpha1.EvictionMode, budget string) (how, bearing string) {
	switch {
	case mode == v1alpha1.ModeImmediate && budget != "":
		return "is deleted, whatever budget " + budget + " says", budget
	case mode == v1alpha1.ModeImmediate:
		return "is deleted", ""
	case podkind.Daemon(pod):
		return "is deleted last, by the real NoExecute taint", ""
	case drain.Workload(pod) == "":
		return "is evicted, and nothing makes it again", budget
	case budget != "":
		return "is evicted within budget " + budget, budget
	}
	return "is evicted", ""
}

// empty judges every pod of a node, if the lease evicts there. hasRefuge tells whether a replacement could be placed.
func (c *Cluster) empty(node *ledger.Node, l *lease.Lease, now time.Time, hasRefuge func(*corev1.Pod) bool) []Pod {
	if h, _ := node.Ledger.Hold(l.Name); !h.Evicts() {
		return nil
	}
	var pods []Pod
	for _, pod := range c.Pods[node.Name] {
		p := c.Judge(pod, node, l, now)
		p.Stranded = p.Outcome != Stays && drain.Workload(pod) != "" && !podkind.Daemon(pod) && !hasRefuge(pod)
		pods = append(pods, p)
	}
	return pods
}
