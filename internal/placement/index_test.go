package placement

import (
	"fmt"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

// cluster has two zones. Every node but the first has a taint of its own.
func cluster(size int) (all []*ledger.Node) {
	for i := range size {
		name := fmt.Sprint("n", i)
		node := fixture.Node(name, fixture.NodeLabel("host", name), fixture.NodeLabel("zone", fmt.Sprint(i%2)))
		if i > 0 {
			fixture.Tainted("own=" + name + ":NoSchedule")(node)
		}
		all = append(all, ledger.Read(node))
	}
	return all
}

type requirements = []corev1.NodeSelectorRequirement

func requirement(key string, operator corev1.NodeSelectorOperator, values ...string) requirements {
	return requirements{{Key: key, Operator: operator, Values: values}}
}

func anyOf(terms ...corev1.NodeSelectorTerm) fixture.PodOption {
	return func(pod *corev1.Pod) {
		pod.Spec.Affinity = &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{
			RequiredDuringSchedulingIgnoredDuringExecution: &corev1.NodeSelector{NodeSelectorTerms: terms},
		}}
	}
}

func labelled(key string, operator corev1.NodeSelectorOperator, values ...string) corev1.NodeSelectorTerm {
	return corev1.NodeSelectorTerm{MatchExpressions: requirement(key, operator, values...)}
}

func named(operator corev1.NodeSelectorOperator, name string) corev1.NodeSelectorTerm {
	return corev1.NodeSelectorTerm{MatchFields: requirement(metav1.ObjectNameField, operator, name)}
}

func TestTheIndexAgreesWithTryingEveryNode(t *testing.T) {
	const in, notIn = corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn
	all := cluster(6)
	index := NewIndex(all)
	for _, selects := range []fixture.PodOption{
		func(*corev1.Pod) {}, fixture.Requiring("zone", "1"), fixture.Requiring("host", "n0"), fixture.Requiring("absent", ""),
		anyOf(), anyOf(labelled("host", in, "n2")), anyOf(labelled("host", in, "n0", "n3")), anyOf(labelled("host", notIn, "n0")),
		anyOf(named(in, "n4")), anyOf(named(notIn, "n4")), anyOf(named(in, "n1"), labelled("zone", in, "0")),
	} {
		for _, tolerates := range []string{"other", "own", "own=n3:NoSchedule"} {
			g, pod := NewWithT(t), fixture.Pod("shop", "web", selects, fixture.Tolerating(tolerates))
			fitting := slices.DeleteFunc(slices.Clone(all), func(n *ledger.Node) bool { return !Selector(pod)(n.Node) || !Open(n.Node, pod) })
			g.Expect(index.Fits(pod)).To(Equal(len(fitting) > 0), "%v", pod.Spec)
			for _, node := range all {
				elsewhere := slices.ContainsFunc(fitting, func(other *ledger.Node) bool { return other != node })
				g.Expect(index.FitsBesides(pod, node.Node)).To(Equal(elsewhere), "%s: %v", node.Name, pod.Spec)
			}
		}
	}
}

func TestAPinnedPodIsTriedOnItsOwnNodeOnly(t *testing.T) {
	index := NewIndex(cluster(100))
	for _, pin := range []fixture.PodOption{
		fixture.Requiring("host", "n7"), anyOf(labelled("host", corev1.NodeSelectorOpIn, "n7")), anyOf(named(corev1.NodeSelectorOpIn, "n7")),
	} {
		NewWithT(t).Expect(index.candidates(fixture.Pod("shop", "web", fixture.Requiring("zone", "1"), pin))).To(HaveLen(1))
	}
}

func TestLargeAnswersAreNotAllRemembered(t *testing.T) {
	const size = 400
	index := NewIndex(cluster(size))
	for i := range size {
		index.Groups(fixture.Pod("shop", "web", anyOf(named(corev1.NodeSelectorOpNotIn, fmt.Sprint("n", i)))))
	}
	NewWithT(t).Expect(len(index.answers)).To(BeNumerically("<", size/4))
}
