package manifest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/schedule"
	"github.com/taintkeeper/taintkeeper/internal/taint"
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

// Unusable finds what a schema cannot: a schedule that the operator could not act on.
func (o *Object) Unusable() []Refusal {
	window, isWindow := o.Value.(*v1alpha1.MaintenanceWindow)
	if !isWindow {
		return nil
	}
	if _, err := schedule.Parse(window.Spec.Schedule, nil); err != nil {
		field, message, _ := strings.Cut(err.Error(), ": ")
		return []Refusal{{Field: field, Message: message}}
	}
	return nil
}

// validateNode finds the taints of a node that the API server would refuse.
func validateNode(node *corev1.Node) (refusals []Refusal) {
	for i, t := range node.Spec.Taints {
		refuse := func(field, message string) {
			refusals = append(refusals, Refusal{Field: fmt.Sprintf("spec.taints[%d].%s", i, field), Message: message})
		}
		for _, message := range content.IsLabelKey(t.Key) {
			refuse("key", message)
		}
		for _, message := range content.IsLabelValue(t.Value) {
			refuse("value", message)
		}
		if !slices.Contains(taint.Effects, t.Effect) {
			refuse("effect", fmt.Sprintf("%q is not an effect; write NoSchedule, PreferNoSchedule or NoExecute", t.Effect))
		}
		if _, twice := taint.Find(node.Spec.Taints[:i], t); twice {
			refuse("key", "a node has one taint for each key and effect")
		}
	}
	return refusals
}
