package scrape_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"

	"github.com/taintkeeper/taintkeeper/controllers/scrape"
	"github.com/taintkeeper/taintkeeper/test/cluster"
)

func TestOnlyThoseWhomRBACAllowsReadMetrics(t *testing.T) {
	g := NewWithT(t)
	c, err := cluster.Start(t.Context(), cluster.Options{APIServerOnly: true})
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { g.Expect(c.Stop()).To(Succeed()) })
	create := func(args string) string {
		out, err := c.Kubectl(t.Context(), strings.Fields("create "+args)...)
		g.Expect(err).NotTo(HaveOccurred())
		return strings.TrimSpace(out)
	}
	create("clusterrole reader --verb=get --non-resource-url=/metrics")
	create("clusterrolebinding reader --clusterrole=reader --serviceaccount=default:reader")
	create("serviceaccount reader")
	create("serviceaccount stranger")
	reader, stranger := "Bearer "+create("token reader"), "Bearer "+create("token stranger")

	httpClient, err := rest.HTTPClientFor(c.Config)
	g.Expect(err).NotTo(HaveOccurred())
	filter, err := scrape.Guard(c.Config, httpClient)
	g.Expect(err).NotTo(HaveOccurred())
	handler, err := filter(logr.Discard(), http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) }))
	g.Expect(err).NotTo(HaveOccurred())
	get := func(path, authorization string) int {
		request, reply := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
		request.Header.Set("Authorization", authorization)
		handler.ServeHTTP(reply, request)
		return reply.Code
	}

	for range 2 { // The second round is answered from memory.
		g.Expect(get("/metrics", reader)).To(Equal(http.StatusNoContent))
		g.Expect(get("/other", reader)).To(Equal(http.StatusForbidden))
		g.Expect(get("/metrics", stranger)).To(Equal(http.StatusForbidden))
		g.Expect(get("/metrics", "Bearer nonsense")).To(Equal(http.StatusUnauthorized))
		g.Expect(get("/metrics", "")).To(Equal(http.StatusUnauthorized))
	}
	g.Expect(c.Stop()).To(Succeed())
	g.Expect(get("/metrics", "Bearer unseen")).To(Equal(http.StatusServiceUnavailable))
}
