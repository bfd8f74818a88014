package promises

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
)

// nodeWrite is one change to a node.
type nodeWrite struct {
	act
	before, after *node
	byOperator    bool
}

// judgeNodeWrites replays the changes to all nodes in the order in which they were stored.
func (j *judge) judgeNodeWrites() {
	ours, slots := map[types.UID]sets.Set[thing]{}, sets.New[types.UID]()
	for _, w := range j.nodeWrites() {
		uid := w.after.UID
		switch {
		case w.byOperator:
			j.verdict.NodeWrites++
			ours[uid] = j.judgeOwnership(w, ours[uid])
			j.judgeRealTaints(w)
			j.judgeClocks(w)
			j.judgeBookkeeping(w, ours[uid])
			j.judgeReleases(w)
			j.judgeBeginnings(w, slots)
		case w.before == nil || w.before.ledgerText() != w.after.ledgerText():
			// Whoever writes a ledger by hand, or restores one, says what is ours.
			ours[uid] = w.after.recorded()
		}
		if !w.after.occupied() {
			slots.Delete(uid)
		}
	}
}

func (j *judge) nodeWrites() []nodeWrite {
	var writes []nodeWrite
	for _, versions := range j.nodes.versions {
		var before *node
		for _, v := range versions {
			if v.object != nil {
				writes = append(writes, nodeWrite{j.actAt(v.requested, v.revision), before, v.object, before != nil && !v.requested.IsZero()})
			}
			before = v.object
		}
	}
	slices.SortFunc(writes, func(a, b nodeWrite) int { return cmp.Compare(a.revision, b.revision) })
	return writes
}
