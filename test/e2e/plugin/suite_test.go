package plugin_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/internal/preview"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

var binary string

var env = suite.New(suite.Options{BeforeOperator: func(ctx context.Context, _ *cluster.Cluster, _ *cluster.OperatorOptions) {
	binary = suite.Must(cluster.BuildPlugin(ctx))
}})

func TestPlugin(t *testing.T) { suite.Run(t, "Plugin") }

// start runs the plugin. Unless the command says otherwise, it is as patient with the operator as the suite is.
func start(ctx context.Context, input, command string) *gexec.Session {
	GinkgoHelper()
	cmd := env.Command(ctx, binary, append([]string{"--operator-timeout", suite.Timeout.String()}, strings.Fields(command)...)...)
	cmd.Stdin = strings.NewReader(input)
	GinkgoWriter.Println("$ kubectl taintkeeper", command)
	session := suite.Must(gexec.Start(cmd, GinkgoWriter, GinkgoWriter))
	DeferCleanup(func() { session.Kill() })
	return session
}

// ends runs the plugin, expects that exit code, and returns all that it printed.
func ends(ctx context.Context, code int, command string) string {
	GinkgoHelper()
	session := start(ctx, "", command)
	Eventually(ctx, session).Should(gexec.Exit(code))
	return string(session.Out.Contents()) + string(session.Err.Contents())
}

func succeeds(ctx context.Context, command string) string {
	GinkgoHelper()
	return ends(ctx, 0, command)
}

// plan previews an object as a user who may only read, so that a preview which wrote would fail.
func plan(ctx context.Context, object client.Object) preview.Report {
	GinkgoHelper()
	kind := suite.Must(env.Client.GroupVersionKindFor(object))
	object.GetObjectKind().SetGroupVersionKind(kind)
	manifest := suite.Must(json.Marshal(object))
	suite.Must(env.KubectlWithInput(ctx, readerRole, "apply", "--validate=false", "-f", "-"))
	Eventually(ctx, func(ctx context.Context) (string, error) { return env.Kubectl(ctx, "get", "nodes", "--as", "reader") }).ShouldNot(BeEmpty())

	session := start(ctx, string(manifest), "plan -f - -o json --as reader")
	Eventually(ctx, session).Should(gexec.Exit(0))
	var reports struct{ Items []preview.Report }
	Expect(json.Unmarshal(session.Out.Contents(), &reports)).To(Succeed())
	Expect(reports.Items).To(HaveLen(1))
	return reports.Items[0]
}

const readerRole = `apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: reader}
rules: [{apiGroups: ["*"], resources: ["*"], verbs: [get, list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: reader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reader}
subjects: [{kind: User, name: reader}]
`
