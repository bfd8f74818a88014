package view

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"pgregory.net/rapid"

	"github.com/taintkeeper/taintkeeper/internal/hold"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/limit"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

func TestLeasesThatLackANodeAreJudgedAsIfTheWholeClusterWereRead(t *testing.T) {
	now := time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)
	nodeName := rapid.SampledFrom(fixture.Names(fixture.Nodes("node", 7)))
	rapid.Check(t, func(t *rapid.T) {
		g, v, version := NewWithT(t), newView(nil), 0
		pending := sets.New[string]()
		set := func(node *corev1.Node) {
			version++
			node.ResourceVersion = fmt.Sprint(version)
			v.watchedNode(nil, node)
		}
		for i, node := range fixture.Nodes("node", 7) {
			if i < 2 {
				fixture.ControlPlane()(node)
			}
			fixture.NodeLabel("pool", fmt.Sprint(i%3))(node)
			set(node)
		}
		someNode := func(t *rapid.T) *ledger.Node {
			node := v.Node(nodeName.Draw(t, "node"))
			if node == nil {
				t.Skip("it is gone")
			}
			return node
		}
		t.Repeat(map[string]func(*rapid.T){
			"delete a node": func(t *rapid.T) { v.watchedNode(someNode(t).Node, nil) },
			"set readiness": func(t *rapid.T) {
				node := someNode(t).DeepCopy()
				ready := rapid.SampledFrom([]corev1.ConditionStatus{corev1.ConditionTrue, corev1.ConditionFalse}).Draw(t, "ready")
				node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: ready}}
				set(node)
			},
			"set a lease": func(t *rapid.T) {
				where := fixture.ForNodes(rapid.SliceOfNDistinct(nodeName, 1, 2, rapid.ID).Draw(t, "nodes")...)
				if rapid.Bool().Draw(t, "selects") {
					where = fixture.Selecting("pool", fmt.Sprint(rapid.IntRange(0, 2).Draw(t, "pool")))
				}
				taint := rapid.SampledFrom([]string{"a=1:NoExecute", "a=2:NoExecute", "b:NoSchedule"}).Draw(t, "taint")
				l := fixture.Lease(fmt.Sprint("lease-", rapid.IntRange(1, 4).Draw(t, "lease")), where, fixture.Tainting(taint))
				version++
				l.Generation, l.CreationTimestamp = int64(version), metav1.NewTime(now)
				v.watchedLease(nil, l)
			},
			"write a node": func(t *rapid.T) {
				node := someNode(t)
				in := hold.Input{Node: node, Leases: v.LeasesOf(node), Granted: sets.New[string]()}
				for _, l := range in.Leases {
					in.Granted.Insert(l.Name)
				}
				plan, err := hold.Make(in, now)
				g.Expect(err).NotTo(HaveOccurred())
				if plan.Changed {
					set(plan.Node)
				}
			},
			"": func(t *rapid.T) {
				writing := map[string][]*lease.Lease{
					nodeName.Draw(t, "written"): {lease.Parse(fixture.Lease("gone", fixture.Cordoning()), nil)},
				}
				partial := limit.Decide(v.ToJudge(pending, writing, now), now)
				for name, want := range limit.Decide(limit.Cluster{Nodes: v.Nodes(), Leases: v.Leases(), Writing: writing}, now) {
					g.Expect(partial[name]).To(Equal(want), name)
				}
				pending.Clear()
				for name := range partial {
					if limit.MayAsk(v.Lease(name), v.NodesOf, now) {
						pending.Insert(name)
					}
				}
			},
		})
	})
}
