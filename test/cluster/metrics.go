package cluster

import (
	"bytes"
	"context"
	"fmt"
	"runtime"
	"slices"
	"syscall"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"github.com/prometheus/procfs"
)

// Metrics is one scrape: metric families by name.
type Metrics map[string]*dto.MetricFamily

// Metrics scrapes the operator.
func (o *Operator) Metrics(ctx context.Context) (Metrics, error) {
	if !o.Running() {
		return nil, fmt.Errorf("%s is not running", o.name)
	}
	return Scrape(ctx, "http://"+o.current.Load().metricsAddress+"/metrics")
}

// Scrape reads the metrics of any of the cluster's programs.
func Scrape(ctx context.Context, url string) (Metrics, error) { return parseMetrics(Fetch(ctx, url)) }

// StopForPeakMemory stops the operator and returns the most bytes that it had resident during this run.
func (o *Operator) StopForPeakMemory(ctx context.Context) (int64, error) {
	if runtime.GOOS != "linux" {
		if err := o.Stop(ctx); err != nil {
			return 0, err
		}
		return o.current.Load().cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss, nil
	}
	// On Linux a child's Maxrss starts at its parent's.
	proc, err := procfs.NewProc(o.PID())
	if err != nil {
		return 0, err
	}
	status, err := proc.NewStatus()
	if err != nil {
		return 0, err
	}
	return int64(status.VmHWM), o.Stop(ctx)
}

// APIServerMetrics scrapes the API server.
func (c *Cluster) APIServerMetrics(ctx context.Context) (Metrics, error) {
	return parseMetrics(c.Clientset.CoreV1().RESTClient().Get().AbsPath("/metrics").DoRaw(ctx))
}

func parseMetrics(text []byte, err error) (Metrics, error) {
	if err != nil {
		return nil, fmt.Errorf("scraping metrics: %w", err)
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	return parser.TextToMetricFamilies(bytes.NewReader(text))
}

// Series returns the series of a family that have all the given labels, each written as "name=value".
func (m Metrics) Series(name string, labels ...string) []*dto.Metric {
	return slices.DeleteFunc(slices.Clone(m[name].GetMetric()), func(series *dto.Metric) bool {
		return slices.ContainsFunc(labels, func(label string) bool { return !hasLabel(series, label) })
	})
}

// Sum adds up the values of Series, as in Sum("taintkeeper_leases", "phase=Active").
// A histogram gives its number of observations, and a missing series gives zero.
func (m Metrics) Sum(name string, labels ...string) float64 {
	var sum float64
	for _, series := range m.Series(name, labels...) {
		sum += series.GetCounter().GetValue() + series.GetGauge().GetValue() + float64(series.GetHistogram().GetSampleCount())
	}
	return sum
}

func hasLabel(series *dto.Metric, label string) bool {
	return slices.ContainsFunc(series.GetLabel(), func(pair *dto.LabelPair) bool {
		return pair.GetName()+"="+pair.GetValue() == label
	})
}
