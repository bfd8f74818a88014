package pool_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"pgregory.net/rapid"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/pool"
	"github.com/taintkeeper/taintkeeper/internal/taint"
	. "github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/fixture/random"
)

const (
	gpu         = "dedicated=gpu:NoSchedule"
	unreachable = corev1.TaintNodeUnreachable
	required    = v1alpha1.PlacementRequired
	preferred   = v1alpha1.PlacementPreferred
)

type policies = []*v1alpha1.TolerationPolicy

func compile(all ...*v1alpha1.TolerationPolicy) *pool.Set {
	var items []v1alpha1.TolerationPolicy
	for _, policy := range all {
		items = append(items, *policy)
	}
	return pool.Compile(items, "own")
}

func forML(name string, options ...PoolOption) *v1alpha1.TolerationPolicy {
	return TolerationPolicy(name, "ml", options...)
}

func TestWhichPoliciesSelectAPod(t *testing.T) {
	set := compile(forML("all", Granting("a")), forML("labelled", Granting("b"), ForPods("job", "train")), forML("default", Granting("c"), ForAccounts("default")))
	for name, c := range map[string]struct {
		pod  *corev1.Pod
		team string
		want string
	}{
		"no account is the default one": {Pod("ml", "p"), "ml", "all,default"},
		"label and other account":       {Pod("ml", "p", PodLabel("job", "train"), RunningAs("x")), "ml", "all,labelled"},
		"another team":                  {Pod("web", "p"), "web", ""},
		"kube-system":                   {Pod("kube-system", "p"), "ml", ""},
		"OpenShift":                     {Pod("openshift-dns", "p"), "ml", ""},
		"our own namespace":             {Pod("own", "p"), "ml", ""},
		"a mirror pod":                  {Pod("ml", "p", Mirror()), "ml", ""},
		"a copied signature":            {Pod("ml", "p", PodAnnotation(v1alpha1.PoliciesAnnotation, "all,gone")), "ml", "all,default"},
	} {
		t.Run(name, func(t *testing.T) {
			NewWithT(t).Expect(set.Inject(c.pod, Team(c.team)).Pod.Annotations[v1alpha1.PoliciesAnnotation]).To(Equal(c.want))
		})
	}
}

func TestTolerationIsAddedUnlessCovered(t *testing.T) {
	for _, c := range []struct {
		own, given string
		added      bool
	}{
		{gpu, gpu, false},
		{"dedicated", gpu, false},
		{"", "dedicated", false},
		{"dedicated=cpu", gpu, true},
		{gpu, "dedicated=gpu", true},
		{"dedicated=gpu", "dedicated", true},
	} {
		t.Run(fmt.Sprintf("%q given %q", c.own, c.given), func(t *testing.T) {
			in := compile(forML("p", Granting(c.given))).Inject(Pod("ml", "p", Tolerating(c.own)), Team("ml"))
			want := []corev1.Toleration{Toleration(c.own)}
			if c.added {
				want = append(want, Toleration(c.given))
			}
			NewWithT(t).Expect(in.Pod.Spec.Tolerations).To(Equal(want))
		})
	}
}

func TestATierSetsTheTimeOfAPodThatChoseNone(t *testing.T) {
	byDefault := ToleratingFor(unreachable, 300)
	tier := func(name string, seconds int64, priority int32) *v1alpha1.TolerationPolicy {
		return forML(name, FailingOverAfter(seconds), Outranking(priority))
	}
	for name, c := range map[string]struct {
		policies policies
		own      PodOption
		want     string
	}{
		"replaces the default":             {policies{tier("a", 600, 0)}, byDefault, "10m0s"},
		"shortens the default":             {policies{tier("a", 120, 0)}, byDefault, "2m0s"},
		"for ever":                         {policies{forML("a", Granting(unreachable))}, byDefault, taint.Forever.String()},
		"where the server adds no default": {policies{tier("a", 600, 0)}, InApp("x"), "10m0s"},
		"the pod's time stands":            {policies{tier("a", 600, 0)}, ToleratingFor(unreachable, 60), "1m0s"},
		"the pod's for ever stands":        {policies{tier("a", 600, 0)}, Tolerating(unreachable), taint.Forever.String()},
		"300 s with no key is a choice":    {policies{tier("a", 600, 0)}, ToleratingFor("", 300), "5m0s"},
		"higher priority wins":             {policies{tier("a", 600, 0), tier("b", 120, 1)}, byDefault, "2m0s"},
		"even if it says 300 s":            {policies{tier("a", 600, 0), tier("b", 300, 1)}, byDefault, "5m0s"},
		"then the first name":              {policies{tier("b", 120, 0), tier("a", 600, 0)}, byDefault, "10m0s"},
	} {
		t.Run(name, func(t *testing.T) {
			pod := compile(c.policies...).Inject(Pod("ml", "p", c.own), Team("ml")).Pod
			NewWithT(t).Expect(taint.Stay(pod.Spec.Tolerations, Taint(unreachable+":NoExecute")).String()).To(Equal(c.want))
		})
	}
}

