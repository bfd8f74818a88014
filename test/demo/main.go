// Demo shows the operator at work on the local cluster, and exits with status 1 if anything that it tells does not happen.
package main

import (
	"context"
	"flag"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

// A chapter is one story, in a file of its own. It begins on a cluster with no nodes, and returns an error
// unless it saw everything that it told.
type chapter struct {
	name  string
	title string
	tell  func(context.Context, *stage) error
}

var chapters = []chapter{
	leaseChapter,
	pluginChapter,
	cleanupChapter,
	rollChapter,
}

const chapterTimeout = 5 * time.Minute

func main() {
	only := flag.String("only", "", "Tell only the chapters whose names match this regular expression.")
	flag.Parse()
	cluster.Main(func(ctx context.Context) error {
		filter, err := regexp.Compile(*only)
		if err != nil {
			return fmt.Errorf("-only: %w", err)
		}
		chosen := slices.DeleteFunc(chapters, func(c chapter) bool { return !filter.MatchString(c.name) })
		if len(chosen) == 0 {
			return fmt.Errorf("-only: no chapter matches %q", *only)
		}
		fmt.Println("Starting etcd, the API server, the controller manager, the scheduler, simulated kubelets and the operator.")
		return cluster.With(ctx, cluster.Options{}, func(c *cluster.Cluster) error { return tellAll(ctx, c, chosen) })
	})
}

func tellAll(ctx context.Context, c *cluster.Cluster, chosen []chapter) error {
	if _, err := c.StartOperator(ctx, cluster.OperatorOptions{}); err != nil {
		return err
	}
	for _, chapter := range chosen {
		if err := chapter.run(ctx, &stage{Cluster: c}); err != nil {
			return fmt.Errorf("%s: %w", chapter.title, err)
		}
	}
	fmt.Println("\nEverything above happened. To try it yourself, run: make cluster")
	return nil
}

func (c chapter) run(ctx context.Context, s *stage) error {
	ctx, cancel := context.WithTimeout(ctx, chapterTimeout)
	defer cancel()
	if err := fixture.Reset(ctx, s.Client); err != nil {
		return err
	}
	fmt.Printf("\n== %s ==\n", c.title)
	return c.tell(ctx, s)
}
