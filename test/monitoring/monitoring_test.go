package monitoring_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/monitoring"
)

func load(g Gomega) monitoring.Shipped {
	shipped, err := monitoring.Load()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(shipped.Alerts).NotTo(BeEmpty())
	g.Expect(shipped.PanelQueries).NotTo(BeEmpty())
	return shipped
}

// promtool runs in a folder that holds testdata and, as rules.json, the given rules.
func promtool(t *testing.T, rules []byte, args ...string) {
	g, dir := NewWithT(t), t.TempDir()
	path, err := cluster.Binary(t.Context(), "promtool")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(os.CopyFS(dir, os.DirFS("testdata"))).To(Succeed())
	g.Expect(os.WriteFile(filepath.Join(dir, "rules.json"), rules, 0o600)).To(Succeed())
	cmd := exec.CommandContext(t.Context(), path, args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	g.Expect(err).NotTo(HaveOccurred(), string(out))
}

func TestAlertsFireWhenTheyShouldAndNotBefore(t *testing.T) {
	promtool(t, load(NewWithT(t)).RuleFile, "test", "rules", "alerts.yaml")
}

func TestDashboardQueriesParse(t *testing.T) {
	g := NewWithT(t)
	var rules []map[string]string
	for _, query := range load(g).PanelQueries {
		rules = append(rules, map[string]string{"record": "panel", "expr": strings.ReplaceAll(query, "$__rate_interval", "2m")})
	}
	list, err := json.Marshal(rules)
	g.Expect(err).NotTo(HaveOccurred())
	promtool(t, []byte(`{"groups": [{"name": "panels", "rules": `+string(list)+`}]}`), "check", "rules", "--lint=none", "rules.json")
}

func TestEveryAlertHasARunbookAndAUnitTest(t *testing.T) {
	g := NewWithT(t)
	runbooks, err := os.ReadFile("../../docs/monitoring.md")
	g.Expect(err).NotTo(HaveOccurred())
	tests, err := os.ReadFile("testdata/alerts.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	for _, alert := range load(g).Alerts {
		g.Expect(alert.Annotations["runbook_url"]).To(HaveSuffix("/docs/monitoring.md#" + strings.ToLower(alert.Name)))
		g.Expect(string(runbooks)).To(ContainSubstring("\n### " + alert.Name + "\n"))
		g.Expect(string(tests)).To(ContainSubstring("alertname: " + alert.Name))
	}
}
