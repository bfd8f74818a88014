package audit_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

func TestInventoryNamesOwnersAndAges(t *testing.T) {
	g := NewWithT(t)
	n := node("a", "node.kubernetes.io/not-ready:NoSchedule", "ToBeDeletedByClusterAutoscaler=1:NoSchedule", "odd:NoSchedule",
		"disk:NoSchedule", "batch:NoSchedule")
	n.Spec.Unschedulable = true
	n.Ledger.Holds = []ledger.Hold{{Lease: "disk", Owner: "storage", Claims: []ledger.Claim{{Taint: v1alpha1.NewTaint(fixture.Taint("disk:NoExecute"))}}}}
	c := clusterOf(time.Hour, n)
	c.Templates = []audit.NodeTemplate{{Object: audit.Object{Kind: "NodePool", Name: "batch"}, Taints: []corev1.Taint{fixture.Taint("batch:NoSchedule")}}}

	var owners []string
	for _, item := range audit.New(c, now).Inventory(n) {
		owners = append(owners, string(item.Source)+" "+item.Owner)
		g.Expect(item.Since).To(Equal(now.Add(-time.Hour)))
	}
	g.Expect(owners).To(Equal([]string{
		"System Kubernetes", "System Cluster Autoscaler", "Unknown ", "Lease storage", "System NodePool batch", "System Cluster Autoscaler",
	}))
}

func TestWhichTaintsAreStaleAndWhichGo(t *testing.T) {
	const remove, report = v1alpha1.CleanupRemove, v1alpha1.CleanupReport
	type rules = []v1alpha1.CleanupRule
	removeOld := rules{ruleOf(remove, "1h", "old")}
	old := func() *ledger.Node { return node("a", "old:NoSchedule") }
	for name, tc := range map[string]struct {
		node   *ledger.Node
		age    time.Duration
		rules  rules
		change func(*audit.Cluster)
		want   audit.Check
		goes   bool
	}{
		"young, with no rule": {node: old(), age: time.Hour, want: audit.UnownedTaint},
		"old, with no rule":   {node: old(), age: 24 * time.Hour, want: audit.StaleTaint},
		"a moment too young":  {node: old(), age: time.Hour - time.Millisecond, rules: removeOld, want: audit.UnownedTaint},
		"due":                 {node: old(), age: time.Hour, rules: removeOld, want: audit.StaleTaint, goes: true},
		"due by prefix":       {node: old(), age: time.Hour, rules: rules{ruleOf(remove, "1h", "ol*")}, want: audit.StaleTaint, goes: true},
		"a closer rule only reports": {node: old(), age: time.Hour,
			rules: rules{ruleOf(remove, "1h", "old*"), ruleOf(report, "1h", "old")}, want: audit.StaleTaint},
		"a wider rule comes first": {node: old(), age: time.Hour,
			rules: rules{ruleOf(report, "1w", "*"), removeOld[0]}, want: audit.StaleTaint, goes: true},
		"a bare star in a file": {node: old(), age: time.Hour, rules: rules{ruleOf(remove, "1h", "*")}, want: audit.StaleTaint},
		"a bad age in a file":   {node: old(), age: time.Hour, rules: rules{ruleOf(remove, "1 hour", "old")}, want: audit.StaleTaint},
		"another system's":      {node: node("a", "karpenter.sh/disrupted:NoSchedule"), age: 99 * time.Hour, rules: rules{ruleOf(report, "1h", "*")}},
		"another system's, named": {node: node("a", "karpenter.sh/disrupted:NoSchedule"), age: time.Hour,
			rules: rules{ruleOf(remove, "1h", "karpenter.sh/*")}, want: audit.StaleTaint, goes: true},
		"Kubernetes' own, named": {node: node("a", unreachable, "node-role.kubernetes.io/master:NoSchedule"), age: time.Hour,
			rules: rules{ruleOf(remove, "1s", "node*")}},
		"a cordon, named": {node: with(node("a"), func(n *ledger.Node) { n.Spec.Unschedulable = true }), age: time.Hour,
			rules: rules{ruleOf(remove, "1s", "node*")}, want: audit.ForgottenCordon},
		"expected": {node: old(), age: time.Hour, rules: removeOld,
			change: func(c *audit.Cluster) { c.Policy.Spec.ExpectedTaints = []v1alpha1.KeyPattern{"o*"} }},
		"wanted by a lease that has yet to take the node": {node: old(), age: time.Hour, rules: removeOld,
			change: func(c *audit.Cluster) { c.Leases = []*lease.Lease{leaseOf("a", "old:NoSchedule", true)} }},
		"wanted by a lease on another node": {node: old(), age: time.Hour, rules: removeOld, want: audit.StaleTaint, goes: true,
			change: func(c *audit.Cluster) { c.Leases = []*lease.Lease{leaseOf("b", "old:NoSchedule", true)} }},
		"wanted by a lease that selects the node": {node: old(), age: time.Hour, rules: removeOld, change: func(c *audit.Cluster) {
			selecting := leaseOf("", "old:NoSchedule", true).NodeTaintLease
			selecting.Spec.NodeNames, selecting.Spec.NodeSelector = nil, &v1alpha1.Selector{MatchLabels: map[string]v1alpha1.LabelValue{"pool": "a"}}
			c.Leases = []*lease.Lease{lease.Parse(selecting, nil)}
		}},
		"under an unreadable ledger": {node: with(old(), func(n *ledger.Node) { n.Unreadable = errors.New("damaged") }), age: time.Hour, rules: removeOld},
		"on an exempt node": {node: with(old(), func(n *ledger.Node) { n.Annotations = map[string]string{v1alpha1.ExemptAnnotation: "true"} }),
			age: time.Hour, rules: removeOld, want: audit.StaleTaint},
		"on a node that opts out": {node: with(old(), func(n *ledger.Node) { n.Annotations = map[string]string{v1alpha1.AuditIgnoreAnnotation: "stale-taint"} }),
			age: time.Hour, rules: removeOld},
		"old only by its own timeAdded": {node: with(old(), func(n *ledger.Node) { n.Spec.Taints[0].TimeAdded = new(metav1.NewTime(now.AddDate(-1, 0, 0))) }),
			rules: removeOld, change: func(c *audit.Cluster) { c.Ages.ForgetNode("a") }, want: audit.StaleTaint},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			c := clusterOf(tc.age, tc.node)
			c.Policy = &v1alpha1.TaintPolicy{Spec: v1alpha1.TaintPolicySpec{StaleTaints: tc.rules}}
			if tc.change != nil {
				tc.change(&c)
			}
			auditor := audit.New(c, now)
			g.Expect(checksOf(auditor.Nodes())).To(ConsistOf(slices.DeleteFunc([]audit.Check{tc.want}, func(c audit.Check) bool { return c == "" })))
			var going []corev1.Taint
			if tc.goes {
				going = tc.node.Spec.Taints
			}
			g.Expect(auditor.StaleTaints(tc.node)).To(Equal(going))
		})
	}
}

