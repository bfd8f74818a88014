package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

// edits are what users do. They draw on a few names, so that objects are edited, deleted and made again.
var edits = []move{
	{16, (*round).applyLease},
	{3, (*round).renewLease},
	{6, func(r *round, ctx context.Context) error { return r.Client.Delete(ctx, r.someLease()) }},
	{4, func(r *round, ctx context.Context) error {
		return r.flag(ctx, r.someLease(), v1alpha1.PausedAnnotation, r.oneIn(2))
	}},
	{4, (*round).applyWindow},
	{1, func(r *round, ctx context.Context) error { return r.Client.Delete(ctx, r.someWindow()) }},
	{2, func(r *round, ctx context.Context) error {
		return r.flag(ctx, r.someWindow(), v1alpha1.PausedAnnotation, r.oneIn(3))
	}},
	{4, (*round).finishWork},
	{2, (*round).applyPolicy},
	{1, (*round).applyPool},
	{2, func(r *round, ctx context.Context) error {
		return r.flag(ctx, r.someNode(), v1alpha1.ExemptAnnotation, r.oneIn(3))
	}},
	{2, func(r *round, ctx context.Context) error {
		return fixture.EditNode(ctx, r.Client, r.someNode().Name, fixture.InZone(oneOf(r.dice, zones...)))
	}},
}

func (r *round) someNode() *corev1.Node { return oneOf(r.dice, firstNodes()...) }

func (r *round) someLease() *v1alpha1.NodeTaintLease {
	return fixture.Lease(fmt.Sprint("lease-", r.dice.IntN(8)))
}

func (r *round) someWindow() *v1alpha1.MaintenanceWindow {
	return fixture.Window(fmt.Sprint("window-", r.dice.IntN(2)), nil, v1alpha1.DoneDrained)
}

func (r *round) someNodes(most int) v1alpha1.NodeSelection {
	if r.oneIn(4) {
		return v1alpha1.NodeSelection{NodeSelector: fixture.Selector(corev1.LabelTopologyZone, oneOf(r.dice, zones...))}
	}
	names := fixture.Names(firstNodes())
	r.dice.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	return v1alpha1.NodeSelection{NodeNames: names[:1+r.dice.IntN(most)]}
}

func (r *round) seconds(least, most int) v1alpha1.Duration {
	return v1alpha1.NewDuration(time.Duration(least+r.dice.IntN(most-least+1)) * time.Second)
}

// apply creates the object, or has copySpec edit the live one.
func (r *round) apply(ctx context.Context, live client.Object, copySpec func()) error {
	if err := fixture.Edit(ctx, r.Client, live, copySpec); !apierrors.IsNotFound(err) {
		return err
	}
	copySpec()
	live.SetResourceVersion("")
	live.SetUID("")
	return r.Client.Create(ctx, live)
}

func (r *round) flag(ctx context.Context, object client.Object, annotation string, on bool) error {
	return fixture.Edit(ctx, r.Client, object, func() {
		annotations := object.GetAnnotations()
		if delete(annotations, annotation); on {
			annotations = labels.Merge(annotations, labels.Set{annotation: "true"})
		}
		object.SetAnnotations(annotations)
	})
}

func (r *round) applyLease(ctx context.Context) error {
	options := slices.Concat(r.someHarm(), r.someTerm())
	if r.oneIn(5) {
		options = append(options, fixture.MaxNodes(oneOf(r.dice, "1", "2", "50%")))
	}
	spec := fixture.Lease("", options...).Spec
	spec.NodeSelection = r.someNodes(2)
	lease := &v1alpha1.NodeTaintLease{ObjectMeta: r.someLease().ObjectMeta}
	return r.apply(ctx, lease, func() { lease.Spec = *spec.DeepCopy() })
}

// someHarm chooses what a lease does to its nodes.
func (r *round) someHarm() []fixture.LeaseOption {
	switch r.dice.IntN(10) {
	case 0:
		return []fixture.LeaseOption{fixture.Tainting(adoptedTaint), fixture.Adopting()}
	case 1:
		return []fixture.LeaseOption{fixture.Cordoning()}
	case 2, 3, 4:
		return []fixture.LeaseOption{fixture.Tainting(oneOf(r.dice, gentleTaints...))}
	}
	mode := oneOf(r.dice, v1alpha1.ModeStaged, v1alpha1.ModeStaged, v1alpha1.ModeDrain, v1alpha1.ModeImmediate)
	options := []fixture.LeaseOption{fixture.Tainting(oneOf(r.dice, evictingTaints...)), fixture.InMode(mode)}
	if r.oneIn(3) {
		options = append(options, fixture.Cordoning())
	}
	if r.oneIn(4) {
		options = append(options, fixture.TimingOut(r.seconds(1, 3), v1alpha1.TimeoutDelete))
	}
	return options
}

