package eviction

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestPlacesFollowEachRoundOfReplies(t *testing.T) {
	const most = 25
	// A batch is sent at once. Its slow replies come last.
	type batch struct {
		prompt, slow int
		want         int
	}
	widening := []batch{{10, 0, 15}, {15, 0, 22}, {22, 0, 25}}
	for name, batches := range map[string][]batch{
		"a slow round halves them once, and then they creep": append(widening, batch{0, 25, 12}, batch{12, 0, 13}),
		"a few slow replies are no overload":                 append(widening, batch{22, 3, 25}),
		"they stop at the fewest":                            {{10, 0, 15}, {0, 15, 7}, {0, 7, 5}, {0, 5, 5}},
		"a trickle proves nothing":                           {{4, 0, 10}, {4, 0, 10}, {4, 0, 10}},
	} {
		synctest.Test(t, func(t *testing.T) {
			var c congestion
			for i, b := range batches {
				r := reply{sent: time.Now(), inFlight: b.prompt + b.slow, telling: true}
				answer := func(replies int, after time.Duration) {
					<-time.After(after)
					for range replies {
						c.observe(r, most)
					}
				}
				answer(b.prompt, 100*time.Millisecond)
				answer(b.slow, 300*time.Millisecond)
				if got := c.places(most); got != b.want {
					t.Errorf("%s: %d places after batch %d, want %d", name, got, i, b.want)
				}
			}
		})
	}
}

func TestRepliesThatTellNothingAreNoLull(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := congestion{found: fewestPlaces, heard: time.Now()}
		for range 3 {
			c.observe(reply{sent: <-time.After(lull / 2)}, 25)
		}
		if got := c.places(25); got != fewestPlaces {
			t.Errorf("there are %d places, want %d", got, fewestPlaces)
		}
	})
}
