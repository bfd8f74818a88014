package manifest

import (
	"maps"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
)

// Overlay adds to a cluster, which may be empty, what the files declare. It takes nothing away: a taint that either
// knows of is known.
func Overlay(cluster audit.Cluster, files []*File, now time.Time) audit.Cluster {
	namespaces := map[string]labels.Set{}
	maps.Copy(namespaces, cluster.Namespaces)
	cluster.Namespaces = namespaces
	for _, file := range files {
		cluster.Complete = cluster.Complete && !file.hidesTaints
		for _, object := range file.Objects {
			// An object that would be refused may be meant to declare the very taint that a toleration is for.
			cluster.Complete = cluster.Complete && (len(object.Refusals) == 0 || !object.declaresTaints)
			add(&cluster, object, now)
		}
	}
	return cluster
}

func add(cluster *audit.Cluster, object *Object, now time.Time) {
	if len(object.poolTaints) > 0 {
		cluster.Templates = append(cluster.Templates, audit.NodeTemplate{Object: object.Object, Taints: object.poolTaints})
	}
	switch o := object.Value.(type) {
	case *corev1.Node:
		cluster.Nodes = append(cluster.Nodes, ledger.Read(o))
	case *corev1.Namespace:
		cluster.Namespaces[o.Name] = labels.Merge(labels.Merge(cluster.Namespaces[o.Name], o.Labels), labels.Set{corev1.LabelMetadataName: o.Name})
	case *v1alpha1.NodeTaintLease:
		o.CreationTimestamp = metav1.NewTime(now)
		cluster.Leases = append(cluster.Leases, lease.Parse(o, nil))
	case *v1alpha1.MaintenanceWindow:
		cluster.Windows = append(cluster.Windows, *o)
	case *v1alpha1.TolerationPolicy:
		cluster.TolerationPolicies = append(cluster.TolerationPolicies, *o)
	case *v1alpha1.TaintPolicy:
		policy := o.DeepCopy()
		if cluster.Policy != nil {
			policy.Spec.ExpectedTaints = append(policy.Spec.ExpectedTaints, cluster.Policy.Spec.ExpectedTaints...)
		}
		cluster.Policy = policy
	}
}
