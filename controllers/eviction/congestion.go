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
// A round is as many replies as there are places. One that is over a quarter slow halves them. Any other that filled them
// adds half as many again, or just one if they have ever been halved. The zero congestion has learnt nothing.
type congestion struct {
	found int
	round round
	// quickest tells a server that is merely far away, or behind a slow webhook, from one that is overloaded.
	quickest      time.Duration
	halved, heard time.Time
}

type round struct{ replies, slow, inFlight int }

// reply is the end of a request.
type reply struct {
	sent time.Time
	// inFlight counts those of its kind when it was sent.
	inFlight int
	// telling is false if its time says nothing of the load.
	telling bool
}

func (c *congestion) places(most int) int {
	if time.Since(c.heard) > lull {
		*c = congestion{}
	}
	return min(cmp.Or(c.found, firstPlaces), most)
}

// observe learns from a reply that has just come.
func (c *congestion) observe(r reply, most int) {
	places, took := c.places(most), time.Since(r.sent)
	if c.heard = time.Now(); !r.telling || r.sent.Before(c.halved) {
		return
	}
	c.quickest = min(cmp.Or(c.quickest, took), took)
	c.round.replies, c.round.inFlight = c.round.replies+1, max(c.round.inFlight, r.inFlight)
	if took > max(promptReply, 2*c.quickest) {
		c.round.slow++
	}
	switch {
	case c.round.slow > places/4:
		c.found, c.halved = max(places/2, fewestPlaces), c.heard
	case c.round.replies < places:
		return
	case c.round.inFlight < places:
		// Places that were not used have not been shown to be safe.
	case c.halved.IsZero():
		c.found = places + places/2
	default:
		c.found = places + 1
	}
	c.round = round{}
}
