package v1alpha1_test

import (
	"testing"
	"time"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
)

func TestDurationsReadAsPeopleWriteThem(t *testing.T) {
	const day = 24 * time.Hour
	for text, want := range map[v1alpha1.Duration]time.Duration{
		"90s": 90 * time.Second, "1h30m": 90 * time.Minute, "3d": 3 * day, "2w": 14 * day, "0s": 0, "1w1d1h1m1s": 8*day + 3661*time.Second,
	} {
		if got, err := text.Parse(); got != want || err != nil {
			t.Errorf("%s = %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []v1alpha1.Duration{"", "-5m", "4 hours", "99999999999h", "1.5h", "30m1h", "5", "1h\n"} {
		if got, err := text.Parse(); err == nil {
			t.Errorf("%q = %v; want an error", text, got)
		}
	}
}

func FuzzDurationsNeverOverflowAndWriteBack(f *testing.F) {
	for _, seed := range []string{"90s", "1h30m", "999w9999d99999h999999m99999999s", "-1s"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		length, err := v1alpha1.Duration(text).Parse()
		if err != nil {
			return
		}
		if std, err := time.ParseDuration(text); length < 0 || (err == nil && std != length) {
			t.Fatalf("%q = %v, and the standard library says %v", text, length, std)
		}
		if again := v1alpha1.NewDuration(length); length < 1000*7*24*time.Hour && again.Or(-1) != length {
			t.Fatalf("%q was written back as %q", text, again)
		}
	})
}
