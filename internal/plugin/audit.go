package plugin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/manifest"
	"github.com/taintkeeper/taintkeeper/internal/phrase"
	"github.com/taintkeeper/taintkeeper/internal/screen"
)

// fewFindings is how many findings of each check are listed for a cluster without -o wide.
const fewFindings = 10

var severities = []audit.Severity{audit.Error, audit.Warning, audit.Info}

// finding is one of the audit's, with its place if it is in a file.
type finding struct {
	audit.Finding
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`

	// change is nil unless --fix can mend it.
	change *manifest.Change
}

type auditOptions struct {
	output                    output
	paths                     []string
	failOn                    choice
	offline, fix, dryRun, yes bool
}

func (a *app) audit() *cobra.Command {
	options := auditOptions{failOn: choice{value: string(audit.Warning)}}
	cmd := &cobra.Command{
		Use:   "audit [-f PATH [--fix]]",
		Short: "Find stale taints and mistaken tolerations, in a cluster or files",
		Long: `Find stale taints, and tolerations that are orphaned, misspelt or too wide. On a
cluster it covers every namespace, unless you pass -n.

With -f it checks manifests instead, and also finds taints, tolerations and
Taintkeeper objects that the API server would refuse. The known taints are those
of the nodes, node pools, leases, windows and policies in the files, and of the
cluster if one is configured. No toleration is called orphaned without a
cluster, or beside a file that may declare taints and cannot be read.
Unrendered Helm templates are named and skipped. A file may have 64 MiB.

--fix removes orphans and mends sure near misses, and changes no other line. It
shows a diff first, and on a terminal it asks. It writes nothing if the
cluster's taints cannot all be read.`,
		Example: `  kubectl taintkeeper audit

  # Check a GitOps repository in CI
  kubectl taintkeeper audit -f apps/ --offline
  helm template ./chart | kubectl taintkeeper audit -f -

  # Mend it, by the taints of the cluster that it is for
  kubectl taintkeeper audit -f apps/ --fix --context prod`,
		Args: expect(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := options.check(); err != nil {
				return err
			}
			gather := a.auditCluster
			if len(options.paths) > 0 {
				gather = func(ctx context.Context) ([]finding, []error, error) { return a.auditFiles(ctx, options) }
			}
			findings, gaps, err := gather(cmd.Context())
			if err != nil {
				return err
			}
			return a.conclude(findings, gaps, options)
		},
	}
	addFilesFlag(cmd, &options.paths)
	options.output.addTo(cmd, formatWide)
	options.failOn.addTo(cmd, "fail-on", "", "Exit with 1 for findings this grave", string(audit.Error), string(audit.Warning), string(audit.Info), "never")
	cmd.Flags().BoolVar(&options.offline, "offline", false, "With -f, do not ask the cluster for its taints")
	cmd.Flags().BoolVar(&options.fix, "fix", false, "With -f, mend the files in place")
	cmd.Flags().BoolVar(&options.dryRun, "dry-run", false, "With --fix, only show the diff")
	cmd.Flags().BoolVarP(&options.yes, "yes", "y", false, "With --fix, do not ask")
	return cmd
}

func (o auditOptions) check() error {
	switch {
	case len(o.paths) == 0 && (o.fix || o.offline):
		return errors.New("--fix and --offline are for manifests; pass -f, or let a TaintPolicy clean up the cluster")
	case o.fix && slices.Contains(o.paths, manifest.Stdin) && !o.dryRun:
		return errors.New("--fix cannot write to standard input; pass the file itself, or add --dry-run for the diff")
	}
	return nil
}

func (a *app) auditCluster(ctx context.Context) (findings []finding, gaps []error, err error) {
	if err := a.connect(); err != nil {
		return nil, nil, err
	}
	a.reader.OnlyNamespace = *a.flags.Namespace
	cluster, gaps, err := a.snapshot(ctx)
	if err != nil {
		return nil, nil, err
	}
	err = a.reader.Audit(ctx, audit.New(cluster.Cluster, a.Now()), func(found ...audit.Finding) {
		for _, f := range found {
			findings = append(findings, finding{Finding: f})
		}
	})
	if err != nil {
		gaps = append(gaps, err)
	}
	slices.SortFunc(findings, func(a, b finding) int { return audit.Compare(a.Finding, b.Finding) })
	return findings, gaps, nil
}

// conclude prints the findings, and decides the exit code. An audit that is incomplete never passes.
func (a *app) conclude(findings []finding, gaps []error, options auditOptions) error {
	if options.output.forPrograms() {
		if err := options.output.write(a.out, listOf(findings)); err != nil {
			return err
		}
	} else {
		a.printFindings(findings, options.output)
	}
	if err := a.partly(gaps, "the audit is incomplete"); err != nil {
		return err
	}
	threshold := slices.Index(severities, audit.Severity(options.failOn.value))
	if slices.ContainsFunc(findings, func(f finding) bool { return slices.Index(severities, f.Severity) <= threshold }) {
		return answerNof("%s", summarise(findings))
	}
	a.errs.Printf(screen.Green, "%s", summarise(findings))
	return nil
}

func (a *app) printFindings(findings []finding, o output) {
	styles := map[audit.Severity]screen.Style{audit.Error: screen.Red, audit.Warning: screen.Yellow}
	listed := map[audit.Check]int{}
	for i, f := range findings {
		listed[f.Check]++
		if n := listed[f.Check]; n > fewFindings && f.File == "" && !o.wide() {
			if i+1 == len(findings) || findings[i+1].Check != f.Check {
				a.out.Printf(screen.Plain, "-o wide shows %d more of %s.", n-fewFindings, f.Check)
			}
			continue
		}
		place, message := "", f.Message
		if f.File != "" {
			place = fmt.Sprintf("%s:%d: ", f.File, f.Line)
		}
		if !f.Since.IsZero() && a.Now().Sub(f.Since) >= time.Minute {
			message += " (for at least " + phrase.Span(a.Now().Sub(f.Since)) + ")"
		}
		a.out.Printf(styles[f.Severity], "%s%s: %s", place, f.Severity, f.Object)
		a.out.Hang(screen.Plain, "  ", fmt.Sprintf("%s [%s]", message, f.Check))
		a.out.Hang(screen.Plain, "  fix: ", f.Remedy)
		if !f.RemovalTime.IsZero() {
			a.out.Hang(screen.Plain, "  ", "a clean-up rule removes it from "+phrase.Moment(f.RemovalTime, a.Now()))
		}
	}
}

func summarise(findings []finding) string {
	counts, mendable := map[audit.Severity]int{}, 0
	for _, f := range findings {
		counts[f.Severity]++
		if f.change != nil {
			mendable++
		}
	}
	var parts []string
	for i, noun := range []string{"error", "warning", "note"} {
		if n := counts[severities[i]]; n > 0 {
			parts = append(parts, phrase.Count(n, noun))
		}
	}
	switch {
	case len(parts) == 0:
		return "No findings."
	case mendable > 0:
		return fmt.Sprintf("%s; --fix can mend %d.", strings.Join(parts, ", "), mendable)
	}
	return strings.Join(parts, ", ") + "."
}
