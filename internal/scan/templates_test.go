package scan

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
)

// No entry of the annotation, however malformed, may hide a sound one beside it.
func FuzzScaleFromZeroAnnotation(f *testing.F) {
	f.Add("", "gpu", "true")
	f.Add("a=b=c::,,=: ", "example.com/pool", "")
	f.Fuzz(func(t *testing.T, other, key, value string) {
		if len(content.IsLabelKey(key))+len(content.IsLabelValue(value)) > 0 {
			return
		}
		sound := corev1.Taint{Key: key, Value: value, Effect: corev1.TaintEffectNoSchedule}
		var machines template
		machines.Annotations = map[string]string{scaleFromZero: other + ", " + sound.ToString() + "," + other}
		NewWithT(t).Expect(machines.taints()).To(And(ContainElement(sound), HaveEach(HaveField("Key", Not(BeEmpty())))))
	})
}
