package audit_test

import (
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

var now = time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)

const unreachable = corev1.TaintNodeUnreachable + ":NoExecute"

// tolerates reads key=value:Effect, with Exists where there is no "=".
func tolerates(text string, seconds ...int64) corev1.Toleration {
	t := fixture.Taint(text)
	toleration := corev1.Toleration{Key: t.Key, Value: t.Value, Effect: t.Effect}
	if !strings.Contains(text, "=") {
		toleration.Operator = corev1.TolerationOpExists
	}
	if len(seconds) > 0 {
		toleration.TolerationSeconds = &seconds[0]
	}
	return toleration
}

// compares tolerates the key sla by Gt or Lt.
func compares(operator corev1.TolerationOperator, value string, seconds ...int64) corev1.Toleration {
	t := tolerates("sla="+value+":NoExecute", seconds...)
	t.Operator = operator
	return t
}

// node has the label pool, with its name for a value.
func node(name string, taints ...string) *ledger.Node {
	n := &corev1.Node{Name: name, Labels: map[string]string{"pool": name}}
	for _, text := range taints {
		n.Spec.Taints = append(n.Spec.Taints, fixture.Taint(text))
	}
	return ledger.Read(n)
}

// clusterOf is a complete cluster whose taints were first seen that long ago.
func clusterOf(age time.Duration, nodes ...*ledger.Node) audit.Cluster {
	c := audit.Cluster{Nodes: nodes, Complete: true}
	for _, n := range nodes {
		c.Ages.SeeNode(n, now.Add(-age))
	}
	return c
}

func leaseOf(nodeName, text string, permanent bool) *lease.Lease {
	spec := v1alpha1.NodeTaintLeaseSpec{Taints: v1alpha1.Taints{v1alpha1.NewTaint(fixture.Taint(text))}, Permanent: permanent}
	spec.Owner, spec.NodeNames = "sre", []string{nodeName}
	if !permanent {
		spec.ExpirationTime = v1alpha1.NewTime(now.Add(time.Hour))
	}
	return lease.Parse(&v1alpha1.NodeTaintLease{Spec: spec}, nil)
}

func ruleOf(action v1alpha1.CleanupAction, olderThan v1alpha1.Duration, keys ...v1alpha1.KeyPattern) v1alpha1.CleanupRule {
	return v1alpha1.CleanupRule{Keys: keys, OlderThan: olderThan, Action: action}
}

func deployment(tolerations ...corev1.Toleration) *appsv1.Deployment {
	d := &appsv1.Deployment{Namespace: "shop", Name: "web", UID: "web"}
	d.Spec.Template.Spec.Tolerations = tolerations
	return d
}

func daemonSet(tolerations ...corev1.Toleration) *appsv1.DaemonSet {
	d := deployment(tolerations...)
	return &appsv1.DaemonSet{ObjectMeta: d.ObjectMeta, Spec: appsv1.DaemonSetSpec{Template: d.Spec.Template}}
}

func with[T any](object T, change func(T)) T {
	change(object)
	return object
}

func workload(object runtime.Object) audit.Workload {
	w, _ := audit.WorkloadOf(object)
	return w
}

func checksOf(findings []audit.Finding) []audit.Check {
	var checks []audit.Check
	for _, f := range findings {
		checks = append(checks, f.Check)
	}
	return checks
}
