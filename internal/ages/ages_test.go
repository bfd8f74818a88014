package ages_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/ages"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
)

var (
	start = time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)
	later = start.Add(time.Hour)
	odd   = corev1.Taint{Key: "odd", Effect: corev1.TaintEffectNoSchedule}
	other = corev1.Taint{Key: "other", Effect: corev1.TaintEffectNoSchedule}
)

func node(taints ...corev1.Taint) *ledger.Node {
	return ledger.Read(&corev1.Node{Name: "a", Spec: corev1.NodeSpec{Taints: taints}})
}

func TestATaintsAgeStartsAgainOnlyWhenItIsAnotherTaint(t *testing.T) {
	reborn := node(odd)
	reborn.CreationTimestamp = metav1.NewTime(start.Add(time.Minute))
	for name, tc := range map[string]struct {
		states []*ledger.Node
		want   time.Time
	}{
		"unchanged":          {[]*ledger.Node{node(odd)}, start},
		"beside a new one":   {[]*ledger.Node{node(other, odd)}, start},
		"gone and back":      {[]*ledger.Node{node(), node(odd)}, later},
		"with another value": {[]*ledger.Node{node(corev1.Taint{Key: odd.Key, Value: "x", Effect: odd.Effect})}, later},
		"added again":        {[]*ledger.Node{node(corev1.Taint{Key: odd.Key, Effect: odd.Effect, TimeAdded: &reborn.CreationTimestamp})}, later},
		"on a new node":      {[]*ledger.Node{reborn}, later},
	} {
		t.Run(name, func(t *testing.T) {
			var record ages.Record
			record.SeeNode(node(odd), start)
			for _, state := range tc.states {
				record.SeeNode(state, later)
			}
			last := tc.states[len(tc.states)-1]
			g := NewWithT(t)
			g.Expect(record.TaintSince(last.Node, last.Spec.Taints[len(last.Spec.Taints)-1])).To(Equal(tc.want))
			g.Expect(record.SeeNode(last, later.Add(time.Hour))).To(BeFalse(), "a second look changes nothing")
		})
	}
}

func TestNothingIsRecordedOfWhatHasAnAgeElsewhere(t *testing.T) {
	n := node(odd, corev1.Taint{Key: corev1.TaintNodeNotReady, Effect: corev1.TaintEffectNoExecute, TimeAdded: new(metav1.NewTime(start))})
	n.Spec.Unschedulable = true
	n.Ledger = ledger.Ledger{Cordon: ledger.Ours, Taints: []ledger.Entry{{Taint: v1alpha1.NewTaint(odd), Origin: ledger.Ours}}}
	var record ages.Record
	NewWithT(t).Expect(record.SeeNode(n, start)).To(BeFalse())
}

func TestResumeAccountsForUnwatchedTime(t *testing.T) {
	afterWrite := later.Add(time.Second)
	for name, tc := range map[string]struct {
		node *ledger.Node
		last ages.Write
		want []time.Time
	}{
		"no write since":             {node(odd), ages.Write{Time: start, Manager: "kubectl"}, []time.Time{start}},
		"written, yet the same":      {node(odd), ages.Write{Time: later, Manager: "kubectl"}, []time.Time{afterWrite}},
		"written for a lease":        {node(odd), ages.Write{Time: later, Manager: "taintkeeper"}, []time.Time{start}},
		"written to add another":     {node(odd, other), ages.Write{Time: later, Manager: "kubectl"}, []time.Time{start, afterWrite}},
		"with no word of any writes": {node(odd, other), ages.Write{}, []time.Time{start, {}}},
	} {
		t.Run(name, func(t *testing.T) {
			record := ages.Record{Saved: start.Add(time.Second)}
			record.SeeNode(node(odd), start)
			record.Resume(tc.node, tc.last, record.Saved)
			for i, want := range tc.want {
				NewWithT(t).Expect(record.TaintSince(tc.node.Node, tc.node.Spec.Taints[i])).To(Equal(want))
			}
		})
	}
}

func TestAnOrphansAgeStartsAgainAfterAMatch(t *testing.T) {
	g := NewWithT(t)
	both := []corev1.Toleration{{Key: "a"}, {Key: "b"}}
	var record ages.Record
	record.SeeOrphans("web", both, start)
	g.Expect(record.KeepOrphans("web", []corev1.Toleration{{Key: "b"}, {Key: "c"}})).To(BeTrue())
	g.Expect(record.OrphanSince("web", corev1.Toleration{Key: "c"})).To(BeZero())
	record.SeeOrphans("web", both, later)
	g.Expect(record.OrphanSince("web", both[0])).To(Equal(later))
	g.Expect(record.OrphanSince("web", both[1])).To(Equal(start))
}

func largeRecord(value func(*rand.Rand) string) ages.Record {
	random := rand.New(rand.NewPCG(1, 2))
	moment := func() time.Time { return start.Add(time.Duration(random.Int64N(int64(90 * 24 * time.Hour)))) }
	var record ages.Record
	for range 5000 {
		n := node()
		n.Name = fmt.Sprintf("gke-production-pool-%x-%x.europe-west1.internal", random.Uint32(), random.Uint32())
		for i := range 8 {
			n.Spec.Taints = append(n.Spec.Taints, corev1.Taint{Key: fmt.Sprint("example.com/key-", i), Value: value(random), Effect: odd.Effect})
			record.SeeNode(n, moment())
		}
		record.SeeOrphans(types.UID(fmt.Sprintf("%x%x", random.Uint64(), random.Uint64())), []corev1.Toleration{{Key: "old-pool"}}, moment())
	}
	return record
}

func TestTheLargestClusterFitsAndReadsBack(t *testing.T) {
	g := NewWithT(t)
	record := largeRecord(func(*rand.Rand) string { return "true" })
	stored, err := record.Encode()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(ages.Decode(&corev1.ConfigMap{Data: stored.Data, BinaryData: stored.BinaryData})).To(Equal(record))

	record = largeRecord(func(r *rand.Rand) string { return fmt.Sprintf("%x%x%x", r.Uint64(), r.Uint64(), r.Uint64()) })
	g.Expect(record.Encode()).Error().To(MatchError(ages.ErrTooLarge))
}

func TestNewerAndDamagedRecordsAreRefused(t *testing.T) {
	g := NewWithT(t)
	stored, err := (&ages.Record{Saved: start}).Encode()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(ages.Decode(&corev1.ConfigMap{Data: map[string]string{"version": "2"}, BinaryData: stored.BinaryData})).
		Error().To(MatchError(ContainSubstring(`version "2"`)))
	for key, packed := range stored.BinaryData {
		for length := range packed {
			g.Expect(ages.Decode(&corev1.ConfigMap{Data: stored.Data, BinaryData: map[string][]byte{key: packed[:length]}})).
				Error().To(MatchError(ContainSubstring("damaged")))
		}
	}
}
