// Taintkeeper is the operator: flags and wiring.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime/debug"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/controllers/admission"
	"github.com/taintkeeper/taintkeeper/controllers/cleanup"
	"github.com/taintkeeper/taintkeeper/controllers/event"
	"github.com/taintkeeper/taintkeeper/controllers/eviction"
	"github.com/taintkeeper/taintkeeper/controllers/follow"
	"github.com/taintkeeper/taintkeeper/controllers/gate"
	"github.com/taintkeeper/taintkeeper/controllers/lease"
	"github.com/taintkeeper/taintkeeper/controllers/node"
	"github.com/taintkeeper/taintkeeper/controllers/outdated"
	"github.com/taintkeeper/taintkeeper/controllers/scrape"
	"github.com/taintkeeper/taintkeeper/controllers/slots"
	"github.com/taintkeeper/taintkeeper/controllers/view"
	"github.com/taintkeeper/taintkeeper/controllers/window"
	"github.com/taintkeeper/taintkeeper/internal/drain"
	"github.com/taintkeeper/taintkeeper/internal/nodes"
	"github.com/taintkeeper/taintkeeper/internal/version"
)

// gcPercent is below Go's 100 because the peak of memory is mostly garbage, from reading every node and pod.
const gcPercent = 70

type options struct {
	version       bool
	namespace     string
	workNamespace string
	leaderElect   bool
	metricsAddr   string
	metricsSecure bool
	probeAddr     string
	pprofAddr     string
	prometheus    gate.Server
	webhookURL    string
	webhookAddr   string
	log           zap.Options
}

func parseFlags() options {
	var o options
	flag.BoolVar(&o.version, "version", false, "Print the version and exit.")
	flag.StringVar(&o.namespace, "namespace", "taintkeeper-system", "The operator's own namespace.")
	flag.StringVar(&o.workNamespace, "work-namespace", "taintkeeper-work", "Where windows find CronJobs and run Jobs.")
	flag.BoolVar(&o.leaderElect, "leader-elect", false, "Elect a leader, so that several replicas can run.")
	flag.StringVar(&o.metricsAddr, "metrics-bind-address", "0", "Address of the metrics endpoint; 0 turns it off.")
	flag.BoolVar(&o.metricsSecure, "metrics-secure", true, "Serve metrics over HTTPS, to authorized clients only.")
	flag.StringVar(&o.probeAddr, "health-probe-bind-address", ":8081", "Address of /healthz and /readyz; 0 turns them off.")
	flag.StringVar(&o.pprofAddr, "pprof-bind-address", "0", "Address of the Go profiler; 0 turns it off.")
	flag.StringVar(&o.prometheus.URL, "prometheus-url", "", "The Prometheus or Thanos server that windows' gates ask.")
	flag.StringVar(&o.prometheus.TokenFile, "prometheus-token-file", "", "A file with the bearer token for that server.")
	flag.StringVar(&o.prometheus.CAFile, "prometheus-ca-file", "", "A file with the CA certificates of that server, in place of the system's.")
	flag.DurationVar(&o.prometheus.Timeout, "prometheus-timeout", gate.DefaultTimeout, "How long a gate waits for an answer before it counts as closed.")
	flag.StringVar(&o.webhookURL, "webhook-url", "", "Where the API server calls the webhook, as https://HOST:PORT, instead of through its Service.")
	flag.StringVar(&o.webhookAddr, "webhook-bind-address", "", "Where the webhook listens while a TolerationPolicy exists (default :9443, or as --webhook-url implies).")
	o.log.BindFlags(flag.CommandLine)
	flag.Parse()
	return o
}

func main() {
	o := parseFlags()
	if o.version {
		fmt.Println(version.Version)
		return
	}
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	ctrl.SetLogger(zap.New(zap.UseFlagOptions(&o.log)))
	ctrl.Log.Info("Starting", "version", version.Version)
	if err := run(o); err != nil {
		ctrl.Log.Error(err, "The operator stopped")
		os.Exit(1)
	}
}

