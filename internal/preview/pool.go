package preview

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/drain"
	"github.com/taintkeeper/taintkeeper/internal/phrase"
	"github.com/taintkeeper/taintkeeper/internal/placement"
	"github.com/taintkeeper/taintkeeper/internal/pool"
)

// Pool previews a TolerationPolicy. Show it every pod, then ask for the report.
type Pool struct {
	cluster *Cluster
	set     *pool.Set
	// policy is nil if it was rejected.
	policy *pool.Policy
	places *placement.Index
	report Report

	members, changed    int
	outsiders, stranded sets.Set[string]
}

// TolerationPolicy begins the preview of a policy.
func (c *Cluster) TolerationPolicy(object *v1alpha1.TolerationPolicy, daemonSets []appsv1.DaemonSet, now time.Time) *Pool {
	object = object.DeepCopy()
	live, exists := takeOut(&c.TolerationPolicies, func(p v1alpha1.TolerationPolicy) bool { return p.Name == object.Name })
	object.CreationTimestamp, object.Status = metav1.NewTime(now), live.Status
	if exists {
		inherit(object, &live)
	}
	c.TolerationPolicies = append(c.TolerationPolicies, *object)
	p := &Pool{
		cluster: c, set: pool.Compile(c.TolerationPolicies, c.OwnNamespaces...), places: placement.NewIndex(c.Nodes),
		report:    Report{Kind: "TolerationPolicy", Name: object.Name, Nodes: []string{}},
		outsiders: sets.New[string](), stranded: sets.New[string](),
	}
	if i := slices.IndexFunc(p.set.Policies, func(policy *pool.Policy) bool { return policy.Name == object.Name }); i >= 0 {
		p.policy = p.set.Policies[i]
	}
	var agents []pool.Agent
	for i := range daemonSets {
		if pod := p.set.AgentPod(&daemonSets[i]); pod != nil {
			agents = append(agents, pool.Agent{Pod: pod, Namespace: c.Namespaces[pod.Namespace]})
		}
	}
	p.set.Vet(agents)
	return p
}

// See judges a pod as if it were made again.
func (p *Pool) See(pod *corev1.Pod) {
	namespace := p.cluster.Namespaces[pod.Namespace]
	name := cmp.Or(drain.Workload(pod), pod.Namespace+"/Pod/"+pod.Name)
	injection := p.set.Inject(pod, namespace)
	if slices.Contains(injection.Selecting, p.policy) {
		p.members++
		if injection.Acted(p.policy) {
			p.changed++
		}
		if p.policy.Requires() && !p.places.Fits(injection.Pod) {
			p.stranded.Insert(name)
		}
	}
	for _, claim := range p.set.Trespasses(pod, namespace) {
		if slices.Contains(claim.Policies, p.policy) {
			p.outsiders.Insert(name)
		}
	}
}

// Report ends the preview.
func (p *Pool) Report() Report {
	r := p.report
	if p.policy == nil {
		r.Obstacles = []string{"the policy would be turned away: " + p.set.Rejected[r.Name].Error()}
		return r
	}
	for _, node := range p.cluster.Nodes {
		if p.policy.Places(node.Node) {
			r.Nodes = append(r.Nodes, node.Name)
		}
	}
	r.Notes = []string{fmt.Sprintf("it selects %s and would change %d of them when they are next made; no running pod changes",
		phrase.Count(p.members, "pod"), p.changed)}
	name := func(workloads sets.Set[string]) string { return phrase.Some(sets.List(workloads), v1alpha1.MaxListed) }
	if len(p.stranded) > 0 {
		r.Obstacles = append(r.Obstacles, "new pods of these members would find no node that they select and tolerate: "+name(p.stranded))
	}
	if len(p.policy.ToExempt) > 0 {
		r.Obstacles = append(r.Obstacles, "Deny would only warn, since it would refuse running DaemonSets; add to exclusive.exemptNamespaces: "+
			name(sets.New(p.policy.ToExempt...)))
	}
	switch {
	case len(p.outsiders) == 0:
	case p.policy.Denying:
		r.Obstacles = append(r.Obstacles, "new pods of these outsiders would be refused: "+name(p.outsiders))
	default:
		r.Notes = append(r.Notes, "new pods of these outsiders would get a warning: "+name(p.outsiders))
	}
	return r
}
