package cleanup_test

import (
	"context"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/removal"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

const orphan = "old-pool:NoSchedule"

func allowEdits(ctx context.Context) {
	GinkgoHelper()
	const component = "config/components/workload-edits"
	suite.Must(env.Kubectl(ctx, "apply", "--validate=false", "-k", component))
	DeferCleanup(func(ctx context.Context) {
		// The spec's own clean-up may have orphaned more tolerations, and the policy is still in force.
		removed := time.Now()
		env.AllowDenied(func(r cluster.Request) bool { return r.Verb == "patch" && r.Time.After(removed) })
		suite.Must(env.Kubectl(ctx, "delete", "--wait=false", "-k", component))
	})
}

// tolerationsOf reads a workload's tolerations, each as audit.Describe writes it.
func tolerationsOf(object client.Object) suite.Getter[[]string] {
	return func(ctx context.Context) ([]string, error) {
		live, err := suite.Live(env, object)(ctx)
		if err != nil {
			return nil, err
		}
		w, _ := audit.WorkloadOf(live)
		var written []string
		for _, t := range w.Tolerations() {
			written = append(written, audit.Describe(t))
		}
		return written, nil
	}
}

func deploymentWith(name string, replicas int, tolerations ...string) *appsv1.Deployment {
	var options []fixture.PodOption
	for _, text := range tolerations {
		options = append(options, fixture.Tolerating(text))
	}
	return fixture.Deployment(env.Namespace, name, replicas, options...)
}

var _ = Describe("Orphaned tolerations", func() {
	BeforeEach(func(ctx SpecContext) { env.CreateNodes(ctx, "worker", 1) })

	It("are removed once from a plain Deployment, only with the opt-in role, and only reported under Flux", func(ctx SpecContext) {
		plain := deploymentWith("plain", 1, "nvidia.com/gpu", orphan, "unnamed=x")
		managed := deploymentWith("managed", 0, orphan)
		managed.Labels = map[string]string{"kustomize.toolkit.fluxcd.io/name": "apps"}
		policy := removingTolerations("0s", "old-pool")
		env.Create(ctx, plain, managed, policy)
		Eventually(ctx, health).Should(HavePrefix("WorkloadEditsNotAllowed"))
		Expect(env.KStatus(policy)(ctx)).To(Equal(suite.Failed))

		allowEdits(ctx)
		Eventually(ctx, tolerationsOf(plain)).Should(Equal([]string{"nvidia.com/gpu", "unnamed=x"}))
		Eventually(ctx, findings).Should(ConsistOf(
			MatchRegexp(`^orphaned-toleration Deployment .*/managed: .*Flux manages this`),
			MatchRegexp(`^orphaned-toleration Deployment .*/plain: toleration unnamed=x`)))
		Eventually(ctx, env.Events(plain)).Should(ContainElement(HaveField("Reason", "OrphanedTolerationRemoved")))
		Expect(metric("cleanups_total", "kind=toleration")(ctx)).To(BeNumerically(">=", 1))

		By("putting it back from the record, which is then respected")
		record := suite.Must(removal.Read(suite.Must(suite.Live(env, plain)(ctx))))
		Expect(record.Tolerations).To(ConsistOf(fixture.Toleration(orphan)))
		env.Edit(ctx, plain, func() {
			plain.Spec.Template.Spec.Tolerations = append(plain.Spec.Template.Spec.Tolerations, record.Tolerations...)
		})
		Eventually(ctx, findings).Should(ContainElement(ContainSubstring("has been put back")))
		env.ExpectQuiet(ctx, time.Second)
		Expect(env.Requests().Of("patch", "deployments")).To(ConsistOf(HaveField("Name", "plain")))
	})

	It("are not near misses, which are reported with their fix", func(ctx SpecContext) {
		allowEdits(ctx)
		editWorker(ctx, fixture.Tainted("gpu=true:NoSchedule"))
		web := deploymentWith("web", 0, "gpu=True", "node.kubernetes.ioio/unreachable", orphan)
		env.Create(ctx, web, removingTolerations("0s", "gpu", "node.kubernetes.ioio/*", "old-pool"))
		Eventually(ctx, tolerationsOf(web)).Should(Equal([]string{"gpu=True", "node.kubernetes.ioio/unreachable"}))
		Eventually(ctx, findings).Should(ContainElements(
			MatchRegexp(`^near-miss .*write value: "true"$`), MatchRegexp(`^near-miss .*write key: "node.kubernetes.io/unreachable"$`)))
	})

	It("are removed from one workload at a time, across a restart, and only in the rule's namespaces", func(ctx SpecContext) {
		allowEdits(ctx)
		elsewhere := fixture.Deployment(env.NewNamespace(ctx, nil), "a", 0, fixture.Tolerating(orphan))
		workloads := []client.Object{
			fixture.DaemonSet(env.Namespace, "agent", fixture.Tolerating(orphan)),
			deploymentWith("web", 1, orphan),
			fixture.StatefulSet(env.Namespace, "db", 1, fixture.Tolerating(orphan)),
		}
		env.Deploy(ctx, workloads...)
		backup := fixture.CronJob(env.Namespace, "backup", fixture.Tolerating(orphan))
		// The node's taint lets no new pod on, so no rollout can end.
		editWorker(ctx, fixture.Tainted("closed:NoSchedule"))
		env.Edit(ctx, workloads[0], func() {
			workloads[0].SetAnnotations(map[string]string{v1alpha1.AuditIgnoreAnnotation: "orphaned-toleration"})
		})
		policy := removingTolerations("0s", "old-pool")
		policy.Spec.OrphanedTolerations[0].NamespaceSelector = fixture.Selector(corev1.LabelMetadataName, env.Namespace)
		env.Create(ctx, elsewhere, backup, policy)

		Eventually(ctx, health).Should(MatchRegexp(`^AwaitingRollout: .* Deployment .*/web`))
		Expect(env.Operator.Restart(ctx)).To(Succeed())
		Eventually(ctx, found(audit.PendingOnTaints)).Should(BeEquivalentTo(1))
		env.Edit(ctx, workloads[0], func() { workloads[0].SetAnnotations(nil) })
		Consistently(ctx, tolerationsOf(workloads[2])).WithTimeout(time.Second).Should(ConsistOf(orphan))
		Expect(tolerationsOf(workloads[0])(ctx)).To(ConsistOf(orphan))

		editWorker(ctx, fixture.Untainted("closed:NoSchedule"))
		for _, workload := range append(workloads, backup) {
			Eventually(ctx, tolerationsOf(workload)).Should(BeEmpty())
		}
		Eventually(ctx, health).Should(HavePrefix("InForce"))
		Expect(tolerationsOf(elsewhere)(ctx)).To(ConsistOf(orphan))
	})

	It("wait for a person behind a rollout that is stuck", func(ctx SpecContext) {
		allowEdits(ctx)
		stuck, web := fixture.Deployment(env.Namespace, "stuck", 1, fixture.Unready(true)), deploymentWith("web", 0, orphan)
		stuck.Annotations = map[string]string{v1alpha1.RemovedTolerationsAnnotation: `{"version":1,"time":"2020-01-01T00:00:00Z"}`}
		env.Create(ctx, stuck, web, removingTolerations("0s", "old-pool"))
		Eventually(ctx, health).Should(MatchRegexp(`^RolloutStuck: .*/stuck`))
		Expect(tolerationsOf(web)(ctx)).To(ConsistOf(orphan))
		env.Edit(ctx, stuck, func() { delete(stuck.Annotations, v1alpha1.RemovedTolerationsAnnotation) })
		Eventually(ctx, tolerationsOf(web)).Should(BeEmpty())
	})

	It("count their age afresh when a match comes and goes", func(ctx SpecContext) {
		allowEdits(ctx)
		web := deploymentWith("web", 0, orphan)
		env.Create(ctx, web, removingTolerations("1h", "old-pool"))
		Eventually(ctx, findings).Should(ConsistOf(HavePrefix("unmatched-toleration")))
		Consistently(ctx, tolerationsOf(web)).WithTimeout(time.Second).Should(ConsistOf(orphan))
		editWorker(ctx, fixture.Tainted(orphan))
		lastMatched := editWorker(ctx, fixture.Untainted(orphan))
		policy := removingTolerations("3s", "old-pool")
		env.Edit(ctx, policy, func() { policy.Spec.OrphanedTolerations[0].OlderThan = "3s" })

		Eventually(ctx, tolerationsOf(web)).Should(BeEmpty())
		Expect(suite.Must(removal.Read(suite.Must(suite.Live(env, web)(ctx)))).Time).To(BeTemporally(">=", lastMatched.Add(3*time.Second)))
	})

	It("do not get an old age back after the stored ages were unreadable for a while", func(ctx SpecContext) {
		allowEdits(ctx)
		web := deploymentWith("web", 0, orphan)
		env.Create(ctx, web, removingTolerations("1h", "old-pool"))
		since := func(ctx context.Context) (time.Time, error) {
			record, err := reader().Ages(ctx)
			return record.OrphanSince(web.UID, fixture.Toleration(orphan)), err
		}
		Eventually(ctx, since).ShouldNot(BeZero())
		heal := env.Operator.Proxy.On("get", "configmaps", cluster.Action{Refuse: apierrors.NewServiceUnavailable("busy")})
		editWorker(ctx, fixture.Tainted(orphan))
		Eventually(ctx, health).Should(HavePrefix("AgesUnreadable"))
		lastMatched := editWorker(ctx, fixture.Untainted(orphan))
		Eventually(ctx, findings).Should(ConsistOf(HavePrefix("unmatched-toleration")))
		heal()
		Eventually(ctx, since).Should(BeTemporally(">=", lastMatched))
	})

	It("stay under a pause that comes while the cluster is being read for the edit", func(ctx SpecContext) {
		allowEdits(ctx)
		web := deploymentWith("web", 0, orphan)
		reading, paused := make(chan struct{}, 10), make(chan struct{})
		env.Operator.Proxy.Intercept(func(r cluster.Request) cluster.Action {
			if r.Is("get", "deployments") && r.Namespace == web.Namespace {
				reading <- struct{}{}
				<-paused
			}
			return cluster.Action{}
		})
		env.Create(ctx, web, removingTolerations("0s", "old-pool"))
		Eventually(reading).Should(Receive())
		pause(ctx, true)
		// Nothing outside the operator shows when its watch has brought the pause.
		Consistently(ctx, tolerationsOf(web)).WithTimeout(3 * time.Second).Should(ConsistOf(orphan))
		close(paused)
		Eventually(ctx, health).Should(HavePrefix("Paused"))
		Expect(tolerationsOf(web)(ctx)).To(ConsistOf(orphan))
	})

	It("are judged on a fresh read, which sees a taint that the watch has yet to show", func(ctx SpecContext) {
		allowEdits(ctx)
		web := deploymentWith("web", 0, orphan, "gone")
		env.Create(ctx, web)
		Eventually(ctx, found(audit.OrphanedToleration)).Should(BeEquivalentTo(2))
		env.Operator.Proxy.HoldWatches("nodes")
		editWorker(ctx, fixture.Tainted(orphan))
		env.Create(ctx, removingTolerations("0s", "old-pool", "gone"))
		Eventually(ctx, tolerationsOf(web)).Should(ConsistOf(orphan))
	})

	It("go once a busy API server takes the edit, which calls no person", func(ctx SpecContext) {
		allowEdits(ctx)
		web, start := deploymentWith("web", 0, orphan), time.Now()
		edits := func() cluster.Requests { return env.Operator.Proxy.Requests().Since(start).Of("patch", "deployments") }
		unthrottle := env.Operator.Proxy.On("patch", "deployments", cluster.Throttle(1))
		env.Create(ctx, web, removingTolerations("0s", "old-pool"))
		Eventually(edits).ShouldNot(BeEmpty())
		Consistently(ctx, health).WithTimeout(3 * time.Second).ShouldNot(HavePrefix("EditRefused"))
		unthrottle()
		Eventually(ctx, tolerationsOf(web)).WithTimeout(time.Minute).Should(BeEmpty())
	})

	It("are not removed over someone's edit, and a workload that refuses the edit holds up no other", func(ctx SpecContext) {
		allowEdits(ctx)
		guarded, web := deploymentWith("guarded", 0, orphan), deploymentWith("web", 0, orphan)
		patches, raced := make(chan struct{}, 10), make(chan struct{})
		env.Operator.Proxy.Intercept(func(r cluster.Request) cluster.Action {
			switch {
			case !r.Is("patch", "deployments"):
			case r.Name == "guarded":
				return cluster.Action{Refuse: apierrors.NewBadRequest("frozen by a webhook")}
			default:
				patches <- struct{}{}
				<-raced
			}
			return cluster.Action{}
		})
		env.Create(ctx, guarded, web)
		Expect(fixture.AwaitReady(ctx, env.Client, guarded, web)).To(Succeed())
		env.Create(ctx, removingTolerations("0s", "old-pool"))
		Eventually(patches).Should(Receive())
		env.Edit(ctx, web, func() {
			web.Spec.Template.Spec.Tolerations = slices.Insert(web.Spec.Template.Spec.Tolerations, 0, fixture.Toleration("nvidia.com/gpu"))
		})
		close(raced)
		Eventually(ctx, tolerationsOf(web)).Should(ConsistOf("nvidia.com/gpu"))
		Eventually(ctx, health).Should(MatchRegexp(`^EditRefused: .*/guarded .*frozen by a webhook`))
	})
})
