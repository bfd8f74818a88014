package window_test

import (
	"context"
	"regexp"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

// obey runs the command that a halted window's status gives for an annotation.
func obey(ctx context.Context, w *window, annotation string) {
	GinkgoHelper()
	command := regexp.MustCompile("`kubectl (annotate [^`]*" + annotation + "=true)`").FindStringSubmatch(message(await(ctx, w, saying(annotation))))
	Expect(command).To(HaveLen(2))
	Expect(env.Kubectl(ctx, strings.Fields(command[1])...)).Error().NotTo(HaveOccurred())
}

func jobs(ctx context.Context) ([]batchv1.Job, error) {
	var list batchv1.JobList
	err := env.Client.List(ctx, &list, client.InNamespace(cluster.WorkNamespace))
	return list.Items, err
}

var _ = Describe("The work on a node", func() {
	It("waits for a reboot, for the node to be Ready, for a lost DaemonSet pod and for the soak", func(ctx SpecContext) {
		all := env.CreateNodes(ctx, "worker", 2)
		env.Deploy(ctx, fixture.DaemonSet(env.Namespace, "agent", fixture.ReadyAfter(2*time.Second)))
		pods := env.RecordPods(ctx)
		w := open(ctx, "patch", all, v1alpha1.DoneRebooted, fixture.Soaking("1s"))
		await(ctx, w, saying("worker-1: waits for a reboot"))

		lost := suite.Must(env.PodsOn("worker-1")(ctx))
		Expect(lost).To(HaveLen(1))
		env.Delete(ctx, &lost[0])
		Expect(fixture.MakeNotReady(ctx, env.Client, "worker-1")).To(Succeed())
		Expect(fixture.Reboot(ctx, env.Client, "worker-1")).To(Succeed())
		await(ctx, w, saying("worker-1: waits for the node to be Ready"))
		Expect(env.Node("worker-1")(ctx)).To(Satisfy(held))
		Expect(fixture.MakeReady(ctx, env.Client, "worker-1")).To(Succeed())

		back := suite.Await(ctx, pods, func(c fixture.Change[*corev1.Pod]) bool {
			return c.Object.Spec.NodeName == "worker-1" && c.Object.UID != lost[0].UID && fixture.IsPodReady(c.Object)
		})
		next := suite.Await(ctx, nodes, func(c nodeChange) bool { return c.Object.Name == "worker-2" && held(c.Object) })
		// The pod's own stamp, since the watch may deliver it late.
		readyAt := back.Object.Status.Conditions[len(back.Object.Status.Conditions)-1].LastTransitionTime.Time
		Expect(next.At).To(BeTemporally(">=", readyAt.Add(time.Second)))
	})

	It("counts a reboot that came while the operator was down, straight after the drain", func(ctx SpecContext) {
		all := env.CreateNodes(ctx, "worker", 1)
		heal := env.Operator.Proxy.On("patch", "nodetaintleases", cluster.Action{Drop: true})
		w := open(ctx, "patch", all, v1alpha1.DoneRebooted)
		Eventually(ctx, env.Node("worker-1")).Should(Satisfy(drained))
		await(ctx, w, saying("writing lease patch-worker-1"))
		env.Operator.Kill()
		heal()
		Expect(fixture.Reboot(ctx, env.Client, "worker-1")).To(Succeed())
		Expect(env.Operator.Start(ctx)).To(Succeed())
		await(ctx, w, withHistory(v1alpha1.RunSucceeded))
	})

	It("halts with a node held that never comes back, whatever was said of its last turn", func(ctx SpecContext) {
		all := env.CreateNodes(ctx, "worker", 2)
		w := open(ctx, "patch", all[:1], v1alpha1.DoneManual)
		finish(ctx, w, "worker-1")
		last := await(ctx, w, suite.InPhase(v1alpha1.WindowCompleted))
		env.EditNode(ctx, "worker-1", fixture.NodeAnnotation(v1alpha1.DoneAnnotation, "true"))

		edit(ctx, w, fixture.OpenFrom(last.Status.Run.EndTime.Add(time.Second), "1h"), fixture.WorkTimeout("2s"),
			func(w *window) { w.Spec.NodeNames = all })
		Eventually(taken).Should(HaveLen(2))
		Expect(fixture.MakeDead(ctx, env.Client, "worker-1")).To(Succeed())
		await(ctx, w, suite.InPhase(v1alpha1.WindowHalted), stalled(), saying("worker-1 failed: waited 2s for"), saying("It stays held"))
		Expect(env.Node("worker-1")(ctx)).To(Satisfy(held))
		Expect(taken()).To(Equal([]string{"worker-1", "worker-1"}))

		Expect(fixture.MakeReady(ctx, env.Client, "worker-1")).To(Succeed())
		Consistently(ctx, env.Node("worker-1")).Should(Satisfy(held))
		edit(ctx, w, fixture.WorkTimeout("1h"))
		obey(ctx, w, v1alpha1.DoneAnnotation)
		await(ctx, w, at("worker-2", v1alpha1.StageWorking), Not(stalled()))
	})

	It("gives up a drain that times out, and halts until a person skips the node", func(ctx SpecContext) {
		all := env.CreateNodes(ctx, "worker", 2)
		pin(ctx, "worker-1")
		w := open(ctx, "patch", all, v1alpha1.DoneDrained, fixture.DrainTimeout("1s", v1alpha1.TimeoutWait))
		await(ctx, w, suite.InPhase(v1alpha1.WindowHalted), saying("its drain timed out after 1s"), saying(env.Namespace+"/db"))
		Eventually(ctx, env.Node("worker-1")).ShouldNot(Satisfy(held))
		Expect(taken()).To(Equal(all[:1]))

		obey(ctx, w, v1alpha1.SkipAnnotation)
		live := await(ctx, w, suite.InPhase(v1alpha1.WindowCompleted), withHistory(v1alpha1.RunFailed))
		Expect(live.Status.History[0].Message).To(HavePrefix("1 of 2 nodes done; failed or skipped: worker-1. worker-1: its drain timed out"))
		Expect(leases(ctx)).To(BeEmpty())
	})

	It("runs a Job on the closed node, halts when it fails, and runs another on a retry", func(ctx SpecContext) {
		all := env.CreateNodes(ctx, "worker", 2)
		w := open(ctx, "patch", all, v1alpha1.DoneJobSucceeded, fixture.Running("patch"))
		await(ctx, w, stalled(), saying("CronJob taintkeeper-work/patch does not exist"))
		Expect(leases(ctx)).To(BeEmpty())

		pods := suite.Record[*corev1.Pod](ctx, env, &corev1.PodList{}, client.InNamespace(cluster.WorkNamespace))
		cronJob := fixture.CronJob(cluster.WorkNamespace, "patch", fixture.FailsAfter(0))
		env.Create(ctx, cronJob)
		await(ctx, w, suite.InPhase(v1alpha1.WindowHalted), saying("failed (Job has reached the specified backoff limit)"))
		Expect(env.Node("worker-1")(ctx)).To(Satisfy(held))
		Expect(pods.Changes()[0].Object.Spec).To(And(HaveField("NodeName", "worker-1"),
			HaveField("Containers", HaveEach(HaveField("Env", ContainElement(corev1.EnvVar{Name: "NODE_NAME", Value: "worker-1"}))))))

		env.Edit(ctx, cronJob, func() {
			cronJob.Spec.JobTemplate = fixture.CronJob("", "patch", fixture.SucceedsAfter(time.Second)).Spec.JobTemplate
		})
		obey(ctx, w, v1alpha1.RetryAnnotation)
		await(ctx, w, withHistory(v1alpha1.RunSucceeded))
		Expect(taken()).To(Equal(all))
		Expect(jobs(ctx)).To(HaveLen(3))
		Expect(pods.Changes()).NotTo(ContainElement(Satisfy(fixture.Change[*corev1.Pod].Leaving)))
	})

	It("stops a Job that outlives the reboot before it releases the node", func(ctx SpecContext) {
		env.Create(ctx, fixture.CronJob(cluster.WorkNamespace, "reboot", fixture.KeepsRunning()))
		w := open(ctx, "patch", env.CreateNodes(ctx, "worker", 1), v1alpha1.DoneRebooted, fixture.Running("reboot"))
		await(ctx, w, saying("to succeed"))
		Expect(fixture.Reboot(ctx, env.Client, "worker-1")).To(Succeed())
		Eventually(ctx, env.Node("worker-1")).ShouldNot(Satisfy(held))
		Expect(jobs(ctx)).To(BeEmpty())
	})

	It("stops a Job whose window and lease were deleted while the operator was down", func(ctx SpecContext) {
		env.Create(ctx, fixture.CronJob(cluster.WorkNamespace, "reboot", fixture.KeepsRunning()))
		w := open(ctx, "patch", env.CreateNodes(ctx, "worker", 1), v1alpha1.DoneRebooted, fixture.Running("reboot"))
		await(ctx, w, saying("to succeed"))
		env.Operator.Kill()
		env.Delete(ctx, w, fixture.Lease("patch-worker-1"))
		Expect(env.Operator.Start(ctx)).To(Succeed())
		Eventually(ctx, jobs).Should(BeEmpty())
	})

	It("keeps a Job that its cache shows before the step that called for it", func(ctx SpecContext) {
		env.Create(ctx, fixture.CronJob(cluster.WorkNamespace, "slow", fixture.KeepsRunning()))
		all := env.CreateNodes(ctx, "worker", 2)
		unpin := pin(ctx, "worker-1")
		w := open(ctx, "patch", all[:1], v1alpha1.DoneJobSucceeded, fixture.Running("slow"))
		await(ctx, w, saying("waits for budget"))
		env.ExpectQuiet(ctx, time.Second)
		// Status writes would move the lease on, and the step would then be refused as outdated.
		env.Operator.Proxy.Intercept(func(r cluster.Request) cluster.Action {
			return cluster.Action{Drop: r.Resource == "nodetaintleases/status"}
		})
		release := env.Operator.Proxy.HoldWatches("nodetaintleases")
		unpin()
		Eventually(ctx, jobs).Should(HaveLen(1))
		Consistently(ctx, jobs).Should(ConsistOf(HaveField("DeletionTimestamp", BeNil())))
		release()
		await(ctx, w, saying("to succeed"))
	})

	It("starts no Job after a pause that came while the step was being written", func(ctx SpecContext) {
		env.Create(ctx, fixture.CronJob(cluster.WorkNamespace, "slow", fixture.KeepsRunning()))
		all, start := env.CreateNodes(ctx, "worker", 1), time.Now()
		paused := make(chan struct{})
		env.Operator.Proxy.On("patch", "nodetaintleases", cluster.Action{After: func() { <-paused }})
		w := open(ctx, "patch", all, v1alpha1.DoneJobSucceeded, fixture.Running("slow"))
		Eventually(ctx, leases).Should(ConsistOf(HaveField("Annotations", HaveKeyWithValue(v1alpha1.TurnAnnotation, ContainSubstring("Working")))))
		Expect(fixture.EditWindow(ctx, env.Client, w, fixture.WindowPaused(true))).To(Succeed())
		time.AfterFunc(time.Second, func() { close(paused) })
		await(ctx, w, saying("paused"))
		Expect(env.Operator.Proxy.Requests().Since(start).Of("create", "jobs")).To(BeEmpty())

		Expect(fixture.EditWindow(ctx, env.Client, w, fixture.WindowPaused(false))).To(Succeed())
		Eventually(ctx, jobs).Should(HaveLen(1))
	})

	It("says so when it has no right to the work namespace, while other windows roll", func(ctx SpecContext) {
		env.AllowDenied(func(r cluster.Request) bool { return r.Group == "batch" })
		env.Operator.Options.Args = append(env.Operator.Options.Args, "--work-namespace=absent")
		Expect(env.Operator.Restart(ctx)).To(Succeed())
		all := env.CreateNodes(ctx, "worker", 2)
		needy := open(ctx, "needy", all[:1], v1alpha1.DoneJobSucceeded, fixture.Running("patch"))
		await(ctx, needy, stalled(), saying("may not read Jobs and CronJobs in namespace absent"))
		await(ctx, open(ctx, "plain", all[1:], v1alpha1.DoneDrained), withHistory(v1alpha1.RunSucceeded))
		Expect(taken()).To(Equal(all[1:]))
	})
})
