package taint_test

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/internal/taint"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

func TestAPodStaysForItsFirstMatchingToleration(t *testing.T) {
	timed := func(text string, seconds int64) corev1.Toleration {
		toleration := fixture.Toleration(text)
		toleration.TolerationSeconds = &seconds
		return toleration
	}
	above := func(value string) corev1.Toleration {
		return corev1.Toleration{Key: "sla", Operator: corev1.TolerationOpGt, Value: value}
	}
	for name, test := range map[string]struct {
		tolerations []corev1.Toleration
		want        time.Duration
	}{
		"none":                    {nil, 0},
		"another value":           {[]corev1.Toleration{fixture.Toleration("sla=80")}, 0},
		"another effect":          {[]corev1.Toleration{fixture.Toleration("sla:NoSchedule")}, 0},
		"timed before for ever":   {[]corev1.Toleration{timed("sla", 5), fixture.Toleration("")}, 5 * time.Second},
		"for ever before timed":   {[]corev1.Toleration{fixture.Toleration(""), timed("sla", 5)}, taint.Forever},
		"negative seconds":        {[]corev1.Toleration{timed("sla", -5)}, 0},
		"seconds that overflow":   {[]corev1.Toleration{timed("sla", 1e10)}, taint.Forever},
		"greater than the bound":  {[]corev1.Toleration{above("85")}, taint.Forever},
		"just equal to the bound": {[]corev1.Toleration{above("90")}, 0},
	} {
		if got := taint.Stay(test.tolerations, fixture.Taint("sla=90:NoExecute")); got != test.want {
			t.Errorf("%s: stays %v, want %v", name, got, test.want)
		}
	}
}
