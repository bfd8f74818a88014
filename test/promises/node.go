package promises

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
)

// node is a node with its ledger read.
type node struct {
	*corev1.Node
	ledger     ledger
	unreadable bool
}

// ledger is the part of the stored format that the promises speak of.
type ledger struct {
	Version int
	Holds   []hold `json:"leases"`
	Taints  []struct {
		corev1.Taint
		Origin string
	}
	Cordon string
	Marks  []string
}

type hold struct {
	Name, Window, Mode         string
	Since, Until, DrainedAt    time.Time
	Claims                     []claim `json:"taints"`
	Cordon, WasDown, WorkBegun bool
}

type claim struct {
	corev1.Taint
	Since time.Time
}

func readNode(object *corev1.Node) *node {
	if object == nil {
		return nil
	}
	n := &node{Node: object}
	if text, found := object.Annotations[v1alpha1.LedgerAnnotation]; found {
		if err := json.Unmarshal([]byte(text), &n.ledger); err != nil || n.ledger.Version != 1 {
			n.ledger, n.unreadable = ledger{}, true
		}
	}
	return n
}

func (n *node) ledgerText() string { return n.Annotations[v1alpha1.LedgerAnnotation] }

// ledgerWrittenByOperator goes by the API server's record of field managers.
func (n *node) ledgerWrittenByOperator(before *node) bool {
	return n != nil && before != nil && n.ledgerText() != before.ledgerText() &&
		slices.ContainsFunc(n.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool {
			return entry.Manager == "taintkeeper" && bytes.Contains(entry.FieldsV1.GetRawBytes(), []byte(v1alpha1.LedgerAnnotation))
		})
}

func (n *node) hold(lease string) (hold, bool) {
	if i := slices.IndexFunc(n.ledger.Holds, func(h hold) bool { return h.Name == lease }); i >= 0 {
		return n.ledger.Holds[i], true
	}
	return hold{}, false
}

func (n *node) down() bool {
	return slices.ContainsFunc(n.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status != corev1.ConditionTrue
	})
}

func (n *node) controlPlane() bool {
	return metav1.HasLabel(n.ObjectMeta, "node-role.kubernetes.io/control-plane") || metav1.HasLabel(n.ObjectMeta, "node-role.kubernetes.io/master")
}

// shows reports whether the node has the claim's taint or, for a NoExecute claim, the NoSchedule one in its place.
func (n *node) shows(c claim) bool {
	return slices.ContainsFunc(n.Spec.Taints, func(t corev1.Taint) bool { return standsFor(t, c.Taint) })
}

func standsFor(onNode, declared corev1.Taint) bool {
	closing := onNode.Effect == corev1.TaintEffectNoSchedule && declared.Effect == corev1.TaintEffectNoExecute
	return onNode.Key == declared.Key && onNode.Value == declared.Value && (onNode.Effect == declared.Effect || closing)
}

func (h hold) disrupts() bool { return h.Cordon || h.Mode != "" }

func (h hold) takesOut() bool {
	settledPool := h.Until.IsZero() && !h.DrainedAt.IsZero()
	return h.disrupts() && !settledPool
}

// occupied reports whether the node has a slot within the blast radius.
func (n *node) occupied() bool {
	return slices.ContainsFunc(n.ledger.Holds, func(h hold) bool { return h.takesOut() && !h.WasDown })
}

// counts reports whether the node has a slot, or has come back under a hold that needed none.
func (n *node) counts() bool {
	return n.occupied() || (!n.down() && slices.ContainsFunc(n.ledger.Holds, hold.takesOut))
}

// thing is something on a node that can be ours or another's: a taint, the cordon, a label or an annotation.
type thing struct {
	kind       string
	key, value string
	effect     corev1.TaintEffect
}

const taintKind = "taint"

var cordon = thing{kind: "cordon"}

func taintThing(t corev1.Taint) thing { return thing{taintKind, t.Key, t.Value, t.Effect} }

func (t thing) taint() corev1.Taint {
	return corev1.Taint{Key: t.key, Value: t.value, Effect: t.effect}
}

func (t thing) String() string {
	switch {
	case t == cordon:
		return "the cordon"
	case t.kind == taintKind:
		return "taint " + new(t.taint()).ToString()
	}
	return t.kind + " " + t.key + "=" + t.value
}

// things leaves out the two annotations that are the operator's by name.
func (n *node) things() sets.Set[thing] {
	things := sets.New[thing]()
	for _, t := range n.Spec.Taints {
		things.Insert(taintThing(t))
	}
	if n.Spec.Unschedulable {
		things.Insert(cordon)
	}
	for key, value := range n.Labels {
		things.Insert(thing{kind: "label", key: key, value: value})
	}
	for key, value := range n.Annotations {
		if key != v1alpha1.LedgerAnnotation && key != v1alpha1.MaintainedAnnotation {
			things.Insert(thing{kind: "annotation", key: key, value: value})
		}
	}
	return things
}

// recorded returns what the ledger says goes with the leases.
func (n *node) recorded() sets.Set[thing] {
	removable := func(origin string) bool { return origin == "Ours" || origin == "Adopted" }
	things := sets.New[thing]()
	for _, entry := range n.ledger.Taints {
		if removable(entry.Origin) {
			things.Insert(taintThing(entry.Taint))
		}
	}
	if removable(n.ledger.Cordon) {
		things.Insert(cordon)
	}
	for t := range n.things() {
		if t.kind != taintKind && slices.Contains(n.ledger.Marks, t.key) {
			things.Insert(t)
		}
	}
	return things
}

// origin returns where the ledger says that a taint came from, or "".
func (n *node) origin(t thing) string {
	for _, entry := range n.ledger.Taints {
		if taintThing(entry.Taint) == t {
			return entry.Origin
		}
	}
	return ""
}

// contests reports whether the node has the claim's key with another value.
func (n *node) contests(c claim) bool {
	return slices.ContainsFunc(n.Spec.Taints, func(t corev1.Taint) bool { return t.Key == c.Key && t.Value != c.Value })
}
