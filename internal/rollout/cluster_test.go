package rollout_test

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/rollout"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

func TestAClusterThatHasSeenManyChangesDecidesAsOneReadAfresh(t *testing.T) {
	now := time.Date(2027, 1, 2, 23, 0, 0, 0, time.UTC)
	nodeName, windowName := rapid.SampledFrom([]string{"n1", "n2", "n3", "n4"}), rapid.SampledFrom([]string{"w1", "w2"})
	pool := rapid.SampledFrom([]string{"a", "b"})
	decide := func(c *rollout.Cluster, window string) rollout.Plan {
		return rollout.Decide(rollout.Input{Cluster: c, Name: window, Now: now})
	}
	rapid.Check(t, func(t *rapid.T) {
		c, generation := rollout.NewCluster(), int64(0)
		t.Repeat(map[string]func(*rapid.T){
			"set a node": func(t *rapid.T) {
				node := fixture.Node(nodeName.Draw(t, "node"), fixture.NodeLabel("pool", pool.Draw(t, "pool")))
				node.Spec.Unschedulable = rapid.Bool().Draw(t, "cordoned")
				c.SetNode(node.Name, ledger.Read(node))
			},
			"set a window": func(t *rapid.T) {
				window := fixture.Window(windowName.Draw(t, "window"), nil, v1alpha1.DoneDrained, fixture.Over("pool", pool.Draw(t, "pool")),
					fixture.OpenEvery("0 22 * * SAT", "UTC", "6h"), fixture.AtATime(fmt.Sprint(rapid.IntRange(1, 2).Draw(t, "limit"))))
				generation++
				window.Generation = generation
				c.SetWindow(window.Name, rollout.Parse(window, nil))
			},
			"begin": func(t *rapid.T) {
				for _, lease := range decide(c, windowName.Draw(t, "window")).Begin {
					lease.CreationTimestamp = metav1.NewTime(now)
					c.SetLease(lease.Name, lease)
				}
			},
			"delete a node":   func(t *rapid.T) { c.SetNode(nodeName.Draw(t, "node"), nil) },
			"delete a window": func(t *rapid.T) { c.SetWindow(windowName.Draw(t, "window"), nil) },
			"delete a lease": func(t *rapid.T) {
				c.SetLease(rollout.LeaseName(windowName.Draw(t, "window"), nodeName.Draw(t, "node")), nil)
			},
			"": func(t *rapid.T) {
				fresh := rollout.NewCluster()
				for name, node := range c.Nodes {
					fresh.SetNode(name, node.Node)
				}
				for name, window := range c.Windows {
					fresh.SetWindow(name, window)
				}
				for name, turn := range c.Turns {
					fresh.SetLease(name, turn.Lease)
				}
				window := windowName.Draw(t, "decided")
				NewWithT(t).Expect(decide(c, window)).To(Equal(decide(fresh, window)))
			},
		})
	})
}
