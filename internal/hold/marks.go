package hold

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
)

// marks keep autoscalers and remediation away from a node that a window holds.
var marks = []struct {
	key     string
	isLabel bool
}{
	{key: "cluster-autoscaler.kubernetes.io/scale-down-disabled"},
	{key: "karpenter.sh/do-not-disrupt"},
	{key: "remediation.medik8s.io/exclude-from-remediation", isLabel: true},
}

const markValue = "true"

func forWindow(hold ledger.Hold) bool { return hold.Window != "" }

// carryMarks puts the marks on or takes them off, and returns those that are ours. One that was there first,
// or that someone has since given another value, is not.
func carryMarks(node *corev1.Node, recorded []string, wanted bool) (ours []string) {
	for _, mark := range marks {
		entries := &node.Annotations
		if mark.isLabel {
			entries = &node.Labels
		}
		value, present := (*entries)[mark.key]
		if present && (value != markValue || !slices.Contains(recorded, mark.key)) {
			continue
		}
		if wanted {
			put(entries, mark.key, markValue)
			ours = append(ours, mark.key)
		} else {
			put(entries, mark.key, "")
		}
	}
	return ours
}

// reasonPrefix tells our node conditions from those of others. Conditions cannot be written in one patch with the
// ledger, so each has to say itself whose it is.
const reasonPrefix = "Taintkeeper"

// Conditions returns the node's conditions as its ledger wants them, and whether that is a change.
// A node that a window holds tells how far its maintenance is.
func Conditions(node *ledger.Node, now time.Time) ([]corev1.NodeCondition, bool) {
	ours := func(c corev1.NodeCondition) bool { return strings.HasPrefix(c.Reason, reasonPrefix) }
	if node.Unreadable != nil {
		return node.Status.Conditions, false
	}
	conditions := slices.DeleteFunc(slices.Clone(node.Status.Conditions), ours)
	changed := false
	for _, wanted := range maintenanceConditions(node.Ledger, metav1.NewTime(now)) {
		switch present := nodes.Condition(node.Node, wanted.Type); {
		case present != nil && !ours(*present):
		case present != nil && present.Status == wanted.Status && present.Message == wanted.Message:
			conditions = append(conditions, *present)
		default:
			conditions, changed = append(conditions, wanted), true
		}
	}
	return conditions, changed || len(conditions) != len(node.Status.Conditions)
}

func maintenanceConditions(l ledger.Ledger, now metav1.Time) []corev1.NodeCondition {
	i := slices.IndexFunc(l.Holds, forWindow)
	if i < 0 {
		return nil
	}
	hold := l.Holds[i]
	report := func(conditionType corev1.NodeConditionType, truth bool) corev1.NodeCondition {
		status := corev1.ConditionFalse
		if truth {
			status = corev1.ConditionTrue
		}
		return corev1.NodeCondition{
			Type: conditionType, Status: status, LastTransitionTime: now, LastHeartbeatTime: now,
			Reason: reasonPrefix + "Window", Message: "Held by MaintenanceWindow " + hold.Window,
		}
	}
	return []corev1.NodeCondition{
		report(corev1.NodeMaintenanceInProgress, true),
		report(corev1.NodeDrainInProgress, hold.Evicts() && !hold.Drained()),
		report(corev1.NodeDrained, hold.Drained()),
	}
}
