package window

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/controllers/follow"
	"github.com/taintkeeper/taintkeeper/internal/rollout"
)

// +kubebuilder:rbac:groups=apps,resources=daemonsets,verbs=list;watch
// +kubebuilder:rbac:groups="",resources=pods,verbs=list;watch

// daemonWatch follows the DaemonSets, and the pods of just those nodes that are soaking.
type daemonWatch struct {
	pods follow.PodSource
	wake func(window string)
	sets *optionalWatch[appsv1.DaemonSet]
	// nodes has the pod watches, by window and node.
	nodes map[string]map[string]podWatch
}

type podWatch struct {
	*follow.Pods
	stop context.CancelFunc
}

func newDaemonWatch(api kubernetes.Interface, wake func(window string), wakeBusy func()) *daemonWatch {
	w := &daemonWatch{pods: follow.NewPodSource(api), wake: wake, nodes: map[string]map[string]podWatch{}}
	w.sets = newOptionalWatch(api.AppsV1().DaemonSets(""), watchOptions[appsv1.DaemonSet]{
		trim: rollout.TrimDaemonSet, settled: wakeBusy, changed: func(client.Object) { wakeBusy() },
	})
	return w
}

// read returns the state of the DaemonSet pods on the window's soaking nodes, and watches no others for it.
func (w *daemonWatch) read(ctx context.Context, window string, turns []*rollout.Turn, nodes map[string]*rollout.Node) map[string]rollout.Daemons {
	states, watches := map[string]rollout.Daemons{}, map[string]podWatch{}
	defer w.keepOnly(window, watches)
	if len(turns) == 0 {
		return nil
	}
	sets, known, err := w.sets.read(ctx, "")
	for _, turn := range turns {
		node := nodes[turn.Node]
		if node == nil || turn.Stage != v1alpha1.StageSoaking {
			continue
		}
		// While the node carries the window's taints, they hide the very DaemonSets that are wanted.
		if _, held := node.Ledger.Hold(turn.Lease.Name); held {
			continue
		}
		state := rollout.Daemons{Known: known, Problem: err}
		if expected := rollout.DaemonsOf(node.Core(), sets); len(expected) > 0 {
			watches[node.Name] = w.watch(ctx, window, node.Name)
			pods, listed, err := watches[node.Name].List()
			state = rollout.Daemons{Known: listed, Problem: err, Missing: rollout.MissingDaemons(expected, pods)}
		}
		states[node.Name] = state
	}
	return states
}

func (w *daemonWatch) watch(ctx context.Context, window, node string) podWatch {
	if running, found := w.nodes[window][node]; found {
		return running
	}
	ctx, stop := context.WithCancel(ctx)
	return podWatch{Pods: w.pods.OnNode(ctx, node, func() { w.wake(window) }), stop: stop}
}

func (w *daemonWatch) keepOnly(window string, watches map[string]podWatch) {
	for node, old := range w.nodes[window] {
		if _, kept := watches[node]; !kept {
			old.stop()
		}
	}
	if w.nodes[window] = watches; len(watches) == 0 {
		delete(w.nodes, window)
	}
}
