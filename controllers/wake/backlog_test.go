package wake_test

import (
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/taintkeeper/taintkeeper/controllers/wake"
)

// The clock here is synctest's, which moves only while everything waits.
func TestOthersGiveWayToABurstButNotForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := NewWithT(t)
		var backlog wake.Backlog
		waited := func() time.Duration {
			start := time.Now()
			g.Expect(backlog.GiveWay(t.Context())).To(Succeed())
			return time.Since(start)
		}
		g.Expect(waited()).To(BeZero(), "before the controller starts")

		queue := workqueue.NewTypedRateLimitingQueue(wake.Workers(1).RateLimiter)
		defer queue.ShutDown()
		g.Expect(backlog.Source(1).Start(t.Context(), queue)).To(Succeed())
		fill := func() {
			queue.Add(reconcile.Request{Name: "worker-1"})
			queue.Add(reconcile.Request{Name: "worker-2"})
		}
		empty := func() {
			request, _ := queue.Get()
			queue.Done(request)
		}
		g.Expect(waited()).To(BeZero(), "with no backlog")

		fill()
		time.AfterFunc(295*time.Millisecond, empty)
		g.Expect(waited()).To(Equal(300*time.Millisecond), "until the backlog is worked off")

		fill()
		g.Expect(waited()).To(Equal(2*time.Second), "for a backlog that stays")
		g.Expect(waited()).To(BeZero(), "for the same backlog again")

		empty()
		g.Expect(waited()).To(BeZero(), "with as many names left as workers")
		fill()
		g.Expect(waited()).To(Equal(2*time.Second), "for the next")
	})
}
