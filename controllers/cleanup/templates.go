package cleanup

import (
	"context"
	"reflect"
	"sync"
	"time"

	"github.com/taintkeeper/taintkeeper/internal/audit"
	"github.com/taintkeeper/taintkeeper/internal/scan"
)

// +kubebuilder:rbac:groups=karpenter.sh,resources=nodepools,verbs=list
// +kubebuilder:rbac:groups=cluster.x-k8s.io,resources=machinedeployments;machinesets;machinepools,verbs=list
// +kubebuilder:rbac:groups=bootstrap.cluster.x-k8s.io,resources=kubeadmconfigtemplates,verbs=list
// +kubebuilder:rbac:groups=machine.openshift.io,resources=machinesets,verbs=list

// templateInterval is how often node templates are read. Their CRDs come and go, so there is nothing lasting to watch.
// A removal does not rely on this: it reads them again.
const templateInterval = 15 * time.Second

// templates holds the latest reading of the node templates.
type templates struct {
	doubted chan struct{}

	mu      sync.Mutex
	latest  []audit.NodeTemplate
	read    bool
	failure error
}

func (t *templates) poll(ctx context.Context, reader *scan.Reader, changed func()) {
	for ctx.Err() == nil {
		reading, cancel := context.WithTimeout(ctx, readTimeout)
		latest, err := reader.Templates(reading)
		cancel()
		if t.set(latest, err) {
			changed()
		}
		interval := templateInterval
		if err != nil {
			interval = retryAfter
		}
		select {
		case <-ctx.Done():
		case <-t.doubted:
		case <-time.After(interval):
		}
	}
}

// reread has the templates read now, when another read has cast doubt on the latest.
func (t *templates) reread() {
	select {
	case t.doubted <- struct{}{}:
	default:
	}
}

func (t *templates) set(latest []audit.NodeTemplate, failure error) (changed bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	changed = !t.read || (failure == nil) != (t.failure == nil) || !reflect.DeepEqual(t.latest, latest)
	t.latest, t.read, t.failure = latest, true, failure
	return changed
}

func (t *templates) fill(p *pass) {
	t.mu.Lock()
	defer t.mu.Unlock()
	p.noteRead(t.read, t.failure)
	p.cluster.Templates, p.cluster.Complete = t.latest, t.read && t.failure == nil
}
