package suite

import (
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/taintkeeper/taintkeeper/controllers/view"
	"github.com/taintkeeper/taintkeeper/test/cluster"
)

// ExpectPaced expects no more than atOnce of the writes to have waited together for a watch that was held.
func ExpectPaced(writes cluster.Requests, atOnce int) {
	GinkgoHelper()
	slices.SortFunc(writes, func(a, b cluster.Request) int { return a.Time.Compare(b.Time) })
	for i, later := range writes[atOnce:] {
		Expect(later.Time.Sub(writes[i].Time)).To(BeNumerically(">=", view.LongestEcho), later.String())
	}
}
