// Bench measures the operator on the local cluster. Each workload runs beside what stock Kubernetes offers,
// and beside a floor: a bare client that makes only the calls that the job needs, as soon as it may.
//
// A missed speed or memory target is reported in the table. A broken promise, such as a pod that leaves early,
// also ends the run with status 1.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/taintkeeper/taintkeeper/test/cluster"
)

// A workload is one benchmark, in a file of its own.
type workload struct {
	name string
	// onRequest keeps a workload out of the run unless -only names it.
	onRequest bool
	// controllerManagerArgs are empty for stock settings.
	controllerManagerArgs []string
	run                   func(context.Context, *bench) error
}

var workloads = []workload{
	{name: "budget", run: runBudget},
	{name: "roll", run: runRoll},
	{name: "evict", run: runEvict},
	{name: "taint", run: runTaint},
	{name: "react", run: runReact},
	{name: "deadline", run: runDeadline},
	{name: "expiry", run: runExpiry},
	{name: "admit", run: runAdmit},
	{name: "large", run: largeCluster{nodes: 1000, emptied: 1, limitMiB: 64}.run},
	{name: "largest", onRequest: true, run: largeCluster{nodes: 5000, emptied: 50, limitMiB: 128, startSeconds: 5}.run},
	{name: "many-leases", onRequest: true, run: manyLeases.run},
	{name: "found-leases", onRequest: true, run: foundLeases.run},
	{name: "busy-nodes", onRequest: true, run: busyNodes.run},
	{name: "one-budget", onRequest: true, run: oneBudget.run},
	{name: "tight-budget", onRequest: true, run: tightBudget.run},
	// At its stock 20 requests a second, the controller manager would spend minutes on the budgets before each turn.
	{name: "many-budgets", onRequest: true, run: manyBudgets.run, controllerManagerArgs: []string{"--kube-api-qps=1000"}},
	{name: "wide-drain", onRequest: true, run: wideDrain.run},
	{name: "many-windows", onRequest: true, run: manyWindows.run},
	{name: "large-roll", onRequest: true, run: largeRoll.run},
}

// bench is the settings of a run, and its results so far.
type bench struct {
	runs       int
	scale      float64
	noStock    bool
	noFloor    bool
	profileDir string

	// workload is the one that is running.
	workload workload
	table    table
}

func main() {
	b := &bench{}
	only := flag.String("only", "", "The workloads to run, with commas: "+strings.Join(names(workloads), ", ")+". By default, those before largest.")
	flag.IntVar(&b.runs, "runs", 3, "How many times to measure. The table gives the median.")
	flag.Float64Var(&b.scale, "scale", 1, "Multiplies the numbers of nodes, pods and samples. The targets are meant for 1.")
	flag.BoolVar(&b.noStock, "no-stock", false, "Leave out the stock baselines, which take the longest.")
	flag.BoolVar(&b.noFloor, "no-floor", false, "Leave out the floors.")
	flag.StringVar(&b.profileDir, "profile", "", "Write profiles of the operator and the API server to this folder. It slows both.")
	flag.Parse()
	cluster.Main(func(ctx context.Context) error {
		chosen, err := choose(*only)
		if err != nil {
			return err
		}
		if b.runs < 1 || !(b.scale > 0) {
			return errors.New("-runs and -scale must be above zero")
		}
		return b.run(ctx, chosen)
	})
}

func choose(only string) ([]workload, error) {
	if only == "" {
		return slices.DeleteFunc(slices.Clone(workloads), func(w workload) bool { return w.onRequest }), nil
	}
	var chosen []workload
	for name := range strings.SplitSeq(strings.ToLower(only), ",") {
		i := slices.Index(names(workloads), name)
		if i < 0 {
			return nil, fmt.Errorf("-only: %q is not one of %s", name, strings.Join(names(workloads), ", "))
		}
		chosen = append(chosen, workloads[i])
	}
	return chosen, nil
}

func names(of []workload) []string {
	list := make([]string, len(of))
	for i, w := range of {
		list[i] = w.name
	}
	return list
}

// run goes on after a workload fails, so that one fault does not cost the other results.
func (b *bench) run(ctx context.Context, chosen []workload) error {
	var errs []error
	for _, w := range chosen {
		b.workload = w
		if err := w.run(ctx, b); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", w.name, err))
		}
		if ctx.Err() != nil {
			break
		}
	}
	fmt.Printf("\n%s/%s, %d cores, scale %g, runs %d\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), b.scale, b.runs)
	return errors.Join(append(errs, b.table.print(os.Stdout), b.table.brokenPromises())...)
}

// size scales a count, to no less than one.
func (b *bench) size(n int) int { return max(1, int(math.Round(float64(n)*b.scale))) }

// row adds a line to the table, for the workload that is running.
func (b *bench) row(label string, unit unit) *row {
	r := &row{workload: b.workload.name, label: label, unit: unit, dropped: drops{}}
	b.table = append(b.table, r)
	return r
}
