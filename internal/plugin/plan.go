package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/manifest"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
	"github.com/taintkeeper/taintkeeper/internal/preview"
)

// planOrder previews what sets the limits before what must keep to them.
var planOrder = []string{"TaintPolicy", "NodeTaintLease", "MaintenanceWindow", "TolerationPolicy"}

func (a *app) plan() *cobra.Command {
	var o output
	var paths []string
	var strict bool
	cmd := &cobra.Command{
		Use:   "plan -f PATH",
		Short: "Preview a lease, a window or a policy, and write nothing",
		Long: `Preview what applying leases, windows and policies would do: which nodes they
take and in what order, which pods go and when, which stay, what would block,
which pods would have no node left, and which limits would be crossed.

It runs the operator's own decisions on the cluster as it is now, and needs only
the right to read. It does not know whether the other nodes have room for the
pods, or what an eviction webhook would say.`,
		Example: `  kubectl taintkeeper plan -f patch-workers.yaml

  # Preview a drain before you run it
  kubectl taintkeeper drain worker-3 --for 4h --reason NVMe --dry-run -o yaml |
    kubectl taintkeeper plan -f -`,
		Args: expect(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			reports, err := a.preview(cmd.Context(), paths)
			if err != nil {
				return err
			}
			if o.forPrograms() {
				err = o.write(a.out, listOf(reports))
			} else {
				a.printReports(reports, o)
			}
			if err == nil && strict && slices.ContainsFunc(reports, func(r preview.Report) bool { return !r.Clear() }) {
				return answerNof("Something stands in the way.")
			}
			return err
		},
	}
	addFilesFlag(cmd, &paths)
	o.addTo(cmd, formatWide)
	cmd.Flags().BoolVar(&strict, "strict", false, "Exit with 1 if anything would block, be held back or have no node left")
	return cmd
}

func addFilesFlag(cmd *cobra.Command, paths *[]string) {
	cmd.Flags().StringArrayVarP(paths, "filename", "f", nil, "A file, a folder with all under it, or - for standard input; can be repeated")
}

// planned reads our objects from the files. Any fault ends the preview, which would be of something else without them.
func (a *app) planned(paths []string) ([]*manifest.Object, error) {
	if len(paths) == 0 {
		return nil, errors.New("no manifest is given; pass -f with a file, a folder, or - for standard input")
	}
	files, faults, err := a.load(paths)
	var objects []*manifest.Object
	for _, file := range files {
		for _, object := range file.Objects {
			if !slices.Contains(planOrder, object.Kind) {
				continue
			}
			for _, refusal := range object.Refusals {
				faults = append(faults, fmt.Errorf("%s:%d: the API server refuses %s: %w", file.Path, object.Line(manifest.FieldPath(refusal.Field)...), object, refusal))
			}
			if object.Value != nil {
				objects = append(objects, object)
			}
		}
	}
	if err = cmp.Or(err, a.partly(faults, "nothing was previewed")); err == nil && len(objects) == 0 {
		err = errors.New("the input has no NodeTaintLease, MaintenanceWindow, TaintPolicy or TolerationPolicy; for workloads, use audit -f")
	}
	slices.SortStableFunc(objects, func(a, b *manifest.Object) int {
		return slices.Index(planOrder, a.Kind) - slices.Index(planOrder, b.Kind)
	})
	return objects, err
}

func (a *app) preview(ctx context.Context, paths []string) ([]preview.Report, error) {
	objects, err := a.planned(paths)
	if err = cmp.Or(err, a.connect()); err != nil {
		return nil, err
	}
	cluster, err := a.fullView(ctx)
	if err != nil {
		return nil, err
	}
	if err := a.readPods(ctx, cluster, emptied(cluster, objects)); err != nil {
		return nil, err
	}
	var reports []preview.Report
	var policies []*v1alpha1.TolerationPolicy
	for _, object := range objects {
		switch o := object.Value.(type) {
		case *v1alpha1.TaintPolicy:
			var workloads []audit.Workload
			err = a.reader.Workloads(ctx, func(w audit.Workload) { workloads = append(workloads, w) })
			reports = append(reports, cluster.TaintPolicy(o, workloads, a.Now()))
		case *v1alpha1.NodeTaintLease:
			reports = append(reports, cluster.Lease(o, a.Now()))
		case *v1alpha1.MaintenanceWindow:
			err = a.readCronJob(ctx, cluster, o.Spec.Work.CronJobName)
			reports = append(reports, cluster.Window(o, a.Now()))
		case *v1alpha1.TolerationPolicy:
			policies = append(policies, o)
		}
		if err != nil {
			return nil, err
		}
	}
	pools, err := a.previewPools(ctx, cluster, policies)
	return append(reports, pools...), err
}

// emptied names the nodes from which the objects would evict.
func emptied(cluster *preview.Cluster, objects []*manifest.Object) sets.Set[string] {
	names := sets.New[string]()
	for _, object := range objects {
		var selection nodes.Selection
		switch o := object.Value.(type) {
		case *v1alpha1.NodeTaintLease:
			if l := lease.Parse(o, nil); l.Evicts() {
				selection = l.Nodes
			}
		case *v1alpha1.MaintenanceWindow:
			selection, _ = nodes.Select(o.Spec.NodeSelection) // The preview reports a bad selector.
		}
		for _, node := range cluster.Nodes {
			if selection.Matches(node.Node) {
				names.Insert(node.Name)
			}
		}
	}
	return names
}

// previewPools reads the cluster's pods once, however many policies there are.
func (a *app) previewPools(ctx context.Context, cluster *preview.Cluster, policies []*v1alpha1.TolerationPolicy) ([]preview.Report, error) {
	if len(policies) == 0 {
		return nil, nil
	}
	var daemonSets appsv1.DaemonSetList
	if err := a.client.List(ctx, &daemonSets); err != nil {
		return nil, err
	}
	pools := make([]*preview.Pool, len(policies))
	for i, policy := range policies {
		pools[i] = cluster.TolerationPolicy(policy, daemonSets.Items, a.Now())
	}
	err := a.reader.Pods(ctx, func(pod *corev1.Pod) {
		for _, pool := range pools {
			pool.See(pod)
		}
	})
	reports := make([]preview.Report, len(pools))
	for i, pool := range pools {
		reports[i] = pool.Report()
	}
	return reports, err
}

func (a *app) readCronJob(ctx context.Context, cluster *preview.Cluster, name string) error {
	if name == "" {
		return nil
	}
	cronJob := &batchv1.CronJob{}
	err := a.client.Get(ctx, client.ObjectKey{Namespace: a.home.WorkNamespace, Name: name}, cronJob)
	if err == nil {
		cluster.CronJobs = map[string]*batchv1.CronJob{name: cronJob}
	}
	return client.IgnoreNotFound(err)
}
