package lease_test

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

var env = suite.New(suite.Options{Operator: cluster.OperatorOptions{Proxy: true}})

func TestLeases(t *testing.T) { suite.Run(t, "Leases") }

// taintOn builds a lease with one taint on one node.
func taintOn(name, node, taint string, options ...fixture.LeaseOption) *v1alpha1.NodeTaintLease {
	return fixture.Lease(name, append([]fixture.LeaseOption{fixture.ForNodes(node), fixture.Tainting(taint)}, options...)...)
}

// edges counts how often a taint came onto a node, and how often it left.
func edges(history *fixture.History[*corev1.Node], node, taint string) (came, left int) {
	present := false
	for _, change := range history.Of(node) {
		now := fixture.HasTaint(change.Object, taint)
		switch {
		case now && !present:
			came++
		case !now && present:
			left++
		}
		present = now
	}
	return came, left
}

// expectUnbroken checks that a taint came onto a node once and has not left it.
func expectUnbroken(history *fixture.History[*corev1.Node], node, taint string) {
	GinkgoHelper()
	Consistently(func() []int {
		came, left := edges(history, node, taint)
		return []int{came, left}
	}).WithTimeout(time.Second).Should(Equal([]int{1, 0}), "times that %s came and left", taint)
}

func heldOf(ctx context.Context, nodes []string) (held []string, err error) {
	for _, node := range nodes {
		holders, err := env.Holders(node)(ctx)
		if err != nil {
			return nil, err
		}
		if len(holders) > 0 {
			held = append(held, node)
		}
	}
	return held, nil
}

func patchesSince(t time.Time) cluster.Requests {
	return env.Operator.Proxy.Requests().Since(t).Of("patch", "nodes")
}
