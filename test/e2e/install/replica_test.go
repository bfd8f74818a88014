package install_test

import (
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"

	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

// replica plays one pod of the installed Deployment.
type replica struct {
	*cluster.Program
	metricsURL string
}

var replicasStarted int

func deployment(ctx context.Context, namespace string) *appsv1.Deployment {
	GinkgoHelper()
	return suite.Must(suite.Live(env, &appsv1.Deployment{Namespace: namespace, Name: "taintkeeper"})(ctx))
}

// startReplica adds only what takes the place of a pod's network: addresses on loopback.
func startReplica(ctx context.Context, namespace string) *replica {
	GinkgoHelper()
	pod := deployment(ctx, namespace).Spec.Template.Spec
	container := pod.Containers[0]
	Expect(container.Command).To(BeEmpty(), "the image's entry point is what runs")

	kubeconfig := filepath.Join(GinkgoT().TempDir(), "kubeconfig")
	Expect(cluster.WriteKubeconfig(suite.Must(env.AccountConfig(ctx, namespace, pod.ServiceAccountName)), kubeconfig)).To(Succeed())

	variables := []string{"KUBECONFIG=" + kubeconfig}
	addresses := suite.Must(cluster.FreeAddresses(3))
	metrics, health := addresses[0], addresses[1]
	replacements := []string{"=:" + port(container, "metrics"), "=" + metrics, "=:" + port(container, "health"), "=" + health}
	for _, variable := range container.Env {
		value := resolve(variable, namespace, container)
		variables = append(variables, variable.Name+"="+value)
		replacements = append(replacements, "$("+variable.Name+")", value)
	}
	args := []string{"--webhook-url=https://" + addresses[2]}
	for _, arg := range container.Args {
		args = append(args, strings.NewReplacer(replacements...).Replace(arg))
	}
	Expect(args).NotTo(ContainElement(Or(ContainSubstring("$("), ContainSubstring("=:"))))

	replicasStarted++
	r := &replica{suite.Must(env.StartProgram(fmt.Sprint("installed-", replicasStarted), operatorBinary, args, variables...)), "https://" + metrics + "/metrics"}
	DeferCleanup(r.Kill)
	for _, probe := range []*corev1.Probe{container.LivenessProbe, container.ReadinessProbe} {
		Expect(probe.HTTPGet.Port.StrVal).To(Equal("health"))
		Eventually(ctx, cluster.Fetch).WithArguments("http://"+health+probe.HTTPGet.Path).ShouldNot(BeEmpty(), r.Log)
	}
	return r
}

func port(container corev1.Container, name string) string {
	var found corev1.ContainerPort
	Expect(container.Ports).To(ContainElement(HaveField("Name", name), &found))
	return strconv.Itoa(int(found.ContainerPort))
}

// resolve does the downward API's work.
func resolve(variable corev1.EnvVar, namespace string, container corev1.Container) string {
	switch from := variable.ValueFrom; {
	case from == nil:
		return variable.Value
	case from.FieldRef != nil:
		Expect(from.FieldRef.FieldPath).To(Equal("metadata.namespace"))
		return namespace
	default:
		Expect(from.ResourceFieldRef.Resource).To(Equal("limits.memory"))
		return strconv.FormatInt(container.Resources.Limits.Memory().Value(), 10)
	}
}

// scrape returns the status with which the metrics port answers a bearer of this token.
func (r *replica) scrape(ctx context.Context, token string) (int, error) {
	// The replica signs its own certificate, so the ServiceMonitor does not verify it either.
	scraper := suite.Must(rest.HTTPClientFor(&rest.Config{BearerToken: token, Insecure: true}))
	response, err := scraper.Do(suite.Must(http.NewRequestWithContext(ctx, http.MethodGet, r.metricsURL, nil)))
	if err != nil {
		return 0, err
	}
	return response.StatusCode, response.Body.Close()
}
