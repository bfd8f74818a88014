package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
)

// A unit prints a value.
type unit func(float64) string

// Times are kept in seconds, and memory in MiB.
var (
	seconds      unit = func(v float64) string { return fmt.Sprintf("%.2f s", v) }
	milliseconds unit = func(v float64) string { return fmt.Sprintf("%.1f ms", v*1000) }
	mebibytes    unit = func(v float64) string { return fmt.Sprintf("%.1f MiB", v) }
	count        unit = func(v float64) string { return fmt.Sprintf("%.0f", v) }
)

func (u unit) ofMedian(values []float64) string {
	if len(values) == 0 {
		return ""
	}
	return u(median(values))
}

// row is one thing measured, with a value for each run.
type row struct {
	workload, label string
	unit            unit
	baseline        *row
	target          *target
	// nodes and pods are what the operator's calls are divided by.
	nodes, pods int

	values []float64
	// calls, processor and peak are the operator's: its requests, its processor time, and its peak resident memory in the turn.
	calls, processor, peak []float64
	dropped                drops
}

type target struct {
	text string
	met  func() bool
	// promise marks what the operator guarantees at any speed.
	promise bool
}

func (r *row) add(value float64) {
	r.values = append(r.values, value)
	fmt.Fprintf(os.Stderr, "%s: %s: %s\n", r.workload, r.label, r.unit(value))
}

// beside shows how many times faster than the baseline the row is.
func (r *row) beside(baseline *row) *row {
	r.baseline = baseline
	return r
}

// fasterThan is beside, with a target for the ratio of the medians.
func (r *row) fasterThan(baseline *row, factor float64) *row {
	r.target = &target{text: fmt.Sprintf("%g× stock", factor), met: func() bool { return r.speedUp() >= factor }}
	return r.beside(baseline)
}

// atMost sets a target for the median.
func (r *row) atMost(limit float64) *row {
	r.target = &target{text: "≤ " + r.unit(limit), met: func() bool { return median(r.values) <= limit }}
	return r
}

// neverBelow sets a promise that every run must keep.
func (r *row) neverBelow(limit float64) *row {
	r.target = &target{text: "always ≥ " + r.unit(limit), promise: true, met: func() bool { return slices.Min(r.values) >= limit }}
	return r
}

// over gives the size of the job, for the operator's calls per node and per pod.
func (r *row) over(nodes, pods int) *row {
	r.nodes, r.pods = nodes, pods
	return r
}

func (r *row) speedUp() float64 { return median(r.baseline.values) / median(r.values) }

func (r *row) cells() []string {
	var spread, ratio, goal, verdict string
	if len(r.values) > 1 {
		spread = r.unit(slices.Min(r.values)) + " to " + r.unit(slices.Max(r.values))
	}
	lacksBaseline := r.baseline != nil && len(r.baseline.values) == 0
	if r.baseline != nil && !lacksBaseline {
		ratio = fmt.Sprintf("%.2f×", r.speedUp())
	}
	if r.target != nil && !lacksBaseline {
		if goal, verdict = r.target.text, "MISSED"; r.target.met() {
			verdict = "met"
		}
	}
	return []string{
		r.workload, r.label, r.unit(median(r.values)), spread, ratio, goal, verdict,
		r.callsPer(r.nodes), r.callsPer(r.pods), seconds.ofMedian(r.processor), mebibytes.ofMedian(r.peak), r.dropped.String(),
	}
}

func (r *row) callsPer(n int) string {
	if n == 0 || len(r.calls) == 0 {
		return ""
	}
	return fmt.Sprintf("%.1f", median(r.calls)/float64(n))
}

type table []*row

func (t table) measured() table {
	return slices.DeleteFunc(slices.Clone(t), func(r *row) bool { return len(r.values) == 0 })
}

func (t table) print(out io.Writer) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "WORKLOAD\tWHAT\tMEDIAN\tRANGE\tVS STOCK\tTARGET\t\tCALLS/NODE\tCALLS/POD\tPROCESSOR\tPEAK\tDROPPED WATCHERS")
	for _, r := range t.measured() {
		fmt.Fprintln(w, strings.Join(r.cells(), "\t"))
	}
	return w.Flush()
}

func (t table) brokenPromises() error {
	var errs []error
	for _, r := range t.measured() {
		if r.target != nil && r.target.promise && !r.target.met() {
			errs = append(errs, fmt.Errorf("%s: %s was not %s", r.workload, r.label, r.target.text))
		}
	}
	return errors.Join(errs...)
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// percentile is by nearest rank, so it is always a value that was seen.
func percentile(values []float64, p float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return sorted[int(math.Ceil(p*float64(len(sorted))/100))-1]
}
