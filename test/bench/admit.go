package main

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

const (
	admitPolicies = 200
	// admitWarmUp pods open connections and fill caches, and are not counted.
	admitWarmUp = 20
	ownTeam     = "team-0"
)

// runAdmit times the creation of 1,000 pods, one after another, in the namespace of one of 200 pools,
// and before that on the same cluster with no webhook.
func runAdmit(ctx context.Context, b *bench) error {
	turn := func(as role, label string, enact enacter) contender {
		turn := admitTurn{
			samples: b.size(1000), enact: enact,
			bareP50:  b.row(label+": p50 with no webhook", milliseconds),
			bareP99:  b.row(label+": p99 with no webhook", milliseconds),
			addedP50: b.row(label+": added at p50", milliseconds),
			addedP99: b.row(label+": added at p99", milliseconds),
		}
		if as == ours {
			turn.addedP50.atMost(0.002)
			turn.addedP99.atMost(0.010).over(0, turn.samples)
		}
		return contender{as, turn.run}
	}
	return b.compare(ctx,
		turn(floor, "floor", blindWebhook(false)),
		turn(ours, "200 pools", pools()),
		turn(floor, "floor, exclusive", blindWebhook(true)),
		turn(ours, "200 exclusive pools", pools(fixture.Excluding(v1alpha1.ExclusiveDeny))))
}

// An enacter has pods given their pool from the time that it returns.
type enacter func(context.Context, *trial) error

type admitTurn struct {
	samples                              int
	enact                                enacter
	bareP50, bareP99, addedP50, addedP99 *row
}

func (turn admitTurn) run(ctx context.Context, t *trial) error {
	members := fixture.Namespace(namespace)
	members.Labels = fixture.Team(ownTeam)
	if err := t.create(ctx, members); err != nil {
		return err
	}
	var bare []float64
	err := t.measure(ctx, turn.bareP99, func() (_ float64, err error) {
		if bare, err = turn.createPods(ctx, t, "bare", ""); err != nil {
			return 0, err
		}
		turn.bareP50.add(percentile(bare, 50))
		return percentile(bare, 99), nil
	})
	if err != nil {
		return err
	}
	if err := turn.enact(ctx, t); err != nil {
		return err
	}
	return t.measure(ctx, turn.addedP99, func() (float64, error) {
		took, err := turn.createPods(ctx, t, "member", ownTeam)
		if err != nil {
			return 0, err
		}
		turn.addedP50.add(percentile(took, 50) - percentile(bare, 50))
		return percentile(took, 99) - percentile(bare, 99), nil
	})
}

func pools(options ...fixture.PoolOption) enacter {
	return func(ctx context.Context, t *trial) error {
		addresses, err := cluster.FreeAddresses(1)
		if err != nil {
			return err
		}
		t.operator.Options.Args = append(t.operator.Options.Args, "--webhook-url=https://"+addresses[0])
		if err := t.restartOperator(ctx); err != nil {
			return err
		}
		return enactPolicies(ctx, t, options)
	}
}

func enactPolicies(ctx context.Context, t *trial, options []fixture.PoolOption) error {
	policies := make([]*v1alpha1.TolerationPolicy, admitPolicies)
	for i := range policies {
		team := fmt.Sprint("team-", i)
		policies[i] = fixture.TolerationPolicy(team, team, append([]fixture.PoolOption{
			fixture.Granting("dedicated=" + team + ":NoSchedule"), fixture.Placing(v1alpha1.PlacementRequired, poolLabel, team),
		}, options...)...)
	}
	if err := t.create(ctx, fixture.Objects(policies)...); err != nil {
		return err
	}
	return wait.PollUntilContextCancel(ctx, time.Second, false, func(ctx context.Context) (bool, error) {
		var live v1alpha1.TolerationPolicyList
		err := t.Client.List(ctx, &live)
		for _, policy := range live.Items {
			if !meta.IsStatusConditionTrue(policy.Status.Conditions, v1alpha1.ConditionReady) {
				return false, err
			}
		}
		return true, err
	})
}

// createPods returns how long each creation took, and checks that the named policy, and no other, acted.
func (turn admitTurn) createPods(ctx context.Context, t *trial, prefix, policy string) ([]float64, error) {
	took := make([]float64, admitWarmUp+turn.samples)
	for i := range took {
		// No scheduler has this name, so that none competes for the processor.
		pod := fixture.Pod(namespace, fmt.Sprint(prefix, "-", i), func(p *corev1.Pod) { p.Spec.SchedulerName = "none" })
		start := time.Now()
		created, err := t.Clientset.CoreV1().Pods(namespace).Create(ctx, pod, metav1.CreateOptions{})
		if err != nil {
			return nil, err
		}
		took[i] = time.Since(start).Seconds()
		if acted := created.Annotations[v1alpha1.PoliciesAnnotation]; acted != policy {
			return nil, fmt.Errorf("pod %s was changed by %q, not by %q", pod.Name, acted, policy)
		}
	}
	return took[admitWarmUp:], nil
}
