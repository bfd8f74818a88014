package pool

import (
	"fmt"
	"slices"
	"strings"

	"gomodules.xyz/jsonpatch/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/podkind"
	"github.com/taintkeeper/taintkeeper/internal/taint"
)

// defaultFailoverSeconds is what the API server gives a pod that says nothing about failoverKeys.
const defaultFailoverSeconds = 300

var failoverKeys = []string{corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable}

// Injection is what admission does to a new pod. For a pod that already runs, it is what that pod lacks.
type Injection struct {
	// Selecting are the policies of which the pod is a member.
	Selecting []*Policy
	// Changes is empty if the pod has all that they give.
	Changes []Change
	// Pod is the pod with the changes made. It shares memory with the original, which is left as it was.
	Pod *corev1.Pod
	// Patch makes the same changes to the pod's JSON, so that fields which this program does not know survive.
	Patch []jsonpatch.Operation
}

// Change is one thing that a policy gives to a pod: a toleration or a placement.
type Change struct {
	Policy     *Policy
	Toleration *corev1.Toleration
	Placement  *v1alpha1.Placement
}

// Inject works out what the policies give to the pod, given its namespace's labels. Doing it twice adds nothing more.
func (s *Set) Inject(pod *corev1.Pod, namespace labels.Set) Injection {
	in := Injection{Selecting: s.Selecting(pod, namespace), Pod: pod}
	if len(in.Selecting) == 0 {
		return in
	}
	in.Pod = new(*pod)
	in.Pod.Spec.Tolerations = slices.Clone(pod.Spec.Tolerations)
	in.Pod.Spec.Affinity = pod.Spec.Affinity.DeepCopy()
	in.tolerate()
	// A DaemonSet pod is made for one node. Affinity to other nodes would leave it Pending for good.
	if !podkind.Daemon(pod) {
		in.place()
	}
	if len(in.Changes) > 0 {
		in.sign()
	}
	return in
}

// Acted reports whether the policy changed anything.
func (in *Injection) Acted(policy *Policy) bool {
	return slices.ContainsFunc(in.Changes, func(c Change) bool { return c.Policy == policy })
}

func (in *Injection) tolerate() {
	tiered := sets.New[string]()
	for _, policy := range in.Selecting {
		for _, given := range policy.Spec.Tolerations {
			t, changed := given.Core(), false
			if isTier(t) && !tiered.Has(t.Key) {
				tiered.Insert(t.Key)
				changed = in.replaceDefault(t)
			}
			if !slices.ContainsFunc(in.Pod.Spec.Tolerations, func(own corev1.Toleration) bool { return covers(own, t) }) {
				appendTo(in, "/spec/tolerations", &in.Pod.Spec.Tolerations, t)
				changed = true
			}
			if changed {
				in.Changes = append(in.Changes, Change{Policy: policy, Toleration: &t})
			}
		}
	}
}

func failoverTaint(key string) corev1.Taint {
	return corev1.Taint{Key: key, Effect: corev1.TaintEffectNoExecute}
}

func isTier(t corev1.Toleration) bool {
	return slices.Contains(failoverKeys, t.Key) && taint.Tolerates(t, failoverTaint(t.Key))
}

// replaceDefault gives the API server's default toleration the tier's time. Only the first match counts, so one that
// is appended would do nothing; and PodTolerationRestriction would drop a shorter one that was put in front.
func (in *Injection) replaceDefault(tier corev1.Toleration) bool {
	i := taint.FirstMatch(in.Pod.Spec.Tolerations, failoverTaint(tier.Key))
	if i < 0 {
		return false
	}
	own := &in.Pod.Spec.Tolerations[i]
	isDefault := own.Key == tier.Key && own.Operator == corev1.TolerationOpExists &&
		ptr.Equal(own.TolerationSeconds, new(int64(defaultFailoverSeconds)))
	if !isDefault || ptr.Equal(own.TolerationSeconds, tier.TolerationSeconds) {
		return false
	}
	own.TolerationSeconds = tier.TolerationSeconds
	path := fmt.Sprintf("/spec/tolerations/%d/tolerationSeconds", i)
	if tier.TolerationSeconds == nil {
		in.Patch = append(in.Patch, jsonpatch.NewOperation("remove", path, nil))
	} else {
		in.Patch = append(in.Patch, jsonpatch.NewOperation("replace", path, *tier.TolerationSeconds))
	}
	return true
}

// covers reports whether own matches every taint that given does, so that given would never count.
func covers(own, given corev1.Toleration) bool {
	return (own.Operator == corev1.TolerationOpExists || isEqual(given)) &&
		taint.Tolerates(own, corev1.Taint{Key: given.Key, Value: given.Value, Effect: given.Effect})
}

func isEqual(t corev1.Toleration) bool {
	return t.Operator == "" || t.Operator == corev1.TolerationOpEqual
}

// sign names the policies that acted, now or in an earlier pass over the same pod.
func (in *Injection) sign() {
	earlier := strings.Split(in.Pod.Annotations[v1alpha1.PoliciesAnnotation], ",")
	var names []string
	for _, policy := range in.Selecting {
		if in.Acted(policy) || slices.Contains(earlier, policy.Name) {
			names = append(names, policy.Name)
		}
	}
	slices.Sort(names)
	signature := labels.Set{v1alpha1.PoliciesAnnotation: strings.Join(names, ",")}
	if len(in.Pod.Annotations) == 0 {
		in.Patch = append(in.Patch, jsonpatch.NewOperation("add", "/metadata/annotations", signature))
	} else {
		path := "/metadata/annotations/" + strings.ReplaceAll(v1alpha1.PoliciesAnnotation, "/", "~1")
		in.Patch = append(in.Patch, jsonpatch.NewOperation("add", path, signature[v1alpha1.PoliciesAnnotation]))
	}
	in.Pod.Annotations = labels.Merge(in.Pod.Annotations, signature)
}

// appendTo adds an item to a list of the pod, which the JSON lacks while it is empty.
func appendTo[T any](in *Injection, path string, list *[]T, item T) {
	if len(*list) == 0 {
		in.Patch = append(in.Patch, jsonpatch.NewOperation("add", path, []T{item}))
	} else {
		in.Patch = append(in.Patch, jsonpatch.NewOperation("add", path+"/-", item))
	}
	*list = append(*list, item)
}

// ensure returns a struct of the pod, adding it if it is missing.
func ensure[T any](in *Injection, path string, field **T) *T {
	if *field == nil {
		in.Patch = append(in.Patch, jsonpatch.NewOperation("add", path, struct{}{}))
		*field = new(T)
	}
	return *field
}
