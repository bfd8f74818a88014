package window

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
)

// Only the leader reconciles, so only it has series.
var (
	openGauge = promauto.With(metrics.Registry).NewGaugeVec(prometheus.GaugeOpts{
		Name: "taintkeeper_window_open", Help: "1 while the window is open, else 0.",
	}, []string{"window"})
	haltedGauge = promauto.With(metrics.Registry).NewGaugeVec(prometheus.GaugeOpts{
		Name: "taintkeeper_window_halted", Help: "1 while a failure keeps the window from beginning any node, else 0.",
	}, []string{"window"})
	nodesGauge = promauto.With(metrics.Registry).NewGaugeVec(prometheus.GaugeOpts{
		Name: "taintkeeper_window_nodes", Help: "Nodes of the window's current or last run: Pending, InProgress, Done or Failed.",
	}, []string{"window", "state"})
	runsCounter = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
		Name: "taintkeeper_window_runs_total", Help: "Entries added to the window's history: Succeeded, Failed, Incomplete, Missed or Skipped.",
	}, []string{"window", "result"})
)

func setMetrics(window string, status v1alpha1.MaintenanceWindowStatus) {
	var open, halted float64
	if status.ClosingTime != nil {
		open = 1
	}
	if status.Phase == v1alpha1.WindowHalted {
		halted = 1
	}
	openGauge.WithLabelValues(window).Set(open)
	haltedGauge.WithLabelValues(window).Set(halted)
	n := status.Nodes
	for state, count := range map[string]int32{"Pending": n.Pending, "InProgress": n.InProgress, "Done": n.Done, "Failed": n.Failed} {
		nodesGauge.WithLabelValues(window, state).Set(float64(count))
	}
	// increase() cannot see a counter that is born at 1.
	for _, result := range []v1alpha1.RunResult{v1alpha1.RunSucceeded, v1alpha1.RunFailed, v1alpha1.RunIncomplete, v1alpha1.RunMissed, v1alpha1.RunSkipped} {
		runsCounter.WithLabelValues(window, string(result))
	}
}

func countRuns(window string, reports []v1alpha1.RunReport) {
	for _, report := range reports {
		runsCounter.WithLabelValues(window, string(report.Result)).Inc()
	}
}

func forgetMetrics(window string) {
	for _, series := range []*prometheus.MetricVec{openGauge.MetricVec, haltedGauge.MetricVec, nodesGauge.MetricVec, runsCounter.MetricVec} {
		series.DeletePartialMatch(prometheus.Labels{"window": window})
	}
}
