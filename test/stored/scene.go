package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/ages"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

const (
	shop = "shop"
	// foreignTaint is on worker-1 and no lease's, so that its age is recorded.
	foreignTaint = "forgotten=yes:PreferNoSchedule"
	// The window has finished with doneNode, and waits for the work on workingNode.
	doneNode, workingNode = "worker-4", "worker-5"
	// forever is some 46 years, so that a fixture's leases and windows are in force whenever it is restored.
	forever v1alpha1.Duration = "999w9999d"
)

// stage brings about each stored format, and stops the operator.
func stage(ctx context.Context, c *cluster.Cluster) error {
	operator, err := c.StartOperator(ctx, cluster.OperatorOptions{})
	if err != nil {
		return err
	}
	if _, err := c.Kubectl(ctx, "apply", "--validate=false", "-k", "config/components/workload-edits"); err != nil {
		return err
	}
	if err := fixture.Deploy(ctx, c.Client, backdrop()...); err != nil {
		return err
	}
	if err := fixture.Create(ctx, c.Client, ours()...); err != nil {
		return err
	}
	if err := playOut(ctx, c); err != nil {
		return err
	}
	return operator.Stop(ctx)
}

func backdrop() []client.Object {
	nodes := fixture.Nodes("worker", 6)
	fixture.Tainted(foreignTaint)(nodes[0])
	fixture.Cordoned()(nodes[0])
	return append(fixture.Objects(nodes), fixture.Namespace(shop),
		fixture.Deployment(shop, "web", 0, fixture.Tolerating("old-pool:NoSchedule"), fixture.Tolerating("older-pool:NoSchedule")),
		fixture.Pod(shop, "db", fixture.OnNode("worker-2"), fixture.Managed()), fixture.Budget(shop, "db", fixture.MinAvailable(1)))
}

func ours() []client.Object {
	now := time.Now()
	return []client.Object{
		fixture.TaintPolicy(v1alpha1.TaintPolicySpec{
			MaxUnavailable: v1alpha1.NewNodeCount("100%"),
			Blackouts:      []v1alpha1.Blackout{fixture.Blackout(now.Add(-2*time.Hour), now.Add(-time.Hour))},
			ExpectedTaints: []v1alpha1.KeyPattern{"batch.example.com/*"},
			StaleTaints:    []v1alpha1.CleanupRule{{Keys: []v1alpha1.KeyPattern{"forgotten"}, OlderThan: "1s"}},
			OrphanedTolerations: []v1alpha1.TolerationCleanupRule{
				{Keys: []v1alpha1.KeyPattern{"old-pool"}, OlderThan: "1s", Action: v1alpha1.CleanupRemove},
			},
		}),
		fixture.TolerationPolicy("gpu", "ml", fixture.Granting("dedicated=gpu:NoSchedule"),
			fixture.Placing(v1alpha1.PlacementRequired, "pool", "gpu"), fixture.Excluding(v1alpha1.ExclusiveDeny, "monitoring")),
		fixture.Lease("drained", fixture.ForNodes("worker-1"), fixture.Tainting("disk=bad:NoExecute"), fixture.Cordoning(), fixture.Lasting(forever)),
		fixture.Lease("blocked", fixture.ForNodes("worker-2"), fixture.Tainting("power:NoExecute"), fixture.InMode(v1alpha1.ModeDrain), fixture.Lasting(forever)),
		fixture.Lease("pool", fixture.Selecting(corev1.LabelHostname, "worker-3"), fixture.Tainting("dedicated=gpu:NoSchedule"), fixture.Permanent()),
		fixture.Lease("expired", fixture.ForNodes("worker-3"), fixture.Cordoning(), fixture.Until(now.Add(-time.Hour))),
		fixture.Window("once", []string{"worker-6"}, v1alpha1.DoneDrained),
		fixture.Window("patch", []string{doneNode, workingNode}, v1alpha1.DoneManual, fixture.OpenFrom(now, forever)),
		fixture.Window("weekly", []string{"absent"}, v1alpha1.DoneRebooted, fixture.OpenEvery("0 22 * * SAT", "Europe/Berlin", "6h"), fixture.ZoneByZone()),
	}
}

func playOut(ctx context.Context, c *cluster.Cluster) error {
	patch, once, web := fixture.Window("patch", nil, ""), fixture.Window("once", nil, ""), fixture.Deployment(shop, "web", 0)
	working := func(node string) func() bool {
		return func() bool {
			return slices.ContainsFunc(patch.Status.Turns, func(t v1alpha1.NodeTurn) bool { return t.Node == node && t.Stage == v1alpha1.StageWorking })
		}
	}
	if err := await(ctx, c, patch, working(doneNode)); err != nil {
		return err
	}
	if err := fixture.EditLease(ctx, c.Client, fixture.Lease("patch-"+doneNode), fixture.LeaseAnnotation(v1alpha1.DoneAnnotation, "true")); err != nil {
		return err
	}
	drained, blocked := fixture.Lease("drained"), fixture.Lease("blocked")
	policy, pool := fixture.TaintPolicy(v1alpha1.TaintPolicySpec{}), fixture.TolerationPolicy("gpu", "")
	stored := &corev1.ConfigMap{Namespace: cluster.OperatorNamespace, Name: ages.ConfigMapName}
	for object, ready := range map[client.Object]func() bool{
		patch:   working(workingNode),
		once:    func() bool { return len(once.Status.History) > 0 },
		drained: func() bool { return drained.Status.Phase == v1alpha1.LeaseDrained },
		blocked: func() bool { return len(blocked.Status.Blockers) > 0 },
		policy:  func() bool { return len(policy.Status.Findings) > 0 },
		pool:    func() bool { return pool.Status.ObservedGeneration == pool.Generation },
		web:     func() bool { return metav1.HasAnnotation(web.ObjectMeta, v1alpha1.RemovedTolerationsAnnotation) },
		stored: func() bool {
			record, err := ages.Decode(stored)
			return err == nil && len(record.Taints) > 0 && len(record.Tolerations) > 0
		},
	} {
		if err := await(ctx, c, object, ready); err != nil {
			return err
		}
	}
	return nil
}

// await reads the object afresh until it is ready.
func await(ctx context.Context, c *cluster.Cluster, object client.Object, ready func() bool) error {
	err := wait.PollUntilContextCancel(ctx, 200*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		err := c.Client.Get(ctx, client.ObjectKeyFromObject(object), object)
		return err == nil && ready(), client.IgnoreNotFound(err)
	})
	if err != nil {
		return fmt.Errorf("waiting for %T %s: %w", object, object.GetName(), err)
	}
	return nil
}
