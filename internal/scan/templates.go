package scan

import (
	"context"
	"errors"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/taintkeeper/taintkeeper/internal/audit"
)

// templateKinds are the kinds from which nodes are made. The operator's role must allow listing each.
var templateKinds = []struct {
	group     string
	resources []string
}{
	{"karpenter.sh", []string{"nodepools"}},
	{"cluster.x-k8s.io", []string{"machinedeployments", "machinesets", "machinepools"}},
	{"bootstrap.cluster.x-k8s.io", []string{"kubeadmconfigtemplates"}},
	{"machine.openshift.io", []string{"machinesets"}},
}

// scaleFromZero is where Cluster Autoscaler is told the taints of a pool that has no node, in kubectl's syntax.
const scaleFromZero = "capacity.cluster-autoscaler.kubernetes.io/taints"

// template has the places where those kinds keep taints.
type template struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		Template struct {
			Spec struct {
				Taints            []corev1.Taint `json:"taints"`
				StartupTaints     []corev1.Taint `json:"startupTaints"`
				JoinConfiguration struct {
					NodeRegistration struct {
						Taints []corev1.Taint `json:"taints"`
					} `json:"nodeRegistration"`
				} `json:"joinConfiguration"`
			} `json:"spec"`
		} `json:"template"`
	} `json:"spec"`
}

func (t *template) taints() []corev1.Taint {
	spec := t.Spec.Template.Spec
	taints := slices.Concat(spec.Taints, spec.StartupTaints, spec.JoinConfiguration.NodeRegistration.Taints)
	for written := range strings.SplitSeq(t.Annotations[scaleFromZero], ",") {
		// A malformed entry is kept for its key, which is reason enough to leave tolerations of that key alone.
		rest, effect, _ := strings.Cut(strings.TrimSpace(written), ":")
		if key, value, _ := strings.Cut(rest, "="); key != "" {
			taints = append(taints, corev1.Taint{Key: key, Value: value, Effect: corev1.TaintEffect(effect)})
		}
	}
	return taints
}

// TemplateTaints reads a decoded manifest as a node template. One of any other kind has no taints.
func TemplateTaints(kind schema.GroupVersionKind, manifest map[string]any) ([]corev1.Taint, error) {
	resource, _ := meta.UnsafeGuessKindToResource(kind)
	for _, kinds := range templateKinds {
		if kinds.group == kind.Group && slices.Contains(kinds.resources, resource.Resource) {
			var t template
			err := runtime.DefaultUnstructuredConverter.FromUnstructured(manifest, &t)
			return t.taints(), err
		}
	}
	return nil, nil
}

// Templates returns the node templates that have taints: those of Karpenter, Cluster API and OpenShift, where installed.
// With an error it still returns what it could read.
func (r *Reader) Templates(ctx context.Context) ([]audit.NodeTemplate, error) {
	var all []audit.NodeTemplate
	var failures []error
	for _, kinds := range templateKinds {
		group, err := r.group(ctx, kinds.group)
		failures = append(failures, err)
		for _, resource := range kinds.resources {
			templates, err := list[template](ctx, group, resource)
			failures = append(failures, err)
			for _, t := range templates {
				if taints := t.taints(); len(taints) > 0 {
					all = append(all, audit.NodeTemplate{Object: audit.Object{Kind: t.Kind, Namespace: t.Namespace, Name: t.Name}, Taints: taints})
				}
			}
		}
	}
	return all, errors.Join(failures...)
}
