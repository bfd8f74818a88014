package admission

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/taintkeeper/taintkeeper/internal/pool"
)

var admissions = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
	Name: "taintkeeper_admissions_total",
	Help: "Webhook calls for member pods, by policy and result: injected or unchanged. A call that failed has no policy and the result error.",
}, []string{"policy", "result"})

func countAdmission(injection *pool.Injection) {
	for _, policy := range injection.Selecting {
		result := "unchanged"
		if injection.Acted(policy) {
			result = "injected"
		}
		admissions.WithLabelValues(policy.Name, result).Inc()
	}
}

// failedAdmissions exists from the start, since rate() cannot see a counter's first count otherwise.
var failedAdmissions = admissions.WithLabelValues("", "error")

func forgetAdmissions(policy string) {
	admissions.DeletePartialMatch(prometheus.Labels{"policy": policy})
}
