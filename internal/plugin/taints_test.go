package plugin

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
)

func FuzzATaintReadsBackAndNamesALease(f *testing.F) {
	for _, seed := range []string{"a=b:NoSchedule", "example.com/A_b.c:NoExecute", "a=:PreferNoSchedule", "a=b=NoSchedule", ":", "NoSchedule", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := parseTaint(text)
		if err != nil {
			return
		}
		if again, err := parseTaint(parsed.String()); err != nil || again != parsed {
			t.Fatalf("%q reads as %v, and that as %v, %v", text, parsed, again, err)
		}
		if name := nameFor(v1alpha1.NodeTaintLeaseSpec{Taints: v1alpha1.Taints{parsed}}); len(validation.IsDNS1123Subdomain(name)) > 0 {
			t.Fatalf("%q gives the name %q", text, name)
		}
	})
}

func TestASelectorChoosesTheNodesThatKubectlWould(t *testing.T) {
	for _, text := range []string{"a=1", "a==1,b!=2", "a=1,a=2", "a in (1,2),!b", "b,a notin (1)", "a="} {
		want, _ := labels.Parse(text)
		selector, err := parseSelector(text)
		if err != nil {
			t.Fatal(err)
		}
		got, _ := selector.Parse()
		for _, set := range []labels.Set{{}, {"a": ""}, {"a": "1"}, {"a": "2"}, {"a": "1", "b": "2"}, {"b": "3"}} {
			if got.Matches(set) != want.Matches(set) {
				t.Errorf("%s on %v: got %t", text, set, got.Matches(set))
			}
		}
	}
}

func TestKubectlTaintsArgumentsAreTaken(t *testing.T) {
	nodes, taints, err := splitArguments([]string{"nodes", "a", "node/b", "a", "k=v:NoSchedule"})
	if err != nil || len(nodes) != 2 || nodes[1] != "b" || taints[0] != (v1alpha1.Taint{Key: "k", Value: "v", Effect: corev1.TaintEffectNoSchedule}) {
		t.Errorf("got %v, %v, %v", nodes, taints, err)
	}
}
