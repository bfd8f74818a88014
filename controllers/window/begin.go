package window

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/rollout"
)

// planLasts is how long nodes are begun on one decision. After that a gate may have closed, or another node gone down.
const planLasts = 2 * time.Second

var errSlow = fmt.Errorf("no node is begun while the API server takes over %s to confirm a decision", planLasts)

func aged(in rollout.Input) bool { return time.Since(in.Now) > planLasts }

// begin creates the plan's leases. No precondition can guard a limit, so what the plan rests on is confirmed first.
// Nodes for which time runs out are left to the next pass, which the new leases bring.
func (r *Roller) begin(ctx context.Context, in rollout.Input, plan rollout.Plan) error {
	if len(plan.Begin) == 0 {
		return nil
	}
	if err := r.confirmTurns(ctx, in); err != nil {
		return err
	}
	r.gates.Spend(in.Name)
	var begun atomic.Bool
	err := each(ctx, plan.Begin, func(ctx context.Context, lease *v1alpha1.NodeTaintLease) error {
		if aged(in) {
			return nil
		}
		node := in.Nodes[lease.Spec.NodeNames[0]]
		if err := r.confirmNode(ctx, node); err != nil || aged(in) {
			return err
		}
		err := r.client.Create(ctx, lease)
		if r.wrote(lease.Name, "", lease, err); err != nil {
			return fmt.Errorf("creating lease %s: %w", lease.Name, err)
		}
		begun.Store(true)
		r.announce(in.Windows[in.Name], r.Events.Bulk, rollout.Event{Reason: "NodeBegun", Message: node.Name + ": begun, with lease " + lease.Name})
		return nil
	})
	if err == nil && !begun.Load() {
		return errSlow
	}
	return err
}

// confirmTurns checks that no window has a turn, or a halt, that the decision did not see.
// The live list covers a write whose reply was lost, and one by the last leader.
func (r *Roller) confirmTurns(ctx context.Context, in rollout.Input) error {
	if news, complete := r.journal.news(); complete {
		if slices.ContainsFunc(news, func(lease metav1.ObjectMeta) bool { return !in.Accounts(lease) }) {
			return errOutdated
		}
		return nil
	}
	var live metav1.PartialObjectMetadataList
	live.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("NodeTaintLeaseList"))
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	asked := time.Now()
	if err := r.live.List(ctx, &live, client.HasLabels{v1alpha1.WindowLabel}); err != nil {
		return fmt.Errorf("listing the windows' leases: %w", err)
	}
	for _, lease := range live.Items {
		if !in.Accounts(lease.ObjectMeta) {
			return errOutdated
		}
	}
	r.journal.listed(asked)
	return nil
}

// confirmNode checks that a node is as the decision saw it, so that one whose record is on its way is not done twice.
func (r *Roller) confirmNode(ctx context.Context, node *rollout.Node) error {
	live := &corev1.Node{}
	if err := r.live.Get(ctx, client.ObjectKey{Name: node.Name}, live); err != nil {
		return explain(err, "reading node "+node.Name)
	}
	if r.View.Observe(live); live.ResourceVersion != node.ResourceVersion {
		return errOutdated
	}
	return nil
}
