package gate_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/controllers/gate"
	"github.com/taintkeeper/taintkeeper/internal/rollout"
)

const nothing = `{"status":"success","data":{"resultType":"vector","result":[]}}`

func gates(queries ...string) (list []v1alpha1.Gate) {
	for i, query := range queries {
		list = append(list, v1alpha1.Gate{Name: fmt.Sprint("g", i), Prometheus: v1alpha1.PrometheusGate{Query: query}})
	}
	return list
}

func keeperOf(t *testing.T, timeout time.Duration, handler http.HandlerFunc) *gate.Keeper {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	keeper, err := gate.New(gate.Server{URL: server.URL, Timeout: timeout})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return keeper
}

func verdictOf(t *testing.T, keeper *gate.Keeper, of []v1alpha1.Gate) (verdict rollout.Gates) {
	t.Helper()
	NewWithT(t).Eventually(func() rollout.GateState {
		verdict = keeper.Verdict(t.Context(), "patch", of)
		keeper.Refresh(t.Context(), "patch")
		return verdict.State
	}, time.Minute).ShouldNot(Equal(rollout.GatesUnknown))
	return verdict
}

func TestOnlyACompleteEmptyAnswerOpensAGate(t *testing.T) {
	for _, c := range []struct {
		name, body string
		code       int
		want       rollout.GateState
		saying     string
	}{
		{"nothing", nothing, 200, rollout.GatesOpen, ""},
		{"a series", strings.Replace(nothing, "[]", `[{"metric":{"job":"db"},"value":[1,"0"]}]`, 1), 200, rollout.GatesClosed, `{job="db"}`},
		{"a scalar", `{"status":"success","data":{"resultType":"scalar","result":[1,"0"]}}`, 200, rollout.GatesClosed, "plain value"},
		{"part of an answer", strings.Replace(nothing, "{", `{"warnings":["store down"],`, 1), 200, rollout.GatesClosed, "store down"},
		{"a flood", strings.Repeat(" ", 2<<20) + nothing, 200, rollout.GatesClosed, "more than 1 MiB"},
		{"a login page", "<html>", 200, rollout.GatesClosed, "no answer"},
		{"an empty body", "", 204, rollout.GatesClosed, "no answer"},
		{"a redirect", "", 302, rollout.GatesClosed, "302"},
		{"a refusal", "", 403, rollout.GatesClosed, "403"},
		{"a bad query", `{"status":"error","errorType":"bad_data","error":"parse error"}`, 400, rollout.GatesBroken, "parse error"},
	} {
		t.Run(c.name, func(t *testing.T) {
			keeper := keeperOf(t, time.Minute, func(w http.ResponseWriter, r *http.Request) {
				if r.FormValue("query") == "quiet" || r.URL.Path == "/elsewhere" {
					fmt.Fprint(w, nothing)
					return
				}
				w.Header().Set("Location", "/elsewhere")
				w.WriteHeader(c.code)
				fmt.Fprint(w, c.body)
			})
			NewWithT(t).Expect(verdictOf(t, keeper, gates("quiet", "up"))).
				To(And(HaveField("State", c.want), HaveField("Message", ContainSubstring(c.saying))))
		})
	}
}

func TestSilenceClosesAGate(t *testing.T) {
	keeper := keeperOf(t, 50*time.Millisecond, func(_ http.ResponseWriter, r *http.Request) {
		_ = r.ParseForm() // The server notices a client's leaving only once the body is read.
		<-r.Context().Done()
	})
	NewWithT(t).Expect(verdictOf(t, keeper, gates("up"))).
		To(Equal(rollout.Gates{State: rollout.GatesClosed, Message: "gate g0 is closed: no answer from Prometheus within 50ms"}))
}

func TestAnOpenVerdictServesOneBeginning(t *testing.T) {
	g := NewWithT(t)
	var asked atomic.Int32
	keeper := keeperOf(t, time.Minute, func(w http.ResponseWriter, _ *http.Request) {
		asked.Add(1)
		fmt.Fprint(w, nothing)
	})
	verdictOf(t, keeper, gates("up"))
	keeper.Spend("patch")
	g.Expect(keeper.Verdict(t.Context(), "patch", gates("up")).State).To(Equal(rollout.GatesUnknown))
	g.Expect(verdictOf(t, keeper, gates("up")).State).To(Equal(rollout.GatesOpen))
	g.Expect(asked.Load()).To(BeEquivalentTo(2))
}

func TestBadSettingsNameTheirFlag(t *testing.T) {
	g := NewWithT(t)
	missing := t.TempDir() + "/missing"
	for flag, server := range map[string]gate.Server{
		"--prometheus-url":        {URL: "localhost:9090", Timeout: time.Second},
		"--prometheus-timeout":    {URL: "https://localhost"},
		"--prometheus-ca-file":    {URL: "https://localhost", Timeout: time.Second, CAFile: missing},
		"--prometheus-token-file": {URL: "https://localhost", Timeout: time.Second, TokenFile: missing},
	} {
		g.Expect(gate.New(server)).Error().To(MatchError(ContainSubstring(flag)))
	}
	unset, err := gate.New(gate.Server{})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(verdictOf(t, unset, gates("up"))).
		To(And(HaveField("State", rollout.GatesBroken), HaveField("Message", ContainSubstring("--prometheus-url"))))
}
