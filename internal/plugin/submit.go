package plugin

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/gitops"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/manifest"
	"github.com/taintkeeper/taintkeeper/internal/phrase"
	"github.com/taintkeeper/taintkeeper/internal/preview"
	"github.com/taintkeeper/taintkeeper/internal/screen"
)

// submit creates the lease, or with --dry-run shows it, and then calls await.
func (a *app) submit(ctx context.Context, r *request, l *v1alpha1.NodeTaintLease, await func(context.Context, *screen.Screen, string) error) error {
	if err := r.fillIn(ctx, a, l); err != nil {
		return err
	}
	if r.dryRun.value == dryRunClient || r.dryRun.value == dryRunServer {
		return a.rehearse(ctx, r, l)
	}
	if err := a.create(ctx, l, r.name == ""); err != nil {
		return err
	}
	if err := a.announce(r, l, "created"); err != nil || !r.wait {
		return err
	}
	progress := a.out
	if r.output.value != "" {
		progress = a.errs
	}
	return a.explainWait(await(ctx, progress, l.Name), "lease", l.Name)
}

// rehearse checks the lease, and prints it fit for Git.
func (a *app) rehearse(ctx context.Context, r *request, l *v1alpha1.NodeTaintLease) error {
	if lease.Parse(l, nil).Disruptive() && l.Spec.Duration != "" && l.Spec.StartTime == nil {
		// Git may create the lease again months from now, and a bare duration would then replay the drain.
		l.Spec.StartTime = v1alpha1.NewTime(a.Now())
	}
	data, err := json.Marshal(withKind(l))
	if err != nil {
		return err
	}
	for _, object := range manifest.Parse("", data).Objects {
		if len(object.Refusals) > 0 {
			return fmt.Errorf("the API server refuses %w", object.Refusals[0])
		}
	}
	if r.dryRun.value == dryRunServer {
		if err := a.create(ctx, l.DeepCopy(), r.name == "", metav1.DryRunAll); err != nil {
			return err
		}
	}
	return a.announce(r, l, "would be created")
}

func (a *app) announce(r *request, l *v1alpha1.NodeTaintLease, outcome string) error {
	switch {
	case r.output.forPrograms():
		return r.output.write(a.out, withKind(l))
	case r.output.value == formatName:
		a.out.Verbatim(screen.Plain, "nodetaintlease."+v1alpha1.GroupVersion.Group+"/"+l.Name)
		return nil
	}
	if l.CreationTimestamp.IsZero() {
		l.CreationTimestamp = metav1.NewTime(a.Now())
	}
	a.out.Printf(screen.Plain, "lease/%s %s: %s on %s, %s", l.Name, outcome,
		strings.Join(preview.Carries(l.Spec.Taints, l.Spec.Cordon), ", "), describeNodes(l.Spec.NodeSelection), a.ending(lease.Parse(l, nil).End))
	return nil
}

func describeNodes(selection v1alpha1.NodeSelection) string {
	if selection.NodeSelector != nil {
		return "nodes with " + metav1.FormatLabelSelector(selection.NodeSelector.LabelSelector())
	}
	return phrase.Some(selection.NodeNames, 5)
}

// create stores the lease. One of the same name that has expired makes way, and with mayRename, one that is about
// something else makes this one take a longer name.
func (a *app) create(ctx context.Context, l *v1alpha1.NodeTaintLease, mayRename bool, dryRun ...string) error {
	if err := a.connect(); err != nil {
		return err
	}
	if err := a.checkNodes(ctx, l.Spec.NodeNames); err != nil {
		return err
	}
	err := a.client.Create(ctx, l, &client.CreateOptions{DryRun: dryRun})
	if apierrors.IsNotFound(err) {
		return errNotInstalled
	}
	if !apierrors.IsAlreadyExists(err) {
		return err
	}
	old := &v1alpha1.NodeTaintLease{}
	if err := a.client.Get(ctx, client.ObjectKeyFromObject(l), old); err != nil {
		return err
	}
	parsed := lease.Parse(old, nil)
	spent := parsed.Expired(a.Now()) && old.Status.Phase == v1alpha1.LeaseExpired && gitops.ManagedBy(old) == "" && old.Labels[v1alpha1.WindowLabel] == ""
	switch {
	case spent:
		unchanged := &metav1.Preconditions{ResourceVersion: &old.ResourceVersion}
		if err := a.client.Delete(ctx, old, &client.DeleteOptions{Preconditions: unchanged, DryRun: dryRun}); err != nil || len(dryRun) > 0 {
			return err
		}
		return a.client.Create(ctx, l)
	case mayRename && fingerprint(old.Spec) != fingerprint(l.Spec):
		l.Name += "-" + fingerprint(l.Spec)
		return a.create(ctx, l, false, dryRun...)
	}
	return fmt.Errorf("lease %s exists already (owner %s, %s); renew it, follow it with status --watch, or give this one another --name",
		old.Name, old.Spec.Owner, a.ending(parsed.End))
}

// checkNodes refuses a name that no node has. A lease would wait for such a node, but here it is most likely a slip.
func (a *app) checkNodes(ctx context.Context, names []string) error {
	if len(names) == 0 {
		return nil
	}
	nodes := &metav1.PartialObjectMetadataList{}
	nodes.SetGroupVersionKind(nodeKind.api)
	var only client.MatchingFields
	if len(names) == 1 {
		only = client.MatchingFields{"metadata.name": names[0]}
	}
	if err := a.client.List(ctx, nodes, only); err != nil {
		return err
	}
	missing := sets.New(names...)
	for _, node := range nodes.Items {
		missing.Delete(node.Name)
	}
	if len(missing) > 0 {
		return a.notFound(ctx, sets.List(missing)[0], []*kind{nodeKind})
	}
	return nil
}
