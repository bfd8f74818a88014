package audit_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"pgregory.net/rapid"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/taint"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

// busyCluster has a taint from each source.
func busyCluster() audit.Cluster {
	c := clusterOf(0, node("open"), node("gpu", "gpu=true:NoSchedule"), node("sla", "sla=90:NoExecute"),
		node("cp", "node-role.kubernetes.io/control-plane:NoSchedule"), node("team", "example.com/team-1=training:PreferNoSchedule"),
		node("sick", "node.kubernetes.io/not-ready:NoSchedule"), node("disk", "disk:NoSchedule"))
	c.Leases = []*lease.Lease{leaseOf("disk", "disk:NoExecute", false)}
	c.Windows = []v1alpha1.MaintenanceWindow{{Spec: v1alpha1.MaintenanceWindowSpec{Taints: v1alpha1.Taints{{Key: "patching", Effect: "NoExecute"}}}}}
	c.Templates = []audit.NodeTemplate{{Taints: []corev1.Taint{fixture.Taint("batch=yes:NoSchedule"), fixture.Taint("garbled=yes")}}}
	c.Policy = &v1alpha1.TaintPolicy{Spec: v1alpha1.TaintPolicySpec{ExpectedTaints: []v1alpha1.KeyPattern{"later.example.com/*"}}}
	c.TolerationPolicies = []v1alpha1.TolerationPolicy{tenantPolicy()}
	c.Namespaces = map[string]labels.Set{"shop": {"env": "dev"}, "ml": {"team": "ml"}}
	return c
}

func tenantPolicy() v1alpha1.TolerationPolicy {
	p := v1alpha1.TolerationPolicy{Name: "ml"}
	p.Spec.NamespaceSelector.MatchLabels = map[string]v1alpha1.LabelValue{"team": "ml"}
	p.Spec.Tolerations = []v1alpha1.Toleration{{Key: "tenant", Value: "ml", Effect: "NoSchedule"}}
	p.Spec.Placement = &v1alpha1.Placement{NodeSelector: v1alpha1.Selector{MatchLabels: map[string]v1alpha1.LabelValue{"pool": "ml"}}}
	p.Spec.Exclusive = &v1alpha1.Exclusive{ExemptNamespaces: []string{"monitoring"}}
	return p
}

func on(pool string, d *appsv1.Deployment) *appsv1.Deployment {
	d.Spec.Template.Spec.NodeSelector = map[string]string{"pool": pool}
	return d
}

func in(namespace string, d *appsv1.Deployment) *appsv1.Deployment {
	d.Namespace = namespace
	return d
}

func critical(d *appsv1.Deployment) *appsv1.Deployment {
	d.Spec.Template.Spec.PriorityClassName = "system-cluster-critical"
	return d
}

