package audit

import (
	"bytes"
	"cmp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/taintkeeper/taintkeeper/internal/gitops"
)

// managedBy names the tool or controller that would undo an edit to the workload, or returns "".
func managedBy(object metav1.Object) string {
	owners, labels := object.GetOwnerReferences(), object.GetLabels()
	switch {
	case len(owners) > 0:
		return owners[0].Kind + " " + owners[0].Name
	case labels["addonmanager.kubernetes.io/mode"] == "Reconcile":
		return "the add-on manager"
	case labels["kapp.k14s.io/app"] != "":
		return "kapp"
	case labels["objectset.rio.cattle.io/hash"] != "":
		return "Rancher"
	}
	return cmp.Or(gitops.ManagedBy(object), labels["app.kubernetes.io/managed-by"], applier(object.GetManagedFields()))
}

// applier finds a tool that leaves no label that we know, by the API server's record of who writes the object.
func applier(fields []metav1.ManagedFieldsEntry) string {
	for _, entry := range fields {
		switch {
		case entry.Manager == "argocd-controller":
			// Its label can be given any name.
			return "Argo CD"
		case entry.Operation == metav1.ManagedFieldsOperationApply && !strings.HasPrefix(entry.Manager, "kubectl") &&
			entry.FieldsV1 != nil && bytes.Contains(entry.FieldsV1.GetRawBytes(), []byte(`"f:tolerations"`)):
			return entry.Manager
		}
	}
	return ""
}
