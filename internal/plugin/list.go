package plugin

import (
	"cmp"
	"context"
	"encoding/csv"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/inventory"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/phrase"
	"github.com/taintkeeper/taintkeeper/internal/screen"
)

func (a *app) list() *cobra.Command {
	var o output
	var selector string
	var unowned bool
	cmd := &cobra.Command{
		Use:     "list",
		Aliases: []string{"ls"},
		Short:   "List every taint and cordon: whose, why and for how long",
		Long: `List every taint and cordon, ours or not, grouped across nodes. Those that
nobody is known to answer for come first, as UNOWNED.

Kubernetes records no age for most taints. An age such as 3d+ is the least
that the node's history, or the operator's record, proves.`,
		Example: `  kubectl taintkeeper list
  kubectl taintkeeper list -l pool=gpu -o wide
  kubectl taintkeeper list --unowned -o csv > unowned.csv`,
		Args: expect(0, 0),
		RunE: a.connected(func(ctx context.Context, _ []string) error {
			entries, nodes, err := a.takeInventory(ctx, selector)
			if err != nil {
				return err
			}
			entries = slices.DeleteFunc(entries, func(e inventory.Entry) bool { return unowned && !e.Unowned() })
			switch {
			case o.forPrograms():
				return o.write(a.out, listOf(entries))
			case o.value == formatCSV:
				return a.writeCSV(entries)
			case len(entries) == 0:
				a.errs.Printf(screen.Plain, "Found no such taint or cordon; looked at %s.", phrase.Count(nodes, "node"))
			default:
				a.printInventory(entries, o)
			}
			return nil
		}),
	}
	o.addTo(cmd, formatWide, formatCSV)
	cmd.Flags().StringVarP(&selector, "selector", "l", "", "Only nodes with these labels")
	cmd.Flags().BoolVar(&unowned, "unowned", false, "Only what nobody is known to answer for")
	return cmd
}

func (a *app) takeInventory(ctx context.Context, selector string) (entries []inventory.Entry, nodes int, err error) {
	matcher, err := labels.Parse(selector)
	if err != nil {
		return nil, 0, badSelector(selector)
	}
	cluster, err := a.view(ctx)
	if err != nil {
		return nil, 0, err
	}
	chosen := slices.DeleteFunc(slices.Clone(cluster.Nodes), func(node *ledger.Node) bool { return !matcher.Matches(labels.Set(node.Labels)) })
	return inventory.Of(audit.New(cluster.Cluster, a.Now()), chosen...), len(chosen), nil
}

func (a *app) printInventory(entries []inventory.Entry, o output) {
	now := a.Now()
	table := screen.NewTable(o.columns([]string{"TAINT", "OWNER", "AGE", "LEFT", "NODES", "REASON"}, "LEASE", "WINDOW")...)
	for _, e := range entries {
		style, left, nodes := screen.Plain, "-", o.names(e.Nodes, 2)
		if e.Lease != "" {
			left = timeLeft(e.Until, now, "overdue")
		}
		if e.Unowned() || left == "overdue" {
			style = screen.Red
		}
		table.Add(style, e.Name(), ownerOf(e), ageOf(e, now), left, nodes, e.Reason, e.Lease, e.Window)
	}
	a.out.Table(table)
}

func ownerOf(e inventory.Entry) string {
	if e.Source == audit.SourceExpected {
		return "(expected)"
	}
	return cmp.Or(e.Owner, "UNOWNED")
}

func ageOf(e inventory.Entry, now time.Time) string {
	switch {
	case e.Since.IsZero():
		return "?"
	case e.AtLeast:
		return phrase.Span(now.Sub(e.Since)) + "+"
	}
	return phrase.Span(now.Sub(e.Since))
}

func (a *app) writeCSV(entries []inventory.Entry) error {
	stamp := func(moment time.Time) string {
		if moment.IsZero() {
			return ""
		}
		return moment.UTC().Format(time.RFC3339)
	}
	rows := [][]string{{"taint", "source", "owner", "reason", "lease", "window", "since", "until", "count", "nodes"}}
	for _, e := range entries {
		row := []string{
			e.Name(), string(e.Source), e.Owner, e.Reason, e.Lease, e.Window, stamp(e.Since), stamp(e.Until),
			strconv.Itoa(len(e.Nodes)), strings.Join(e.Nodes, " "),
		}
		for i := range row {
			row[i] = screen.Cell(row[i])
		}
		rows = append(rows, row)
	}
	return csv.NewWriter(a.out.Raw()).WriteAll(rows)
}
