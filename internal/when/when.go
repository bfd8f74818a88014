// Package when chooses between two times. Either may be zero, for none, and the other is then chosen.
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
