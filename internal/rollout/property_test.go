package rollout_test

import (
	"maps"
	"slices"
	"strconv"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/sets"
	"pgregory.net/rapid"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/rollout"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

// Two windows share five nodes for one opening, while the operator dies between writes, nodes go down and come back,
// and the windows are paused, deleted and made again.
func TestAnyNightKeepsTheLimitAndDoesEachNodeOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w, limit := newWorld(NewWithT(t), 5), rapid.IntRange(1, 3).Draw(t, "limit")
		anyNode, anyWindow := rapid.SampledFrom(slices.Sorted(maps.Keys(w.nodes))), rapid.SampledFrom([]string{"a", "b"})
		makeWindow := func(name string) {
			w.addWindow(name, v1alpha1.DoneManual, fixture.AtATime(strconv.Itoa(limit)), fixture.WorkTimeout("1d"))
		}
		makeWindow("a")
		makeWindow("b")
		// working has the leases whose work has begun and is not done. worked counts the work done under each name.
		working, worked := sets.New[string](), map[string]int{}
		doWork := func(node string) {
			for _, h := range ledger.Read(w.nodes[node]).Ledger.Holds {
				if working.Has(h.Lease) {
					working.Delete(h.Lease)
					w.leases[h.Lease].Annotations[v1alpha1.DoneAnnotation] = "true"
					worked[h.Lease]++
				}
			}
		}
		observe := func() {
			out, holds := 0, sets.New[string]()
			for name, node := range w.nodes {
				for _, h := range ledger.Read(node).Ledger.Holds {
					if holds.Insert(h.Lease); h.Drained() && worked[h.Lease] == 0 {
						working.Insert(h.Lease)
					}
				}
				if node.Spec.Unschedulable && !w.down(name) {
					out++
				}
			}
			w.Expect(out).To(BeNumerically("<=", limit))
			w.Expect(sets.List(working.Difference(holds))).To(BeEmpty(), "released before the work was done")
		}
		decide := func(t *rapid.T) {
			name, before := anyWindow.Draw(t, "window"), len(w.begun)
			for _, write := range w.writes(name) {
				if write(); rapid.IntRange(0, 3).Draw(t, "survives") == 0 {
					break
				}
			}
			for _, node := range w.begun[before:] {
				w.Expect(worked[rollout.LeaseName(name, node)]).To(BeZero(), "%s begins %s again", name, node)
			}
		}
		writeNodes := func(*rapid.T) {
			for name := range w.nodes {
				w.writeNode(name)
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"":       func(*rapid.T) { observe() },
			"decide": decide, "decide again": decide, "write nodes": writeNodes, "write nodes again": writeNodes,
			"work": func(t *rapid.T) { doWork(anyNode.Draw(t, "node")) },
			"tick": func(*rapid.T) { w.now = w.now.Add(1500 * time.Millisecond) },
			"flap": func(t *rapid.T) { w.setReady(anyNode.Draw(t, "node"), rapid.Bool().Draw(t, "ready")) },
			"meddle": func(t *rapid.T) {
				switch name := anyWindow.Draw(t, "window"); {
				case w.windows[name] == nil:
					makeWindow(name)
				case rapid.Bool().Draw(t, "delete"):
					delete(w.windows, name)
				default:
					fixture.WindowPaused(!v1alpha1.IsPaused(w.windows[name]))(w.windows[name])
				}
			},
		})

		makeWindow("a")
		makeWindow("b")
		for name := range w.nodes {
			w.setReady(name, true)
		}
		for range 12 {
			w.settle()
			observe()
			for name := range w.nodes {
				doWork(name)
			}
		}
		w.Expect(worked).To(HaveLen(10))
		w.Expect(w.leases).To(BeEmpty())
		for _, window := range w.windows {
			w.Expect(window.Status.Nodes).To(Equal(v1alpha1.WindowNodeCounts{Total: 5, Done: 5}))
		}
	})
}
