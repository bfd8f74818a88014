package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/manifest"
	"github.com/taintkeeper/taintkeeper/internal/preview"
	"github.com/taintkeeper/taintkeeper/internal/screen"
)

// invalidObject is the check for what the API server refuses in a manifest, beyond the rules for one toleration.
const invalidObject audit.Check = "invalid-object"

// load reads the files, names the templates among them, and returns what could not be read as faults.
func (a *app) load(paths []string) (files []*manifest.File, faults []error, err error) {
	files, err = manifest.Load(paths, a.In)
	for _, file := range files {
		if file.Template {
			a.warnf("%s is an unrendered Helm template, and is skipped; pipe helm template into -f -", file.Path)
		}
		faults = append(faults, file.Errors...)
	}
	return files, faults, err
}

func (a *app) auditFiles(ctx context.Context, options auditOptions) (findings []finding, gaps []error, err error) {
	files, gaps, err := a.load(options.paths)
	if err != nil {
		return nil, nil, err
	}
	if len(gaps) == 0 && !slices.ContainsFunc(files, func(f *manifest.File) bool { return len(f.Objects) > 0 || f.Template }) {
		return nil, nil, fmt.Errorf("found no Kubernetes object in %s; check the path, or the command that feeds it", strings.Join(options.paths, ", "))
	}
	var live liveCluster
	if !options.offline {
		var more []error
		live, more = a.readLive(ctx)
		gaps = append(gaps, more...)
		if options.fix && len(more) > 0 && !live.Complete {
			// What looks like a slip beside the files may match one of the cluster's taints exactly.
			a.warnf("nothing is mended, since not all the cluster's taints could be read")
			options.fix = false
		}
	}
	// A file that could not be read may declare the very taint that a toleration is for.
	live.Complete = live.Complete && len(gaps) == 0
	known := manifest.Overlay(live.Cluster, files, a.Now())
	if live.Complete && !known.Complete {
		a.warnf("no toleration is called orphaned, since a template or a faulty object among the files may declare its taint")
	}
	auditor := audit.New(known, a.Now())
	for _, file := range files {
		var inFile []finding
		for _, object := range file.Objects {
			inFile = append(inFile, live.judge(auditor, object)...)
		}
		slices.SortStableFunc(inFile, func(a, b finding) int { return cmp.Compare(a.Line, b.Line) })
		findings = append(findings, inFile...)
	}
	if options.fix {
		var failures []error
		findings, failures = a.fix(findings, options)
		gaps = append(gaps, failures...)
	}
	return findings, gaps, nil
}

// liveCluster is what a cluster adds to an audit of files. It is zero without one.
type liveCluster struct {
	audit.Cluster
	// uids finds a manifest's live workload, under whose UID the ages of its orphans are kept. A name that is in
	// one namespace only is there without the namespace too, which manifests often leave out.
	uids map[audit.Object]types.UID
}

func (a *app) readLive(ctx context.Context) (live liveCluster, gaps []error) {
	err := a.connect()
	if errors.Is(err, errNoCluster) {
		a.errs.Printf(screen.Plain, "No cluster is configured, so no toleration is called orphaned.")
		return live, nil
	}
	var cluster *preview.Cluster
	if err == nil {
		cluster, gaps, err = a.snapshot(ctx)
	}
	if err != nil {
		return live, []error{fmt.Errorf("%s, or pass --offline", a.describe(err))}
	}
	a.errs.Printf(screen.Plain, "Comparing with the taints of the cluster at %s.", a.server)
	live = liveCluster{Cluster: cluster.Cluster, uids: map[audit.Object]types.UID{}}
	if len(live.Ages.Tolerations) == 0 {
		return live, gaps
	}
	err = a.reader.Workloads(ctx, func(w audit.Workload) {
		anywhere := audit.Object{Kind: w.Object.Kind, Name: w.Object.Name}
		if _, twice := live.uids[anywhere]; twice {
			live.uids[anywhere] = ""
		} else {
			live.uids[anywhere] = w.UID
		}
		live.uids[w.Object] = w.UID
	})
	if err != nil {
		gaps = append(gaps, err)
	}
	return live, gaps
}

func (live liveCluster) judge(auditor *audit.Auditor, object *manifest.Object) []finding {
	var findings []finding
	for _, refusal := range append(object.Refusals, object.Unusable()...) {
		findings = append(findings, finding{
			Check: invalidObject, Severity: audit.Error, Object: object.Object, Message: refusal.Error(), Remedy: "correct that field",
			File: object.File.Path, Line: object.Line(manifest.FieldPath(refusal.Field)...),
		})
	}
	workload, isWorkload := audit.WorkloadOf(object.Value)
	if !isWorkload {
		return findings
	}
	// The audit takes a workload with a UID to be valid, so that is settled first.
	found := auditor.Workload(workload)
	if workload.UID = live.uids[workload.Object]; workload.UID != "" && !slices.ContainsFunc(found, func(f audit.Finding) bool { return f.Check == audit.InvalidToleration }) {
		workload.ManagedBy = cmp.Or(workload.ManagedBy, "Git")
		found = auditor.Workload(workload)
	}
	for _, f := range found {
		located := finding{Finding: f, File: object.File.Path, Line: object.Line()}
		if f.Toleration != nil {
			located.Line = object.Line(slices.Concat(workload.Path, []string{"tolerations", strconv.Itoa(*f.Toleration)})...)
		}
		// With a misspelt field in it, the toleration is not what its author meant.
		if f.Fix != nil && f.Fix.Sure && len(object.Refusals) == 0 {
			located.change = &manifest.Change{Object: object, Path: workload.Path, Index: *f.Toleration, Fix: *f.Fix}
			located.Remedy = f.Fix.String()
		}
		findings = append(findings, located)
	}
	return findings
}
