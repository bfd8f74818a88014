// Package registration names and builds what the operator registers with the API server's admission chain.
package registration

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// The names are fixed, so that the operator's rights can be limited to them.
const (
	// AnchorName is the ClusterRole that every install ships. It owns the rest, so that an uninstall takes them along.
	AnchorName = "taintkeeper-anchor"
	// WebhookName is the MutatingWebhookConfiguration.
	WebhookName = "taintkeeper"
	// DenyName is the ValidatingAdmissionPolicy, and its binding, that refuses outsiders.
	DenyName = "taintkeeper-exclusive-deny"
	// WarnName is the ValidatingAdmissionPolicy, and its binding, that warns outsiders.
	WarnName = "taintkeeper-exclusive-warn"
	// NodeGuardName is the ValidatingAdmissionPolicy, and its binding, that keeps kubelets off our annotations.
	NodeGuardName = "taintkeeper-node-annotations"
	// SecretName is the Secret, in the operator's namespace, that holds the webhook's certificate.
	SecretName = "taintkeeper-webhook-certificate"
	// ServiceName is the Service, in the operator's namespace, that an install ships for the webhook.
	ServiceName = "taintkeeper-webhook"
)

// Objects returns, with nothing but its name, every cluster-scoped object that the operator may register.
func Objects() []client.Object { return append(AdmissionPolicies(), Webhook()) }

// AdmissionPolicies returns, with nothing but its name, each admission policy and then its binding.
func AdmissionPolicies() []client.Object {
	var objects []client.Object
	for _, name := range []string{NodeGuardName, DenyName, WarnName} {
		objects = append(objects,
			&admissionv1.ValidatingAdmissionPolicy{Name: name},
			&admissionv1.ValidatingAdmissionPolicyBinding{Name: name})
	}
	return objects
}

// Webhook returns the webhook configuration with nothing but its name.
func Webhook() *admissionv1.MutatingWebhookConfiguration {
	return &admissionv1.MutatingWebhookConfiguration{Name: WebhookName}
}

// Secret returns the certificate's Secret with nothing but its name.
func Secret(namespace string) *corev1.Secret {
	return &corev1.Secret{Namespace: namespace, Name: SecretName}
}
