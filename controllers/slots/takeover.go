package slots

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/pager"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/controllers/view"
)

// takeoverCheck is how often a new leader looks whether its watch has caught up.
const takeoverCheck = 250 * time.Millisecond

// seesEveryHold reports whether the view shows all that the ledgers record. The last leader's claims died with it, so
// until then the slots that it granted last would look free.
func (g *Guard) seesEveryHold(ctx context.Context) (bool, error) {
	nodes := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return g.live.Resource(corev1.SchemeGroupVersion.WithResource("nodes")).List(ctx, options)
	})
	nodes.PageBufferSize = 0
	seen := true
	err := nodes.EachListItem(ctx, metav1.ListOptions{}, func(object runtime.Object) error {
		live := object.(*metav1.PartialObjectMetadata)
		if recorded, held := live.Annotations[v1alpha1.LedgerAnnotation]; held {
			known := g.view.Node(live.Name)
			seen = seen && known != nil && (known.Annotations[v1alpha1.LedgerAnnotation] == recorded || view.Newer(known, live))
		}
		return nil
	})
	if err != nil {
		return false, fmt.Errorf("reading the nodes' ledgers before the first grant: %w", err)
	}
	return seen, nil
}
