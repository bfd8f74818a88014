package suite

import (
	"context"
	"slices"
	"time"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/promises"
)

// The verdicts of kstatus.
const (
	Current    = status.CurrentStatus
	InProgress = status.InProgressStatus
	Failed     = status.FailedStatus
)

// KStatus reads the verdict on a live object of the kstatus library, which Flux and others judge health by.
func (e *Env) KStatus(object client.Object) Getter[status.Status] {
	return func(ctx context.Context) (status.Status, error) {
		kind, err := e.Client.GroupVersionKindFor(object)
		if err != nil {
			return status.UnknownStatus, err
		}
		live := &unstructured.Unstructured{}
		live.SetGroupVersionKind(kind)
		if err := e.Client.Get(ctx, client.ObjectKeyFromObject(object), live); err != nil {
			return status.UnknownStatus, err
		}
		result, err := status.Compute(live)
		if err != nil {
			return status.UnknownStatus, err
		}
		return result.Status, nil
	}
}

// Requests returns every request that any operator has made during this spec, as the API server logged it.
func (e *Env) Requests() cluster.Requests {
	ginkgo.GinkgoHelper()
	requests, err := e.OperatorRequests()
	succeed(err)
	return requests[e.requestsJudged:]
}

// ExpectQuiet checks that the operator is quiet at rest. It lets the writes in flight end,
// and then fails the spec if there is another within the period. Leader election aside, every attempt counts.
func (e *Env) ExpectQuiet(ctx context.Context, period time.Duration) {
	ginkgo.GinkgoHelper()
	writesSince := func(t time.Time) []string { return describe(e.Requests().Writes().Since(t)) }
	gomega.Eventually(ctx, func() []string { return writesSince(time.Now().Add(-Steady)) }).
		Should(gomega.BeEmpty(), "the operator never stopped writing")
	gomega.Consistently(ctx, writesSince).WithArguments(time.Now()).WithTimeout(period).
		Should(gomega.BeEmpty(), "the operator wrote to a settled cluster")
}

// HoldToPromises has the spec judged when it ends, before the cluster is emptied.
// Only a suite with NoOperator, whose specs start their own, needs to call it.
func (e *Env) HoldToPromises(ctx context.Context) *promises.Checker {
	checker, err := promises.Watch(ctx, e.Cluster)
	succeed(err)
	ginkgo.DeferCleanup(func(ctx context.Context) {
		defer checker.Stop()
		verdict, err := checker.Judge(ctx)
		succeed(err)
		if len(verdict.Breaches) > 0 {
			ginkgo.Fail("The operator broke its promises:\n" + verdict.Report())
		}
	})
	return checker
}

// AllowDenied lets the operator's roles deny the matching requests during this spec,
// for a test of what it does without an optional role.
func (e *Env) AllowDenied(match func(cluster.Request) bool) {
	e.mayBeDenied = append(e.mayBeDenied, match)
}

// newDenials closes the spec's account of requests.
func (e *Env) newDenials() []string {
	requests := e.Requests()
	denied := requests.Where(func(r cluster.Request) bool {
		return r.Denied && !slices.ContainsFunc(e.mayBeDenied, func(match func(cluster.Request) bool) bool { return match(r) })
	})
	e.requestsJudged += len(requests)
	e.mayBeDenied = nil
	return slices.Compact(describe(denied))
}

func describe(requests cluster.Requests) []string {
	lines := make([]string, len(requests))
	for i, request := range requests {
		lines[i] = request.String()
	}
	return lines
}
