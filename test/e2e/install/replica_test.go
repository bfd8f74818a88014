package install_test

import (
	"context"
	"crypto/tls"
	"fmt"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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
	return must(suite.Live(env, &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "taintkeeper"}})(ctx))
}

func token(ctx context.Context, namespace, account string) string {
	GinkgoHelper()
	return must(env.Clientset.CoreV1().ServiceAccounts(namespace).
		CreateToken(ctx, account, &authenticationv1.TokenRequest{}, metav1.CreateOptions{})).Status.Token
}

// startReplica adds only what takes the place of a pod's network: addresses on loopback.
func startReplica(ctx context.Context, namespace string) *replica {
	GinkgoHelper()
	pod := deployment(ctx, namespace).Spec.Template.Spec
	container := pod.Containers[0]
	Expect(container.Command).To(BeEmpty(), "the image's entry point is what runs")

	config := rest.AnonymousClientConfig(env.Config)
	config.BearerToken = token(ctx, namespace, pod.ServiceAccountName)
	kubeconfig := filepath.Join(GinkgoT().TempDir(), "kubeconfig")
	Expect(cluster.WriteKubeconfig(config, kubeconfig)).To(Succeed())

	variables := []string{"KUBECONFIG=" + kubeconfig}
	addresses := must(cluster.FreeAddresses(3))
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
	r := &replica{must(env.StartProgram(fmt.Sprint("installed-", replicasStarted), operatorBinary, args, variables...)), "https://" + metrics + "/metrics"}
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
	request := must(http.NewRequestWithContext(ctx, http.MethodGet, r.metricsURL, nil))
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	// The replica signs its own certificate, so the ServiceMonitor does not verify it either.
	transport := &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, DisableKeepAlives: true}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return 0, err
	}
	return response.StatusCode, response.Body.Close()
}
