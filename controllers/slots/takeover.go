package slots

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/pager"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/controllers/view"
)

// checkView fails unless the view shows all that the ledgers record. The last leader's claims died with it, so
// until then the slots that it granted last would look free.
func (g *Guard) checkView(ctx context.Context) error {
	nodes := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return g.live.Resource(corev1.SchemeGroupVersion.WithResource("nodes")).List(ctx, options)
	})
	nodes.PageBufferSize = 0
	return nodes.EachListItem(ctx, metav1.ListOptions{}, func(object runtime.Object) error {
		live := object.(*metav1.PartialObjectMetadata)
		recorded, held := live.Annotations[v1alpha1.LedgerAnnotation]
		known := g.view.Node(live.Name)
		if held && (known == nil || (known.Annotations[v1alpha1.LedgerAnnotation] != recorded && !view.Newer(known, live))) {
			return fmt.Errorf("the watch has yet to show the ledger of %s", live.Name)
		}
		return nil
	})
}
