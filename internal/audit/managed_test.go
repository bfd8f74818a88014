package audit_test

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestAWorkloadIsManagedByWhateverKeepsItsTolerations(t *testing.T) {
	const apply, update = metav1.ManagedFieldsOperationApply, metav1.ManagedFieldsOperationUpdate
	wrote := func(manager string, operation metav1.ManagedFieldsOperationType, field string) metav1.ObjectMeta {
		fields := metav1.NewFieldsV1(`{"f:spec":{"f:template":{"f:spec":{"f:` + field + `":{}}}}}`)
		return metav1.ObjectMeta{ManagedFields: []metav1.ManagedFieldsEntry{{Manager: manager, Operation: operation, FieldsV1: fields}}}
	}
	for name, tc := range map[string]struct {
		meta metav1.ObjectMeta
		want string
	}{
		"kubectl apply":                        {wrote("kubectl-client-side-apply", update, "tolerations"), ""},
		"kubectl apply --server-side":          {wrote("kubectl", apply, "tolerations"), ""},
		"a controller of other fields":         {wrote("injector", apply, "containers"), ""},
		"a controller that applies them":       {wrote("eks", apply, "tolerations"), "eks"},
		"Argo CD, with a label of its own":     {wrote("argocd-controller", update, "tolerations"), "Argo CD"},
		"Argo CD, since overwritten by a hand": {wrote("argocd-controller", update, "containers"), "Argo CD"},
		"kapp":                                 {metav1.ObjectMeta{Labels: map[string]string{"kapp.k14s.io/app": "1"}}, "kapp"},
		"Rancher":                              {metav1.ObjectMeta{Labels: map[string]string{"objectset.rio.cattle.io/hash": "1"}}, "Rancher"},
	} {
		d := deployment()
		d.ObjectMeta = tc.meta
		NewWithT(t).Expect(workload(d).ManagedBy).To(Equal(tc.want), name)
	}
}
