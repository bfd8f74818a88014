package ledger_test

import (
	"os"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/ledger"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

// stored is a ledger with every field, as version 1 writes it. Every later release must read it.
func stored(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile("testdata/v1.json")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestAVersion1LedgerIsReadWhole(t *testing.T) {
	g := NewWithT(t)
	l, err := ledger.Decode(stored(t))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(l.Encode()).To(MatchJSON(stored(t)))

	hold, _ := l.Hold("bad-disk")
	g.Expect(hold.Until).To(Equal(time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)))
	g.Expect(hold.Occupies()).To(BeTrue())
	g.Expect(hold.Claims).To(ConsistOf(HaveField("Enforced", true)))
}

func TestRereadingGivesWhatReadingGives(t *testing.T) {
	versions := []*corev1.Node{fixture.Node("worker")}
	for _, text := range []string{"", "{", `{"version":1,"cordon":"Ours"}`, stored(t)} {
		versions = append(versions, fixture.Node("worker", fixture.NodeAnnotation(v1alpha1.LedgerAnnotation, text)))
	}
	for _, before := range versions {
		for _, after := range versions {
			NewWithT(t).Expect(ledger.Read(before).Reread(after)).To(Equal(ledger.Read(after)))
		}
	}
}

func TestNobodyIsToldToRemoveANewerLedger(t *testing.T) {
	g := NewWithT(t)
	advice := func(text string) string {
		return ledger.Read(fixture.Node("worker", fixture.NodeAnnotation(v1alpha1.LedgerAnnotation, text))).LeftAlone()
	}
	g.Expect(advice(`{"version":2}`)).To(HaveSuffix("until the operator is upgraded"))
	g.Expect(advice(`{`)).To(ContainSubstring("repaired, or removed"))
}

func TestAnUnreadableLedgerSaysWhy(t *testing.T) {
	for text, cause := range map[string]string{
		``:                                    "unexpected end",
		`null`:                                "no version",
		`{"leases":"changed","version":2}`:    "version 2",
		`{"version":1,"leases":[{"name":7}]}`: "cannot unmarshal",
		`{"version":1,"leases":[{"name":"a/b"}]}`:            "named",
		`{"version":1,"leases":[{"name":"a"},{"name":"a"}]}`: "unique",
	} {
		node := ledger.Read(fixture.Node("worker", fixture.NodeAnnotation(v1alpha1.LedgerAnnotation, text)))
		NewWithT(t).Expect(node.Unreadable).To(MatchError(ContainSubstring(cause)), text)
		NewWithT(t).Expect(node.Ledger.Empty()).To(BeTrue())
	}
}

func FuzzWhatIsReadCanBeWrittenAndReadAgain(f *testing.F) {
	f.Add(stored(f))
	f.Add(`{"version":1,"cordon":"Ours"}`)
	f.Fuzz(func(t *testing.T, text string) {
		l, err := ledger.Decode(text)
		if err != nil || l.Empty() {
			return
		}
		g := NewWithT(t)
		written, err := l.Encode()
		g.Expect(err).NotTo(HaveOccurred())
		again, err := ledger.Decode(written)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(again.Encode()).To(Equal(written))
	})
}