func run(o options) error {
	ctx := ctrl.SetupSignalHandler()
	mgr, err := newManager(o)
	if err != nil {
		return err
	}
	if err := wire(ctx, mgr, o); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

// wire sets up every loop.
func wire(ctx context.Context, mgr ctrl.Manager, o options) error {
	cluster, err := view.New(ctx, mgr.GetCache())
	if err != nil {
		return err
	}
	events, err := event.New(ctx, mgr)
	if err != nil {
		return err
	}
	guard, err := slots.Setup(mgr, cluster)
	if err != nil {
		return err
	}
	evictor := &eviction.Evictor{View: cluster, Events: events, Home: drain.Home{Namespace: o.namespace, WorkNamespace: o.workNamespace}}
	cleaner := &cleanup.Cleaner{View: cluster, Events: events, Home: evictor.Home}
	writer := &node.Writer{View: cluster, Events: events, Guard: guard, Evictor: evictor, Sweeper: cleaner}
	cleaner.WriteFailure = func(node string) string { return writer.Failures.Of(node).Message }
	reporter := &lease.Reporter{View: cluster, Events: events, Guard: guard, Evictor: evictor, Writer: writer}
	return errors.Join(
		evictor.Setup(ctx, mgr),
		cleaner.Setup(mgr),
		writer.Setup(mgr),
		reporter.Setup(mgr),
		(&window.Roller{View: cluster, Events: events, WorkNamespace: o.workNamespace, Prometheus: o.prometheus}).Setup(ctx, mgr),
		admission.Setup(ctx, mgr, cluster, admission.Options{
			Namespace: o.namespace, WorkNamespace: o.workNamespace, URL: o.webhookURL, BindAddress: o.webhookAddr,
		}),
		mgr.AddHealthzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("view", cluster.Ready),
	)
}

// cacheOptions keeps only what is read of the kinds that a cluster has many of.
func cacheOptions() cache.Options {
	return cache.Options{
		DefaultTransform: cache.TransformStripManagedFields(),
		ByObject: map[client.Object]cache.ByObject{
			&corev1.Node{}:                  {Transform: follow.Trimming(nodes.Trim)},
			&policyv1.PodDisruptionBudget{}: {Transform: follow.Trimming(eviction.TrimBudget)},
			&storagev1.VolumeAttachment{}:   {Transform: follow.Trimming(eviction.TrimAttachment)},
		},
	}
}

// Leader election:
// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,verbs=create,namespace=taintkeeper-system
// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,resourceNames=taintkeeper,verbs=get;update,namespace=taintkeeper-system

func newManager(o options) (ctrl.Manager, error) {
	config, err := ctrl.GetConfig()
	if err != nil {
		return nil, fmt.Errorf("finding the cluster: %w", err)
	}
	// Inside a cluster the network is cheaper than the API server's processor.
	config.DisableCompression = true
	scheme := runtime.NewScheme()
	kinds := runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, v1alpha1.AddToScheme)
	if err := kinds.AddToScheme(scheme); err != nil {
		return nil, err
	}
	metrics := metricsserver.Options{BindAddress: o.metricsAddr, SecureServing: o.metricsSecure}
	if o.metricsSecure {
		metrics.FilterProvider = scrape.Guard
	}
	return ctrl.NewManager(config, ctrl.Options{
		Scheme:                        scheme,
		Cache:                         cacheOptions(),
		NewCache:                      follow.NewCache,
		NewClient:                     outdated.NewClient,
		Client:                        client.Options{FieldOwner: "taintkeeper"},
		Metrics:                       metrics,
		HealthProbeBindAddress:        o.probeAddr,
		PprofBindAddress:              o.pprofAddr,
		LeaderElection:                o.leaderElect,
		LeaderElectionID:              v1alpha1.LeaderLease,
		LeaderElectionNamespace:       o.namespace,
		LeaderElectionReleaseOnCancel: true,
	})
}
