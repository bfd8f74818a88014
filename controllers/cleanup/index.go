package cleanup

import (
	"context"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/removal"
	"github.com/taintkeeper/taintkeeper/internal/scan"
)

// +kubebuilder:rbac:groups=apps,resources=deployments;statefulsets;daemonsets,verbs=get;list;watch
// +kubebuilder:rbac:groups=batch,resources=cronjobs,verbs=get;list;watch
// +kubebuilder:rbac:groups="",resources=namespaces,verbs=list;watch

// workload is what is kept of a workload.
type workload struct {
	audit.Workload
	rolledOut bool
}

// trimWorkload passes over the workloads that the audit can say nothing about, which most are.
func trimWorkload(object runtime.Object) (workload, bool) {
	w, _ := audit.WorkloadOf(object)
	return workload{w, removal.RolledOut(object)}, !w.Plain() || !w.Removed.Time.IsZero()
}

// index follows the workloads and the namespaces' labels, so that a new orphan or a new rule needs no reading.
type index struct {
	workloads  []*shelf[workload]
	namespaces *shelf[labels.Set]
}

func (x *index) follow(ctx context.Context, reader *scan.Reader, edited func(audit.Workload), changed func()) {
	for _, resource := range reader.WorkloadResources() {
		s := &shelf[workload]{trim: trimWorkload, changed: changed, replaced: func(w workload) { edited(w.Workload) }}
		x.workloads = append(x.workloads, s)
		go s.follow(ctx, resource)
	}
	x.namespaces = &shelf[labels.Set]{changed: changed, replaced: func(labels.Set) {},
		trim: func(object runtime.Object) (labels.Set, bool) { return object.(*corev1.Namespace).Labels, true }}
	go x.namespaces.follow(ctx, reader.NamespaceResource())
}

func (x *index) fill(p *pass) {
	p.cluster.Namespaces, p.listed = x.namespaces.contents(p)
	for _, s := range x.workloads {
		kept, listed := s.contents(p)
		p.workloads, p.listed = slices.AppendSeq(p.workloads, maps.Values(kept)), p.listed && listed
	}
}
