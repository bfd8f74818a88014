package plugin

import (
	"context"
	"fmt"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
)

// quietChecks is how many checks in a row may find no sign of life. It leaves a new leader time to take over.
const quietChecks = 3

// pulse tells a wait that is slow from one whose operator has died. The operator writes nothing while nothing changes,
// so the only other sign of life is its leader's Lease.
type pulse struct {
	app *app
	// renewed is compared only with itself, since the operator's clock need not agree with ours.
	renewed time.Time
	// missed counts the checks since the last sign of life.
	missed int
	warned bool
}

// check is called once in each operator timeout. It fails if the leader has stopped, and warns if that cannot be known.
func (p *pulse) check(ctx context.Context) error {
	a := p.app
	read, cancel := context.WithTimeout(ctx, max(a.operatorTimeout, 5*time.Second))
	defer cancel()
	leader := &coordinationv1.Lease{}
	err := a.client.Get(read, client.ObjectKey{Namespace: a.home.Namespace, Name: v1alpha1.LeaderLease}, leader)
	if renewed := leader.Spec.RenewTime; renewed != nil && !renewed.Time.Equal(p.renewed) {
		p.renewed, p.missed = renewed.Time, 0
		return nil
	}
	p.missed++
	quiet := time.Duration(p.missed) * a.operatorTimeout
	term := time.Duration(ptr.Deref(leader.Spec.LeaseDurationSeconds, 0)) * time.Second
	switch {
	case p.missed < quietChecks || quiet < 2*term || ctx.Err() != nil:
	case err == nil:
		return fmt.Errorf("the operator has stopped: it has had no leader for %s; the work goes on when it is back: check kubectl -n %s get pods",
			quiet, a.home.Namespace)
	case !p.warned:
		p.warned = true
		a.out.Keep()
		a.errs.Keep()
		a.warnf("nothing has changed for %s, and the plugin cannot tell whether the operator is running (%s); still waiting: check kubectl -n %s get pods",
			quiet, a.describe(err), a.home.Namespace)
	}
	return nil
}
