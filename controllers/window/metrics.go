package window

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
)

// collector holds the window metrics. Only the leader reconciles, so only it has series.
type collector struct {
	open, halted, nodes *prometheus.GaugeVec
	runs                *prometheus.CounterVec
}

func newCollector() *collector {
	return &collector{
		open: prometheus.NewGaugeVec(prometheus.GaugeOpts{
			Name: "taintkeeper_window_open", Help: "1 while the window is open, else 0.",
		}, []string{"window"}),
		halted: prometheus.NewGaugeVec(prometheus.GaugeOpts{
			Name: "taintkeeper_window_halted", Help: "1 while a failure keeps the window from beginning any node, else 0.",
		}, []string{"window"}),
		nodes: prometheus.NewGaugeVec(prometheus.GaugeOpts{
			Name: "taintkeeper_window_nodes", Help: "Nodes of the window's current or last run: Pending, InProgress, Done or Failed.",
		}, []string{"window", "state"}),
		runs: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "taintkeeper_window_runs_total", Help: "Entries added to the window's history: Succeeded, Failed, Incomplete, Missed or Skipped.",
		}, []string{"window", "result"}),
	}
}

func (c *collector) Describe(descs chan<- *prometheus.Desc) {
	c.open.Describe(descs)
	c.halted.Describe(descs)
	c.nodes.Describe(descs)
	c.runs.Describe(descs)
}

func (c *collector) Collect(metrics chan<- prometheus.Metric) {
	c.open.Collect(metrics)
	c.halted.Collect(metrics)
	c.nodes.Collect(metrics)
	c.runs.Collect(metrics)
}

func (c *collector) observe(window string, status v1alpha1.MaintenanceWindowStatus) {
	var open, halted float64
	if status.ClosingTime != nil {
		open = 1
	}
	if status.Phase == v1alpha1.WindowHalted {
		halted = 1
	}
	c.open.WithLabelValues(window).Set(open)
	c.halted.WithLabelValues(window).Set(halted)
	n := status.Nodes
	for state, count := range map[string]int32{"Pending": n.Pending, "InProgress": n.InProgress, "Done": n.Done, "Failed": n.Failed} {
		c.nodes.WithLabelValues(window, state).Set(float64(count))
	}
	// increase() cannot see a counter that is born at 1.
	for _, result := range []v1alpha1.RunResult{v1alpha1.RunSucceeded, v1alpha1.RunFailed, v1alpha1.RunIncomplete, v1alpha1.RunMissed, v1alpha1.RunSkipped} {
		c.runs.WithLabelValues(window, string(result))
	}
}

func (c *collector) count(window string, reports []v1alpha1.RunReport) {
	for _, report := range reports {
		c.runs.WithLabelValues(window, string(report.Result)).Inc()
	}
}

func (c *collector) forget(window string) {
	labels := prometheus.Labels{"window": window}
	c.open.DeletePartialMatch(labels)
	c.halted.DeletePartialMatch(labels)
	c.nodes.DeletePartialMatch(labels)
	c.runs.DeletePartialMatch(labels)
}
