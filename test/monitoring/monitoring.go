// Package monitoring reads the shipped alerts and dashboard, for the tests that check them.
package monitoring

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"sigs.k8s.io/yaml"

	"github.com/taintkeeper/taintkeeper/test/cluster"
)

// Shipped is what config/components/monitoring holds.
type Shipped struct {
	// RuleFile is the PrometheusRule's spec, which is a rule file as Prometheus reads it.
	RuleFile json.RawMessage
	Alerts   []Alert
	// PanelQueries are the dashboard's, with Grafana's variables still in them.
	PanelQueries []string
}

// Alert is one alerting rule.
type Alert struct {
	Name        string            `json:"alert"`
	Expr        string            `json:"expr"`
	Annotations map[string]string `json:"annotations"`
}

// Load reads both.
func Load() (shipped Shipped, err error) {
	var rule struct{ Spec json.RawMessage }
	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	if err := errors.Join(read("rules.yaml", &rule), read("dashboard.json", &dashboard)); err != nil {
		return shipped, err
	}
	var file struct{ Groups []struct{ Rules []Alert } }
	shipped.RuleFile, err = rule.Spec, json.Unmarshal(rule.Spec, &file)
	for _, group := range file.Groups {
		shipped.Alerts = append(shipped.Alerts, group.Rules...)
	}
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			shipped.PanelQueries = append(shipped.PanelQueries, target.Expr)
		}
	}
	return shipped, err
}

func read[T any](name string, into *T) error {
	root, err := cluster.Root()
	if err != nil {
		return err
	}
	text, err := os.ReadFile(filepath.Join(root, "config", "components", "monitoring", name))
	if err != nil {
		return err
	}
	return yaml.Unmarshal(text, into)
}
