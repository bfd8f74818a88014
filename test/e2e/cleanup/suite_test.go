package cleanup_test

import (
	"context"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/ages"
	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/scan"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

var env = suite.New(suite.Options{Operator: cluster.OperatorOptions{Proxy: true}})

func TestCleanup(t *testing.T) { suite.Run(t, "Clean-up") }

func remove(olderThan v1alpha1.Duration, keys ...v1alpha1.KeyPattern) v1alpha1.CleanupRule {
	return v1alpha1.CleanupRule{Keys: keys, OlderThan: olderThan, Action: v1alpha1.CleanupRemove}
}

func removingTaints(olderThan v1alpha1.Duration, keys ...v1alpha1.KeyPattern) *v1alpha1.TaintPolicy {
	return fixture.TaintPolicy(v1alpha1.TaintPolicySpec{StaleTaints: []v1alpha1.CleanupRule{remove(olderThan, keys...)}})
}

func removingTolerations(olderThan v1alpha1.Duration, keys ...v1alpha1.KeyPattern) *v1alpha1.TaintPolicy {
	return fixture.TaintPolicy(v1alpha1.TaintPolicySpec{OrphanedTolerations: []v1alpha1.TolerationCleanupRule{{CleanupRule: remove(olderThan, keys...)}}})
}

func pause(ctx context.Context, paused bool) {
	GinkgoHelper()
	policy := fixture.TaintPolicy(v1alpha1.TaintPolicySpec{})
	env.Edit(ctx, policy, func() {
		if policy.Annotations = nil; paused {
			policy.Annotations = map[string]string{v1alpha1.PausedAnnotation: "true"}
		}
	})
}

func status(ctx context.Context) (v1alpha1.TaintPolicyStatus, error) {
	policy, err := suite.Live(env, fixture.TaintPolicy(v1alpha1.TaintPolicySpec{}))(ctx)
	if err != nil {
		return v1alpha1.TaintPolicyStatus{}, err
	}
	return policy.Status, nil
}

// health reads the policy's Ready condition, as "Reason: message".
func health(ctx context.Context) (string, error) {
	current, err := status(ctx)
	if ready := meta.FindStatusCondition(current.Conditions, v1alpha1.ConditionReady); ready != nil {
		return ready.Reason + ": " + ready.Message, nil
	}
	return "", err
}

// findings reads the policy's findings, each as "check object: message".
func findings(ctx context.Context) ([]string, error) {
	current, err := status(ctx)
	var lines []string
	for _, f := range current.Findings {
		lines = append(lines, f.Check+" "+f.Object+": "+f.Message)
	}
	return lines, err
}

func metric(name string, labels ...string) suite.Getter[float64] {
	return func(ctx context.Context) (float64, error) {
		metrics, err := env.Operator.Metrics(ctx)
		return metrics.Sum("taintkeeper_"+name, labels...), err
	}
}

func found(check audit.Check) suite.Getter[float64] {
	return metric("findings", "check="+string(check))
}

func reader() *scan.Reader {
	GinkgoHelper()
	return suite.Must(scan.New(env.Config, cluster.OperatorNamespace, cluster.WorkNamespace))
}

func agesConfigMap() *corev1.ConfigMap {
	return &corev1.ConfigMap{Namespace: cluster.OperatorNamespace, Name: ages.ConfigMapName}
}
