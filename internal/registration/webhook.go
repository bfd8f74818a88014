package registration

import (
	"fmt"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/taintkeeper/taintkeeper/internal/pool"
)

const (
	// PodsPath is followed by the revision of the scope for which the API server calls.
	PodsPath = "/pods/"
	// ProbePath is followed by the token to answer with.
	ProbePath = "/probe/"
	// TimeoutSeconds is how long the API server waits for the webhook.
	TimeoutSeconds = 5
)

// AddWebhook adds the webhook configuration. Without intercept it holds only the probe, and so can block no pod.
func (p *Plan) AddWebhook(set *pool.Set, endpoint Endpoint, bundle []byte, intercept bool) {
	var webhooks []admissionv1.MutatingWebhook
	if intercept {
		for i, scope := range set.Scopes() {
			webhook := podWebhook(set, scope)
			webhook.Name = fmt.Sprintf("pods-%d.taintkeeper.io", i+1)
			webhook.ClientConfig = endpoint.clientConfig(PodsPath+scope.Revision(), bundle)
			webhooks = append(webhooks, webhook)
		}
	}
	probe := newWebhook(probeRule(), admissionv1.MatchCondition{Name: "is-probe", Expression: isProbe})
	probe.Name = "probe.taintkeeper.io"
	probe.ClientConfig = endpoint.clientConfig(ProbePath, bundle)
	answer := token(WebhookName, append(webhooks, probe))
	probe.ClientConfig = endpoint.clientConfig(ProbePath+answer, bundle)

	p.Tokens.Insert(answer)
	p.objects = append(p.objects, &admissionv1.MutatingWebhookConfiguration{
		Name:     WebhookName,
		Webhooks: append(webhooks, probe),
	})
}

// Intercepts reports whether a stored configuration holds more than the probe.
func Intercepts(configuration *admissionv1.MutatingWebhookConfiguration) bool {
	return len(configuration.Webhooks) > 1
}

func podWebhook(set *pool.Set, scope pool.Scope) admissionv1.MutatingWebhook {
	webhook := newWebhook(rule([]string{"pods"}, admissionv1.Create), notSpared())
	webhook.NamespaceSelector = withoutSpared(scope.NamespaceSelector.LabelSelector(), set)
	webhook.ReinvocationPolicy = new(admissionv1.IfNeededReinvocationPolicy)
	if !scope.Fails {
		webhook.FailurePolicy = new(admissionv1.Ignore)
	}
	if scope.PodSelector != nil {
		webhook.ObjectSelector = scope.PodSelector.LabelSelector()
	}
	if len(scope.ServiceAccountNames) > 0 {
		webhook.MatchConditions = append(webhook.MatchConditions,
			admissionv1.MatchCondition{Name: "service-account", Expression: runsAs(scope.ServiceAccountNames)})
	}
	return webhook
}

func newWebhook(rule admissionv1.RuleWithOperations, condition admissionv1.MatchCondition) admissionv1.MutatingWebhook {
	return admissionv1.MutatingWebhook{
		Rules:                   []admissionv1.RuleWithOperations{rule},
		MatchConditions:         []admissionv1.MatchCondition{condition},
		MatchPolicy:             new(admissionv1.Equivalent),
		NamespaceSelector:       &metav1.LabelSelector{},
		ObjectSelector:          &metav1.LabelSelector{},
		FailurePolicy:           new(admissionv1.Fail),
		ReinvocationPolicy:      new(admissionv1.NeverReinvocationPolicy),
		SideEffects:             new(admissionv1.SideEffectClassNone),
		TimeoutSeconds:          new(int32(TimeoutSeconds)),
		AdmissionReviewVersions: []string{"v1"},
	}
}
