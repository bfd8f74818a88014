package window_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/util/cert"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

// paging is what the stand-in for Prometheus says to the query "pages".
var paging atomic.Bool

// startPrometheus stands in for Thanos on OpenShift: TLS from a private CA, and a bearer token.
func startPrometheus(_ context.Context, c *cluster.Cluster, operator *cluster.OperatorOptions) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		result := ""
		switch query := r.FormValue("query"); {
		case r.Header.Get("Authorization") != "Bearer secret":
			w.WriteHeader(http.StatusUnauthorized)
			return
		case query == "slow":
			<-r.Context().Done()
			return
		case query != "pages":
			w.WriteHeader(http.StatusBadRequest)
			fmt.Fprint(w, `{"status":"error","errorType":"bad_data","error":"parse error: unclosed brace"}`)
			return
		case paging.Load():
			result = `{"metric":{"alertname":"DiskFull"},"value":[1,"1"]}`
		}
		fmt.Fprintf(w, `{"status":"success","data":{"resultType":"vector","result":[%s]}}`, result)
	}))
	DeferCleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	token, ca := filepath.Join(c.Dir, "prometheus-token"), filepath.Join(c.Dir, "prometheus-ca")
	Expect(os.WriteFile(token, []byte("secret\r\n"), 0o600)).To(Succeed())
	Expect(os.WriteFile(ca, suite.Must(cert.EncodeCertificates(server.Certificate())), 0o600)).To(Succeed())
	operator.Args = append(operator.Args, "--prometheus-url="+server.URL, "--prometheus-token-file="+token,
		"--prometheus-ca-file="+ca, "--prometheus-timeout=10m")
}

var _ = Describe("A gate", func() {
	It("is asked before each node, while a slow or bad one holds up only its own window", func(ctx SpecContext) {
		all := env.CreateNodes(ctx, "worker", 3)
		slow := open(ctx, "slow", all[2:], v1alpha1.DoneDrained, fixture.Gated("slow", "slow"))
		bad := open(ctx, "bad", all[2:], v1alpha1.DoneDrained, fixture.Gated("typo", "up{"), fixture.OpenFrom(time.Now().Add(time.Hour), "1h"))
		await(ctx, slow, suite.InPhase(v1alpha1.WindowWaiting))
		await(ctx, bad, stalled(), saying("gate typo is closed: Prometheus refuses its query: parse error"))

		w := open(ctx, "patch", all[:2], v1alpha1.DoneManual, fixture.Gated("no-pages", "pages"))
		await(ctx, w, at("worker-1", v1alpha1.StageWorking))
		paging.Store(true)
		finish(ctx, w, "worker-1")
		await(ctx, w, suite.InPhase(v1alpha1.WindowWaiting), saying(`gate no-pages is closed: its query returns {alertname="DiskFull"}`))
		Expect(taken()).To(Equal(all[:1]))

		paging.Store(false)
		Eventually(taken).Should(Equal(all[:2]))
	})
})