func (r *round) someTerm() []fixture.LeaseOption {
	soon := time.Now().Add(time.Second + r.upTo(8*time.Second))
	return oneOf(r.dice,
		[]fixture.LeaseOption{fixture.Lasting("1h")},
		[]fixture.LeaseOption{fixture.Permanent()},
		[]fixture.LeaseOption{fixture.Until(soon)},
		[]fixture.LeaseOption{fixture.Until(soon), fixture.HoldingOnExpiry()},
		[]fixture.LeaseOption{fixture.Until(soon), func(l *v1alpha1.NodeTaintLease) { l.Spec.DeleteAfter = "1s" }},
		[]fixture.LeaseOption{fixture.StartingAt(time.Now().Add(r.upTo(3 * time.Second))), fixture.Lasting(r.seconds(3, 9))},
	)
}

func (r *round) renewLease(ctx context.Context) error {
	return fixture.EditLease(ctx, r.Client, r.someLease(), fixture.Until(time.Now().Add(4*time.Second+r.upTo(8*time.Second))))
}

func (r *round) applyWindow(ctx context.Context) error {
	now := time.Now()
	doneWhen := oneOf(r.dice, v1alpha1.DoneDrained, v1alpha1.DoneDrained, v1alpha1.DoneRebooted, v1alpha1.DoneManual, v1alpha1.DoneWindowCloses)
	options := []fixture.WindowOption{
		oneOf(r.dice, fixture.OpenFrom(now.Add(r.upTo(2*time.Second)), r.seconds(4, 12)), fixture.OpenFrom(now, "1h"), fixture.OpenEvery("* * * * *", "UTC", "40s")),
		fixture.AtATime(oneOf(r.dice, "1", "2", "3")), fixture.Soaking(r.seconds(0, 1)),
		fixture.DrainTimeout(r.seconds(2, 5), oneOf(r.dice, v1alpha1.TimeoutWait, v1alpha1.TimeoutDelete)),
	}
	if r.oneIn(4) {
		options = append(options, fixture.Except(now.Add(r.upTo(3*time.Second)), now.Add(10*time.Second)))
	}
	if !r.oneIn(4) {
		options = append(options, fixture.SkippingFailures())
	}
	if r.oneIn(3) {
		options = append(options, fixture.Running(oneOf(r.dice, goodWork, goodWork, failingWork)))
		doneWhen = oneOf(r.dice, doneWhen, v1alpha1.DoneJobSucceeded)
	}
	spec := fixture.Window("", nil, doneWhen, options...).Spec
	spec.NodeSelection = r.someNodes(6)
	window := &v1alpha1.MaintenanceWindow{ObjectMeta: r.someWindow().ObjectMeta}
	return r.apply(ctx, window, func() { window.Spec = *spec.DeepCopy() })
}

// finishWork reboots each node that a window has in hand, and says that it is done.
func (r *round) finishWork(ctx context.Context) error {
	var turns v1alpha1.NodeTaintLeaseList
	if err := r.Client.List(ctx, &turns, client.HasLabels{v1alpha1.WindowLabel}); err != nil {
		return err
	}
	return fixture.Each(ctx, turns.Items, func(ctx context.Context, turn v1alpha1.NodeTaintLease) error {
		if err := fixture.Reboot(ctx, r.Client, turn.Spec.NodeNames[0]); err != nil {
			return err
		}
		return r.flag(ctx, &turn, v1alpha1.DoneAnnotation, true)
	})
}

func (r *round) applyPolicy(ctx context.Context) error {
	spec := v1alpha1.TaintPolicySpec{
		MaxUnavailable: v1alpha1.NewNodeCount(oneOf(r.dice, "33%", "3", "50%", "5")),
		StaleTaints: []v1alpha1.CleanupRule{{
			Keys: []v1alpha1.KeyPattern{staleKeys}, OlderThan: r.seconds(1, 10), Action: oneOf(r.dice, v1alpha1.CleanupRemove, v1alpha1.CleanupReport),
		}},
	}
	policy := fixture.TaintPolicy(spec)
	if err := r.apply(ctx, policy, func() { policy.Spec = *spec.DeepCopy() }); err != nil || !r.oneIn(4) {
		return err
	}
	// A pause of the whole cluster is kept short, or little would be left to judge.
	if err := r.flag(ctx, policy, v1alpha1.PausedAnnotation, true); err != nil {
		return err
	}
	r.later(r.upTo(3*time.Second), func() error { return r.flag(ctx, policy, v1alpha1.PausedAnnotation, false) })
	return nil
}

func (r *round) applyPool(ctx context.Context) error {
	pool := fixture.TolerationPolicy("pool", namespace, fixture.Granting(oneOf(r.dice, gentleTaints...)))
	if r.oneIn(3) {
		return r.Client.Delete(ctx, pool)
	}
	spec := *pool.Spec.DeepCopy()
	return r.apply(ctx, pool, func() { pool.Spec = *spec.DeepCopy() })
}
