package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/internal/nodes"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

var rollChapter = chapter{
	name:  "roll",
	title: "A night of patching that nobody stays up for",
	tell: func(ctx context.Context, s *stage) error {
		story := &rollStory{stage: s}
		return inOrder(ctx, story.setScene, story.openWindow, story.watchRoll, story.lookBack)
	},
}

const patchWindow = `apiVersion: taintkeeper.io/v1alpha1
kind: MaintenanceWindow
metadata: {name: patch-workers}
spec:
  owner: platform
  reason: Weekly kernel patches
  nodeSelector: {matchLabels: {pool: workers}}
  schedule: {startTime: "%s", duration: 1h}
  rollout: {maxUnavailable: 1, soak: 1s}
  work: {doneWhen: Rebooted}
`

const (
	rollReplicas = 3
	rebootTime   = time.Second
)

type rollStory struct {
	*stage
	workers []string
	pods    *fixture.History[*corev1.Pod]
	nodes   *fixture.History[*corev1.Node]
}

func (s *rollStory) setScene(ctx context.Context) (err error) {
	workers := fixture.Nodes("worker", 3, fixture.NodeLabel("pool", "workers"))
	s.workers = fixture.Names(workers)
	if err := fixture.Deploy(ctx, s.Client, append(fixture.Objects(workers), fixture.Namespace("bank"),
		fixture.Deployment("bank", "api", rollReplicas, fixture.ReadyAfter(time.Second)),
		fixture.Budget("bank", "api", fixture.MaxUnavailable(1)))...); err != nil {
		return err
	}
	if s.pods, err = fixture.RecordPods(ctx, s.Client, "bank"); err != nil {
		return err
	}
	s.nodes, err = fixture.RecordNodes(ctx, s.Client)
	return err
}

func (s *rollStory) openWindow(ctx context.Context) error {
	s.say("Three workers need a reboot, one at a time, under an app that may lose one of its %d replicas.\n"+
		"This window opens now. A weekly one would say: {cron: \"0 22 * * SAT\", timeZone: Europe/Berlin, duration: 6h}.", rollReplicas)
	return s.apply(ctx, fmt.Sprintf(patchWindow, time.Now().UTC().Format(time.RFC3339)))
}

func (s *rollStory) watchRoll(ctx context.Context) error {
	for _, worker := range s.workers {
		if err := s.watchTurn(ctx, worker); err != nil {
			return fmt.Errorf("following %s: %w", worker, err)
		}
	}
	return nil
}

// watchTurn plays the tooling that reboots a drained node.
func (s *rollStory) watchTurn(ctx context.Context, worker string) error {
	await := func(matches func(*corev1.Node) bool) (nodeChange, error) {
		return s.nodes.Await(ctx, func(c nodeChange) bool { return c.Object.Name == worker && matches(c.Object) })
	}
	closed, err := await(func(n *corev1.Node) bool { return n.Spec.Unschedulable })
	if err != nil {
		return err
	}
	s.note(closed.At, "%s is closed", worker)
	drained, err := await(func(n *corev1.Node) bool {
		condition := nodes.Condition(n, corev1.NodeDrained)
		return condition != nil && condition.Status == corev1.ConditionTrue
	})
	if err != nil {
		return err
	}
	s.note(drained.At, "%s is drained, and its simulated reboot begins", worker)
	if err := fixture.MakeNotReady(ctx, s.Client, worker); err != nil {
		return err
	}
	time.Sleep(rebootTime)
	if err := errors.Join(fixture.Reboot(ctx, s.Client, worker), fixture.MakeReady(ctx, s.Client, worker)); err != nil {
		return err
	}
	back, err := await(func(n *corev1.Node) bool {
		return n.Status.NodeInfo.BootID != drained.Object.Status.NodeInfo.BootID && !n.Spec.Unschedulable && !nodes.Down(n)
	})
	if err == nil {
		s.note(back.At, "%s is Ready with a new boot ID, and back in service", worker)
	}
	return err
}

func (s *rollStory) lookBack(ctx context.Context) error {
	var closed []string
	for _, c := range s.nodes.Changes() {
		if closed = slices.DeleteFunc(closed, func(name string) bool { return name == c.Object.Name }); c.Object.Spec.Unschedulable {
			closed = append(closed, c.Object.Name)
		}
		if len(closed) > 1 {
			return fmt.Errorf("%v were closed at once", closed)
		}
	}
	fewest := fixture.FewestReady(s.pods, "api")
	if fewest < rollReplicas-1 {
		return fmt.Errorf("the budget was broken: api was down to %d ready replicas of %d", fewest, rollReplicas)
	}
	s.say("No two nodes were closed at once, and the app never had fewer than %d replicas ready. In the morning:", fewest)
	return errors.Join(s.show(ctx, "wait maintenancewindow/patch-workers --for=jsonpath={.status.phase}=Completed"),
		s.show(ctx, "get maintenancewindows"), s.show(ctx, "events --for maintenancewindow/patch-workers"))
}
