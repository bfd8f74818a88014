package cluster

import (
	"sync"
	"time"
)

// heldUp is how long a hook must keep a request for that to count as a blind spot.
const heldUp = 250 * time.Millisecond

// BlindSpot is a time in which a proxy kept news from an operator: it held or broke the watches on a resource,
// or held up a request that had been decided already. An API server that is starting holds up requests too.
type BlindSpot struct {
	// Resource is empty for a request that was held up, which makes news of every resource late.
	Resource string
	// To is zero while the blind spot lasts.
	From, To time.Time
}

// BlindSpots returns those of every operator so far.
func (c *Cluster) BlindSpots() []BlindSpot {
	c.mu.Lock()
	defer c.mu.Unlock()
	all := c.outages.list()
	for _, o := range c.operators {
		if o.Proxy != nil {
			all = append(all, o.Proxy.watches.blind.list()...)
		}
	}
	return all
}

type blindSpots struct {
	mu    sync.Mutex
	spots []*BlindSpot
}

func (b *blindSpots) add(spot *BlindSpot) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.spots = append(b.spots, spot)
}

func (b *blindSpots) begin(resource string) (end func()) {
	spot := &BlindSpot{Resource: resource, From: time.Now()}
	b.add(spot)
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		spot.To = time.Now()
	}
}

func (b *blindSpots) list() []BlindSpot {
	b.mu.Lock()
	defer b.mu.Unlock()
	spots := make([]BlindSpot, len(b.spots))
	for i, spot := range b.spots {
		spots[i] = *spot
	}
	return spots
}
