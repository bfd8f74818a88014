package audit

import (
	"regexp"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/taintkeeper/taintkeeper/internal/podkind"
	"github.com/taintkeeper/taintkeeper/internal/removal"
)

// Workload is the little that the audit reads of a workload or a pod.
type Workload struct {
	Object Object
	UID    types.UID
	// Path leads from the object's root to the pod spec that holds the tolerations.
	Path []string
	// Pod has the labels and the scheduling fields of the workload's pods.
	Pod *corev1.Pod
	// ManagedBy names the tool or controller that would undo an edit, if there is one.
	ManagedBy string
	// Removed is what clean-up has taken out of it.
	Removed removal.Record

	// uneditable says why else clean-up must leave the workload alone.
	uneditable string
	ignored    []Check
	// daemon is true for a DaemonSet and its pods, and live for a pod that has been through admission.
	daemon, live bool
}

var (
	podPath      = []string{"spec"}
	templatePath = []string{"spec", "template", "spec"}
	cronJobPath  = []string{"spec", "jobTemplate", "spec", "template", "spec"}
)

// WorkloadOf reads a Deployment, StatefulSet, DaemonSet, CronJob, Job, ReplicaSet or Pod, and no other kind.
func WorkloadOf(object runtime.Object) (Workload, bool) {
	switch o := object.(type) {
	case *appsv1.Deployment:
		w := newWorkload("Deployment", o, templatePath, &o.Spec.Template)
		if o.Spec.Paused {
			w.uneditable = "its rollouts are paused"
		}
		return w, true
	case *appsv1.StatefulSet:
		return newWorkload("StatefulSet", o, templatePath, &o.Spec.Template), true
	case *appsv1.DaemonSet:
		return newWorkload("DaemonSet", o, templatePath, &o.Spec.Template), true
	case *appsv1.ReplicaSet:
		return newWorkload("ReplicaSet", o, templatePath, &o.Spec.Template), true
	case *batchv1.Job:
		return newWorkload("Job", o, templatePath, &o.Spec.Template), true
	case *batchv1.CronJob:
		return newWorkload("CronJob", o, cronJobPath, &o.Spec.JobTemplate.Spec.Template), true
	case *corev1.Pod:
		w := newWorkload("Pod", o, podPath, &corev1.PodTemplateSpec{ObjectMeta: o.ObjectMeta, Spec: o.Spec})
		w.daemon, w.live = podkind.Daemon(o), o.UID != ""
		return w, true
	}
	return Workload{}, false
}

func newWorkload(kind string, object metav1.Object, path []string, template *corev1.PodTemplateSpec) Workload {
	pod := &corev1.Pod{
		Namespace: object.GetNamespace(), Labels: template.Labels,
		Spec: corev1.PodSpec{
			Tolerations:        template.Spec.Tolerations,
			NodeName:           template.Spec.NodeName,
			NodeSelector:       template.Spec.NodeSelector,
			PriorityClassName:  template.Spec.PriorityClassName,
			ServiceAccountName: template.Spec.ServiceAccountName,
		},
	}
	if affinity := template.Spec.Affinity; affinity != nil && affinity.NodeAffinity != nil {
		pod.Spec.Affinity = &corev1.Affinity{NodeAffinity: affinity.NodeAffinity}
	}
	w := Workload{
		Object:    Object{Kind: kind, Namespace: object.GetNamespace(), Name: object.GetName()},
		UID:       object.GetUID(),
		Path:      path,
		Pod:       pod,
		ManagedBy: managedBy(object),
		ignored:   append(ignoredChecks(object), ignoredChecks(template)...),
		daemon:    kind == "DaemonSet",
	}
	var err error
	if w.Removed, err = removal.Read(object); err != nil {
		w.uneditable = err.Error()
	}
	return w
}

// Tolerations returns the tolerations as they are written.
func (w Workload) Tolerations() []corev1.Toleration { return w.Pod.Spec.Tolerations }

// Plain reports whether the audit can have nothing to say about the workload, whatever the cluster.
func (w Workload) Plain() bool { return len(w.Tolerations()) == 0 && !w.daemon }

func (w Workload) critical() bool {
	class := w.Pod.Spec.PriorityClassName
	return class == "system-cluster-critical" || class == "system-node-critical"
}

// addOnNamespace matches the names that add-ons give their namespaces, by custom or as published.
var addOnNamespace = regexp.MustCompile(
	`^((kube|kubernetes|openshift)-.*|.*-(system|operator)|local-path-storage|node-feature-discovery|ingress-nginx|kubevirt)$`)

// ordinary reports whether the workload is an application, and not a part of the cluster that has reason to run anywhere.
func (w Workload) ordinary() bool {
	addOn := addOnNamespace.MatchString(w.Object.Namespace) ||
		slices.ContainsFunc(w.Tolerations(), func(t corev1.Toleration) bool { return t.Key == "CriticalAddonsOnly" })
	return !addOn && !w.daemon && !w.critical()
}

// Workload audits a workload's template, or a pod from a manifest. Give it the CronJobs before their pods go to Pod.
func (a *Auditor) Workload(w Workload) []Finding {
	if w.Object.Kind == "CronJob" {
		a.cronJobs.Insert(w.Object)
	}
	if w.Plain() {
		return nil
	}
	var findings []Finding
	for i := range w.Tolerations() {
		if finding, found := a.toleration(w, i); found {
			finding.Toleration = &i
			findings = append(findings, finding)
		}
	}
	findings = append(findings, criticalEviction(w)...)
	findings = append(findings, a.keptOff(w)...)
	return finish(findings, w.Object, w.ignored)
}
