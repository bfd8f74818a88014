package phrase_test

import (
	"testing"
	"time"

	"github.com/taintkeeper/taintkeeper/internal/phrase"
)

func TestSpanIsShortAndNear(t *testing.T) {
	for length, want := range map[time.Duration]string{
		-time.Hour: "0s", 150 * time.Second: "2m30s", time.Hour - time.Second: "1h", 90 * time.Minute: "1h30m", 50 * time.Hour: "2d2h",
	} {
		if got := phrase.Span(length); got != want {
			t.Errorf("%s: got %s", length, got)
		}
	}
}
