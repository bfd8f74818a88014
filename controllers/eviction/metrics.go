package eviction

import (
	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

const (
	resultEvicted = "evicted"
	resultDeleted = "deleted"
	resultRefused = "refused"
	resultGone    = "gone"
)

var (
	evictions = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "taintkeeper_evictions_total",
		Help: "Requests to remove a pod: evicted through the Eviction API, deleted directly, refused, or found gone.",
	}, []string{"result"})

	evictionDelay = prometheus.NewHistogram(prometheus.HistogramOpts{
		Name:    "taintkeeper_eviction_delay_seconds",
		Help:    "Time from a pod's deadline to the request that removed it, waits for budgets included.",
		Buckets: []float64{0.01, 0.05, 0.25, 1, 5, 15, 60, 300, 1800, 7200},
	})
)

func init() {
	metrics.Registry.MustRegister(evictions, evictionDelay)
	for _, result := range []string{resultEvicted, resultDeleted, resultRefused, resultGone} {
		evictions.WithLabelValues(result) // A counter that appears with its first count hides that count from rate().
	}
}
