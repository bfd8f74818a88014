package pool_test

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/cert"

	"github.com/taintkeeper/taintkeeper/internal/certificate"
	"github.com/taintkeeper/taintkeeper/internal/registration"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

// call posts to the first webhook as a newly started API server would: on a new connection, trusting the registered bundle.
func call(ctx context.Context, body io.Reader) (*http.Response, error) {
	configuration, err := suite.Live(env, registration.Webhook())(ctx)
	if err != nil {
		return nil, err
	}
	target := configuration.Webhooks[0].ClientConfig
	roots, err := cert.NewPoolFromBytes(target.CABundle)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, *target.URL, body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Expect", "100-continue")
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true, ExpectContinueTimeout: suite.Timeout}
	return transport.RoundTrip(request)
}

var _ = Describe("The webhook", Ordered, func() {
	var ml string

	BeforeAll(func(ctx SpecContext) {
		ml = env.NewNamespace(ctx, fixture.Team("ml"))
		enact(ctx, gpuPool(fixture.FailingOverAfter(600)))
	})

	It("keeps fields from a Kubernetes that it does not know", func(ctx SpecContext) {
		const pod = `{"future": 1, "metadata": {"future": 2}, "spec": {"future": 3,
			"tolerations": [{"key": "node.kubernetes.io/unreachable", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300, "future": 4}],
			"affinity": {"future": 5, "nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [
				{"future": 6, "matchExpressions": [{"key": "zone", "operator": "Exists", "future": 7}]}]}}}}}`
		response, err := call(ctx, strings.NewReader(`{"request": {"uid": "1", "namespace": "`+ml+`", "object": `+pod+`}}`))
		Expect(err).NotTo(HaveOccurred())
		defer response.Body.Close()
		var review admissionv1.AdmissionReview
		Expect(json.NewDecoder(response.Body).Decode(&review)).To(Succeed())
		patch := suite.Must(jsonpatch.DecodePatch(review.Response.Patch))
		Expect(patch.Apply([]byte(pod))).To(MatchJSON(`{"future": 1,
			"metadata": {"future": 2, "annotations": {"taintkeeper.io/policies": "gpu"}}, "spec": {"future": 3,
			"tolerations": [{"key": "node.kubernetes.io/unreachable", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 600, "future": 4},
				{"key": "dedicated", "operator": "Equal", "value": "gpu", "effect": "NoSchedule"}],
			"affinity": {"future": 5, "nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [
				{"future": 6, "matchExpressions": [{"key": "zone", "operator": "Exists", "future": 7}, {"key": "pool", "operator": "In", "values": ["gpu"]}]}]}}}}}`))
	})

	DescribeTable("answers a bad request with an error, and serves on", func(ctx SpecContext, body string, status int, message string) {
		Expect(call(ctx, strings.NewReader(body))).To(And(HaveHTTPStatus(status), HaveHTTPBody(ContainSubstring(message))))
		Expect(admitted(ctx, ml)).To(beSignedBy("gpu"))
	},
		Entry("empty", "", http.StatusBadRequest, "not an AdmissionReview"),
		Entry("cut short", `{"request": {"uid"`, http.StatusBadRequest, "not an AdmissionReview"),
		Entry("with no pod", `{"request": {"uid": "1", "object": null}}`, http.StatusBadRequest, "request.object"),
		Entry("of the wrong shape", `{"request": {"uid": "1", "object": {"spec": {"tolerations": 5}}}}`, http.StatusBadRequest, "tolerations"),
		Entry("for no namespace that exists", `{"request": {"uid": "1", "namespace": "absent", "object": {}}}`, http.StatusServiceUnavailable, "namespace absent"),
		Entry("oversized", strings.Repeat(" ", 7<<20), http.StatusRequestEntityTooLarge, "larger than"),
	)

	It("admits a pod as large as etcd stores", func(ctx SpecContext) {
		Expect(admitted(ctx, ml, func(pod *corev1.Pod) { pod.Spec.Containers[0].Args = []string{strings.Repeat("x", 1<<20)} })).To(beSignedBy("gpu"))
	})

	It("refuses no pod while its certificate is rotated", func(ctx SpecContext) {
		secret := registration.Secret(cluster.OperatorNamespace)
		keyring := func(ctx context.Context) (certificate.Keyring, error) {
			live, err := suite.Live(env, secret)(ctx)
			return live.Data, err
		}
		served := func(ctx context.Context) ([]byte, error) {
			response, err := call(ctx, http.NoBody)
			if err != nil {
				return nil, err
			}
			defer response.Body.Close()
			return cert.EncodeCertificates(response.TLS.PeerCertificates...)
		}
		letTimePass := func() {
			env.Edit(ctx, secret, func() { secret.Data[certificate.SteppedAt] = []byte(time.Now().Add(-time.Hour).Format(time.RFC3339)) })
		}
		original := suite.Must(served(ctx))

		var traffic sync.WaitGroup
		busy, stop := context.WithCancel(ctx)
		defer traffic.Wait()
		defer stop()
		traffic.Go(func() {
			defer GinkgoRecover()
			for busy.Err() == nil {
				Expect(admitted(ctx, ml)).To(beSignedBy("gpu"))
				Expect(served(ctx)).NotTo(BeEmpty())
			}
		})

		By("deleting the Secret, which stages a new certificate beside the one in use")
		env.Delete(ctx, secret)
		Eventually(ctx, keyring).Should(And(HaveKey(certificate.NextCert), HaveKeyWithValue(corev1.TLSCertKey, original)))
		Eventually(ctx, suite.Live(env, registration.Webhook())).Should(HaveField("Webhooks", HaveEach(HaveField("ClientConfig.CABundle", Not(Equal(original))))))
		letTimePass()
		Eventually(ctx, served).ShouldNot(Equal(original))

		By("ceasing to trust the old one")
		letTimePass()
		current := suite.Must(served(ctx))
		Eventually(ctx, suite.Live(env, registration.Webhook())).Should(HaveField("Webhooks", HaveEach(HaveField("ClientConfig.CABundle", current))))
		Consistently(ctx, served).WithTimeout(time.Second).Should(Equal(current))
	})
})
