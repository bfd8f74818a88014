package eviction

import (
	"cmp"
	"time"
)

const (
	// promptReply allows for the tenth of a second that an eviction waits for its batch.
	promptReply = 160 * time.Millisecond
	// An eviction changes its pod twice. A watcher's buffers hold twenty changes, or ten if nothing is moving them on.
	firstPlaces, fewestPlaces = 10, 5
	// After a lull, what was learnt of the API server no longer counts.
	lull = 10 * time.Second
)

// congestion finds how many requests of a kind the API server can take without neglecting its watchers, much as TCP does.
// A round of prompt replies adds half as many places again, until the first slow reply. From then on a slow round halves
// them, and a prompt one adds one. The zero congestion has learnt nothing.
type congestion struct {
	// found is the number of places, and prompt counts the replies since that changed.
	found, prompt int
	// quickest tells a server that is merely far away, or behind a slow webhook, from one that is overloaded.
	quickest      time.Duration
	halved, heard time.Time
}

func (c *congestion) places(most int) int {
	if time.Since(c.heard) > lull {
		*c = congestion{}
	}
	return min(cmp.Or(c.found, firstPlaces), most)
}

// observe learns from a reply that has just come.
func (c *congestion) observe(sent time.Time, most int) {
	places, took := c.places(most), time.Since(sent)
	c.quickest, c.heard = min(cmp.Or(c.quickest, took), took), time.Now()
	switch {
	case sent.Before(c.halved):
		// The reply says nothing of the present number.
	case took > max(promptReply, 2*c.quickest):
		c.found, c.prompt, c.halved = max(places/2, fewestPlaces), 0, c.heard
	case c.prompt+1 < places:
		c.prompt++
	case c.halved.IsZero():
		c.found, c.prompt = places+places/2, 0
	default:
		c.found, c.prompt = places+1, 0
	}
}
