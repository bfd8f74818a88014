package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

var cleanupChapter = chapter{
	name:  "cleanup",
	title: "A forgotten taint and an orphaned toleration",
	tell: func(ctx context.Context, s *stage) error {
		story := &cleanupStory{stage: s}
		return inOrder(ctx, story.setScene, story.report, story.remove, story.takeRoleBack)
	},
}

const (
	forgottenTaint = "tmp.example.com/debugging:NoSchedule"
	editsComponent = "config/components/workload-edits"

	reportingPolicy = `apiVersion: taintkeeper.io/v1alpha1
kind: TaintPolicy
metadata: {name: cluster}
`
	removingPolicy = reportingPolicy + `spec:
  staleTaints:
  - {keys: [tmp.example.com/*], olderThan: 10s, action: Remove}
  orphanedTolerations:
  - {keys: [old-pool], olderThan: 10s, action: Remove}
`
	cleanupAge = 10 * time.Second
)

type cleanupStory struct {
	*stage
	// began is a time before the taint and the toleration were there.
	began time.Time
}

func (s *cleanupStory) setScene(ctx context.Context) error {
	s.began = time.Now()
	s.say("Someone tainted worker-2 to debug it, and forgot. The Deployment invoices still tolerates old-pool, which is long gone.")
	return fixture.Deploy(ctx, s.Client,
		fixture.Node("worker-1"), fixture.Node("worker-2", fixture.Tainted(forgottenTaint)), fixture.Namespace("billing"),
		fixture.Deployment("billing", "invoices", 2, fixture.Tolerating("old-pool:NoSchedule")))
}

func (s *cleanupStory) report(ctx context.Context) error {
	s.say("An empty TaintPolicy removes nothing. Its status shows what the audit has found.")
	if err := s.apply(ctx, reportingPolicy); err != nil {
		return err
	}
	policies, err := fixture.Record[*v1alpha1.TaintPolicy](ctx, s.Client, &v1alpha1.TaintPolicyList{})
	if err != nil {
		return err
	}
	audited, err := policies.Await(ctx, func(c fixture.Change[*v1alpha1.TaintPolicy]) bool { return c.Object.Status.TotalFindings == 2 })
	if err != nil {
		return fmt.Errorf("waiting for two findings: %w", err)
	}
	for _, finding := range audited.Object.Status.Findings {
		s.note(audited.At, "%s, %s:\n          %s", finding.Check, finding.Object, finding.Message)
	}
	return nil
}

func (s *cleanupStory) remove(ctx context.Context) error {
	nodes, nodesErr := fixture.RecordNodes(ctx, s.Client)
	deployments, err := fixture.Record[*appsv1.Deployment](ctx, s.Client, &appsv1.DeploymentList{}, client.InNamespace("billing"))
	if err = errors.Join(nodesErr, err); err != nil {
		return err
	}
	s.say("Rules that name their keys remove them once they are old enough. Editing workloads takes a role of its own.")
	if err := errors.Join(s.show(ctx, "apply -k "+editsComponent), s.apply(ctx, removingPolicy)); err != nil {
		return err
	}
	swept, err := nodes.Await(ctx, func(c nodeChange) bool {
		return c.Object.Name == "worker-2" && !fixture.HasTaint(c.Object, forgottenTaint)
	})
	if err != nil {
		return fmt.Errorf("waiting for the taint to go: %w", err)
	}
	s.note(swept.At, "worker-2 has lost %s", forgottenTaint)
	edited, err := deployments.Await(ctx, func(c fixture.Change[*appsv1.Deployment]) bool {
		return len(c.Object.Spec.Template.Spec.Tolerations) == 0
	})
	if err != nil {
		return fmt.Errorf("waiting for the toleration to go: %w", err)
	}
	s.note(edited.At, "invoices has lost its toleration, and keeps the record that undoes that:\n          %s",
		edited.Object.Annotations[v1alpha1.RemovedTolerationsAnnotation])
	if due := s.began.Add(cleanupAge); swept.At.Before(due) || edited.At.Before(due) {
		return errors.New("something was removed before it was old enough")
	}
	return nil
}

func (s *cleanupStory) takeRoleBack(ctx context.Context) error {
	_, err := s.Kubectl(ctx, "delete", "-k", editsComponent)
	return err
}
