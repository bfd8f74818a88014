package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/test/cluster"
	"github.com/taintkeeper/taintkeeper/test/fixture"
)

// pluginCall is one command, with what its answer must hold for its time to count.
type pluginCall struct {
	row    *row
	args   []string
	answer string
}

// mostNodesForKubectl is where kubectl get, which holds every pod in memory, stops fitting beside the cluster.
const mostNodesForKubectl = 1000

// timePlugin times the plugin's verbs, from start to exit, on a full cluster and on five manifests for each of its nodes.
func (t *trial) timePlugin(ctx context.Context, nodes []string) error {
	b := t.bench
	binary, err := cluster.BuildPlugin(ctx)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "taintkeeper-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	manifests, leaseFile, repository := 5*len(nodes), filepath.Join(dir, "lease.yaml"), filepath.Join(dir, "apps")
	// The targets are for 1,000 nodes, and grow with the cluster.
	scale := max(float64(len(nodes))/1000, 1)
	get := b.row("kubectl get nodes,pods -A -o json", seconds)
	calls := []pluginCall{
		{b.row("list", seconds).atMost(scale), []string{"list"}, "dedicated=gpu:NoSchedule"},
		{b.row("explain a Pending pod", seconds).atMost(scale), []string{"explain", "-n", "team-0", "pod/pending"}, "taints close every node"},
		{b.row("explain a running pod", seconds).atMost(scale), []string{"explain", "-n", "team-0", "pod/pod-0"}, "will evict it"},
		{b.row("plan a drain of 10 nodes", seconds).atMost(scale), []string{"plan", "-f", leaseFile}, fmt.Sprint(b.size(10)*podsPerNode, " would go")},
		{b.row("audit", seconds).fasterThan(get, 2), []string{"audit", "--fail-on", "never"}, "[pending-on-taints]"},
		{b.row(fmt.Sprintf("audit -f, %d manifests", manifests), seconds).atMost(2 * scale), []string{"audit", "-f", repository, "--offline", "--fail-on", "never"}, fmt.Sprint("--fix can mend ", (manifests+99)/100, ".")},
	}
	lease := drainLease("rack", v1alpha1.ModeDrain, nodes[:b.size(10)]...)
	lease.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("NodeTaintLease"))
	pool := fixture.Node("gpu-1", fixture.NodeLabel("pool", "gpu"), fixture.Tainted("dedicated=gpu:NoSchedule"))
	if err := errors.Join(writeManifest(leaseFile, lease), writeRepository(repository, manifests, pool),
		t.create(ctx, pool), t.leavePending(ctx, fixture.Pod("team-0", "pending", fixture.Requiring("pool", "gpu")))); err != nil {
		return err
	}
	// The plugin needs no operator, and one that starts on this cluster would compete with it for the cores.
	contenders := []contender{{plugin, func(ctx context.Context, t *trial) error {
		errs := []error{t.settle(ctx)}
		for _, call := range calls {
			errs = append(errs, call.run(ctx, t, binary))
		}
		return errors.Join(errs...)
	}}}
	if len(nodes) <= mostNodesForKubectl {
		contenders = append(contenders, contender{stock, func(ctx context.Context, t *trial) error {
			kubectl, err := cluster.Binary(ctx, "kubectl")
			if err != nil {
				return err
			}
			return timeCommand(get, t.Command(ctx, kubectl, "get", "nodes,pods", "-A", "-o", "json"))
		}})
	}
	return t.compare(ctx, contenders...)
}

// leavePending creates a pod that fits nowhere, and waits until the scheduler has said so.
func (t *trial) leavePending(ctx context.Context, pod *corev1.Pod) error {
	if err := t.create(ctx, pod); err != nil {
		return err
	}
	return wait.PollUntilContextTimeout(ctx, time.Second, turnTimeout, true, func(ctx context.Context) (bool, error) {
		err := t.Client.Get(ctx, client.ObjectKeyFromObject(pod), pod)
		return len(pod.Status.Conditions) > 0, err
	})
}

func (call pluginCall) run(ctx context.Context, t *trial, binary string) error {
	var out bytes.Buffer
	cmd := t.Command(ctx, binary, call.args...)
	cmd.Stdout, cmd.Stderr = &out, &out
	err := timeCommand(call.row, cmd)
	if err != nil || !strings.Contains(out.String(), call.answer) {
		return errors.Join(err, fmt.Errorf("%s should say %q, and ends:\n%s", call.row.label, call.answer, cluster.Tail(out.String(), 5)))
	}
	return nil
}

// timeCommand times a command that writes nothing, and so needs no wait for the cluster to settle.
func timeCommand(r *row, cmd *exec.Cmd) error {
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", r.label, err)
	}
	r.add(time.Since(start).Seconds())
	return nil
}

// writeRepository writes the pool's node and n Deployments, a file for each. One in a hundred has a near miss.
func writeRepository(dir string, n int, pool *corev1.Node) error {
	pool = pool.DeepCopy()
	pool.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("Node"))
	errs := []error{writeManifest(filepath.Join(dir, "pool.yaml"), pool)}
	for i := range n {
		toleration := "dedicated=gpu:NoSchedule"
		if i%100 == 0 {
			toleration = "dedicated=GPU:NoSchedule"
		}
		team, app := fmt.Sprint("team-", i%namespaces), fmt.Sprint("app-", i)
		deployment := fixture.Deployment(team, app, 3, fixture.Tolerating(toleration), fixture.Requiring("pool", "gpu"), withVariables)
		deployment.APIVersion, deployment.Kind = "apps/v1", "Deployment"
		errs = append(errs, writeManifest(filepath.Join(dir, team, app+".yaml"), deployment))
	}
	return errors.Join(errs...)
}

// withVariables brings a Deployment's manifest to the 70 or so lines that one written by hand has.
func withVariables(pod *corev1.Pod) {
	for i := range 20 {
		pod.Spec.Containers[0].Env = append(pod.Spec.Containers[0].Env, corev1.EnvVar{Name: fmt.Sprint("SETTING_", i), Value: "a-value-of-ordinary-length"})
	}
}

func writeManifest(path string, object client.Object) error {
	data, err := yaml.Marshal(object)
	return errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, data, 0o600))
}
