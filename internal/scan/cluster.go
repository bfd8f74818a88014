package scan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/ages"
	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
)

// Snapshot is a cluster as it was just read.
type Snapshot struct {
	audit.Cluster
	// Gaps says what could not be read. If that could hold a taint, Complete is false and nothing is called orphaned.
	Gaps []error
	// OwnErr is the gap, if any, in our own kinds.
	OwnErr error
}

// Cluster reads all that the audit needs besides workloads and pods. It fails only if the nodes cannot be read.
// A taint that no operator has recorded is given the least age that its node's managed fields prove.
func (r *Reader) Cluster(ctx context.Context) (Snapshot, error) {
	s := Snapshot{OwnNamespaces: []string{r.namespace, r.workNamespace}}
	var (
		writes                                             []ages.Write
		nodesErr, ownErr, templatesErr, labelsErr, agesErr error
		reads                                              sync.WaitGroup
	)
	reads.Go(func() {
		nodesErr = r.Nodes(ctx, func(node *ledger.Node, last ages.Write) {
			s.Nodes, writes = append(s.Nodes, node), append(writes, last)
		})
	})
	reads.Go(func() { ownErr = r.OwnKinds(ctx, &s.Cluster) })
	reads.Go(func() { s.Templates, templatesErr = r.Templates(ctx) })
	reads.Go(func() { s.Namespaces, labelsErr = r.namespaces(ctx) })
	reads.Go(func() { s.Ages, agesErr = r.Ages(ctx) })
	reads.Wait()
	if nodesErr != nil {
		return Snapshot{}, nodesErr
	}
	for i, node := range s.Nodes {
		s.Ages.Resume(node, writes[i], s.Ages.Saved)
	}
	s.OwnErr = ownErr
	s.Complete = ownErr == nil && templatesErr == nil
	s.Gaps = slices.DeleteFunc([]error{ownErr, templatesErr, labelsErr, agesErr}, func(err error) bool { return err == nil })
	return s, nil
}

// Nodes passes on each node, trimmed, with the last write to its taints.
func (r *Reader) Nodes(ctx context.Context, visit func(*ledger.Node, ages.Write)) error {
	all := resource(r.typed.CoreV1().RESTClient(), "nodes", "")
	_, err := all.each(ctx, func(object runtime.Object) {
		node := object.(*corev1.Node)
		visit(ledger.Read(nodes.Trim(node)), ages.LastWrite(node.ManagedFields))
	})
	return err
}

// Node reads one node, trimmed, with the last write to its taints.
func (r *Reader) Node(ctx context.Context, name string) (*ledger.Node, ages.Write, error) {
	node, err := r.typed.CoreV1().Nodes().Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, ages.Write{}, fmt.Errorf("reading node %s: %w", name, err)
	}
	return ledger.Read(nodes.Trim(node)), ages.LastWrite(node.ManagedFields), nil
}

// Ages reads what the operator has recorded. Where it never ran, the record is empty.
func (r *Reader) Ages(ctx context.Context) (ages.Record, error) {
	stored, err := r.typed.CoreV1().ConfigMaps(r.namespace).Get(ctx, ages.ConfigMapName, metav1.GetOptions{})
	var record ages.Record
	if err == nil {
		record, err = ages.Decode(stored)
		record.ResourceVersion = stored.ResourceVersion
	}
	if err != nil && !apierrors.IsNotFound(err) {
		return record, fmt.Errorf("reading the ages in ConfigMap %s/%s: %w", r.namespace, ages.ConfigMapName, err)
	}
	return record, nil
}

func (r *Reader) namespaces(ctx context.Context) (map[string]labels.Set, error) {
	all := map[string]labels.Set{}
	_, err := r.NamespaceResource().each(ctx, func(object runtime.Object) {
		namespace := object.(*corev1.Namespace)
		all[namespace.Name] = namespace.Labels
	})
	return all, err
}

// OwnKinds fills in the TaintPolicy, leases, windows and TolerationPolicies. A kind without its CRD has no objects.
func (r *Reader) OwnKinds(ctx context.Context, into *audit.Cluster) error {
	group, err := r.group(ctx, v1alpha1.GroupVersion.Group)
	if err != nil {
		return err
	}
	policies, policiesErr := list[v1alpha1.TaintPolicy](ctx, group, "taintpolicies")
	if len(policies) > 0 {
		into.Policy = &policies[0]
	}
	leases, leasesErr := list[v1alpha1.NodeTaintLease](ctx, group, "nodetaintleases")
	for i := range leases {
		into.Leases = append(into.Leases, lease.Parse(&leases[i], into.Policy))
	}
	var windowsErr, tolerationsErr error
	into.Windows, windowsErr = list[v1alpha1.MaintenanceWindow](ctx, group, "maintenancewindows")
	into.TolerationPolicies, tolerationsErr = list[v1alpha1.TolerationPolicy](ctx, group, "tolerationpolicies")
	return errors.Join(policiesErr, leasesErr, windowsErr, tolerationsErr)
}
