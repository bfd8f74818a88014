package registration

import (
	"maps"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"
)

func TestOnlyAnAnchorOfOLMv0IsTiedToTheOperatorsNamespace(t *testing.T) {
	ofOLMv0 := func(namespace string) map[string]string {
		return map[string]string{"olm.managed": "true", "olm.owner": "taintkeeper.v2", "olm.owner.namespace": namespace}
	}
	ofOLMv1 := map[string]string{"olm.owner": "taintkeeper.v2", "olm.owner.namespace": "suggested"}
	for name, c := range map[string]struct{ given, want map[string]string }{
		"kustomize or Helm":      {nil, nil},
		"OLM v1":                 {ofOLMv1, ofOLMv1},
		"OLM v0, already right":  {ofOLMv0("home"), ofOLMv0("home")},
		"OLM v0, somewhere else": {ofOLMv0("suggested"), ofOLMv0("home")},
	} {
		t.Run(name, func(t *testing.T) {
			anchor := &rbacv1.ClusterRole{Labels: maps.Clone(c.given)}
			changed := TieAnchor(anchor, "home")
			if !maps.Equal(anchor.Labels, c.want) || changed == maps.Equal(c.given, c.want) {
				t.Errorf("got %v (changed: %t), want %v", anchor.Labels, changed, c.want)
			}
		})
	}
}
