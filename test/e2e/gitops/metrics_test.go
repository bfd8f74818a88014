package gitops_test

import (
	"context"
	"fmt"
	"maps"
	"net"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	dto "github.com/prometheus/client_model/go"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/monitoring"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

var (
	// A metric's name is the only word of a query that has an underscore and is neither called nor a variable.
	selectorPattern = regexp.MustCompile(`\b([a-z]+_[a-z_]+)\b(\(|\{[^}]*\})?`)
	matcherPattern  = regexp.MustCompile(`(\w+)(=~?)"([^"]*)"`)
	groupingPattern = regexp.MustCompile(`\b(?:by|on) \(([^)]*)\)`)
)

// unanswered lists the selectors and grouping labels of a query that no series satisfies.
func unanswered(query string, exported cluster.Metrics) (missing []string) {
	labels := map[string]bool{"le": true}
	for _, selector := range selectorPattern.FindAllStringSubmatch(query, -1) {
		if selector[2] == "(" {
			continue
		}
		series := exported.Series(strings.TrimSuffix(selector[1], "_bucket"))
		if !slices.ContainsFunc(series, func(s *dto.Metric) bool { return matches(s, selector[2]) }) {
			missing = append(missing, selector[0])
			continue
		}
		for _, pair := range series[0].GetLabel() {
			labels[pair.GetName()] = true
		}
	}
	for _, grouping := range groupingPattern.FindAllStringSubmatch(query, -1) {
		for label := range strings.FieldsSeq(strings.ReplaceAll(grouping[1], ",", " ")) {
			if !labels[label] {
				missing = append(missing, fmt.Sprintf("the label %s of %s", label, query))
			}
		}
	}
	return missing
}

func matches(series *dto.Metric, matchers string) bool {
	return !slices.ContainsFunc(matcherPattern.FindAllStringSubmatch(matchers, -1), func(matcher []string) bool {
		value := matcher[3]
		if matcher[2] == "=" {
			value = regexp.QuoteMeta(value)
		}
		return !slices.ContainsFunc(series.GetLabel(), func(pair *dto.LabelPair) bool {
			return pair.GetName() == matcher[1] && regexp.MustCompile("^(?:"+value+")$").MatchString(pair.GetValue())
		})
	})
}

// controllerManagerMetrics starts a second controller manager, since the cluster's own serves no port.
func controllerManagerMetrics(ctx context.Context) cluster.Metrics {
	address := suite.Must(cluster.FreeAddresses(1))[0]
	host, port, _ := net.SplitHostPort(address)
	manager := suite.Must(env.StartProgram("taint-eviction", suite.Must(cluster.Binary(ctx, "kube-controller-manager")), []string{
		"--kubeconfig=" + env.Kubeconfig, "--leader-elect=false", "--controllers=taint-eviction-controller",
		"--bind-address=" + host, "--secure-port=" + port, "--authorization-always-allow-paths=/metrics",
	}))
	defer manager.Kill()
	url := "https://" + address + "/metrics"
	Eventually(ctx, cluster.Scrape).WithArguments(url).Should(HaveKey(HavePrefix("taint_eviction")))
	return suite.Must(cluster.Scrape(ctx, url))
}

var _ = It("exports every series that an alert or the dashboard asks for", func(ctx SpecContext) {
	exported := controllerManagerMetrics(ctx)
	env.CreateNodes(ctx, "worker", 7)
	env.Deploy(ctx, fixture.Pod(env.Namespace, "bare", fixture.OnNode("worker-1")))
	lenient := fixture.TolerationPolicy("lenient", "web", fixture.Granting("web:NoSchedule"))
	strict := fixture.TolerationPolicy("strict", "ml", fixture.Placing(v1alpha1.PlacementRequired, "pool", "gpu"))
	halting := fixture.Window("halting", []string{"worker-2"}, v1alpha1.DoneRebooted, fixture.WorkTimeout("1s"))
	env.Create(ctx, lenient, strict, halting,
		fixture.Lease("disk", fixture.ForNodes("worker-1"), fixture.Tainting("disk:NoExecute"), fixture.InMode(v1alpha1.ModeDrain)))
	Eventually(ctx, env.KStatus(lenient)).Should(Equal(suite.Current))
	Eventually(ctx, env.KStatus(strict)).Should(Equal(suite.Current))
	namespaces := []string{env.NewNamespace(ctx, fixture.Team("web")), env.NewNamespace(ctx, fixture.Team("ml"))}

	shipped := suite.Must(monitoring.Load())
	queries := shipped.PanelQueries
	for _, alert := range shipped.Alerts {
		queries = append(queries, alert.Expr)
	}
	missing := func() (all []string) {
		for _, query := range queries {
			all = append(all, unanswered(query, exported)...)
		}
		return all
	}
	Expect(missing()).To(ContainElement("taintkeeper_nodes_held"), "the check must be able to fail")

	Eventually(ctx, func() []string {
		maps.Copy(exported, suite.Must(env.Operator.Metrics(ctx)))
		return missing()
	}).Should(HaveEach(HavePrefix("apiserver_")))
	Eventually(ctx, func() float64 { return suite.Must(env.Operator.Metrics(ctx)).Sum("taintkeeper_window_halted") }).Should(Equal(1.0))

	By("having the API server call a webhook that is not there")
	env.Operator.Kill()
	Eventually(ctx, func() []string {
		for _, namespace := range namespaces {
			_, _ = fixture.TryPod(ctx, env.Config, fixture.Pod(namespace, "trial")) // One is refused, which is what is counted.
		}
		maps.Copy(exported, suite.Must(env.APIServerMetrics(ctx)))
		return missing()
	}).Should(BeEmpty())
})
