package plugin

import (
	"context"
	"errors"
	"fmt"
	"os/user"
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	batchv1 "k8s.io/api/batch/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/scan"
	"github.com/taintkeeper/taintkeeper/internal/version"
)

// connect prepares the clients. It sends no request.
func (a *app) connect() error {
	if a.client != nil {
		return nil
	}
	config, err := a.restConfig()
	if err != nil {
		return err
	}
	a.server = config.Host
	config.QPS, config.UserAgent = -1, "kubectl-taintkeeper/"+version.Version
	config.WarningHandlerWithContext = &warnings{app: a, said: sets.New[string]()}
	if a.reader, err = scan.New(config, a.home.Namespace, a.home.WorkNamespace); err != nil {
		return err
	}
	scheme := runtime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return err
	}
	a.client, err = client.NewWithWatch(config, client.Options{Scheme: scheme, Mapper: knownKinds()})
	return err
}

func (a *app) restConfig() (*rest.Config, error) {
	config, err := a.flags.ToRESTConfig()
	if err != nil {
		return nil, fmt.Errorf("cannot use the kubeconfig: %w; check --kubeconfig and --context", err)
	}
	// With nothing configured, client-go would try whatever listens on localhost:8080.
	if raw, _ := a.flags.ToRawKubeConfigLoader().RawConfig(); config.Host == clientcmd.ClusterDefaults.Server && *a.flags.APIServer == "" {
		if raw.CurrentContext == "" && *a.flags.Context == "" && *a.flags.ClusterName == "" {
			return nil, errNoCluster
		}
	}
	return config, nil
}

// knownKinds maps the kinds that the verbs use. Discovery would cost more than most verbs do.
func knownKinds() meta.RESTMapper {
	mapper := meta.NewDefaultRESTMapper(nil)
	add := func(scope meta.RESTScope, group schema.GroupVersion, kinds ...string) {
		for _, kind := range kinds {
			mapper.Add(group.WithKind(kind), scope)
		}
	}
	add(meta.RESTScopeRoot, v1alpha1.GroupVersion, "NodeTaintLease", "MaintenanceWindow", "TaintPolicy", "TolerationPolicy")
	add(meta.RESTScopeRoot, corev1.SchemeGroupVersion, "Node")
	add(meta.RESTScopeRoot, authenticationv1.SchemeGroupVersion, "SelfSubjectReview")
	add(meta.RESTScopeRoot, admissionv1.SchemeGroupVersion, "MutatingWebhookConfiguration", "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding")
	add(meta.RESTScopeNamespace, corev1.SchemeGroupVersion, "Pod", "ConfigMap", "Secret")
	add(meta.RESTScopeNamespace, policyv1.SchemeGroupVersion, "PodDisruptionBudget")
	add(meta.RESTScopeNamespace, appsv1.SchemeGroupVersion, "DaemonSet")
	add(meta.RESTScopeNamespace, batchv1.SchemeGroupVersion, "Job", "CronJob")
	add(meta.RESTScopeNamespace, coordinationv1.SchemeGroupVersion, "Lease")
	return mapper
}

// warnings passes on each of the API server's warnings once.
type warnings struct {
	app  *app
	mu   sync.Mutex
	said sets.Set[string]
}

func (w *warnings) HandleWarningHeaderWithContext(_ context.Context, _ int, _, text string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.said.Has(text) {
		w.said.Insert(text)
		w.app.warnf("%s", text)
	}
}

// whoAmI returns the name by which the cluster knows the user, or else the name of their account here.
func (a *app) whoAmI(ctx context.Context) string {
	var review authenticationv1.SelfSubjectReview
	if a.connect() == nil && a.client.Create(ctx, &review) == nil && review.Status.UserInfo.Username != "" {
		return review.Status.UserInfo.Username
	}
	if account, err := user.Current(); err == nil {
		return account.Username
	}
	return ""
}