func TestEachWorkloadGetsTheOneFindingThatFitsItOrNone(t *testing.T) {
	const gt, lt = corev1.TolerationOpGt, corev1.TolerationOpLt
	for want, cases := range map[audit.Check]map[string]runtime.Object{
		"": {
			"a pool and its selector":        on("gpu", deployment(tolerates("gpu=true:NoSchedule"))),
			"each effect of one key":         on("gpu", deployment(tolerates("gpu:NoSchedule"), tolerates("gpu:NoExecute"))),
			"a pool scaled to zero":          on("batch", deployment(tolerates("batch=yes"))),
			"a pool with a garbled effect":   on("batch", deployment(tolerates("garbled=yes"))),
			"next week's window":             deployment(tolerates("patching:NoExecute", 60), tolerates("taintkeeper.io/maintenance")),
			"both stages of a lease":         deployment(tolerates("disk:NoSchedule"), tolerates("disk:NoExecute")),
			"a policy's toleration":          in("ml", deployment(tolerates("tenant=ml:NoSchedule"))),
			"an expected prefix":             deployment(tolerates("later.example.com/x")),
			"well-known keys":                deployment(tolerates("nvidia.com/gpu"), tolerates("node.kubernetes.io/not-ready:NoExecute", 30)),
			"Gt below the value":             on("sla", deployment(compares(gt, "85"))),
			"Lt above the value":             on("sla", deployment(compares(lt, "91"))),
			"a harmless repeat":              deployment(tolerates(unreachable, 5), tolerates(unreachable, 5)),
			"the narrow one first":           daemonSet(tolerates(unreachable, 5), tolerates("")),
			"an add-on that goes anywhere":   in("kube-system", deployment(tolerates(""))),
			"an add-on on the control plane": in("kubernetes-dashboard", deployment(tolerates("node-role.kubernetes.io/master"))),
			"critical with the default":      critical(deployment(tolerates("CriticalAddonsOnly"))),
			"meant for the control plane": with(deployment(tolerates("node-role.kubernetes.io/control-plane")), func(d *appsv1.Deployment) {
				d.Spec.Template.Spec.NodeSelector = map[string]string{"node-role.kubernetes.io/control-plane": ""}
			}),
			"a daemon that only the control plane and passing taints keep off": daemonSet(tolerates("gpu"), tolerates("sla")),
			"a daemon whose zero seconds its controller replaces": with(daemonSet(tolerates(unreachable, 0), tolerates("gpu"), tolerates("sla")),
				func(d *appsv1.DaemonSet) { d.Spec.Template.Spec.PriorityClassName = "system-node-critical" }),
			"opted out": with(deployment(tolerates("gone"), tolerates("")), func(d *appsv1.Deployment) {
				d.Annotations = map[string]string{v1alpha1.AuditIgnoreAnnotation: "orphaned-toleration, tolerates-everything"}
			}),
		},
		audit.OrphanedToleration: {
			"an unknown key":     deployment(tolerates("old-pool")),
			"another value":      deployment(tolerates("gpu=legacy")),
			"a sibling by digit": deployment(tolerates("example.com/team-2")),
			"a sibling by word":  deployment(tolerates("tpu=true")),
			"Gt is strict":       deployment(compares(gt, "90")),
		},
		audit.ShadowedToleration: {
			"by the same":    deployment(tolerates(unreachable, 300), tolerates(unreachable, 600)),
			"by a wildcard":  in("kube-system", deployment(tolerates(""), tolerates(unreachable, 30))),
			"by a looser Gt": deployment(compares(gt, "10", 5), compares(gt, "50", 60)),
		},
		audit.ToleratesEverything: {"no key": deployment(tolerates("")), "no key, one effect": deployment(tolerates(":NoSchedule"))},
		audit.ToleratesControl:    {"by name": deployment(tolerates("node-role.kubernetes.io/master:NoSchedule"))},
		audit.PoolWithoutAffinity: {
			"no selector":             deployment(tolerates("gpu=true")),
			"a selector for the rest": on("open", deployment(tolerates("gpu=true"))),
		},
		audit.DaemonSetKeptOff: {"by a pool": daemonSet()},
		audit.CriticalEviction: {
			"zero seconds":                       critical(deployment(tolerates(unreachable, 0))),
			"a value that displaces the default": critical(deployment(tolerates(corev1.TaintNodeUnreachable + "=true:NoExecute"))),
		},
	} {
		for name, object := range cases {
			t.Run(string(want)+"/"+name, func(t *testing.T) {
				findings := audit.New(busyCluster(), now).Workload(workload(object))
				if want == "" {
					NewWithT(t).Expect(findings).To(BeEmpty())
					return
				}
				NewWithT(t).Expect(findings).To(ConsistOf(And(HaveField("Check", want), HaveField("Remedy", Not(BeEmpty())))))
			})
		}
	}
}

func TestNearMissesComeWithTheirFixAndAreNeverOrphans(t *testing.T) {
	for written, want := range map[string]struct {
		remedy string
		sure   bool
	}{
		"gpu=True":                              {`write value: "true"`, true},
		"GPU=true":                              {`write key: "gpu"`, true},
		"gup=true":                              {`write key: "gpu"`, false},
		"gpu=:NoSchedule":                       {`write value: "true"`, false},
		"gpu=true:NoExecute":                    {`write effect: "NoSchedule"`, false},
		"gpu=True:NoExecute":                    {`write value: "true" and effect: "NoSchedule"`, false},
		"example.com/team-1=traaining":          {`write value: "training"`, false},
		"example.com/team_1":                    {`write key: "example.com/team-1"`, false},
		"node.kubernetes.ioio/unreachable":      {`write key: "node.kubernetes.io/unreachable"`, true},
		"node.kubernetes.io/notready:NoExecute": {`write key: "node.kubernetes.io/not-ready"`, true},
	} {
		t.Run(written, func(t *testing.T) {
			g := NewWithT(t)
			auditor := audit.New(busyCluster(), now)
			w := workload(deployment(tolerates("nvidia.com/gpu"), tolerates(written)))
			g.Expect(auditor.Workload(w)).To(ConsistOf(And(
				HaveField("Check", audit.NearMissToleration), HaveField("Toleration", HaveValue(Equal(1))),
				HaveField("Remedy", want.remedy), HaveField("Fix.Sure", want.sure))))
			g.Expect(auditor.Unmatched(w)).To(BeEmpty())
		})
	}
}

