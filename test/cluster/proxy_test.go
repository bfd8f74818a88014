package cluster_test

import (
	"net/http"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"

	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

var _ = Describe("The proxy", func() {
	var (
		proxy  *cluster.Proxy
		maps   typedcorev1.ConfigMapInterface
		create func(SpecContext) error
		stored func(SpecContext) error
	)

	BeforeEach(func(ctx SpecContext) {
		env.Create(ctx, &rbacv1.RoleBinding{
			Namespace: env.Namespace, Name: "owner",
			RoleRef:  rbacv1.RoleRef{Kind: "ClusterRole", Name: "cluster-admin"},
			Subjects: []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Name: "default"}},
		})
		proxy = suite.Must(cluster.NewProxy(suite.Must(env.AccountConfig(ctx, env.Namespace, "default"))))
		DeferCleanup(proxy.Close)

		maps = kubernetes.NewForConfigOrDie(proxy.Config).CoreV1().ConfigMaps(env.Namespace)
		Eventually(maps.List).WithContext(ctx).WithArguments(metav1.ListOptions{}).ShouldNot(BeNil())
		create = func(ctx SpecContext) error {
			_, err := maps.Create(ctx, &corev1.ConfigMap{Name: "note"}, metav1.CreateOptions{})
			return err
		}
		stored = func(ctx SpecContext) error {
			_, err := env.Clientset.CoreV1().ConfigMaps(env.Namespace).Get(ctx, "note", metav1.GetOptions{})
			return err
		}
	})

	It("speaks HTTP/2", func() {
		response := suite.Must(suite.Must(rest.HTTPClientFor(proxy.Config)).Get(proxy.Config.Host + "/version"))
		Expect(response.Body.Close()).To(Succeed())
		Expect(response.ProtoMajor).To(Equal(2))
	})

	It("refuses requests until the hook is removed, and records both", func(ctx SpecContext) {
		remove := proxy.On("create", "configmaps", cluster.Action{Refuse: apierrors.NewServiceUnavailable("not now")})
		Expect(create(ctx)).To(MatchError("not now"))
		Expect(stored(ctx)).To(MatchError(apierrors.IsNotFound, "NotFound"))
		remove()
		Expect(create(ctx)).To(Succeed())
		Expect(proxy.Requests().Writes()).To(HaveExactElements(
			HaveField("Code", http.StatusServiceUnavailable), HaveField("Code", http.StatusCreated)))
	})

	It("delays a request", func(ctx SpecContext) {
		proxy.On("create", "configmaps", cluster.Action{Delay: 300 * time.Millisecond})
		start := time.Now()
		Expect(create(ctx)).To(Succeed())
		Expect(time.Since(start)).To(BeNumerically(">=", 300*time.Millisecond))
	})

	It("drops a request, or loses its reply", func(ctx SpecContext) {
		proxy.On("create", "configmaps", cluster.Action{Drop: true})
		Expect(create(ctx)).NotTo(Succeed())
		Expect(stored(ctx)).To(MatchError(apierrors.IsNotFound, "NotFound"))

		proxy.Heal()
		proxy.On("create", "configmaps", cluster.Action{LoseReply: true})
		Expect(create(ctx)).NotTo(Succeed())
		Expect(stored(ctx)).To(Succeed())
	})

	It("holds a watch back, lets it go on, and cuts it", func(ctx SpecContext) {
		watcher, err := maps.Watch(ctx, metav1.ListOptions{})
		Expect(err).NotTo(HaveOccurred())
		defer watcher.Stop()
		release := proxy.HoldWatches("configmaps")
		Expect(create(ctx)).To(Succeed())
		Consistently(watcher.ResultChan(), time.Second).ShouldNot(Receive())
		release()
		Eventually(watcher.ResultChan()).Should(Receive(HaveField("Object.ObjectMeta.Name", "note")))
		proxy.CutWatches()
		Eventually(watcher.ResultChan()).Should(BeClosed())
	})
})
