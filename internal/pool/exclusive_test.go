package pool_test

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"pgregory.net/rapid"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/pool"
	"github.com/taintkeeper/taintkeeper/internal/taint"
	. "github.com/taintkeeper/taintkeeper/test/fixture"
	"github.com/taintkeeper/taintkeeper/test/fixture/random"
)

const deny = v1alpha1.ExclusiveDeny

func TestWhichClaimsAPodTrespassesOn(t *testing.T) {
	set := compile(
		forML("gpu", Granting(gpu), Excluding(deny, "monitoring")),
		TolerationPolicy("guest", "guest", Granting(gpu)),
		TolerationPolicy("db", "db", Granting("dedicated=db:NoSchedule"), Excluding(deny)),
		TolerationPolicy("racks", "ops", Granting("rack:NoExecute"), Excluding(deny)),
		TolerationPolicy("rack-7", "web", Granting("rack=7:NoExecute")))
	const db, racks = "dedicated=db:NoSchedule", "rack=*:NoExecute"
	for name, c := range map[string]struct {
		team, toleration string
		want             []string
	}{
		"by name":                          {"web", gpu, []string{gpu}},
		"by Exists":                        {"web", "dedicated", []string{db, gpu}},
		"with no key":                      {"web", "", []string{db, gpu, racks}},
		"with no key, for one effect":      {"web", ":NoExecute", []string{racks}},
		"another effect":                   {"web", "dedicated=gpu:NoExecute", nil},
		"a member":                         {"ml", gpu, nil},
		"a member, on its neighbour":       {"ml", "dedicated", []string{db}},
		"a member of a policy that shares": {"guest", gpu, nil},
		"an exemption is for its policy":   {"monitoring", "dedicated", []string{db}},
		"a granted value of a whole key":   {"web", "rack=7", nil},
		"another value of a whole key":     {"web", "rack=8", []string{racks}},
		"kube-system":                      {"kube-system", "", nil},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, claim := range set.Trespasses(Pod(c.team, "p", Tolerating(c.toleration)), Team(c.team)) {
				got = append(got, claim.String())
			}
			NewWithT(t).Expect(got).To(Equal(c.want))
		})
	}
}

func TestPodTrespassesExactlyIfItToleratesATaintOnWhichItIsAnOutsider(t *testing.T) {
	var taints []corev1.Taint
	for _, key := range []string{"dedicated", "example.com/sla"} {
		// The last three stand for all the values that no policy names.
		for _, value := range []string{"", "gpu", "90", "090", "other", "-5", "1000"} {
			for _, effect := range []string{"NoSchedule", "PreferNoSchedule", "NoExecute"} {
				taints = append(taints, Taint(key+"="+value+":"+effect))
			}
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		set, pod := pool.Compile(random.TolerationPolicies(t)), random.Pod(true).Draw(t, "pod")
		namespace := random.Namespaces[pod.Namespace]
		gets := slices.ContainsFunc(taints, func(on corev1.Taint) bool {
			_, outsider := set.Outsider(pod, namespace, on)
			return outsider && taint.FirstMatch(pod.Spec.Tolerations, on) >= 0
		})
		trespasses := len(set.Trespasses(pod, namespace)) > 0
		NewWithT(t).Expect(trespasses).To(Equal(gets))
	})
}
