package main

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"time"

	reviewv1 "k8s.io/api/admission/v1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
)

var podCreation = admissionv1.RuleWithOperations{
	Operations: []admissionv1.OperationType{admissionv1.Create},
	APIGroups:  []string{""}, APIVersions: []string{"v1"}, Resources: []string{"pods"},
}

// blindPatch gives a pod what its pool would.
const blindPatch = `[{"op":"add","path":"/metadata/annotations","value":{"` + v1alpha1.PoliciesAnnotation + `":"` + ownTeam + `"}},
{"op":"add","path":"/spec/tolerations/-","value":{"key":"dedicated","value":"` + ownTeam + `","effect":"NoSchedule"}},
{"op":"add","path":"/spec/affinity","value":{"nodeAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":
{"nodeSelectorTerms":[{"matchExpressions":[{"key":"` + poolLabel + `","operator":"In","values":["` + ownTeam + `"]}]}]}}}}]`

// answerBlindly leaves errors for the API server to report.
func answerBlindly(w http.ResponseWriter, call *http.Request) {
	var review reviewv1.AdmissionReview
	if json.NewDecoder(call.Body).Decode(&review) != nil {
		return
	}
	review.Request, review.Response = nil, &reviewv1.AdmissionResponse{
		UID: review.Request.UID, Allowed: true, PatchType: new(reviewv1.PatchTypeJSONPatch), Patch: []byte(blindPatch),
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(review)
}

// blindWebhook answers every pod with one patch. For exclusive pools it adds an admission policy that allows everything.
func blindWebhook(exclusive bool) enacter {
	return func(ctx context.Context, t *trial) error {
		server := httptest.NewTLSServer(http.HandlerFunc(answerBlindly))
		context.AfterFunc(ctx, server.Close)
		err := t.create(ctx, &admissionv1.MutatingWebhookConfiguration{Name: "floor", Webhooks: []admissionv1.MutatingWebhook{{
			Name: "floor.example.com", Rules: []admissionv1.RuleWithOperations{podCreation},
			SideEffects: new(admissionv1.SideEffectClassNone), AdmissionReviewVersions: []string{"v1"},
			ClientConfig: admissionv1.WebhookClientConfig{
				URL: &server.URL, CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}),
			},
		}}})
		if err == nil && exclusive {
			err = allowEverything(ctx, t)
		}
		if err != nil {
			return err
		}
		// The API server reads its admission policies once a second.
		return sleepUntil(ctx, time.Now().Add(2*time.Second))
	}
}

func allowEverything(ctx context.Context, t *trial) error {
	name := metav1.ObjectMeta{Name: "floor"}
	return t.create(ctx,
		&admissionv1.ValidatingAdmissionPolicy{ObjectMeta: name, Spec: admissionv1.ValidatingAdmissionPolicySpec{
			MatchConstraints: &admissionv1.MatchResources{ResourceRules: []admissionv1.NamedRuleWithOperations{{RuleWithOperations: podCreation}}},
			Validations:      []admissionv1.Validation{{Expression: "true"}},
		}},
		&admissionv1.ValidatingAdmissionPolicyBinding{ObjectMeta: name, Spec: admissionv1.ValidatingAdmissionPolicyBindingSpec{
			PolicyName: name.Name, ValidationActions: []admissionv1.ValidationAction{admissionv1.Deny},
		}})
}
