package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/taintkeeper/taintkeeper/test/cluster"
)

// stage is what a chapter tells its story with.
type stage struct {
	*cluster.Cluster
	// plugin is the path of the kubectl plugin, once it is built.
	plugin string
	// zero is the moment that the timeline counts from.
	zero time.Time
}

// say prints a paragraph.
func (s *stage) say(format string, args ...any) { fmt.Printf("\n"+format+"\n", args...) }

// note prints a line of the timeline.
func (s *stage) note(at time.Time, format string, args ...any) {
	fmt.Printf("  %5.1fs  %s\n", at.Sub(s.zero).Seconds(), fmt.Sprintf(format, args...))
}

// show runs kubectl, and prints the command and its output. No argument may hold a space.
func (s *stage) show(ctx context.Context, command string) error {
	out, err := s.Kubectl(ctx, strings.Fields(command)...)
	printCommand("kubectl "+command, out)
	return err
}

// ask runs the plugin, prints the command and its output, and fails unless that holds each of the answers.
func (s *stage) ask(ctx context.Context, command string, answers ...string) (err error) {
	if s.plugin == "" {
		if s.plugin, err = cluster.BuildPlugin(ctx); err != nil {
			return err
		}
	}
	out, err := s.Command(ctx, s.plugin, strings.Fields(command)...).CombinedOutput()
	printCommand("kubectl taintkeeper "+command, string(out))
	for _, answer := range answers {
		if err == nil && !strings.Contains(string(out), answer) {
			err = fmt.Errorf("it does not say %q", answer)
		}
	}
	if err != nil {
		return fmt.Errorf("kubectl taintkeeper %s: %w", command, err)
	}
	return nil
}

// apply shows a manifest, applies it, and starts the timeline.
func (s *stage) apply(ctx context.Context, manifest string) error {
	s.zero = time.Now()
	// Validating on the client takes longer than all the rest, and would skew the timeline.
	out, err := s.KubectlWithInput(ctx, manifest, "apply", "--validate=false", "-f", "-")
	printCommand("kubectl apply -f - <<EOF", manifest+"EOF\n"+out)
	fmt.Println()
	return err
}

func printCommand(command, output string) {
	fmt.Printf("\n  $ %s\n", command)
	for line := range strings.Lines(output) {
		fmt.Print("  ", line)
	}
}

// inOrder runs the steps of a story until one fails.
func inOrder(ctx context.Context, steps ...func(context.Context) error) error {
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}
