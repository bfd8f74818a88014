package node

import (
	"encoding/json"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"pgregory.net/rapid"
)

func TestAPatchLeadsFromOneNodeToTheOtherAndNamesItsVersion(t *testing.T) {
	entries := rapid.MapOf(rapid.SampledFrom([]string{"a", "b/c", "~"}), rapid.SampledFrom([]string{"", "x", `"<`}))
	taints := rapid.SliceOfN(rapid.SampledFrom([]corev1.Taint{{Key: "a", Effect: "NoSchedule"}, {Key: "b", Value: "x", Effect: "NoExecute"}}), 0, 2)
	nodes := rapid.Custom(func(t *rapid.T) *corev1.Node {
		return &corev1.Node{
			Name: "worker", ResourceVersion: "7", Labels: entries.Draw(t, "labels"), Annotations: entries.Draw(t, "annotations"),
			Spec: corev1.NodeSpec{PodCIDR: "10.0.0.0/24", Taints: taints.Draw(t, "taints"), Unschedulable: rapid.Bool().Draw(t, "cordon")},
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		encode := func(node *corev1.Node) []byte {
			text, err := json.Marshal(node)
			g.Expect(err).NotTo(HaveOccurred())
			return text
		}
		before, after := nodes.Draw(t, "before"), nodes.Draw(t, "after")
		patch, err := mergePatch(before, after)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(patch).To(ContainSubstring(`"resourceVersion":"7"`))
		merged, err := jsonpatch.MergePatch(encode(before), patch)
		g.Expect(err).NotTo(HaveOccurred())
		var stored corev1.Node
		g.Expect(json.Unmarshal(merged, &stored)).To(Succeed())
		g.Expect(encode(&stored)).To(MatchJSON(encode(after)))
	})
}
