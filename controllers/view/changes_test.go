package view

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/taintkeeper/taintkeeper/test/fixture"
)

func TestEachChangeIsTakenOnce(t *testing.T) {
	g, v := NewWithT(t), newView(nil)
	kept, deleted := fixture.Node("kept"), fixture.Node("deleted")
	v.watchedNode(nil, kept)
	v.watchedNode(nil, deleted)
	g.Expect(v.TakeChanges().Nodes).To(HaveLen(2))

	v.watchedNode(deleted, nil)
	g.Expect(v.TakeChanges().Nodes).To(And(HaveLen(1), HaveKeyWithValue("deleted", BeNil())))
	g.Expect(v.TakeChanges().Nodes).To(BeEmpty())
}

func TestALeaseThatComesAndGoesUntakenLeavesNothingBehind(t *testing.T) {
	g, v := NewWithT(t), newView(nil)
	l := fixture.Lease("brief", fixture.ForNodes("worker"), fixture.Cordoning())
	v.watchedLease(nil, l)
	v.watchedLease(l, nil)
	g.Expect(v.TakeChanges().Leases).To(BeEmpty())
	g.Expect(v.TakeChanges("brief").Leases).To(HaveKeyWithValue("brief", BeNil()))
}
