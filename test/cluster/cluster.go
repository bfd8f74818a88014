// Package cluster runs a real Kubernetes control plane on loopback, and the operator against it,
// for tests, benchmarks and the demo.
//
// etcd and kube-apiserver run through envtest. Beside them run kube-controller-manager, kube-scheduler
// and kwok, which plays the kubelets. No process outlives its parent, however the parent ends.
package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
)

// Options chooses the kind of cluster. The zero value is the whole control plane, tuned for tests.
type Options struct {
	// APIServerOnly leaves out the controller manager, the scheduler and kwok. Such a cluster starts sooner,
	// but no pod runs, no budget has a status and nothing is collected.
	APIServerOnly bool
	// ForTiming makes etcd sync to disk, as it does in production, and cuts the audit log down
	// from what OperatorRequests reads to what EndedWatches does.
	ForTiming bool
	// OperatorNamespaces names other namespaces than OperatorNamespace in which a test installs the operator,
	// so that OperatorRequests has what it asks from there too.
	OperatorNamespaces []string
	// APIServerFlags adds or replaces flags of kube-apiserver, as in {"feature-gates": "X=true"}.
	APIServerFlags map[string]string
	// ControllerManagerArgs come after the standard flags of kube-controller-manager.
	ControllerManagerArgs []string
}

// Cluster is a running control plane. Its clients are administrators with no rate limit and no cache.
type Cluster struct {
	Config    *rest.Config
	Client    client.WithWatch
	Clientset kubernetes.Interface
	// Kubeconfig is the path of the administrator's kubeconfig.
	Kubeconfig string
	// Dir is the temporary folder that holds every log. Stop removes it, unless KeepLogs was called.
	Dir string

	root    string
	kubectl string
	env     *envtest.Environment
	tether  *tether
	audit   auditLog
	outages blindSpots

	installOnce sync.Once
	installErr  error

	mu         sync.Mutex
	components map[string]*process
	operators  []*Operator
	keepLogs   bool
}

// Start brings up a cluster with the project's CRDs installed. The context bounds the start alone:
// the cluster runs until Stop, or until this process ends.
func Start(ctx context.Context, opts Options) (*Cluster, error) {
	root, err := Root()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "taintkeeper-cluster-")
	if err != nil {
		return nil, err
	}
	c := &Cluster{Dir: dir, Kubeconfig: filepath.Join(dir, "kubeconfig"), root: root, components: map[string]*process{}}
	if err := c.start(ctx, opts); err != nil {
		c.KeepLogs()
		return nil, errors.Join(fmt.Errorf("starting the local cluster (logs are in %s): %w", dir, err), c.Stop())
	}
	return c, nil
}

// With starts a cluster, calls use and stops the cluster. If anything fails, the error names the logs, which are kept.
func With(ctx context.Context, opts Options, use func(*Cluster) error) error {
	c, err := Start(ctx, opts)
	if err != nil {
		return err
	}
	if err = errors.Join(use(c), c.Err()); err != nil && !errors.Is(err, context.Canceled) {
		c.KeepLogs()
		err = fmt.Errorf("%w\nThe cluster's logs are kept in %s", err, c.Dir)
	}
	return errors.Join(err, c.Stop())
}

func (c *Cluster) start(ctx context.Context, opts Options) (err error) {
	if c.tether, err = newTether(c.Dir); err != nil {
		return err
	}
	if c.kubectl, err = Binary(ctx, "kubectl"); err != nil {
		return err
	}
	if err := c.startAPIServer(ctx, opts); err != nil {
		return err
	}
	if err := c.connect(); err != nil {
		return err
	}
	if opts.APIServerOnly {
		return nil
	}
	return c.startComponents(ctx, opts)
}

func (c *Cluster) connect() (err error) {
	scheme := runtime.NewScheme()
	kinds := runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, apiextensionsv1.AddToScheme, v1alpha1.AddToScheme)
	if err := kinds.AddToScheme(scheme); err != nil {
		return err
	}
	c.Config = rest.CopyConfig(c.env.Config)
	c.Config.QPS = -1
	if c.Client, err = client.NewWithWatch(c.Config, client.Options{Scheme: scheme}); err != nil {
		return err
	}
	if c.Clientset, err = kubernetes.NewForConfig(c.Config); err != nil {
		return err
	}
	return os.WriteFile(c.Kubeconfig, c.env.KubeConfig, 0o600)
}

// KeepLogs makes Stop leave Dir in place, for a look after a failure.
func (c *Cluster) KeepLogs() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.keepLogs = true
}

// Err reports a component or an operator that has ended without being told to, and an operator that has panicked.
func (c *Cluster) Err() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	var errs []error
	for _, p := range c.components {
		errs = append(errs, p.crashed())
	}
	for _, o := range c.operators {
		errs = append(errs, o.Err())
	}
	return errors.Join(errs...)
}

// Stop ends every process of the cluster, operators included, and waits for them. It may be called twice.
func (c *Cluster) Stop() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, o := range c.operators {
		o.close()
	}
	for _, p := range c.components {
		p.kill()
	}
	if c.tether != nil {
		c.tether.cut()
	}
	if c.env != nil {
		// The tether is killing both servers, which spares the API server's long wait for open watches.
		// This call only waits for them, and its error says that they went first.
		_ = c.env.Stop()
	}
	c.operators, c.components, c.tether, c.env = nil, nil, nil, nil
	if c.keepLogs {
		return nil
	}
	return os.RemoveAll(c.Dir)
}

// Command prepares a program to run in the repository's root, with KUBECONFIG set to the administrator's.
func (c *Cluster) Command(ctx context.Context, path string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir = c.root
	cmd.Env = append(cmd.Environ(), "KUBECONFIG="+c.Kubeconfig,
		"KUBECACHEDIR="+filepath.Join(c.Dir, "kubectl-cache"), "KUBERC=off")
	return cmd
}

// Kubectl runs kubectl in the repository's root and returns its standard output.
// The error includes what it wrote to standard error.
func (c *Cluster) Kubectl(ctx context.Context, args ...string) (string, error) {
	return c.KubectlWithInput(ctx, "", args...)
}

// KubectlWithInput is Kubectl with text on standard input, as for `apply -f -`.
func (c *Cluster) KubectlWithInput(ctx context.Context, input string, args ...string) (string, error) {
	cmd := c.Command(ctx, c.kubectl, args...)
	cmd.Stdin = strings.NewReader(input)
	return output(cmd)
}

func output(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s %s: %w: %s", filepath.Base(cmd.Path), strings.Join(cmd.Args[1:], " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return string(out), err
}
