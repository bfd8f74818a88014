package placement

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
	"github.com/taintkeeper/taintkeeper/internal/taint"
)

const (
	// maxRemembered bounds the bytes that an Index's answers take, at about groupSize for each group in them.
	maxRemembered = 256 << 10
	groupSize     = 32
	// nameKey files the nodes by name. No label has that key.
	nameKey = ""
)

// Index answers for many pods at less than the cost of pods times nodes: nodes with the same taints count as one
// group, pods with the same selectors share an answer, and a pod that is pinned is tried on its own nodes only.
// It does no work until it is asked, and is not safe for concurrent use.
type Index struct {
	nodes   []*ledger.Node
	members []member
	// filed holds the members by label key and value, for the keys that pods have asked for.
	filed map[string]map[string][]member

	answers    map[string][]Group
	remembered int
}

// member is a node with the group of all that have its taints.
type member struct {
	node  *corev1.Node
	group *Group
}

// NewIndex returns an index of the nodes.
func NewIndex(all []*ledger.Node) *Index {
	return &Index{nodes: all, filed: map[string]map[string][]member{}, answers: map[string][]Group{}}
}

// Fits reports whether the pod selects and tolerates some node.
func (x *Index) Fits(pod *corev1.Pod) bool { return x.fitsMoreThan(0, pod) }

// FitsBesides is Fits without one of the index's nodes.
func (x *Index) FitsBesides(pod *corev1.Pod, node *corev1.Node) bool {
	if Open(node, pod) && Selector(pod)(node) {
		return x.fitsMoreThan(1, pod)
	}
	return x.Fits(pod)
}

func (x *Index) fitsMoreThan(count int, pod *corev1.Pod) bool {
	for _, g := range x.Groups(pod) {
		if g.Open(pod) {
			if count -= g.Nodes; count < 0 {
				return true
			}
		}
	}
	return false
}

// Groups returns the nodes that the pod selects, those with the fewest taints first. The result must not be changed.
func (x *Index) Groups(pod *corev1.Pod) []Group {
	question := labels.Set(pod.Spec.NodeSelector).String() + " " + Affinity(pod).RequiredDuringSchedulingIgnoredDuringExecution.String()
	groups, known := x.answers[question]
	if known {
		return groups
	}
	if x.remembered > maxRemembered {
		clear(x.answers)
		x.remembered = 0
	}
	groups = x.count(pod)
	x.answers[question] = groups
	x.remembered += len(question) + groupSize*(1+len(groups))
	return groups
}

func (x *Index) count(pod *corev1.Pod) []Group {
	selects, counts := Selector(pod), map[*Group]int{}
	for _, m := range x.candidates(pod) {
		if selects(m.node) {
			counts[m.group]++
		}
	}
	groups := make([]Group, 0, len(counts))
	for g, count := range counts {
		groups = append(groups, Group{g.Taints, count})
	}
	slices.SortFunc(groups, func(a, b Group) int { return len(a.Taints) - len(b.Taints) })
	return groups
}

// candidates returns few nodes, among which are all that the pod selects.
func (x *Index) candidates(pod *corev1.Pod) []member {
	fewest := x.all()
	require := func(key, value string) {
		if found := x.by(key)[value]; len(found) < len(fewest) {
			fewest = found
		}
	}
	for key, value := range pod.Spec.NodeSelector {
		require(key, value)
	}
	required := Affinity(pod).RequiredDuringSchedulingIgnoredDuringExecution
	if required == nil || len(required.NodeSelectorTerms) != 1 {
		return fewest
	}
	for _, r := range required.NodeSelectorTerms[0].MatchExpressions {
		if exact(r) {
			require(r.Key, r.Values[0])
		}
	}
	for _, r := range required.NodeSelectorTerms[0].MatchFields {
		if exact(r) && r.Key == metav1.ObjectNameField {
			require(nameKey, r.Values[0])
		}
	}
	return fewest
}

func exact(r corev1.NodeSelectorRequirement) bool {
	return r.Operator == corev1.NodeSelectorOpIn && len(r.Values) == 1
}

// by returns the members by their value for a label.
func (x *Index) by(key string) map[string][]member {
	if x.filed[key] == nil {
		x.filed[key] = map[string][]member{}
		for _, m := range x.all() {
			value, has := m.node.Labels[key]
			if key == nameKey {
				value, has = m.node.Name, true
			}
			if has {
				x.filed[key][value] = append(x.filed[key][value], m)
			}
		}
	}
	return x.filed[key]
}

func (x *Index) all() []member {
	if x.members != nil {
		return x.members
	}
	groups := map[string]*Group{}
	for _, node := range x.nodes {
		var name strings.Builder
		var closing []corev1.Taint
		for _, t := range nodes.Taints(node.Node) {
			if taint.Repels(t) {
				t.TimeAdded = nil
				closing = append(closing, t)
				name.WriteString(t.ToString() + ",")
			}
		}
		if groups[name.String()] == nil {
			groups[name.String()] = &Group{Taints: closing}
		}
		x.members = append(x.members, member{node.Node, groups[name.String()]})
	}
	return x.members
}
