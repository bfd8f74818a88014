package eviction

import (
	"cmp"
	"time"
)

const (
	// promptReply allows for the tenth of a second that an eviction waits for its batch.
	promptReply = 160 * time.Millisecond
	// A slow reply takes away slowReplyCosts places and a prompt one gives one back, so few stay slow.
	slowReplyCosts = 6
	fewestPlaces   = 8
)

// congestion takes places away while replies show that the API server is short of processor time. More in flight would
// then be little faster, and would keep it from its watchers.
type congestion struct {
	lost int
	// quickest tells a server that is merely far away, or behind a slow webhook, from one that is overloaded.
	quickest time.Duration
}

func (c *congestion) observe(took time.Duration) {
	c.quickest = min(cmp.Or(c.quickest, took), took)
	if took > max(promptReply, 2*c.quickest) {
		c.lost = min(c.lost+slowReplyCosts, maxInFlight[evicting]-fewestPlaces)
	} else {
		c.lost = max(c.lost-1, 0)
	}
}
