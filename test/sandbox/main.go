// Sandbox leaves the local cluster up, with the operator and sample nodes and apps, for trying things with kubectl.
package main

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

const welcome = `
The cluster is up. Its nodes are simulated, so no container runs. In another terminal:

  export KUBECONFIG=%s
  export PATH="%s:$PATH"

  kubectl get nodes
  kubectl get pods,pdb -n shop -o wide
  kubectl apply -f %s
  kubectl get nodetaintleases --watch

The operator's log is %s.
Ctrl-C stops the cluster and removes its data.
`

const sampleLease = "config/samples/lease-bad-disk.yaml"

func main() {
	cluster.Main(func(ctx context.Context) error {
		fmt.Println("Starting a local cluster.")
		return cluster.With(ctx, cluster.Options{}, func(c *cluster.Cluster) error { return serve(ctx, c) })
	})
}

func serve(ctx context.Context, c *cluster.Cluster) error {
	operator, err := c.StartOperator(ctx, cluster.OperatorOptions{})
	if err != nil {
		return err
	}
	if err := fixture.Deploy(ctx, c.Client, samples()...); err != nil {
		return err
	}
	kubectl, err := cluster.Binary(ctx, "kubectl")
	if err != nil {
		return err
	}
	fmt.Printf(welcome, c.Kubeconfig, filepath.Dir(kubectl), sampleLease, operator.LogPath())
	// Wait for Ctrl-C, or for a process to fail, which With then reports.
	_ = wait.PollUntilContextCancel(ctx, time.Second, false, func(context.Context) (bool, error) { return c.Err() != nil, nil })
	return nil
}

func samples() []client.Object {
	objects := []client.Object{
		fixture.Node("control-plane", fixture.ControlPlane(), fixture.Tainted("node-role.kubernetes.io/control-plane:NoSchedule")),
	}
	for i, node := range fixture.Nodes("worker", 6, fixture.NodeLabel("pool", "workers")) {
		fixture.InZone(fmt.Sprintf("zone-%c", 'a'+i/2))(node)
		objects = append(objects, node)
	}
	return append(objects,
		fixture.Node("gpu-1", fixture.NodeLabel("pool", "gpu"), fixture.InZone("zone-a")),
		fixture.Namespace("shop"),
		fixture.Deployment("shop", "web", 12, fixture.Requiring("pool", "workers"), fixture.ReadyAfter(3*time.Second)),
		fixture.StatefulSet("shop", "db", 3, fixture.Requiring("pool", "workers"), fixture.ReadyAfter(5*time.Second)),
		fixture.DaemonSet("shop", "log-agent"),
		fixture.Budget("shop", "web", fixture.MaxUnavailable(1)),
		fixture.Budget("shop", "db", fixture.MinAvailable(2)),
	)
}
