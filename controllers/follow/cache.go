package follow

import (
	"context"
	"slices"
	"sync"

	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// NewCache returns controller-runtime's cache, but one that tells at once when it has synced. The stock one looks
// every 100 ms, and after a restart that wait is added to whatever has fallen due.
func NewCache(config *rest.Config, options cache.Options) (cache.Cache, error) {
	stock, err := cache.New(config, options)
	return &promptCache{Cache: stock}, err
}

type promptCache struct {
	cache.Cache

	mu     sync.Mutex
	synced []toolscache.DoneChecker
}

func (c *promptCache) GetInformer(ctx context.Context, kind client.Object, options ...cache.InformerGetOption) (cache.Informer, error) {
	informer, err := c.Cache.GetInformer(ctx, kind, options...)
	if err == nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.synced = append(c.synced, informer.HasSyncedChecker())
	}
	return informer, err
}

func (c *promptCache) WaitForCacheSync(ctx context.Context) bool {
	c.mu.Lock()
	synced := slices.Clone(c.synced)
	c.mu.Unlock()
	return toolscache.WaitFor(ctx, "", synced...) && c.Cache.WaitForCacheSync(ctx)
}
