package promises

import (
	"testing"
	"time"

	"github.com/taintkeeper/taintkeeper/test/cluster"
)

func TestOnlyABlindSpotThatLastedUntilTheActExcusesOldNews(t *testing.T) {
	second := func(n int64) time.Time { return time.Unix(1000+n, 0) }
	spot := func(resource string, from, to int64) cluster.BlindSpot {
		return cluster.BlindSpot{Resource: resource, From: second(from), To: second(to)}
	}
	for name, test := range map[string]struct {
		latestFirst []cluster.BlindSpot
		horizon     int64
	}{
		"none":                {nil, 98},
		"of another resource": {[]cluster.BlindSpot{spot(pods, 50, 100)}, 98},
		"long over":           {[]cluster.BlindSpot{spot(nodes, 50, 90)}, 98},
		"yet to come":         {[]cluster.BlindSpot{spot(nodes, 101, 110)}, 98},
		"just over":           {[]cluster.BlindSpot{spot(nodes, 50, 99)}, 48},
		"lasting":             {[]cluster.BlindSpot{{Resource: nodes, From: second(50)}}, 48},
		"overlapping":         {[]cluster.BlindSpot{spot(nodes, 80, 99), spot(nodes, 50, 81)}, 48},
		"a request held up":   {[]cluster.BlindSpot{spot("", 90, 100)}, 88},
	} {
		a := act{at: second(100), lag: 2 * time.Second, blind: test.latestFirst}
		if got := a.horizon(nodes); !got.Equal(second(test.horizon)) {
			t.Errorf("%s: the horizon is at %d s, want %d s", name, got.Unix()-1000, test.horizon)
		}
	}
}
