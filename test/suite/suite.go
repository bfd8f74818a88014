// Package suite is the Ginkgo glue for a package of end-to-end tests. The package has one cluster and one operator,
// and each spec begins with no nodes, none of our objects and a namespace of its own.
//
//	var env = suite.New(suite.Options{})
//
//	func TestLeases(t *testing.T) { suite.Run(t, "Leases") }
//
//	var _ = It("taints its node", func(ctx SpecContext) {
//		env.CreateNodes(ctx, "worker", 3)
//		env.Create(ctx, fixture.Lease("disk", fixture.ForNodes("worker-1"), fixture.Tainting("disk:NoSchedule")))
//		Eventually(ctx, env.Taints("worker-1")).Should(ConsistOf("disk:NoSchedule"))
//	})
//
// A spec fails if, while it ran, the operator panicked, ended by itself or asked for something that its roles deny,
// or if package promises finds that it broke a promise.
package suite

import (
	"context"
	"os"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

const (
	// Timeout is the default of Eventually. It is generous, since suites share the machine.
	Timeout = time.Minute
	// Steady is the default of Consistently.
	Steady = 2 * time.Second

	pollInterval   = 100 * time.Millisecond
	cleanUpTimeout = 3 * time.Minute
	logTailLines   = 60
)

// Options configures a suite. The zero value is a whole cluster and one operator.
type Options struct {
	Cluster  cluster.Options
	Operator cluster.OperatorOptions
	// NoOperator starts none, and installs no roles, for tests of the schema, the plugin or an install.
	NoOperator bool
	// BeforeOperator runs once, when the cluster is up. It may install more, and change the operator's options.
	BeforeOperator func(ctx context.Context, c *cluster.Cluster, operator *cluster.OperatorOptions)
}

// Env is what specs work with. Its fields are set once the suite runs, so read them inside specs only.
type Env struct {
	*cluster.Cluster
	// Operator is running when a spec begins, with the suite's options and no proxy hooks,
	// whatever the last spec did to it.
	Operator *cluster.Operator
	// Namespace is new for each spec, or for each Ordered container.
	Namespace string

	options  Options
	replicas []*cluster.Operator
	// logStart and requestsJudged mark where the current spec begins.
	logStart       int
	requestsJudged int
	mayBeDenied    []func(cluster.Request) bool
}

// Run runs the package's specs. Call it from the package's one Test function.
func Run(t *testing.T, description string) {
	t.Helper()
	log.SetLogger(ginkgo.GinkgoLogr)
	gomega.RegisterFailHandler(ginkgo.Fail)
	gomega.SetDefaultEventuallyTimeout(Timeout)
	gomega.SetDefaultEventuallyPollingInterval(pollInterval)
	gomega.SetDefaultConsistentlyDuration(Steady)
	gomega.SetDefaultConsistentlyPollingInterval(pollInterval)
	gomega.EnforceDefaultTimeoutsWhenUsingContexts()
	config, _ := ginkgo.GinkgoConfiguration()
	if seed, err := strconv.ParseInt(os.Getenv("TAINTKEEPER_SEED"), 10, 64); err == nil {
		config.RandomSeed = seed
	}
	ginkgo.RunSpecs(t, description, config)
}

// New registers the suite's set-up and clean-up. Call it once, to initialise a package-level variable.
func New(options Options) *Env {
	e := &Env{options: options}
	ginkgo.BeforeSuite(e.start)
	ginkgo.BeforeEach(ginkgo.OncePerOrdered, e.beginSpec)
	ginkgo.JustAfterEach(e.printOperatorLog)
	return e
}

func (e *Env) start(ctx ginkgo.SpecContext) {
	var err error
	e.Cluster, err = cluster.Start(ctx, e.options.Cluster)
	succeed(err)
	ginkgo.DeferCleanup(e.Stop)
	ginkgo.DeferCleanup(e.reportFailure)
	if e.options.BeforeOperator != nil {
		e.options.BeforeOperator(ctx, e.Cluster, &e.options.Operator)
	}
	if !e.options.NoOperator {
		e.Operator, err = e.StartOperator(ctx, e.operatorOptions())
		succeed(err)
		// The first start registers the kubelet guard. That is no part of whichever spec comes first.
		gomega.Eventually(ctx, func() cluster.Requests { return e.Requests().Of("patch", "validatingadmissionpolicybindings") }).
			ShouldNot(gomega.BeEmpty())
		gomega.Expect(e.newDenials()).To(gomega.BeEmpty(), "the operator's roles in config/rbac deny these requests")
	}
}

// operatorOptions returns a copy that a spec may change.
func (e *Env) operatorOptions() cluster.OperatorOptions {
	options := e.options.Operator
	options.Args, options.Env = slices.Clone(options.Args), slices.Clone(options.Env)
	return options
}

func (e *Env) beginSpec(ctx ginkgo.SpecContext) {
	// Registered first, so that they run after the spec's own clean-up.
	ginkgo.DeferCleanup(e.reportFailure)
	ginkgo.DeferCleanup(e.endSpec, ginkgo.NodeTimeout(cleanUpTimeout))
	if e.Operator != nil {
		e.logStart = len(e.Operator.Log())
		if !e.Operator.Running() {
			succeed(e.Operator.Start(ctx))
		}
	}
	e.Namespace = e.NewNamespace(ctx, nil)
	if e.Operator != nil {
		e.HoldToPromises(ctx)
	}
}

func (e *Env) endSpec(ctx ginkgo.SpecContext) {
	health := e.Err()
	e.restoreOperators()
	succeed(fixture.Reset(ctx, e.Client))
	denied := e.newDenials()
	succeed(health)
	gomega.Expect(denied).To(gomega.BeEmpty(), "the operator's roles in config/rbac deny these requests")
}

func (e *Env) restoreOperators() {
	for _, replica := range e.replicas {
		replica.Kill()
	}
	e.replicas = nil
	if e.Operator == nil {
		return
	}
	now, wanted := e.Operator.Options, e.operatorOptions()
	if now.LeaderElect != wanted.LeaderElect || !slices.Equal(now.Args, wanted.Args) || !slices.Equal(now.Env, wanted.Env) {
		e.Operator.Kill()
		e.Operator.Options = wanted
	}
	if e.Operator.Proxy != nil {
		e.Operator.Proxy.Heal()
	}
}

func (e *Env) reportFailure() {
	if ginkgo.CurrentSpecReport().Failed() {
		e.KeepLogs()
		ginkgo.GinkgoWriter.Printf("The cluster's logs are kept in %s\n", e.Dir)
	}
}

// printOperatorLog runs before any clean-up, which would bury the lines that matter.
func (e *Env) printOperatorLog() {
	if ginkgo.CurrentSpecReport().Failed() && e.Operator != nil {
		ginkgo.GinkgoWriter.Printf("The end of the operator's log:\n%s\n", cluster.Tail(e.Operator.Log()[e.logStart:], logTailLines))
	}
}

// StartReplica starts another operator, which is killed when the spec ends.
func (e *Env) StartReplica(ctx context.Context, options cluster.OperatorOptions) *cluster.Operator {
	ginkgo.GinkgoHelper()
	replica, err := e.NewOperator(ctx, options)
	succeed(err)
	e.replicas = append(e.replicas, replica)
	succeed(replica.Start(ctx))
	return replica
}

// NewNamespace creates a namespace with these labels and returns its name. It is deleted when the spec ends.
func (e *Env) NewNamespace(ctx context.Context, labels map[string]string) string {
	ginkgo.GinkgoHelper()
	namespace := &corev1.Namespace{GenerateName: "spec-", Labels: labels}
	e.Create(ctx, namespace)
	ginkgo.DeferCleanup(func(ctx context.Context) error { return client.IgnoreNotFound(e.Client.Delete(ctx, namespace)) })
	return namespace.Name
}

// Must returns the value, or fails the spec on the error.
func Must[T any](value T, err error) T {
	ginkgo.GinkgoHelper()
	succeed(err)
	return value
}

func succeed(err error) {
	ginkgo.GinkgoHelper()
	if err != nil {
		ginkgo.Fail(err.Error())
	}
}
