package plugin_test

import (
	"os"
	"path/filepath"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

var _ = Describe("Holding nodes", func() {
	BeforeEach(func(ctx SpecContext) { env.CreateNodes(ctx, "worker", 3, fixture.NodeLabel("pool", "workers")) })

	It("adds, lists, renews and releases a taint, and returns only when each is so", func(ctx SpecContext) {
		const add = "add worker-1 example.com/bad-disk=nvme0:NoSchedule --for 4h --reason INC-4211"
		Expect(succeeds(ctx, add+" --as ada --as-group system:masters")).To(ContainSubstring("lease/bad-disk-worker-1 created"))
		Expect(env.Taints("worker-1")(ctx)).To(ConsistOf("example.com/bad-disk=nvme0:NoSchedule"))
		Expect(succeeds(ctx, "list")).To(MatchRegexp(`bad-disk=nvme0:NoSchedule +ada +\S+ +(4h|3h5\dm) +worker-1 +INC-4211`))
		Expect(ends(ctx, 2, add)).To(ContainSubstring("exists already (owner ada"))
		Expect(succeeds(ctx, "__complete release bad")).To(HavePrefix("bad-disk-worker-1\n"))

		env.EditLease(ctx, fixture.Lease("bad-disk-worker-1"), fixture.LeaseAnnotation("argocd.argoproj.io/tracking-id", "infra"))
		before := time.Now()
		Expect(succeeds(ctx, "renew worker-1 --for 2d")).To(ContainSubstring("Argo CD manages lease bad-disk-worker-1 and will undo this"))
		Expect(env.Lease("bad-disk-worker-1")(ctx)).To(HaveField("Status.ExpirationTime.Time.Time", BeTemporally(">=", before.Add(48*time.Hour))))

		Expect(succeeds(ctx, "release worker-1")).To(ContainSubstring("will create it again"))
		Expect(env.Node("worker-1")(ctx)).To(suite.Untouched())
	})

	It("takes the place of its own expired lease, and steps aside for one about something else", func(ctx SpecContext) {
		env.Create(ctx, fixture.Lease("disk-worker-1", fixture.ForNodes("worker-1"), fixture.Tainting("disk:NoSchedule"), fixture.Until(time.Now().Add(-time.Hour))))
		Eventually(ctx, env.Lease("disk-worker-1")).Should(suite.InPhase(v1alpha1.LeaseExpired))
		Expect(succeeds(ctx, "add worker-1 disk:NoSchedule --for 1h --reason again")).To(ContainSubstring("lease/disk-worker-1 created"))
		succeeds(ctx, "add worker-1 disk:PreferNoSchedule --for 1h --reason other")
		Expect(env.Taints("worker-1")(ctx)).To(ConsistOf("disk:NoSchedule", "disk:PreferNoSchedule"))
	})

	It("writes a manifest that kubectl applies, and creates nothing itself", func(ctx SpecContext) {
		manifest := succeeds(ctx, "add worker-1 worker-2 gpu=true:NoSchedule --name gpu --permanent --reason pool --dry-run=server -o yaml")
		Expect(env.Kubectl(ctx, "get", "nodetaintleases", "-o", "name")).To(BeEmpty())
		Expect(manifest).NotTo(MatchRegexp("status|uid|creationTimestamp"))
		Expect(env.KubectlWithInput(ctx, manifest, "create", "-f", "-")).To(ContainSubstring("gpu created"))
		Eventually(ctx, env.Taints("worker-2")).Should(ConsistOf("gpu=true:NoSchedule"))
	})

	It("adopts what has no owner, so that it goes with the lease", func(ctx SpecContext) {
		env.EditNode(ctx, "worker-1", fixture.Tainted("debug=yes:NoSchedule"), fixture.Cordoned())
		succeeds(ctx, "adopt worker-1 --for 1h --reason leftovers --name found")
		Expect(succeeds(ctx, "list")).NotTo(ContainSubstring("UNOWNED"))
		succeeds(ctx, "release found")
		Eventually(ctx, env.Node("worker-1")).Should(suite.Untouched())
	})

	It("shows what blocks a drain, and ends when the node is empty", func(ctx SpecContext) {
		budget := fixture.Budget(env.Namespace, "db", fixture.MinAvailable(1))
		env.Deploy(ctx, fixture.Deployment(env.Namespace, "db", 1, fixture.Preferring("worker-1")), budget)
		drain := start(ctx, "", "drain worker-1 --for 1h --reason kernel")
		Eventually(ctx, drain).Should(gbytes.Say(`waits for budget ` + env.Namespace + `/db \(1 of 1 must stay\)`))
		pods := suite.Must(env.Pods("db")(ctx))
		Expect(succeeds(ctx, "explain -n "+env.Namespace+" pod/"+pods[0].Name)).To(ContainSubstring("is due to leave now, but is blocked"))
		Expect(drain).NotTo(gexec.Exit())

		env.Delete(ctx, budget)
		Eventually(ctx, drain).Should(gexec.Exit(0))
		Expect(env.PodsOn("worker-1")(ctx)).To(BeEmpty())
		Expect(string(drain.Out.Contents())).NotTo(ContainSubstring("\x1b"))
	})

	It("answers no when a lease is not carried out", func(ctx SpecContext) {
		Expect(ends(ctx, 1, "add -l pool=workers closed:NoSchedule --for 1h --reason all")).To(ContainSubstring("would close every open node"))
		Expect(ends(ctx, 1, "add -l pool=wrokers closed:NoSchedule --for 1h --reason typo")).To(ContainSubstring("matches no node"))
		env.Deploy(ctx, fixture.Pod(env.Namespace, "bare", fixture.OnNode("worker-1")))
		Expect(ends(ctx, 1, "drain worker-1 --for 1h --reason kernel")).To(ContainSubstring("has no controller"))
	})

	It("pulls the emergency brake with no TaintPolicy there, and lets it go", func(ctx SpecContext) {
		succeeds(ctx, "pause --all --reason INC-4300")
		Expect(succeeds(ctx, "status")).To(MatchRegexp("whole cluster is paused .*INC-4300"))
		Eventually(ctx, func() (string, error) {
			return env.Kubectl(ctx, "get", "taintpolicy/cluster", "-o", "jsonpath={.status.observedGeneration}")
		}).Should(Equal("1"))
		Expect(ends(ctx, 1, "add worker-1 disk:NoSchedule --for 1h --reason x --name disk")).To(ContainSubstring("paused"))
		succeeds(ctx, "pause disk")
		Expect(succeeds(ctx, "resume --all")).To(ContainSubstring("lease/disk stays paused"))
		Consistently(ctx, env.Taints("worker-1")).Should(BeEmpty())
		succeeds(ctx, "resume disk")
		Eventually(ctx, env.Taints("worker-1")).Should(ConsistOf("disk:NoSchedule"))
	})

	It("says so instead of hanging when no operator runs", func(ctx SpecContext) {
		succeeds(ctx, "add worker-1 disk:NoSchedule --for 1h --reason x")
		env.Operator.Kill()
		const hasty = " --operator-timeout 500ms"
		Expect(ends(ctx, 2, "drain worker-2 --for 1h --reason x"+hasty)).To(ContainSubstring("no operator has picked up lease maintenance-worker-2"))
		Expect(ends(ctx, 2, "renew worker-1 --for 2h"+hasty)).To(ContainSubstring("no operator has picked up"))
		Expect(ends(ctx, 2, "release worker-1"+hasty)).To(ContainSubstring("no operator has released worker-1"))
	})

	It("says so when the operator dies in the middle of a drain", func(ctx SpecContext) {
		env.Operator.Options.LeaderElect = true
		Expect(env.Operator.Restart(ctx)).To(Succeed())
		env.Deploy(ctx, fixture.Deployment(env.Namespace, "db", 1, fixture.Preferring("worker-1")), fixture.Budget(env.Namespace, "db", fixture.MinAvailable(1)))
		Eventually(ctx, start(ctx, "", "drain worker-1 --for 1h --reason kernel --name kernel")).Should(gbytes.Say("waits for budget"))
		watch := start(ctx, "", "status lease/kernel --watch --operator-timeout 1s")
		Eventually(ctx, watch).Should(gbytes.Say("waits for budget"))
		env.Operator.Kill()
		Eventually(ctx, watch).WithTimeout(2 * suite.Timeout).Should(gexec.Exit(2))
		Expect(watch.Err).To(gbytes.Say("the operator has stopped"))
	})

	It("gives one line for a missing right, an unknown node and what the API server refuses", func(ctx SpecContext) {
		oneLine := func(text string) OmegaMatcher { return MatchRegexp(`\Aerror: .*` + text + `.*\n\z`) }
		Expect(ends(ctx, 2, "list --as nobody")).To(oneLine(`"nobody" cannot list resource "nodes".*ask an administrator`))
		Expect(ends(ctx, 2, "add worker-9 a:NoSchedule --for 1h --reason x")).To(oneLine(`no node "worker-9"`))
		Expect(ends(ctx, 2, "add worker-1 node.kubernetes.io/not-ready:NoSchedule --for 1h --reason x")).To(oneLine("Kubernetes sets and clears this key"))
	})

	It("is found by kubectl, which completes its arguments", func(ctx SpecContext) {
		dir := GinkgoT().TempDir()
		for _, name := range []string{"kubectl-taintkeeper", "kubectl_complete-taintkeeper"} {
			Expect(os.Symlink(binary, filepath.Join(dir, name))).To(Succeed())
		}
		GinkgoT().Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
		Expect(env.Kubectl(ctx, "taintkeeper", "explain", "node/worker-1")).To(HavePrefix("Node worker-1 is open"))
		Expect(env.Kubectl(ctx, "__complete", "taintkeeper", "drain", "work")).To(HavePrefix("worker-1\nworker-2\nworker-3\n"))
	})
})