func TestAFixWithARivalIsNotSure(t *testing.T) {
	c := clusterOf(0, node("a", "gpu=true:NoSchedule"), node("b", "gpu=TRUE:NoSchedule"))
	NewWithT(t).Expect(audit.New(c, now).Workload(workload(deployment(tolerates("gpu=True"))))).To(ConsistOf(HaveField("Fix.Sure", false)))
}

func TestManifestsAreCheckedAsTheAPIServerWould(t *testing.T) {
	for fault, toleration := range map[string]corev1.Toleration{
		"Exists takes no value":      {Key: "a", Operator: "Exists", Value: "b"},
		"it has no key":              {Effect: "NoSchedule"},
		"case-sensitive":             {Key: "a", Operator: "exists", Effect: "noschedule"},
		`"In" is not an operator`:    {Key: "a", Operator: "In"},
		`"Never" is not an effect`:   {Key: "a", Effect: "Never"},
		`"a\x1b[2J": its key`:        {Key: "a\x1b[2J"},
		"its value is malformed":     {Key: "a", Value: "b c"},
		"Gt needs a whole number":    {Key: "a", Operator: "Gt", Value: "007"},
		"needs the effect NoExecute": tolerates("a:NoSchedule", 5),
	} {
		manifest := with(deployment(toleration), func(d *appsv1.Deployment) { d.UID = "" })
		NewWithT(t).Expect(audit.New(audit.Cluster{}, now).Workload(workload(manifest))).To(ConsistOf(
			And(HaveField("Check", audit.InvalidToleration), HaveField("Message", ContainSubstring(fault)))))
	}
}

func TestWhichOrphansGo(t *testing.T) {
	for name, tc := range map[string]struct {
		change func(*audit.Cluster, *appsv1.Deployment)
		want   []audit.Check
		goes   []int
	}{
		"due": {func(*audit.Cluster, *appsv1.Deployment) {}, []audit.Check{audit.OrphanedToleration}, []int{1}},
		"too young": {func(c *audit.Cluster, _ *appsv1.Deployment) { c.Policy.Spec.OrphanedTolerations[0].OlderThan = "61m" },
			[]audit.Check{audit.UnmatchedToleration}, nil},
		"of unknown age":         {func(_ *audit.Cluster, d *appsv1.Deployment) { d.UID = "new" }, []audit.Check{audit.UnmatchedToleration}, nil},
		"after a partial read":   {func(c *audit.Cluster, _ *appsv1.Deployment) { c.Complete = false }, nil, nil},
		"in another namespace":   {func(_ *audit.Cluster, d *appsv1.Deployment) { d.Namespace = "ml" }, []audit.Check{audit.OrphanedToleration}, nil},
		"in an unread namespace": {func(c *audit.Cluster, _ *appsv1.Deployment) { c.Namespaces = nil }, []audit.Check{audit.OrphanedToleration}, nil},
		"under Flux": {func(_ *audit.Cluster, d *appsv1.Deployment) {
			d.Labels = labels.Set{"kustomize.toolkit.fluxcd.io/name": "apps"}
		},
			[]audit.Check{audit.OrphanedToleration}, nil},
		"while rollouts are paused": {func(_ *audit.Cluster, d *appsv1.Deployment) { d.Spec.Paused = true }, []audit.Check{audit.OrphanedToleration}, nil},
		"under an unreadable record": {func(_ *audit.Cluster, d *appsv1.Deployment) {
			d.Annotations = map[string]string{v1alpha1.RemovedTolerationsAnnotation: `{"version":2}`}
		}, []audit.Check{audit.OrphanedToleration}, nil},
		"under an operator": {func(_ *audit.Cluster, d *appsv1.Deployment) {
			d.OwnerReferences = []metav1.OwnerReference{{Kind: "Kafka"}}
		},
			[]audit.Check{audit.OrphanedToleration}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			c, d := busyCluster(), deployment(tolerates("nvidia.com/gpu"), tolerates("old-pool"))
			c.Ages.SeeOrphans(d.UID, d.Spec.Template.Spec.Tolerations, now.Add(-time.Hour))
			c.Policy.Spec.OrphanedTolerations = []v1alpha1.TolerationCleanupRule{{
				CleanupRule: ruleOf(v1alpha1.CleanupRemove, "1h", "old-pool", "nvidia.com/gpu"),
				NamespaceSelector: &v1alpha1.Selector{MatchExpressions: []v1alpha1.SelectorRequirement{
					{Key: "team", Operator: metav1.LabelSelectorOpDoesNotExist}}},
			}}
			tc.change(&c, d)
			auditor := audit.New(c, now)
			NewWithT(t).Expect(checksOf(auditor.Workload(workload(d)))).To(Equal(tc.want))
			NewWithT(t).Expect(auditor.Orphans(workload(d))).To(Equal(tc.goes))
		})
	}
}

