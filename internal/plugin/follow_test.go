package plugin

import (
	"strings"
	"testing"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/condition"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

func TestAWaitTellsWhenTheOperatorMayBeGone(t *testing.T) {
	for name, c := range map[string]struct {
		elected, renewing bool
		denied, timeout   string
		code              int
		want              string
		warnings          int
	}{
		"its leader has stopped": {elected: true, timeout: "20s", code: ExitError, want: "the operator has stopped"},
		"its leader is alive":    {elected: true, renewing: true, timeout: "2s", code: ExitNo, want: "Timed out"},
		"it elects no leader":    {timeout: "2s", code: ExitNo, want: "cannot tell whether the operator", warnings: 1},
		"its leader is hidden":   {elected: true, denied: "leases", timeout: "2s", code: ExitNo, want: "cannot tell whether the operator", warnings: 1},
	} {
		s := shop()
		s.renewing, s.denied = c.renewing, c.denied
		s.hold(fixture.Lease("slow", fixture.ForNodes("worker-1"), fixture.Tainting("slow:NoExecute")),
			time.Minute, v1alpha1.LeaseDraining, condition.Reconciling("Progressing", "1 pod to go"))
		if c.elected {
			s.add(&coordinationv1.Lease{
				Namespace: "taintkeeper-system", Name: "taintkeeper",
				Spec: coordinationv1.LeaseSpec{RenewTime: new(metav1.NewMicroTime(now))},
			})
		}
		r := s.serve(t).run(t, "status", "lease/slow", "--watch", "--operator-timeout", "20ms", "--timeout", c.timeout)
		if r.code != c.code || !strings.Contains(r.both, c.want) || strings.Count(r.both, "warning:") != c.warnings {
			t.Errorf("%s: want exit %d and %q, got exit %d and:\n%s", name, c.code, c.want, r.code, r.both)
		}
	}
}
