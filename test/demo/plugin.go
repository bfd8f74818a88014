package main

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"

	"github.com/taintkeeper/taintkeeper/test/fixture"
)

var pluginChapter = chapter{
	name:  "plugin",
	title: "Three in the morning, with kubectl taintkeeper",
	tell: func(ctx context.Context, s *stage) error {
		story := pluginStory{s}
		return inOrder(ctx, story.setScene, story.findOut, story.drain)
	},
}

type pluginStory struct{ *stage }

func (s pluginStory) setScene(ctx context.Context) error {
	objects := append(fixture.Objects(fixture.Nodes("worker", 2)),
		fixture.Node("gpu-1", fixture.NodeLabel("pool", "gpu"), fixture.Tainted("dedicated=gpu:NoSchedule")),
		fixture.Namespace("ml"),
		fixture.Deployment("ml", "api", 3, fixture.Preferring("worker-1")), fixture.Budget("ml", "api", fixture.MaxUnavailable(1)))
	if err := fixture.Deploy(ctx, s.Client, objects...); err != nil {
		return err
	}
	pods, err := fixture.RecordPods(ctx, s.Client, "ml")
	if err != nil {
		return err
	}
	trainer := fixture.Pod("ml", "trainer", fixture.Requiring("pool", "gpu"), fixture.Tolerating("dedicated=GPU:NoSchedule"))
	if err := s.Client.Create(ctx, trainer); err != nil {
		return err
	}
	_, err = pods.Await(ctx, func(c podChange) bool {
		conditions := c.Object.Status.Conditions
		return c.Object.Name == trainer.Name && len(conditions) > 0 && conditions[0].Reason == corev1.PodReasonUnschedulable
	})
	return err
}

func (s pluginStory) findOut(ctx context.Context) error {
	s.say("A pod is Pending, and somebody once tainted a node. list and explain need no operator.")
	if err := errors.Join(s.ask(ctx, "list", "UNOWNED"), s.ask(ctx, "explain pod/trainer -n ml", `write value: "gpu"`)); err != nil {
		return err
	}
	s.say("The taint gets an owner, for whoever meets it next.")
	return s.ask(ctx, "adopt dedicated=gpu:NoSchedule --permanent --owner ml-platform --reason Training", "1 node held")
}

func (s pluginStory) drain(ctx context.Context) error {
	s.say("A drain is one line too, and it ends by itself if nobody releases it.")
	return errors.Join(
		s.ask(ctx, "drain worker-1 --for 4h --owner storage-sre --reason INC-4211", "1 of 1 node empty"),
		s.ask(ctx, "list", "ml-platform", "storage-sre"),
		s.ask(ctx, "release worker-1", "Released"))
}
