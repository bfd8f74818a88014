package lease_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/suite"
)

// manifest writes a valid lease, with each line of changes in place of the field that it names. "field:" drops one.
func manifest(changes ...string) string {
	fields := map[string]string{
		"owner": "sre", "reason": "test", "nodeNames": "[worker-1]", "taints": "[{key: disk, effect: NoExecute}]", "duration": "4h",
	}
	for _, change := range changes {
		name, value, _ := strings.Cut(change, ":")
		fields[name] = strings.TrimSpace(value)
	}
	var text strings.Builder
	text.WriteString("apiVersion: taintkeeper.io/v1alpha1\nkind: NodeTaintLease\nmetadata: {name: written}\nspec:\n")
	for name, value := range fields {
		if value != "" {
			fmt.Fprintf(&text, "  %s: %s\n", name, value)
		}
	}
	return text.String()
}

var _ = Describe("The lease's schema", func() {
	DescribeTable("refuses a bad lease, naming the field",
		func(ctx SpecContext, complaint string, changes ...string) {
			_, err := env.KubectlWithInput(ctx, manifest(changes...), "create", "--validate=false", "-f", "-")
			Expect(err).To(MatchError(MatchRegexp(complaint)))
		},
		Entry("an empty selector", `spec.nodeSelector.*empty selector`, "nodeNames:", "nodeSelector: {}"),
		Entry("empty matchLabels", `spec.nodeSelector.*empty selector`, "nodeNames:", "nodeSelector: {matchLabels: {}}"),
		Entry("a bad label key", `matchLabels.*label keys`, "nodeNames:", `nodeSelector: {matchLabels: {"a b": c}}`),
		Entry("In with no values", `values.*write values`, "nodeNames:", "nodeSelector: {matchExpressions: [{key: a, operator: In}]}"),
		Entry("no nodes", `one of nodeNames and nodeSelector`, "nodeNames:"),
		Entry("names and a selector", `one of nodeNames and nodeSelector`, "nodeSelector: {matchLabels: {a: b}}"),
		Entry("no owner", `spec.owner: Required`, "owner:"),
		Entry("a blank reason", `spec.reason.*write why`, `reason: " "`),
		Entry("a negative duration", `spec.duration.*1h30m`, "duration: -5m"),
		Entry("a duration that overflows", `spec.duration.*1h30m`, "duration: 99999999999h"),
		Entry("a duration in words", `spec.duration.*1h30m`, "duration: 4 hours"),
		Entry("a duration of nothing", `spec.duration.*above zero`, "duration: 0s"),
		Entry("no end", `exactly one of duration, expirationTime and permanent`, "duration:", "permanent: false"),
		Entry("two ends", `exactly one of duration, expirationTime and permanent`, "permanent: true"),
		Entry("an end before the start", `spec.expirationTime.*after startTime`,
			"duration:", "startTime: 2030-01-02T00:00:00Z", "expirationTime: 2030-01-01T00:00:00Z"),
		Entry("a time in lower case", `spec.startTime`, `startTime: "2030-01-01t00:00:00z"`),
		Entry("an offset that Go cannot read", `spec.startTime`, `startTime: "2030-01-01T00:00:00+99:00"`),
		Entry("30 February", `spec.startTime`, `startTime: "2030-02-30T00:00:00Z"`),
		Entry("a leap second", `spec.startTime`, `startTime: "2030-06-30T23:59:60Z"`),
		Entry("a count that overflows", `spec.maxNodes.*number from 1`, "maxNodes: 99999999999"),
		Entry("a count in words", `spec.maxNodes.*percentage`, "maxNodes: half"),
		Entry("a bad key", `spec.taints\[0\].key.*example.com/bad-disk`, `taints: [{key: "bad key", effect: NoSchedule}]`),
		Entry("a bad value", `spec.taints\[0\].value.*63 letters`, `taints: [{key: a, value: "me@corp", effect: NoSchedule}]`),
		Entry("an unquoted boolean", `spec.taints\[0\].value.*string`, "taints: [{key: a, value: true, effect: NoSchedule}]"),
		Entry("an effect in lower case", `spec.taints\[0\].effect.*"NoSchedule"`, "taints: [{key: a, effect: noschedule}]"),
		Entry("one taint twice", `spec.taints\[1\].*Duplicate`, "taints: [{key: a, effect: NoSchedule}, {key: a, value: b, effect: NoSchedule}]"),
		Entry("a key at odds with itself", `spec.taints.*same value`, "taints: [{key: a, effect: NoSchedule}, {key: a, value: b, effect: NoExecute}]"),
		Entry("a key of Kubernetes", `spec.taints\[0\].key.*Kubernetes sets`, "taints: [{key: node.kubernetes.io/not-ready, effect: NoSchedule}]"),
		Entry("nothing to hold", `spec.taints.*at least one taint`, "taints:"),
		Entry("eviction with nothing that evicts", `spec.eviction.*NoExecute`, "taints: [{key: a, effect: NoSchedule}]", "eviction: {mode: Drain}"),
		Entry("Delete with no timeout", `spec.eviction.timeout`, "eviction: {onTimeout: Delete}"),
		Entry("out-of-service, staged", `spec.taints.*Immediate`, "taints: [{key: node.kubernetes.io/out-of-service, effect: NoExecute}]"),
	)

	It("refuses a status that would not decode", func(ctx SpecContext) {
		env.Create(ctx, taintOn("written", "worker-1", "disk:NoSchedule"))
		_, err := env.Kubectl(ctx, "patch", "ntl", "written", "--subresource=status", "--type=merge", "-p",
			`{"status":{"conditions":[{"type":"A","status":"True","reason":"A","message":"","lastTransitionTime":"2030-01-01t00:00:00z"}]}}`)
		Expect(err).To(MatchError(ContainSubstring("status.conditions")))
	})

	It("stores the extremes, and they stall no other lease", func(ctx SpecContext) {
		env.CreateNodes(ctx, "worker", 3)
		suite.Must(env.KubectlWithInput(ctx, manifest("duration: 999w9999d99999h999999m99999999s", "deleteAfter: 999w",
			`startTime: "2999-12-31T23:59:59.999999999+14:00"`, "maxNodes: 100000"), "create", "-f", "-"))
		env.Create(ctx,
			fixture.Lease("odd-selector", fixture.Selecting("a..b/c", "d"), fixture.Tainting("odd:NoSchedule")),
			taintOn("plain", "worker-2", "plain:NoSchedule"))

		Eventually(ctx, env.Lease("written")).Should(suite.Reporting("Ready", "NotStarted"))
		Eventually(ctx, env.Lease("odd-selector")).Should(suite.Reporting("Stalled", "InvalidSpec", "spec.nodeSelector"))
		Eventually(ctx, env.Taints("worker-2")).Should(ConsistOf("plain:NoSchedule"))
	})

	It("admits the shipped samples", func(ctx SpecContext) {
		suite.Must(env.Kubectl(ctx, "apply", "--dry-run=server", "-f", "config/samples/lease-bad-disk.yaml", "-f", "config/samples/lease-drain.yaml"))
	})
})
