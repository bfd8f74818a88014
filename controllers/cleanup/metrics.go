package cleanup

import (
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/taintkeeper/taintkeeper/controllers/view"
	"github.com/taintkeeper/taintkeeper/internal/audit"
)

// The values of the label "kind".
const (
	kindTaint      = "taint"
	kindToleration = "toleration"
)

var (
	cleanups = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "taintkeeper_cleanups_total", Help: "Stale taints and orphaned tolerations that a rule has removed.",
	}, []string{"kind"})

	taintChanges = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "taintkeeper_taint_changes_total", Help: "Taints added to or removed from each node, by lease, cleanup, kubernetes or other.",
	}, []string{"node", "source"})

	findingsDesc   = prometheus.NewDesc("taintkeeper_findings", "The audit's findings, by check.", []string{"check"}, nil)
	nodeTaintsDesc = prometheus.NewDesc("taintkeeper_node_taints", "Taints on each node.", []string{"node"}, nil)
	auditedDesc    = prometheus.NewDesc("taintkeeper_audit_timestamp_seconds", "When the audit last read every pod.", nil, nil)
)

func init() {
	metrics.Registry.MustRegister(cleanups, taintChanges)
	// A counter that begins at zero shows its first increase.
	cleanups.WithLabelValues(kindTaint)
	cleanups.WithLabelValues(kindToleration)
}

// collector reads the view when it is scraped, so no series outlives its node.
type collector struct {
	view    *view.View
	elected <-chan struct{}

	mu sync.Mutex
	// summary is nil until the first audit has ended, so that zero always means none.
	summary *audit.Summary
	audited time.Time
}

func (c *collector) set(summary audit.Summary, audited time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.summary, c.audited = &summary, audited
}

func (*collector) Describe(descs chan<- *prometheus.Desc) {
	descs <- findingsDesc
	descs <- nodeTaintsDesc
	descs <- auditedDesc
}

// Collect reports on the leader only, so that a sum over the replicas is right.
func (c *collector) Collect(series chan<- prometheus.Metric) {
	select {
	case <-c.elected:
	default:
		return
	}
	for _, node := range c.view.Nodes() {
		series <- prometheus.MustNewConstMetric(nodeTaintsDesc, prometheus.GaugeValue, float64(len(node.Spec.Taints)), node.Name)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.summary != nil {
		for _, check := range audit.Checks {
			series <- prometheus.MustNewConstMetric(findingsDesc, prometheus.GaugeValue, float64(c.summary.Count(check)), string(check))
		}
	}
	if !c.audited.IsZero() {
		series <- prometheus.MustNewConstMetric(auditedDesc, prometheus.GaugeValue, float64(c.audited.Unix()))
	}
}
