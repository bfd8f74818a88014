// Package v1alpha1 holds the kinds of the taintkeeper.io API group. Every kind is cluster-scoped.
//
// +kubebuilder:object:generate=true
// +groupName=taintkeeper.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

var (
	// GroupVersion is the group and version of these kinds.
	GroupVersion = schema.GroupVersion{Group: "taintkeeper.io", Version: "v1alpha1"}

	schemeBuilder = runtime.NewSchemeBuilder(func(scheme *runtime.Scheme) error {
		metav1.AddToGroupVersion(scheme, GroupVersion)
		return nil
	})

	// AddToScheme adds these kinds to a scheme.
	AddToScheme = schemeBuilder.AddToScheme
)

func register(kinds ...runtime.Object) {
	schemeBuilder.Register(func(scheme *runtime.Scheme) error {
		scheme.AddKnownTypes(GroupVersion, kinds...)
		return nil
	})
}
