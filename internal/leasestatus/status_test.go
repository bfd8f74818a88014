package leasestatus_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/condition"
	"github.com/taintkeeper/taintkeeper/internal/lease"
	"github.com/taintkeeper/taintkeeper/internal/leasestatus"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/internal/limit"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

// The verdict may date from before the lease's end, when it still asked for new nodes.
func TestAnOverdueLeaseTellsOfARefusalOnlyIfANodeHasComeBack(t *testing.T) {
	end := time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)
	object := fixture.Lease("l", fixture.ForNodes("worker"), fixture.Tainting("a:NoExecute"), fixture.Until(end))
	object.CreationTimestamp, object.Spec.OnExpiry = metav1.NewTime(end.Add(-time.Hour)), v1alpha1.ExpiryHold
	l := lease.Parse(object, nil)
	message := func(wasDown bool) string {
		node := ledger.Read(fixture.Node("worker"))
		node.Ledger.Holds = []ledger.Hold{{Lease: l.Name, Until: end, Mode: l.Eviction.Mode, WasDown: wasDown}}
		status := leasestatus.Of(leasestatus.Input{
			Lease:   l,
			Nodes:   []leasestatus.Node{{Node: node, Leases: func() []*lease.Lease { return []*lease.Lease{l} }}},
			Verdict: &limit.Verdict{Refusal: condition.Reconciling(limit.ReasonBlastRadius, "waiting for room")},
		}, end.Add(time.Second)).Status
		return meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionStalled).Message
	}
	g := NewWithT(t)
	g.Expect(message(false)).To(HaveSuffix("delete it to release"))
	g.Expect(message(true)).To(HaveSuffix("is not drained yet: waiting for room"))
}