func TestARuleWithABadSelectorIsNamedAndRemovesNothing(t *testing.T) {
	c, d := busyCluster(), deployment(tolerates("old-pool"))
	c.Ages.SeeOrphans(d.UID, d.Spec.Template.Spec.Tolerations, now)
	c.Policy.Spec.OrphanedTolerations = []v1alpha1.TolerationCleanupRule{{
		CleanupRule:       ruleOf(v1alpha1.CleanupRemove, "0s", "old-pool"),
		NamespaceSelector: &v1alpha1.Selector{MatchLabels: map[string]v1alpha1.LabelValue{"a..b/c": "d"}},
	}}
	auditor := audit.New(c, now)
	NewWithT(t).Expect(auditor.PolicyFault()).To(MatchError(ContainSubstring("spec.orphanedTolerations[0]")))
	NewWithT(t).Expect(auditor.Orphans(workload(d))).To(BeEmpty())
}

func TestAnExceptionThatCannotBeJudgedStillSpares(t *testing.T) {
	for name, tc := range map[string]struct {
		label      string
		namespaces map[string]labels.Set
		goes       []int
	}{
		"for other namespaces":   {"env", map[string]labels.Set{"shop": {"env": "dev"}}, []int{0, 1}},
		"with a bad selector":    {"a..b/c", map[string]labels.Set{"shop": {"env": "dev"}}, []int{1}},
		"in an unread namespace": {"env", nil, []int{1}},
	} {
		c, d := busyCluster(), deployment(tolerates("old-pool"), tolerates("old-rack"))
		c.Namespaces = tc.namespaces
		c.Ages.SeeOrphans(d.UID, d.Spec.Template.Spec.Tolerations, now)
		c.Policy.Spec.OrphanedTolerations = []v1alpha1.TolerationCleanupRule{
			{CleanupRule: ruleOf(v1alpha1.CleanupRemove, "0s", "old-*")},
			{
				CleanupRule:       ruleOf(v1alpha1.CleanupReport, "0s", "old-pool"),
				NamespaceSelector: &v1alpha1.Selector{MatchLabels: map[string]v1alpha1.LabelValue{tc.label: "prod"}},
			},
		}
		NewWithT(t).Expect(audit.New(c, now).Orphans(workload(d))).To(Equal(tc.goes), name)
	}
}

// Whatever the audit says of a toleration must agree with Kubernetes' matcher.
func TestVerdictsAgreeWithTheMatcher(t *testing.T) {
	keys := rapid.SampledFrom([]string{"gpu", "GPU", "pool", "poool", "sla"})
	values := rapid.SampledFrom([]string{"", "true", "True", "5", "50"})
	taints := rapid.Custom(func(t *rapid.T) string {
		return keys.Draw(t, "key") + "=" + values.Draw(t, "value") + rapid.SampledFrom([]string{":NoSchedule", ":NoExecute"}).Draw(t, "effect")
	})
	tolerations := rapid.Custom(func(t *rapid.T) corev1.Toleration {
		drawn := tolerates(taints.Draw(t, "like"), rapid.Int64Range(1, 2).Draw(t, "seconds"))
		drawn.Operator = rapid.SampledFrom([]corev1.TolerationOperator{"Equal", "Exists", "Gt", "Lt"}).Draw(t, "operator")
		if drawn.Operator == corev1.TolerationOpExists {
			drawn.Value = ""
		}
		return drawn
	})
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		n := node("a", rapid.SliceOfN(taints, 0, 8).Draw(t, "taints")...)
		all := rapid.SliceOfN(tolerations, 1, 8).Draw(t, "tolerations")
		for _, f := range audit.New(clusterOf(0, n), now).Workload(workload(deployment(all...))) {
			for _, onNode := range n.Spec.Taints {
				switch f.Check {
				case audit.OrphanedToleration, audit.NearMissToleration:
					g.Expect(taint.Tolerates(all[*f.Toleration], onNode)).To(BeFalse())
				case audit.ShadowedToleration:
					g.Expect(taint.FirstMatch(all, onNode)).NotTo(Equal(*f.Toleration))
				}
			}
		}
	})
}
