package admission

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/taintkeeper/taintkeeper/internal/registration"
)

// maxRequestBytes is twice what the API server accepts from a client, since JSON is longer than protobuf.
const maxRequestBytes = 6 << 20

// request is the part of an AdmissionReview that policies read. Containers, volumes and managed fields are most
// of a pod, and are skipped rather than decoded.
type request struct {
	UID       types.UID `json:"uid"`
	Namespace string    `json:"namespace"`
	DryRun    bool      `json:"dryRun"`
	Object    *struct {
		Metadata struct {
			Labels          map[string]string       `json:"labels"`
			Annotations     map[string]string       `json:"annotations"`
			OwnerReferences []metav1.OwnerReference `json:"ownerReferences"`
		} `json:"metadata"`
		Spec struct {
			ServiceAccountName string              `json:"serviceAccountName"`
			Tolerations        []corev1.Toleration `json:"tolerations"`
			Affinity           *corev1.Affinity    `json:"affinity"`
		} `json:"spec"`
	} `json:"object"`
}

func (r *request) pod() *corev1.Pod {
	metadata, spec := r.Object.Metadata, r.Object.Spec
	return &corev1.Pod{
		Namespace: r.Namespace, Labels: metadata.Labels, Annotations: metadata.Annotations, OwnerReferences: metadata.OwnerReferences,
		Spec: corev1.PodSpec{ServiceAccountName: spec.ServiceAccountName, Tolerations: spec.Tolerations, Affinity: spec.Affinity},
	}
}

// reviewer fills in the response to a request, which already allows it.
type reviewer func(call *http.Request, request *request, response *admissionv1.AdmissionResponse) error

func newHandler(policies *catalog) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST "+registration.PodsPath+"{revision}", reviewer(policies.inject))
	mux.Handle("POST "+registration.ProbePath+"{token}", reviewer(answerProbe))
	return mux
}

func (c *catalog) inject(call *http.Request, request *request, response *admissionv1.AdmissionResponse) error {
	set, namespace, err := c.lookUp(call.Context(), call.PathValue("revision"), request.Namespace)
	if err != nil {
		return err
	}
	injection := set.Inject(request.pod(), namespace)
	if !request.DryRun {
		countAdmission(&injection)
	}
	if len(injection.Patch) > 0 {
		response.PatchType = new(admissionv1.PatchTypeJSONPatch)
		response.Patch, err = json.Marshal(injection.Patch)
	}
	return err
}

func answerProbe(call *http.Request, _ *request, response *admissionv1.AdmissionResponse) error {
	response.Warnings = []string{call.PathValue("token")}
	return nil
}

// ServeHTTP fails with an HTTP error and never with a refusal, so that the policy's failurePolicy decides about the pod.
func (review reviewer) ServeHTTP(w http.ResponseWriter, call *http.Request) {
	fail := func(status int, err error) {
		failedAdmissions.Inc()
		http.Error(w, err.Error(), status)
	}
	request, err := decode(w, call)
	if _, oversized := errors.AsType[*http.MaxBytesError](err); oversized {
		fail(http.StatusRequestEntityTooLarge, fmt.Errorf("the request is larger than %d bytes", maxRequestBytes))
		return
	} else if err != nil {
		fail(http.StatusBadRequest, fmt.Errorf("the request is not an AdmissionReview: %w", err))
		return
	}
	response := &admissionv1.AdmissionResponse{UID: request.UID, Allowed: true}
	if err := review(call, request, response); err != nil {
		fail(http.StatusServiceUnavailable, err)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	// A write fails only when the API server has hung up, which it reports itself.
	_ = json.NewEncoder(w).Encode(admissionv1.AdmissionReview{
		APIVersion: admissionv1.SchemeGroupVersion.String(), Kind: "AdmissionReview",
		Response: response,
	})
}

func decode(w http.ResponseWriter, call *http.Request) (*request, error) {
	if call.ContentLength > maxRequestBytes {
		return nil, &http.MaxBytesError{Limit: maxRequestBytes}
	}
	var review struct {
		Request request `json:"request"`
	}
	if err := json.NewDecoder(http.MaxBytesReader(w, call.Body, maxRequestBytes)).Decode(&review); err != nil {
		return nil, err
	}
	if review.Request.UID == "" || review.Request.Object == nil {
		return nil, errors.New("it lacks request.uid or request.object")
	}
	return &review.Request, nil
}
