// Package when works out when to look again. Of two times, either may be zero, for none, and the other is then chosen.
package when

import "time"

// Sooner returns the earlier time.
func Sooner(a, b time.Time) time.Time {
	if a.IsZero() || (!b.IsZero() && b.Before(a)) {
		return b
	}
	return a
}

// Later returns the later time.
func Later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// RetryAfter returns the delay that a server has asked for, up to a minute. Any admission webhook can set it,
// and might otherwise keep a node closed for days.
func RetryAfter(seconds int) time.Duration { return time.Duration(min(seconds, 60)) * time.Second }
