package selectors_test

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/labels"
	"pgregory.net/rapid"

	"github.com/taintkeeper/taintkeeper/internal/selectors"
)

func TestTheIndexFindsWhatTryingEverySelectorFinds(t *testing.T) {
	texts := rapid.SampledFrom([]string{"", "a=1", "a=2", "a=1,b=1", "a in (1,2)", "b in (2)", "a!=1", "b", "!b,a=2", "a notin (1)"})
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		var index selectors.Index[int]
		all := map[int]labels.Selector{}
		t.Repeat(map[string]func(*rapid.T){
			"put": func(t *rapid.T) {
				selector, err := labels.Parse(texts.Draw(t, "selector"))
				g.Expect(err).NotTo(HaveOccurred())
				name := rapid.IntRange(0, 5).Draw(t, "name")
				index.Put(name, selector)
				all[name] = selector
			},
			"delete": func(t *rapid.T) {
				name := rapid.IntRange(0, 5).Draw(t, "name")
				index.Delete(name)
				delete(all, name)
			},
			"": func(t *rapid.T) {
				set := rapid.MapOf(rapid.SampledFrom([]string{"a", "b"}), rapid.SampledFrom([]string{"1", "2"})).Draw(t, "labels")
				var want []int
				for name, selector := range all {
					if selector.Matches(labels.Set(set)) {
						want = append(want, name)
					}
				}
				g.Expect(slices.Collect(index.Matching(set))).To(ConsistOf(want))
			},
		})
	})
}
