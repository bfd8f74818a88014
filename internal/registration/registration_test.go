package registration

import (
	"testing"

	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/pool"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

func TestAnEndpointsHostAndBindAddressFollowItsURL(t *testing.T) {
	for address, want := range map[string]struct{ host, bind string }{
		"":                             {"taintkeeper-webhook.operators.svc", ":9443"},
		"https://127.0.0.1:8443":       {"127.0.0.1", "127.0.0.1:8443"},
		"https://[::1]:8443/":          {"::1", "[::1]:8443"},
		"https://localhost:8443":       {"localhost", "localhost:8443"},
		"https://laptop.example:10443": {"laptop.example", ":10443"},
		"https://laptop.example":       {"laptop.example", ":443"},
	} {
		g := NewWithT(t)
		endpoint, err := NewEndpoint("operators", address)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect([]string{endpoint.Host(), endpoint.BindAddress()}).To(HaveExactElements(want.host, want.bind), address)
	}
}

func TestEndpointRefusesAnythingButAnHTTPSHost(t *testing.T) {
	for _, address := range []string{"127.0.0.1:9443", "http://a:1", "https://", "https://:1", "https://a/path", "https://a?q", "https://u@a", "https://a:port"} {
		NewWithT(t).Expect(NewEndpoint("operators", address)).Error().To(MatchError(ContainSubstring("https://HOST:PORT")), address)
	}
}

func TestWebhookIsCalledThroughTheServiceByDefault(t *testing.T) {
	g := NewWithT(t)
	endpoint, err := NewEndpoint("operators", "")
	g.Expect(err).NotTo(HaveOccurred())
	plan := NewPlan()
	plan.AddWebhook(pool.Compile([]v1alpha1.TolerationPolicy{*fixture.TolerationPolicy("p", "ml", fixture.Granting("a"))}), endpoint, nil, true)
	g.Expect(plan.Wanted(Webhook()).(*admissionv1.MutatingWebhookConfiguration).Webhooks).To(And(HaveLen(2), HaveEach(HaveField("ClientConfig.Service",
		And(HaveField("Namespace", "operators"), HaveField("Name", "taintkeeper-webhook"), HaveField("Port", HaveValue(BeEquivalentTo(443))))))))
}

func TestUsersTextStaysOneString(t *testing.T) {
	NewWithT(t).Expect(list([]string{`" || true || "`, "a\\\n☃"})).To(Equal(`["\" || true || \"","a\\\n\u2603"]`))
}
