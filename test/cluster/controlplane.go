package cluster

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

const (
	// patience bounds a start or a stop. It is long because several clusters may share a small machine.
	patience     = 3 * time.Minute
	pollInterval = 50 * time.Millisecond
)

func (c *Cluster) startAPIServer(ctx context.Context, opts Options) error {
	etcdPath, etcdLog, err := c.prepareServer(ctx, "etcd")
	if err != nil {
		return err
	}
	defer closeQuietly(etcdLog)
	serverPath, serverLog, err := c.prepareServer(ctx, "kube-apiserver")
	if err != nil {
		return err
	}
	defer closeQuietly(serverLog)

	etcd := &envtest.Etcd{Path: etcdPath, DataDir: c.tether.scratch, Out: etcdLog, Err: etcdLog}
	// The largest benchmark outgrows the default of 2 GiB.
	etcd.Configure().Set("quota-backend-bytes", fmt.Sprint(int64(8<<30)))
	server := &envtest.APIServer{Path: serverPath, CertDir: c.Dir, Out: serverLog, Err: serverLog}
	configureAPIServer(server.Configure(), opts)
	if opts.ForTiming {
		etcd.Configure().Disable("unsafe-no-fsync")
	}
	if err := c.audit.enable(c.Dir, opts, server.Configure()); err != nil {
		return err
	}

	c.env = &envtest.Environment{
		ControlPlane:             envtest.ControlPlane{Etcd: etcd, APIServer: server, KubectlPath: c.kubectl},
		CRDDirectoryPaths:        []string{filepath.Join(c.root, "config", "crd", "bases")},
		CRDInstallOptions:        envtest.CRDInstallOptions{MaxTime: patience},
		ControlPlaneStartTimeout: patience,
		// Tests delete every node, so no environment variable may point them at somebody's cluster.
		UseExistingCluster: new(false),
	}
	if _, err := c.env.Start(); err != nil {
		return err
	}
	// envtest makes serving certificates that nothing here uses, in a folder that a crash would leave behind.
	return c.env.WebhookInstallOptions.Cleanup()
}

// prepareServer returns a tethered launcher and an open log for a binary that envtest starts.
func (c *Cluster) prepareServer(ctx context.Context, name string) (launcher string, log *os.File, err error) {
	path, err := Binary(ctx, name)
	if err != nil {
		return "", nil, err
	}
	if launcher, err = c.tether.launcher(name, path); err != nil {
		return "", nil, err
	}
	log, err = openLog(c.logPath(name))
	return launcher, log, err
}

func configureAPIServer(flags *envtest.Arguments, opts Options) {
	flags.Set("authorization-mode", "Node,RBAC")
	flags.Set("enable-admission-plugins", "NodeRestriction")
	// Endpoints may not hold a loopback address, and nothing here calls the kubernetes Service.
	flags.Set("advertise-address", "127.0.0.1")
	flags.Set("endpoint-reconciler-type", "none")
	if !opts.APIServerOnly {
		// envtest turns off ServiceAccount admission for want of the controller that we run.
		flags.Disable("disable-admission-plugins")
	}
	for name, value := range opts.APIServerFlags {
		flags.Set(name, value)
	}
}

func (c *Cluster) startComponents(ctx context.Context, opts Options) error {
	stages := filepath.Join(c.Dir, "kubelet.yaml")
	if err := os.WriteFile(stages, kubeletStages, 0o600); err != nil {
		return err
	}
	for name, args := range map[string][]string{
		"kube-scheduler": {"--leader-elect=false", "--secure-port=0"},
		// Simulated nodes send no heartbeats, so that an idle cluster is idle and a busy machine fells no node.
		// The ttl controller only tunes real kubelets, and would rewrite every node as the cluster grows.
		"kube-controller-manager": append([]string{"--leader-elect=false", "--secure-port=0",
			"--node-monitor-grace-period=8760h", "--controllers=*,-ttl",
			"--flex-volume-plugin-dir=" + filepath.Join(c.Dir, "flexvolume")}, opts.ControllerManagerArgs...),
		"kwok": {"--config=" + stages, "--manage-nodes-with-label-selector=!" + DeadLabel, "--v=WARN"},
	} {
		if err := c.startComponent(ctx, name, append(args, "--kubeconfig="+c.Kubeconfig)); err != nil {
			return err
		}
	}
	return c.awaitComponents(ctx)
}

func (c *Cluster) startComponent(ctx context.Context, name string, args []string) error {
	path, err := Binary(ctx, name)
	if err != nil {
		return err
	}
	// KWOK_WORKDIR keeps kwok from reading the user's own ~/.kwok.
	_, err = c.StartProgram(name, path, args, "KWOK_WORKDIR="+c.Dir)
	return err
}

// EtcdURL returns where the cluster's etcd listens.
func (c *Cluster) EtcdURL() string { return c.env.ControlPlane.Etcd.URL.String() }

// awaitComponents sees both at work: a pod is admitted only once the controller manager has made
// its service account, and only the scheduler gives it a condition.
func (c *Cluster) awaitComponents(ctx context.Context) error {
	probe := &corev1.Pod{
		Namespace: metav1.NamespaceSystem, Name: "probe",
		Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "probe", Image: "probe"}}},
	}
	if err := await(ctx, "the controller manager", c.Err, func(ctx context.Context) bool {
		return c.Client.Create(ctx, probe) == nil
	}); err != nil {
		return err
	}
	if err := await(ctx, "the scheduler", c.Err, func(ctx context.Context) bool {
		return c.Client.Get(ctx, client.ObjectKeyFromObject(probe), probe) == nil && len(probe.Status.Conditions) > 0
	}); err != nil {
		return err
	}
	return c.Client.Delete(ctx, probe)
}

// await polls until ready, and gives up as soon as failed returns an error.
func await(ctx context.Context, what string, failed func() error, ready func(context.Context) bool) error {
	err := wait.PollUntilContextTimeout(ctx, pollInterval, patience, true, func(ctx context.Context) (bool, error) {
		return ready(ctx), failed()
	})
	if err != nil {
		return fmt.Errorf("waiting for %s: %w", what, err)
	}
	return nil
}
