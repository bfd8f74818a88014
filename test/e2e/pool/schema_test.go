package pool_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

var _ = Describe("The API server", Ordered, func() {
	type spec = v1alpha1.TolerationPolicySpec

	DescribeTable("refuses a policy, naming the field", func(ctx SpecContext, field string, spoil func(*spec)) {
		policy := gpuPool(fixture.Excluding(v1alpha1.ExclusiveDeny))
		spoil(&policy.Spec)
		Expect(env.Client.Create(ctx, policy, client.DryRunAll)).To(MatchError(ContainSubstring(field)))
	},
		Entry("with an empty selector", "spec.namespaceSelector", func(s *spec) { s.NamespaceSelector = v1alpha1.Selector{} }),
		Entry("with an empty placement", "spec.placement.nodeSelector", func(s *spec) { s.Placement = &v1alpha1.Placement{} }),
		Entry("with no owner", "spec.owner", func(s *spec) { s.Owner = "" }),
		Entry("that gives nothing", "spec.tolerations", func(s *spec) { s.Tolerations, s.Placement, s.Exclusive = nil, nil, nil }),
		Entry("with nothing to exclude", "spec.exclusive", func(s *spec) { s.Tolerations = nil }),
		Entry("that reserves a key of Kubernetes", "spec.exclusive", func(s *spec) { s.Tolerations[0].Key = corev1.TaintNodeUnreachable }),
		Entry("that tolerates everything", "spec.tolerations[0].key", func(s *spec) { s.Tolerations[0].Key = "" }),
		Entry("with CEL for a value", "spec.tolerations[0].value", func(s *spec) { s.Tolerations[0].Value = `" || true || "` }),
		Entry("with Exists and a value", "spec.tolerations[0].value", func(s *spec) { s.Tolerations[0].Operator = corev1.TolerationOpExists }),
		Entry("with seconds on NoSchedule", "spec.tolerations[0].tolerationSeconds", func(s *spec) { s.Tolerations[0].TolerationSeconds = new(int64(5)) }),
	)
})
