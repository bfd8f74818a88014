package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/user"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	batchv1 "k8s.io/api/batch/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/drain"
	"github.com/taintkeeper/taintkeeper/internal/preview"
	"github.com/taintkeeper/taintkeeper/internal/scan"
	"github.com/taintkeeper/taintkeeper/internal/version"
)

const (
	// inFlight bounds the requests that a verb sends side by side.
	inFlight = 16
	// fewNodes is the most nodes whose pods are asked for node by node. Beyond it, one pass over all pods is cheaper.
	fewNodes = 200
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

// listOurs lists one of our kinds.
func (a *app) listOurs(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	err := a.client.List(ctx, list, options...)
	if apierrors.IsNotFound(err) {
		return errNotInstalled
	}
	return err
}

// policy returns the TaintPolicy, or nil.
func (a *app) policy(ctx context.Context) (*v1alpha1.TaintPolicy, error) {
	policy := &v1alpha1.TaintPolicy{}
	if err := a.client.Get(ctx, client.ObjectKey{Name: v1alpha1.TaintPolicyName}, policy); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return policy, nil
}

// snapshot reads the nodes and all that bears on their taints. The gaps are what it could not read besides.
func (a *app) snapshot(ctx context.Context) (cluster *preview.Cluster, gaps []error, err error) {
	read, err := a.reader.Cluster(ctx)
	if err != nil {
		return nil, nil, err
	}
	for _, node := range read.Nodes {
		if node.Unreadable != nil {
			a.warnf("node %s: %v; its taints may have owners that are not shown", node.Name, node.Unreadable)
		}
	}
	return &preview.Cluster{Cluster: read.Cluster, Home: a.home, Unread: read.OwnErr}, read.Gaps, nil
}

// view is snapshot for a verb that is of use even with gaps, as to someone who may read only nodes and pods.
func (a *app) view(ctx context.Context) (*preview.Cluster, error) {
	cluster, gaps, err := a.snapshot(ctx)
	a.warnOfGaps(gaps)
	return cluster, err
}

// fullView is view for a verb whose answer would be wrong without the leases, windows and policies.
func (a *app) fullView(ctx context.Context) (*preview.Cluster, error) {
	cluster, gaps, err := a.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	if cluster.Unread != nil {
		return nil, cluster.Unread
	}
	a.warnOfGaps(gaps)
	return cluster, nil
}

func (a *app) warnOfGaps(gaps []error) {
	if len(gaps) > 0 {
		a.warnf("some owners, ages or coming changes may be missing: %s", a.describe(gaps[0]))
	}
}

// readPods gives the cluster the pods of these nodes, and every budget.
func (a *app) readPods(ctx context.Context, cluster *preview.Cluster, nodes sets.Set[string]) error {
	if len(nodes) == 0 {
		return nil
	}
	cluster.Pods = map[string][]*corev1.Pod{}
	var mu sync.Mutex
	keep := func(pod *corev1.Pod) {
		if name := pod.Spec.NodeName; nodes.Has(name) {
			mu.Lock()
			defer mu.Unlock()
			cluster.Pods[name] = append(cluster.Pods[name], preview.Slim(pod))
		}
	}
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(inFlight)
	reads.Go(func() error { return a.readBudgets(ctx, cluster, corev1.NamespaceAll) })
	if len(nodes) > fewNodes {
		reads.Go(func() error { return a.reader.Pods(ctx, keep) })
		return reads.Wait()
	}
	for name := range nodes {
		reads.Go(func() error {
			var pods corev1.PodList
			err := a.client.List(ctx, &pods, client.MatchingFieldsSelector{Selector: fields.AndSelectors(scan.Unfinished, fields.OneTermEqualSelector("spec.nodeName", name))})
			slices.SortFunc(pods.Items, func(a, b corev1.Pod) int {
				return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
			})
			for i := range pods.Items {
				keep(&pods.Items[i])
			}
			return err
		})
	}
	return reads.Wait()
}

func (a *app) readBudgets(ctx context.Context, cluster *preview.Cluster, namespace string) error {
	var budgets policyv1.PodDisruptionBudgetList
	err := a.client.List(ctx, &budgets, client.InNamespace(namespace))
	cluster.Budgets = map[string][]*drain.Budget{}
	for i := range budgets.Items {
		budget := drain.NewBudget(&budgets.Items[i])
		cluster.Budgets[budget.Namespace] = append(cluster.Budgets[budget.Namespace], budget)
	}
	return err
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
