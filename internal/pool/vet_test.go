package pool_test

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp/cmpopts"
	. "github.com/onsi/gomega"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/condition"
	"github.com/taintkeeper/taintkeeper/internal/pool"
	. "github.com/taintkeeper/taintkeeper/test/fixture"
)

// settle does what the controller does with a policy while a DaemonSet of this team has pods on so many nodes.
func settle(policy *v1alpha1.TolerationPolicy, team, toleration string, nodes int32) *pool.Set {
	set, daemonSet := compile(policy), DaemonSet(team, "agent", Tolerating(toleration))
	daemonSet.Status.CurrentNumberScheduled = nodes
	var agents []pool.Agent
	if pod := set.AgentPod(daemonSet); pod != nil {
		agents = append(agents, pool.Agent{Pod: pod, Namespace: Team(team)})
	}
	set.Vet(agents)
	policy.Status = set.Policies[0].NextStatus(pool.Admission{Health: condition.Ready(pool.ReasonInForce, ""), Excluding: true}, nil, time.Time{})
	return set
}

func refuses(set *pool.Set, team, toleration string) bool {
	return slices.ContainsFunc(set.Trespasses(Pod(team, "p", Tolerating(toleration)), Team(team)), pool.Claim.Denied)
}

func TestNewDenyIsHeldBackOnlyByARunningOutsider(t *testing.T) {
	for name, c := range map[string]struct {
		team, toleration string
		nodes            int32
		toExempt         []string
	}{
		"a running agent":            {"cni", "", 1, []string{"cni"}},
		"one that runs nowhere":      {"cni", "", 0, nil},
		"one with other tolerations": {"cni", "other", 1, nil},
		"a member":                   {"ml", "", 1, nil},
	} {
		t.Run(name, func(t *testing.T) {
			g, policy := NewWithT(t), forML("gpu", Granting(gpu), Excluding(deny))
			g.Expect(refuses(settle(policy, c.team, c.toleration, c.nodes), "web", gpu)).To(Equal(c.toExempt == nil))
			g.Expect(policy.Status.NamespacesToExempt).To(ConsistOf(c.toExempt))
		})
	}
}

func TestEditedDenyRefusesWhatItDidAndNoRunningAgent(t *testing.T) {
	const whole, more = "dedicated:NoSchedule", "more:NoSchedule"
	denying := func(team, toleration string, exempt ...string) *v1alpha1.TolerationPolicy {
		return TolerationPolicy("gpu", team, Granting(toleration), Excluding(deny, exempt...))
	}
	widened := denying("ml", gpu)
	Granting(more)(widened)
	type pods map[string]string
	for name, c := range map[string]struct {
		before, after     *v1alpha1.TolerationPolicy
		agentTolerates    string
		held              bool
		refused, admitted pods
	}{
		"no edit, and a later agent":   {denying("ml", gpu), denying("ml", gpu), "", false, pods{"cni": ""}, nil},
		"an edit, and a later agent":   {denying("ml", gpu), denying("ml", gpu, "ops"), "", false, pods{"cni": ""}, pods{"ops": ""}},
		"a taint is added":             {denying("ml", gpu), widened, more, true, pods{"web": gpu}, pods{"cni": more}},
		"a value becomes all values":   {denying("ml", gpu), denying("ml", whole), "dedicated=db", true, pods{"web": gpu}, pods{"cni": "dedicated=db", "ml": gpu}},
		"all values become one":        {denying("ml", whole, "cni"), denying("ml", gpu), "", true, pods{"web": gpu}, pods{"cni": "", "web": "dedicated=db"}},
		"an agent's exemption goes":    {denying("ml", gpu, "cni"), denying("ml", gpu, "ops"), "", true, pods{"web": gpu}, pods{"cni": "", "ops": ""}},
		"an agent stops being member":  {denying("cni", gpu), denying("ml", gpu), "", true, pods{"web": gpu}, pods{"cni": "", "ml": gpu}},
		"an idle exemption goes":       {denying("ml", gpu, "cni", "ops"), denying("ml", gpu, "cni"), "", false, pods{"ops": gpu}, pods{"cni": ""}},
		"the taint is another by then": {denying("ml", gpu), denying("ml", more), more, true, nil, pods{"cni": more, "web": gpu}},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			settle(c.before, "cni", "", 0)
			c.after.Status = c.before.Status
			vetted := settle(c.after, "cni", c.agentTolerates, 1)
			g.Expect(slices.Contains(c.after.Status.NamespacesToExempt, "cni")).To(Equal(c.held))

			first := c.after.Status
			again := settle(c.after, "cni", c.agentTolerates, 1)
			g.Expect(c.after.Status).To(BeComparableTo(first, cmpopts.EquateEmpty()))
			for _, set := range []*pool.Set{vetted, again, compile(c.after)} {
				for team, toleration := range c.refused {
					g.Expect(refuses(set, team, toleration)).To(BeTrue(), team)
				}
				for team, toleration := range c.admitted {
					g.Expect(refuses(set, team, toleration)).To(BeFalse(), team)
				}
			}
			if c.held {
				g.Expect(refuses(settle(c.after, "cni", "", 0), "cni", c.agentTolerates)).To(BeTrue(), "once the agent is gone")
			}
		})
	}
}

func TestInvalidEditLeavesDenyStanding(t *testing.T) {
	g, policy := NewWithT(t), forML("gpu", Granting(gpu), Excluding(deny))
	settle(policy, "cni", "", 0)
	ForPods("a..b/c", "d")(policy)
	for range 2 {
		set := compile(policy)
		g.Expect(set.Policies).To(BeEmpty())
		g.Expect(refuses(set, "web", gpu)).To(BeTrue())
		g.Expect(refuses(set, "ml", gpu)).To(BeFalse())
		policy.Status = set.RejectedStatus(policy, time.Time{})
		g.Expect(policy.Status.Exclusion).To(Equal(deny))
	}
	policy.Spec.Exclusive = nil
	g.Expect(compile(policy).Claims).To(BeEmpty())
}
