package cluster_test

import (
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

var env = suite.New(suite.Options{Cluster: cluster.Options{APIServerOnly: true}, Operator: cluster.OperatorOptions{Proxy: true}})

func TestCluster(t *testing.T) { suite.Run(t, "Local cluster") }

var _ = Describe("The operator's process", func() {
	It("can be stopped, killed and started again, and scraped", func(ctx SpecContext) {
		first := env.Operator.PID()
		Expect(env.Operator.Stop(ctx)).To(Succeed())
		Expect(env.Operator.Running()).To(BeFalse())
		Expect(env.Operator.Start(ctx)).To(Succeed())
		Expect(env.Operator.Restart(ctx)).To(Succeed())
		Expect(env.Operator.PID()).NotTo(Equal(first))

		metrics, err := env.Operator.Metrics(ctx)
		Expect(err).NotTo(HaveOccurred())
		Expect(metrics.Sum("go_goroutines")).To(BeNumerically(">", 0))
		Expect(metrics.Sum("go_goroutines", "no=such")).To(BeZero())
	})

	It("acts as its own service account, through its proxy", func(ctx SpecContext) {
		env.Operator.Kill()
		replica := env.StartReplica(ctx, cluster.OperatorOptions{LeaderElect: true, Proxy: true})
		elected := ContainElement(And(HaveField("Resource", "leases"), HaveField("Verb", BeElementOf("create", "update"))))
		Eventually(replica.Proxy.Requests).Should(elected)
		Eventually(env.Requests).Should(elected)
	})

	It("is killed after the write that was asked for", func(ctx SpecContext) {
		dead := env.Operator.KillAfterWrites(2)
		events := kubernetes.NewForConfigOrDie(env.Operator.Proxy.Config).CoreV1().Events(env.Namespace)
		create := func() error {
			event := &corev1.Event{GenerateName: "write-", InvolvedObject: corev1.ObjectReference{Namespace: env.Namespace}}
			_, err := events.Create(ctx, event, metav1.CreateOptions{})
			return err
		}
		Expect(create()).To(Succeed())
		Expect(env.Operator.Running()).To(BeTrue())
		Expect(create()).To(Succeed())
		Expect(dead).To(BeClosed())
		Expect(env.Operator.Running()).To(BeFalse())
	})

	It("has what its roles deny on record", func(ctx SpecContext) {
		isSecret := func(r cluster.Request) bool { return r.Is("delete", "secrets") }
		env.AllowDenied(isSecret)
		secrets := kubernetes.NewForConfigOrDie(env.Operator.Proxy.Config).CoreV1().Secrets(env.Namespace)
		Expect(secrets.Delete(ctx, "absent", metav1.DeleteOptions{})).To(MatchError(apierrors.IsForbidden, "Forbidden"))
		Eventually(func() cluster.Requests { return env.Requests().Where(isSecret) }).
			Should(ConsistOf(And(HaveField("Denied", true), HaveField("Name", "absent"), HaveField("Code", http.StatusForbidden))))
	})
})

var _ = Describe("The suite's checks", func() {
	It("tell a quiet operator from one that writes", func(ctx SpecContext) {
		env.Operator.Kill()
		env.ExpectQuiet(ctx, time.Second)

		events := kubernetes.NewForConfigOrDie(env.Operator.Proxy.Config).CoreV1().Events(env.Namespace)
		timer := time.AfterFunc(time.Second, func() { _, _ = events.Create(ctx, &corev1.Event{}, metav1.CreateOptions{}) })
		defer timer.Stop()
		Expect(InterceptGomegaFailure(func() { env.ExpectQuiet(ctx, suite.Timeout) })).To(MatchError(ContainSubstring("create events")))
	})
})
