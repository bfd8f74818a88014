package cluster

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
)

// OperatorOptions says how to run one replica of the operator.
type OperatorOptions struct {
	// LeaderElect passes --leader-elect. It is off by default, so that a killed operator's successor starts work at once.
	LeaderElect bool
	// Proxy sends the operator's requests through Operator.Proxy.
	Proxy bool
	// Args come after the standard flags, and so override them. Unless one of them is a --webhook-* flag,
	// the webhook is served and called at a loopback address that the replica keeps over its runs.
	Args []string
	// Env holds extra environment variables, as "NAME=value".
	Env []string
}

// Operator is one replica of the operator: a child process with its own service account's token and the
// shipped roles. It can be started again after Stop or Kill, and keeps its log and its proxy.
type Operator struct {
	// Options may be changed between runs, except for Proxy.
	Options OperatorOptions
	// Proxy is nil unless the options asked for one.
	Proxy *Proxy

	cluster    *Cluster
	name       string
	binary     string
	kubeconfig string
	webhook    string
	current    atomic.Pointer[operatorRun]
}

type operatorRun struct {
	*process
	metricsAddress string
}

// StartOperator is NewOperator and Start in one. Call it again for another replica.
func (c *Cluster) StartOperator(ctx context.Context, opts OperatorOptions) (*Operator, error) {
	o, err := c.NewOperator(ctx, opts)
	if err != nil {
		return nil, err
	}
	return o, o.Start(ctx)
}

// NewOperator prepares a replica without starting it. The binary is the one that TAINTKEEPER_BINARY names,
// or else is built from the repository.
func (c *Cluster) NewOperator(ctx context.Context, opts OperatorOptions) (*Operator, error) {
	binary, err := operatorBinary(ctx)
	if err != nil {
		return nil, err
	}
	config, err := c.OperatorConfig(ctx)
	if err != nil {
		return nil, err
	}
	addresses, err := FreeAddresses(1)
	if err != nil {
		return nil, err
	}
	o := &Operator{Options: opts, cluster: c, binary: binary, webhook: addresses[0]}
	if opts.Proxy {
		if o.Proxy, err = NewProxy(config); err != nil {
			return nil, err
		}
		config = o.Proxy.Config
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.operators = append(c.operators, o)
	o.name = "operator-" + strconv.Itoa(len(c.operators))
	o.kubeconfig = filepath.Join(c.Dir, o.name+".kubeconfig")
	return o, WriteKubeconfig(config, o.kubeconfig)
}

// Start runs the operator and waits until it is ready, or until Kill ends it first.
func (o *Operator) Start(ctx context.Context) error {
	if o.Running() {
		return fmt.Errorf("%s is already running", o.name)
	}
	addresses, err := FreeAddresses(2)
	if err != nil {
		return err
	}
	metrics, health := addresses[0], addresses[1]
	p, err := o.cluster.spawn(o.name, o.binary, o.args(metrics, health), append([]string{"KUBECONFIG=" + o.kubeconfig}, o.Options.Env...)...)
	if err != nil {
		return err
	}
	o.current.Store(&operatorRun{process: p, metricsAddress: metrics})
	return await(ctx, o.name+" to be ready", p.crashed, func(ctx context.Context) bool {
		_, err := Fetch(ctx, "http://"+health+"/readyz")
		return err == nil || p.signalled.Load()
	})
}

func (o *Operator) args(metrics, health string) []string {
	args := []string{
		"--namespace=" + OperatorNamespace,
		"--leader-elect=" + strconv.FormatBool(o.Options.LeaderElect),
		"--metrics-bind-address=" + metrics,
		"--metrics-secure=false",
		"--health-probe-bind-address=" + health,
	}
	if !slices.ContainsFunc(o.Options.Args, func(arg string) bool { return strings.HasPrefix(arg, "--webhook-") }) {
		args = append(args, "--webhook-url=https://"+o.webhook)
	}
	return append(args, o.Options.Args...)
}

// Stop sends SIGTERM and waits. It is an error if the operator does not exit with status 0.
// Stopping an operator that is not running does nothing.
func (o *Operator) Stop(ctx context.Context) error {
	if !o.Running() {
		return nil
	}
	return o.current.Load().terminate(ctx)
}

// Kill sends SIGKILL and waits until the process is gone.
func (o *Operator) Kill() {
	if run := o.current.Load(); run != nil {
		run.kill()
	}
}

// Restart kills the operator and starts it again.
func (o *Operator) Restart(ctx context.Context) error {
	o.Kill()
	return o.Start(ctx)
}

// KillAfterWrites kills the operator once the API server has answered its nth write from now (see Request.IsWrite),
// before it hears the reply. No later write gets through. The channel is closed when the process is gone.
// It needs the proxy, and may be called before Start.
func (o *Operator) KillAfterWrites(n int) <-chan struct{} {
	dead := make(chan struct{})
	var writes atomic.Int64
	o.Proxy.Intercept(func(r Request) Action {
		select {
		case <-dead:
			return Action{}
		default:
		}
		if !r.IsWrite() {
			return Action{}
		}
		switch count := writes.Add(1); {
		case count < int64(n):
			return Action{}
		case count == int64(n):
			return Action{After: func() { o.Kill(); close(dead) }}
		default:
			return Action{Drop: true}
		}
	})
	return dead
}

// Running reports whether the process is alive.
func (o *Operator) Running() bool {
	run := o.current.Load()
	return run != nil && run.running()
}

// PID returns the process ID of the latest run.
func (o *Operator) PID() int { return o.current.Load().cmd.Process.Pid }

// Log returns everything that the operator has printed, over all its runs.
func (o *Operator) Log() string { return readLog(o.LogPath()) }

// LogPath returns the file that Log reads.
func (o *Operator) LogPath() string { return o.cluster.logPath(o.name) }

// panicLine matches a fatal panic, and one that controller-runtime or net/http recovered from.
var panicLine = regexp.MustCompile(`(?m)^(panic: |fatal error: ).*|Observed a panic.*|http: panic serving.*`)

// Err reports a panic in any run, even a recovered one, and a latest run that ended without being told to.
func (o *Operator) Err() error {
	if line := panicLine.FindString(o.Log()); line != "" {
		return fmt.Errorf("%s panicked (see %s): %s", o.name, o.LogPath(), line)
	}
	if run := o.current.Load(); run != nil {
		return run.crashed()
	}
	return nil
}

func (o *Operator) close() {
	o.Kill()
	if o.Proxy != nil {
		o.Proxy.Close()
	}
}
