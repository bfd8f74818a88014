package lease

import (
	"cmp"
	"sync"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/controllers/view"
)

var (
	leasesDesc = prometheus.NewDesc("taintkeeper_leases", "Leases in each phase.", []string{"phase"}, nil)

	expirationDesc = prometheus.NewDesc("taintkeeper_lease_expiration_timestamp_seconds",
		"When each lease ends. Permanent and Expired leases have no series.", []string{"lease", "owner"}, nil)

	nodesHeldDesc = prometheus.NewDesc("taintkeeper_nodes_held", "Nodes that at least one lease holds.", nil, nil)

	podsBlockedDesc = prometheus.NewDesc("taintkeeper_pods_blocked",
		"Pods that a lease waits for, by what is in the way.", []string{"lease", "reason"}, nil)
)

// collector reads the view when it is scraped, so no series outlives its lease.
type collector struct {
	view    *view.View
	elected <-chan struct{}

	mu sync.Mutex
	// blocked counts, by lease, more pods than a status can list.
	blocked map[string]map[v1alpha1.BlockReason]int
}

func (c *collector) recordBlocked(lease string, blockers []v1alpha1.Blocker) {
	counts := map[v1alpha1.BlockReason]int{}
	for _, blocker := range blockers {
		if blocker.Pod != "" {
			counts[blocker.Reason]++
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.blocked[lease] = counts; len(counts) == 0 {
		delete(c.blocked, lease)
	}
}

func (*collector) Describe(descs chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{leasesDesc, expirationDesc, nodesHeldDesc, podsBlockedDesc} {
		descs <- desc
	}
}

// Collect reports on the leader only, so that a sum over the replicas is right.
func (c *collector) Collect(metrics chan<- prometheus.Metric) {
	select {
	case <-c.elected:
	default:
		return
	}
	gauge := func(desc *prometheus.Desc, value int64, labels ...string) {
		metrics <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(value), labels...)
	}
	phases := map[v1alpha1.LeasePhase]int64{
		v1alpha1.LeasePending: 0, v1alpha1.LeaseActive: 0, v1alpha1.LeaseDraining: 0,
		v1alpha1.LeaseDrained: 0, v1alpha1.LeaseOverdue: 0, v1alpha1.LeaseExpired: 0,
	}
	for _, l := range c.view.Leases() {
		phases[cmp.Or(l.Status.Phase, v1alpha1.LeasePending)]++
		if !l.End.IsZero() && l.Status.Phase != v1alpha1.LeaseExpired {
			gauge(expirationDesc, l.End.Unix(), l.Name, l.Spec.Owner)
		}
	}
	for phase, count := range phases {
		gauge(leasesDesc, count, string(phase))
	}
	var held int64
	for _, node := range c.view.Nodes() {
		held += int64(min(len(node.Ledger.Holds), 1))
	}
	gauge(nodesHeldDesc, held)

	c.mu.Lock()
	defer c.mu.Unlock()
	for lease, counts := range c.blocked {
		for reason, count := range counts {
			gauge(podsBlockedDesc, int64(count), lease, string(reason))
		}
	}
}