// affinityOf writes required terms as "a=1,b=2|c=3", and each preference after a "~".
func affinityOf(pod *corev1.Pod) string {
	if pod.Spec.Affinity == nil {
		return ""
	}
	spell := func(term corev1.NodeSelectorTerm) string {
		var parts []string
		for _, r := range term.MatchExpressions {
			parts = append(parts, strings.TrimPrefix(r.Key, "topology.kubernetes.io/")+"="+strings.Join(r.Values, "+"))
		}
		return strings.Join(parts, ",")
	}
	var terms []string
	if selector := pod.Spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution; selector != nil {
		for _, term := range selector.NodeSelectorTerms {
			terms = append(terms, spell(term))
		}
	}
	text := strings.Join(terms, "|")
	for _, term := range pod.Spec.Affinity.NodeAffinity.PreferredDuringSchedulingIgnoredDuringExecution {
		text += "~" + spell(term.Preference)
	}
	return text
}

func TestPlacementsThatAgreeJoinThePodsAffinity(t *testing.T) {
	onGPU := forML("gpu", Placing(required, "pool", "gpu"))
	avoiding := func(operator metav1.LabelSelectorOperator, values ...string) *v1alpha1.TolerationPolicy {
		policy := forML("z", Placing(required, "", ""))
		policy.Spec.Placement.NodeSelector = v1alpha1.Selector{MatchExpressions: []v1alpha1.SelectorRequirement{{Key: "pool", Operator: operator, Values: values}}}
		return policy
	}
	emptyTerm := func(pod *corev1.Pod) {
		InZones("a", "b")(pod)
		pod.Spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms[1].MatchExpressions = nil
	}
	plain := InApp("x")
	for name, c := range map[string]struct {
		policies policies
		own      PodOption
		want     string
	}{
		"joins every term":              {policies{onGPU}, InZones("a", "b"), "zone=a,pool=gpu|zone=b,pool=gpu"},
		"leaves an empty term empty":    {policies{onGPU}, emptyTerm, "zone=a,pool=gpu|"},
		"spares DaemonSet pods":         {policies{onGPU}, OwnedBy(Namespace("agent"), schema.GroupVersionKind{Group: "apps", Kind: "DaemonSet"}), ""},
		"binds a pod that names a node": {policies{onGPU}, OnNode("n"), "pool=gpu"},
		"prefers":                       {policies{forML("a", Placing(preferred, "pool", "gpu"))}, InZones("a"), "zone=a~pool=gpu"},
		"adds up what agrees":           {policies{onGPU, forML("ssd", Placing(required, "disk", "ssd"))}, plain, "pool=gpu,disk=ssd"},
		"higher priority wins":          {policies{onGPU, forML("z", Placing(required, "pool", "cpu"), Outranking(1))}, plain, "pool=cpu"},
		"a preference yields":           {policies{onGPU, forML("a", Placing(preferred, "pool", "cpu"))}, plain, "pool=gpu"},
		"NotIn can disagree":            {policies{onGPU, avoiding(metav1.LabelSelectorOpNotIn, "gpu")}, plain, "pool=gpu"},
		"NotIn can agree":               {policies{onGPU, avoiding(metav1.LabelSelectorOpNotIn, "cpu")}, plain, "pool=gpu,pool=cpu"},
		"DoesNotExist disagrees":        {policies{onGPU, avoiding(metav1.LabelSelectorOpDoesNotExist)}, plain, "pool=gpu"},
	} {
		t.Run(name, func(t *testing.T) {
			NewWithT(t).Expect(affinityOf(compile(c.policies...).Inject(Pod("ml", "p", c.own), Team("ml")).Pod)).To(Equal(c.want))
		})
	}
}

func TestInjectionOnlyAddsAndItsPatchAgrees(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		encode := func(value any) []byte {
			encoded, err := json.Marshal(value)
			g.Expect(err).NotTo(HaveOccurred())
			return encoded
		}
		set, pod := pool.Compile(random.TolerationPolicies(t)), random.Pod(true).Draw(t, "pod")
		namespace, original := random.Namespaces[pod.Namespace], encode(pod)

		in := set.Inject(pod, namespace)
		g.Expect(encode(pod)).To(Equal(original), "the argument was changed")
		g.Expect(set.Inject(in.Pod, namespace).Patch).To(BeEmpty(), "a second pass added more")
		if len(in.Changes) == 0 {
			g.Expect(in.Patch).To(BeEmpty(), "a change went unreported")
		}
		for _, operation := range in.Patch {
			g.Expect(operation).To(Or(HaveField("Operation", "add"), HaveField("Path", HaveSuffix("/tolerationSeconds"))))
		}
		patch, err := jsonpatch.DecodePatch(encode(in.Patch))
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(patch.Apply(original)).To(MatchJSON(encode(in.Pod)))
		g.Expect(set.Trespasses(in.Pod, namespace)).To(Equal(set.Trespasses(pod, namespace)), "a policy gave what another refuses")
	})
}
