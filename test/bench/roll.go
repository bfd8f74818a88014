package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

const rollApps = 5

// runRoll drains and returns each node in turn, under apps with maxUnavailable: 1 whose pods are ready after 1 s.
func runRoll(ctx context.Context, b *bench) error {
	scene := rollTurn{nodes: max(b.size(10), 2), replicas: max(b.size(20), 2)}
	loop, bare, window := scene, scene, scene
	loop.took, loop.roll = b.row("kubectl drain and uncordon loop", seconds), rollByKubectl
	bare.took, bare.roll = b.row("floor", seconds).beside(loop.took), rollByHand
	window.took, window.roll = b.row("window", seconds).fasterThan(loop.took, 3.3).over(scene.nodes, rollApps*scene.replicas), rollByWindow
	window.fewest = b.row("window: fewest ready", count).neverBelow(float64(scene.replicas - 1))
	return b.compare(ctx, contender{stock, loop.run}, contender{floor, bare.run}, contender{ours, window.run})
}

type rollTurn struct {
	nodes, replicas int
	took            *row
	// fewest may be nil.
	fewest *row
	roll   roller
}

// A roller sets about draining and returning the nodes in turn. It need not wait for the end.
type roller func(ctx context.Context, t *trial, nodes []string) error

func (turn rollTurn) run(ctx context.Context, t *trial) error {
	// No spare nodes: as in a real roll, pods move to nodes whose turn is still to come.
	workers := fixture.Nodes(worker, turn.nodes)
	objects := append(fixture.Objects(workers), fixture.Namespace(namespace))
	var apps []string
	for i := range rollApps {
		app := fmt.Sprint("app-", i)
		apps = append(apps, app)
		objects = append(objects, fixture.Deployment(namespace, app, turn.replicas, fixture.ReadyAfter(time.Second)),
			fixture.Budget(namespace, app, fixture.MaxUnavailable(1)))
	}
	if err := fixture.Deploy(ctx, t.Client, objects...); err != nil {
		return err
	}
	pods, podsErr := fixture.RecordPods(ctx, t.Client, namespace)
	nodes, nodesErr := fixture.RecordNodes(ctx, t.Client)
	if err := errors.Join(podsErr, nodesErr); err != nil {
		return err
	}
	err := t.time(ctx, turn.took,
		func() error { return turn.roll(ctx, t, fixture.Names(workers)) },
		func() (time.Time, error) { return awaitUncordoned(ctx, nodes, turn.nodes, 1) })
	if err == nil && turn.fewest != nil {
		fewest := turn.replicas
		for _, app := range apps {
			fewest = min(fewest, fixture.FewestReady(pods, app))
		}
		turn.fewest.add(float64(fewest))
	}
	return err
}

// awaitUncordoned returns when the last of n nodes was cordoned and opened again. More than atOnce together is an error.
func awaitUncordoned(ctx context.Context, nodes *nodeHistory, n, atOnce int) (time.Time, error) {
	cordoned, returned := sets.New[string](), sets.New[string]()
	last, err := nodes.Await(ctx, func(c nodeChange) bool {
		if name := c.Object.Name; c.Object.Spec.Unschedulable {
			cordoned.Insert(name)
		} else if cordoned.Has(name) {
			cordoned.Delete(name)
			returned.Insert(name)
		}
		return returned.Len() == n || cordoned.Len() > atOnce
	})
	if cordoned.Len() > atOnce {
		return last.At, fmt.Errorf("%v were cordoned at once", sets.List(cordoned))
	}
	return last.At, err
}

func rollByWindow(ctx context.Context, t *trial, nodes []string) error {
	return t.create(ctx, fixture.Window("roll", nodes, v1alpha1.DoneDrained))
}

func rollByKubectl(ctx context.Context, t *trial, nodes []string) error {
	for _, node := range nodes {
		if err := errors.Join(kubectlDrain(ctx, t, []string{node}, nil), t.kubectl(ctx, "uncordon", node)); err != nil {
			return err
		}
	}
	return nil
}

func rollByHand(ctx context.Context, t *trial, nodes []string) error {
	for _, node := range nodes {
		if err := fixture.EditNode(ctx, t.Client, node, fixture.Cordoned()); err != nil {
			return err
		}
		if err := t.emptyAsBudgetsOpen(ctx, node); err != nil {
			return err
		}
		if err := fixture.EditNode(ctx, t.Client, node, fixture.Uncordoned()); err != nil {
			return err
		}
	}
	return nil
}

// emptyAsBudgetsOpen evicts the apps of a closed node side by side, and waits until their pods are gone.
func (t *trial) emptyAsBudgetsOpen(ctx context.Context, node string) error {
	history, err := fixture.Record[*corev1.Pod](ctx, t.Client, &corev1.PodList{}, client.MatchingFields{"spec.nodeName": node})
	if err != nil {
		return err
	}
	defer history.Stop()
	present := history.Changes()
	if len(present) == 0 {
		return nil
	}
	byApp, seen := map[string][]*corev1.Pod{}, sets.New[string]()
	for _, c := range present {
		if app := c.Object.Labels[fixture.AppLabel]; !seen.Has(c.Object.Name) {
			seen.Insert(c.Object.Name)
			byApp[app] = append(byApp[app], c.Object)
		}
	}
	err = fixture.Each(ctx, sets.List(sets.KeySet(byApp)), func(ctx context.Context, app string) error {
		return t.evictWithinBudget(ctx, app, byApp[app])
	})
	if err != nil {
		return err
	}
	_, err = history.Await(ctx, func(c podChange) bool { return c.Gone() && seen.Delete(c.Object.Name).Len() == 0 })
	return err
}
