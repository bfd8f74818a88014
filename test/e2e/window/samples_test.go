package window_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

var _ = Describe("The sample", func() {
	It("that patches and reboots runs its Job, and is done at the new boot ID", func(ctx SpecContext) {
		Expect(env.Kubectl(ctx, "label", "namespace", "taintkeeper-work", "pod-security.kubernetes.io/enforce=privileged", "--overwrite")).
			Error().NotTo(HaveOccurred())
		Expect(env.Kubectl(ctx, "apply", "-f", "config/samples/window-patch-and-reboot.yaml")).Error().NotTo(HaveOccurred())
		w := fixture.Window("patch-workers", nil, "")
		edit(ctx, w, fixture.OpenFrom(time.Now(), "1h"), fixture.Soaking("0s"), func(w *window) {
			w.Spec.Gates[0].Prometheus.Query, w.Spec.Blackouts = "pages", nil
		})
		env.CreateNodes(ctx, "worker", 1, fixture.NodeLabel("pool", "workers"))
		await(ctx, w, saying("worker-1: waits for a reboot"))
		Expect(jobs(ctx)).To(ConsistOf(HaveField("Status.Succeeded", BeEquivalentTo(1))))
		Expect(fixture.Reboot(ctx, env.Client, "worker-1")).To(Succeed())
		await(ctx, w, suite.InPhase(v1alpha1.WindowCompleted))
	})

	It("that hands over to outside tooling works with the commands that it gives", func(ctx SpecContext) {
		const sample = "config/samples/window-handover.yaml"
		Expect(env.Kubectl(ctx, "apply", "-f", sample)).Error().NotTo(HaveOccurred())
		w := fixture.Window("firmware", nil, "")
		edit(ctx, w, fixture.OpenFrom(time.Now(), "1h"))
		env.CreateNodes(ctx, "db", 1, fixture.NodeLabel("pool", "databases"))

		text := suite.Must(os.ReadFile(filepath.Join("../../..", sample)))
		commands := regexp.MustCompile(`#   kubectl (.*)`).FindAllStringSubmatch(string(text), -1)
		Expect(commands).To(HaveLen(2))
		for _, command := range commands {
			args := strings.Fields(strings.NewReplacer("$NODE", "db-1", `"`, "", "8h", "1m").Replace(command[1]))
			Expect(env.Kubectl(ctx, args...)).Error().NotTo(HaveOccurred())
		}
		await(ctx, w, suite.InPhase(v1alpha1.WindowCompleted))
	})
})
