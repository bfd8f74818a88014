// Chaos makes random edits to a local cluster while it hurts the operator, and has package promises judge the outcome.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/promises"
)

type options struct {
	seed             uint64
	rounds, faults   int
	restartAPIServer bool
	lag              time.Duration
}

func main() {
	var o options
	flag.Uint64Var(&o.seed, "seed", rand.Uint64N(1_000_000), "The first round's seed. Each further round adds one.")
	flag.IntVar(&o.rounds, "rounds", 3, "How many rounds to play.")
	flag.IntVar(&o.faults, "faults", 100, "How many faults must strike in each round.")
	flag.BoolVar(&o.restartAPIServer, "restart-apiserver", true, "Kill the API server once in each round.")
	flag.DurationVar(&o.lag, "lag", promises.DefaultLag, "How late news may reach the operator. Less is stricter, and needs an idle machine.")
	flag.Parse()
	cluster.Main(func(ctx context.Context) error {
		_, err := run(ctx, o, os.Stdout)
		return err
	})
}

// tally counts what really happened. A fault that found nothing to strike is not in it.
type tally struct {
	faults       map[string]int
	kills, edits int
	judged       promises.Verdict
}

func (t *tally) allFaults() (sum int) {
	for _, count := range t.faults {
		sum += count
	}
	return sum
}

// run plays every round, even after one has failed.
func run(ctx context.Context, o options, out io.Writer) (*tally, error) {
	t := &tally{faults: map[string]int{}}
	err := cluster.With(ctx, cluster.Options{}, func(c *cluster.Cluster) error {
		replicas, err := startReplicas(ctx, c)
		if err != nil {
			return err
		}
		var failures []error
		for seed := o.seed; seed < o.seed+uint64(o.rounds) && ctx.Err() == nil; seed++ {
			r := &round{Cluster: c, options: o, replicas: replicas, tally: t, dice: rand.New(rand.NewPCG(seed, 0))}
			r.seed = seed
			outcome := "passed"
			if err := r.play(ctx); err != nil {
				c.KeepLogs()
				outcome, failures = "FAILED", append(failures, fmt.Errorf("seed %d: %w", seed, err))
			}
			fmt.Fprintf(out, "Seed %d %s. So far: %d faults, %d kills.\n", seed, outcome, t.allFaults(), t.kills)
		}
		return errors.Join(append(failures, ctx.Err())...)
	})
	return t, errors.Join(err, t.print(out))
}

func (t *tally) print(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "\nfaults\t%d\n", t.allFaults())
	for _, name := range slices.Sorted(maps.Keys(t.faults)) {
		fmt.Fprintf(table, "  %s\t%d\n", name, t.faults[name])
	}
	fmt.Fprintf(table, "kills of the operator, among them\t%d\nedits\t%d\n", t.kills, t.edits)
	fmt.Fprintf(table, "node writes judged\t%d\nholds begun\t%d\nevictions and deletions judged\t%d\nbreaches\t%d\n",
		t.judged.NodeWrites, t.judged.Begun, t.judged.Removals, len(t.judged.Breaches))
	return table.Flush()
}
