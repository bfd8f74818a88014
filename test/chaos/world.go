package main

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

const (
	namespace = "shop"
	// sharedTaint is on a node from the start, and leases want it too.
	sharedTaint = "shared=yes:NoSchedule"
	// adoptedTaint is the rival's, and the only one that leases adopt.
	adoptedTaint = "adopt.example.com/me:NoSchedule"
	// staleKeys are the rival's, and the only ones that clean-up removes.
	staleKeys  = "tmp.example.com/*"
	staleTaint = "tmp.example.com/left:NoSchedule"
	// goodWork and failingWork are the CronJobs that windows run.
	goodWork, failingWork = "patch", "broken"
)

var (
	zones = []string{"a", "b", "c"}
	// rivalTaints come and go by the rival's hand. One has the key of a lease's taint, with another value.
	rivalTaints = []string{"rival=1:NoSchedule", "rival=2:PreferNoSchedule", "tier=rival:PreferNoSchedule", adoptedTaint, staleTaint}
	// gentleTaints and evictingTaints are what leases choose from, so that they share some and conflict over others.
	gentleTaints   = []string{sharedTaint, "tier=a:PreferNoSchedule", "tier=b:PreferNoSchedule", "pool=x:NoSchedule"}
	evictingTaints = []string{"disk=bad:NoExecute", "disk=worse:NoExecute", "power:NoExecute"}
)

// firstNodes returns the nodes as each round begins, and must end.
func firstNodes() []*corev1.Node {
	nodes := slices.Concat(fixture.Nodes("worker", 7), fixture.Nodes("master", 2, fixture.ControlPlane()))
	for i, node := range nodes {
		fixture.InZone(zones[i%len(zones)])(node)
	}
	fixture.Tainted(sharedTaint)(nodes[0])
	fixture.Cordoned()(nodes[1])
	fixture.NodeAnnotation("karpenter.sh/do-not-disrupt", "true")(nodes[2])
	return nodes
}

func workloads() []client.Object {
	return []client.Object{
		fixture.Deployment(namespace, "web", 5, fixture.ReadyAfter(500*time.Millisecond)),
		fixture.Deployment(namespace, "patient", 3, fixture.WithTolerations(
			corev1.Toleration{Key: "disk", Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: new(int64(3))},
			corev1.Toleration{Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: new(int64(2))})),
		// Its replacements may land on a node that a lease has closed.
		fixture.Deployment(namespace, "sticky", 6, fixture.Tolerating("disk:NoSchedule"), fixture.Tolerating("power:NoSchedule")),
		fixture.StatefulSet(namespace, "db", 2, fixture.StopsAfter(500*time.Millisecond)),
		fixture.DaemonSet(namespace, "agent", fixture.Requiring(corev1.LabelTopologyZone, zones[2])),
		fixture.Budget(namespace, "web", fixture.MaxUnavailable(1)),
		fixture.Budget(namespace, "db", fixture.MinAvailable(2)),
		fixture.CronJob(cluster.WorkNamespace, goodWork, fixture.SucceedsAfter(500*time.Millisecond)),
		fixture.CronJob(cluster.WorkNamespace, failingWork, fixture.FailsAfter(500*time.Millisecond)),
	}
}

// portrait leaves out the record of finished maintenance, which is meant to last, and the taints by which
// Kubernetes mirrors the rest.
func portrait(node *corev1.Node) []string {
	node = node.DeepCopy()
	delete(node.Annotations, v1alpha1.MaintainedAnnotation)
	node.Spec.Taints = slices.DeleteFunc(node.Spec.Taints, isKubernetesOwn)
	return fixture.Portrait(node)
}

func isKubernetesOwn(taint corev1.Taint) bool {
	return taint.Key == corev1.TaintNodeNotReady || taint.Key == corev1.TaintNodeUnschedulable
}