func TestCrowdedAndFlappingNodesAreReportedOnlyPastFive(t *testing.T) {
	five := []string{"x/a:NoSchedule", "x/b:NoSchedule", "x/c:NoSchedule", "x/d:NoSchedule", "x/e:NoSchedule"}
	c := clusterOf(0, node("five", five...), node("six", append(five, "x/f:NoSchedule")...))
	c.Policy = &v1alpha1.TaintPolicy{Spec: v1alpha1.TaintPolicySpec{ExpectedTaints: []v1alpha1.KeyPattern{"x/*"}}}
	c.Changes = map[string]int{"five": 5, "six": 6}
	findings := audit.New(c, now).Nodes()
	NewWithT(t).Expect(checksOf(findings)).To(ConsistOf(audit.TooManyTaints, audit.FlappingTaints))
	NewWithT(t).Expect(findings).To(HaveEach(HaveField("Object.Name", "six")))
}

func TestSummaryIsCappedAndTheSameInAnyOrder(t *testing.T) {
	var nodes []*ledger.Node
	for _, name := range "hcafbgde" {
		nodes = append(nodes, node(string(name), "odd:NoSchedule"))
	}
	findings := audit.New(clusterOf(0, nodes...), now).Nodes()
	var first, second audit.Summary
	first.Add(findings[:3]...)
	second.Add(findings[3:]...)
	second.Merge(first)
	var status v1alpha1.TaintPolicyStatus
	second.Fill(&status)

	g := NewWithT(t)
	g.Expect(status.Checks).To(Equal([]v1alpha1.CheckCount{{Check: "unowned-taint", Count: 8}}))
	var objects []string
	for _, f := range status.Findings {
		objects = append(objects, f.Object)
	}
	g.Expect(objects).To(Equal([]string{"Node a", "Node b", "Node c", "Node d", "Node e"}))
}
