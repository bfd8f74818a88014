package view

import (
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"pgregory.net/rapid"

	"github.com/taintkeeper/taintkeeper/test/fixture"
)

func TestALeaseHasTheNodesThatItSelectsInWhateverOrderTheyChange(t *testing.T) {
	key, value := rapid.SampledFrom([]string{"zone", "pool"}), rapid.SampledFrom([]string{"a", "b", ""})
	rapid.Check(t, func(t *rapid.T) {
		v, version := newView(nil), 0
		node := func(t *rapid.T) *corev1.Node {
			version++
			return &corev1.Node{
				Name: fmt.Sprint("node-", rapid.IntRange(1, 4).Draw(t, "node")), ResourceVersion: fmt.Sprint(version),
				Labels: rapid.MapOf(key, value).Draw(t, "labels"),
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"set a node":    func(t *rapid.T) { v.watchedNode(nil, node(t)) },
			"delete a node": func(t *rapid.T) { v.watchedNode(node(t), nil) },
			"set a lease": func(t *rapid.T) {
				version++
				l := fixture.Lease(fmt.Sprint("lease-", rapid.IntRange(1, 2).Draw(t, "lease")),
					fixture.Selecting(key.Draw(t, "key"), value.Draw(t, "value")), fixture.Cordoning())
				l.Generation = int64(version)
				v.watchedLease(nil, l)
			},
			"": func(t *rapid.T) {
				for _, l := range v.Leases() {
					for _, node := range v.Nodes() {
						if has := slices.Contains(v.NodesOf(l), node); has != l.Nodes.Matches(node.Node) {
							t.Fatalf("%s has %s: %t", l.Name, node.Name, has)
						}
					}
				}
			},
		})
	})
}
