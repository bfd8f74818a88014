package admission

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/internal/pool"
)

const daemonSetPage = 100

// vet checks each new Deny against the DaemonSets. That is rare, so they are read in pages and never cached.
func (r *reconciler) vet(ctx context.Context, set *pool.Set) error {
	if !set.NeedsVetting() {
		return nil
	}
	var agents []pool.Agent
	for next, more := "", true; more; more = next != "" {
		var page appsv1.DaemonSetList
		if err := r.live.List(ctx, &page, client.Limit(daemonSetPage), client.Continue(next)); err != nil {
			return fmt.Errorf("listing DaemonSets: %w", err)
		}
		for i := range page.Items {
			if pod := set.AgentPod(&page.Items[i]); pod != nil {
				namespace, err := namespaceLabels(ctx, r.live, pod.Namespace)
				if err != nil {
					return err
				}
				agents = append(agents, pool.Agent{Pod: pod, Namespace: namespace})
			}
		}
		next = page.Continue
	}
	set.Vet(agents)
	return nil
}
