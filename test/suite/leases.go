package suite

import (
	"context"
	"time"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

// EditLease applies options to a live lease.
func (e *Env) EditLease(ctx context.Context, lease *v1alpha1.NodeTaintLease, options ...fixture.LeaseOption) {
	ginkgo.GinkgoHelper()
	succeed(fixture.EditLease(ctx, e.Client, lease, options...))
}

// EditNode applies options to a live node.
func (e *Env) EditNode(ctx context.Context, name string, options ...fixture.NodeOption) {
	ginkgo.GinkgoHelper()
	succeed(fixture.EditNode(ctx, e.Client, name, options...))
}

// Holders reads the names of the leases in a node's ledger.
func (e *Env) Holders(node string) Getter[[]string] {
	return func(ctx context.Context) (names []string, err error) {
		live, err := e.Node(node)(ctx)
		for _, hold := range ledger.Read(live).Ledger.Holds {
			names = append(names, hold.Lease)
		}
		return names, err
	}
}

// HeldSince waits for the lease to hold the node, and returns the ledger's time for that.
func (e *Env) HeldSince(ctx context.Context, node, lease string) (since time.Time) {
	ginkgo.GinkgoHelper()
	gomega.Eventually(ctx, e.Node(node)).Should(gomega.Satisfy(func(live *corev1.Node) bool {
		hold, held := ledger.Read(live).Ledger.Hold(lease)
		since = hold.Since
		return held
	}), "lease %s never took node %s", lease, node)
	return since
}
