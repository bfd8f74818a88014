// Package install_test proves each way of installing with what make dist builds for this machine.
//
// No kubelet runs the Deployment's pods. In their place the specs run the binary out of the image, with the
// Deployment's arguments and its service account's token.
package install_test

import (
	"context"
	"os/exec"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/promises"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

var env *suite.Env

func TestInstall(t *testing.T) {
	env = suite.New(suite.Options{
		Cluster:    cluster.Options{OperatorNamespaces: []string{byChart.namespace, byBundle.namespace}},
		NoOperator: true,
		BeforeOperator: func(ctx context.Context, _ *cluster.Cluster, _ *cluster.OperatorOptions) {
			buildRelease(ctx)
			deleteCRDs(ctx)
		},
	})
	suite.Run(t, "Install")
}

// run returns a command's standard output.
func run(cmd *exec.Cmd) string {
	GinkgoHelper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	Expect(err).NotTo(HaveOccurred(), "%s\n%s%s", cmd, out, &stderr)
	return string(out)
}

func kubectl(ctx context.Context, args ...string) string {
	GinkgoHelper()
	return suite.Must(env.Kubectl(ctx, args...))
}

func deleteCRDs(ctx context.Context) {
	GinkgoHelper()
	kubectl(ctx, "delete", "--ignore-not-found", "--timeout=2m", "-k", "config/crd")
}

// newCluster gives a spec three nodes and a namespace of the team ml, and has the operator's promises checked.
func newCluster(ctx context.Context) *promises.Checker {
	GinkgoHelper()
	DeferCleanup(deleteCRDs)
	env.CreateNodes(ctx, "worker", 3)
	env.Namespace = env.NewNamespace(ctx, fixture.Team("ml"))
	return env.HoldToPromises(ctx)
}

// tryPod has the API server admit a pod of the team ml, and returns what it would store.
func tryPod(ctx context.Context) (*corev1.Pod, error) {
	pod := fixture.Pod(env.Namespace, "trial")
	_, err := fixture.TryPod(ctx, env.Config, pod)
	return pod, err
}
