package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/inventory"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
)

func (a *app) adopt() *cobra.Command {
	r := &request{timeout: time.Minute}
	cmd := &cobra.Command{
		Use:   "adopt [NODE... | -l SELECTOR] [TAINT...]",
		Short: "Give an owner and an end to taints that are there already",
		Long: `Create a lease that takes over taints, or with --cordon a cordon, so that they
go when the lease ends. With no node, it takes every node that has them. With
no taint, it takes whatever has no owner on those nodes.`,
		Example: `  # Answer for whatever has no owner on a node, and remove it in a day
  kubectl taintkeeper adopt worker-3 --for 1d --reason "Left from INC-4211"

  # Record whose pool this is
  kubectl taintkeeper adopt dedicated=gpu:NoSchedule --permanent \
    --owner ml-platform --reason "GPUs are for training"`,
		ValidArgsFunction: a.complete(nodeKind),
		RunE: func(cmd *cobra.Command, args []string) error {
			l, err := r.draft(args, a.Now())
			if err != nil {
				return err
			}
			l.Spec.AdoptionPolicy = v1alpha1.AdoptIfPresent
			if err := a.findAdoptees(cmd.Context(), &l.Spec); err != nil {
				return err
			}
			return a.submit(cmd.Context(), r, l, a.awaitHeld(r.timeout))
		},
	}
	r.addTo(cmd)
	return cmd
}

// findAdoptees fills in the nodes or the taints, and checks that the lease would put nothing new on a node.
func (a *app) findAdoptees(ctx context.Context, spec *v1alpha1.NodeTaintLeaseSpec) error {
	hasNodes, hasTaints := len(spec.NodeNames) > 0 || spec.NodeSelector != nil, len(spec.Taints) > 0 || spec.Cordon
	if !hasNodes && !hasTaints {
		return errors.New("nothing to adopt is given; name nodes or taints, as kubectl taintkeeper list shows them")
	}
	if err := a.connect(); err != nil {
		return err
	}
	cluster, err := a.fullView(ctx)
	if err != nil {
		return err
	}
	if !hasNodes {
		for _, node := range cluster.Nodes {
			if lacks(node, spec) == "" {
				spec.NodeNames = append(spec.NodeNames, node.Name)
			}
		}
	}
	selection, err := nodes.Select(spec.NodeSelection)
	if err = cmp.Or(err, a.checkNodes(ctx, spec.NodeNames)); err != nil {
		return err
	}
	chosen := slices.DeleteFunc(slices.Clone(cluster.Nodes), func(node *ledger.Node) bool { return !selection.Matches(node.Node) })
	entries := inventory.Of(audit.New(cluster.Cluster, a.Now()), chosen...)
	if !hasTaints {
		takeUnowned(spec, entries)
	}
	if len(chosen) == 0 || (len(spec.Taints) == 0 && !spec.Cordon) {
		return errors.New("found nothing like that to adopt; kubectl taintkeeper list shows what there is")
	}
	for _, node := range chosen {
		if what := lacks(node, spec); what != "" {
			return fmt.Errorf("node %s lacks %s, and would get it; leave the node out, name only taints that all have, or use add", node.Name, what)
		}
		a.warnIfManaged("node", node, "may put the taints back when the lease ends")
	}
	a.warnOfKeepers(spec, entries)
	return nil
}

func takeUnowned(spec *v1alpha1.NodeTaintLeaseSpec, entries []inventory.Entry) {
	for _, entry := range entries {
		switch {
		case !entry.Unowned():
		case entry.Cordon:
			spec.Cordon = true
		default:
			spec.Taints = append(spec.Taints, v1alpha1.NewTaint(entry.Taint))
		}
	}
}

func (a *app) warnOfKeepers(spec *v1alpha1.NodeTaintLeaseSpec, entries []inventory.Entry) {
	for _, entry := range entries {
		switch {
		case !slices.Contains(spec.Taints, v1alpha1.NewTaint(entry.Taint)) && (!entry.Cordon || !spec.Cordon):
		case entry.Lease != "":
			a.warnf("lease %s holds %s too, and it stays until both have ended", entry.Lease, entry.Name())
		case entry.Source == audit.SourceSystem && !spec.Permanent:
			a.warnf("%s sets %s, and may put it back when the lease ends", entry.Owner, entry.Name())
		}
	}
}

// lacks names the first thing in the spec that the node does not have.
func lacks(node *ledger.Node, spec *v1alpha1.NodeTaintLeaseSpec) string {
	for _, t := range spec.Taints {
		if !node.Carries(t) {
			return t.String()
		}
	}
	if spec.Cordon && !node.Spec.Unschedulable {
		return "a cordon"
	}
	return ""
}
