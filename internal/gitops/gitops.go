// Package gitops recognises objects that a tool makes again from Git, a chart or a backup.
package gitops

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ManagedBy names the tool that applies the object and would undo an edit, or returns "".
func ManagedBy(object metav1.Object) string {
	labels, annotations := object.GetLabels(), object.GetAnnotations()
	switch {
	case annotations["argocd.argoproj.io/tracking-id"] != "", labels["argocd.argoproj.io/instance"] != "":
		return "Argo CD"
	case labels["kustomize.toolkit.fluxcd.io/name"] != "", labels["helm.toolkit.fluxcd.io/name"] != "":
		return "Flux"
	case annotations["meta.helm.sh/release-name"] != "", labels["app.kubernetes.io/managed-by"] == "Helm":
		return "Helm"
	case labels["app.kubernetes.io/instance"] != "":
		// Before version 3, this label is the only mark that Argo CD leaves by default.
		return "Argo CD"
	}
	return ""
}

// RecreatedBy names a tool that may have made the object again long after it was written, or returns "".
// The creation time of such an object says nothing about when its author meant it to begin.
func RecreatedBy(object metav1.Object) string {
	if object.GetLabels()["velero.io/restore-name"] != "" {
		return "Velero"
	}
	return ManagedBy(object)
}
