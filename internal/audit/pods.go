package audit

import (
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/taintkeeper/taintkeeper/internal/podkind"
)

type podFinding struct {
	controller types.UID
	check      Check
	message    string
}

// Pod audits a pod in a cluster, and keeps nothing of it. Of the pods of one controller that have the same finding only
// the first is reported, provided that they come close together, as they do in the API server's order of names.
func (a *Auditor) Pod(pod *corev1.Pod) []Finding {
	if podkind.Mirror(pod) || pod.DeletionTimestamp != nil || podkind.Finished(pod) {
		return nil
	}
	findings := finish(slices.Concat(a.pending(pod), a.missed(pod), a.outsider(pod)), Object{Kind: "Pod", Namespace: pod.Namespace, Name: pod.Name}, ignoredChecks(pod))
	controller := metav1.GetControllerOfNoCopy(pod)
	if !a.hasTemplate(pod, controller) {
		w, _ := WorkloadOf(pod)
		findings = append(findings, a.Workload(w)...)
	}
	if controller == nil {
		return findings
	}
	return slices.DeleteFunc(findings, func(f Finding) bool {
		said := podFinding{controller.UID, f.Check, f.Message}
		repeated := a.reported[said]
		a.reported.put(said, true)
		return repeated
	})
}

// hasTemplate reports whether the pod comes from a workload whose template is audited in its place.
func (a *Auditor) hasTemplate(pod *corev1.Pod, controller *metav1.OwnerReference) bool {
	if controller == nil {
		return false
	}
	switch controller.APIVersion + " " + controller.Kind {
	case "apps/v1 StatefulSet", "apps/v1 DaemonSet":
		return true
	case "apps/v1 ReplicaSet":
		return pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey] != ""
	case "batch/v1 Job":
		// A CronJob names each Job after itself and the scheduled minute.
		cronJob, minute, _ := strings.CutLast(controller.Name, "-")
		_, err := strconv.Atoi(minute)
		return err == nil && a.cronJobs.Has(Object{Kind: "CronJob", Namespace: pod.Namespace, Name: cronJob})
	}
	return false
}

// pending finds a pod that the scheduler has turned down, and that a taint keeps off every node that it selects.
func (a *Auditor) pending(pod *corev1.Pod) []Finding {
	refusal := slices.IndexFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodScheduled && c.Reason == corev1.PodReasonUnschedulable
	})
	if pod.Spec.NodeName != "" || refusal < 0 || a.places.Fits(pod) {
		return nil
	}
	counts := barriers(a.places.Groups(pod), pod)
	if len(counts) == 0 {
		return nil
	}
	return []Finding{{
		Check:   PendingOnTaints,
		Message: "is Pending: every node that it selects is closed to it, by " + describeCounts(counts),
		Remedy:  "remove a taint or tolerate it; kubectl taintkeeper explain says whose each one is",
		Since:   pod.Status.Conditions[refusal].LastTransitionTime.Time,
	}}
}
