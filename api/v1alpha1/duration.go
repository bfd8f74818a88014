package v1alpha1

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Duration is a length of time as people write it: 90s, 1h30m, 3d or 2w. A day is 24 hours.
//
// +kubebuilder:validation:MaxLength=32
// +kubebuilder:validation:XValidation:rule="self != \"\" && self.matches('^([0-9]{1,3}w)?([0-9]{1,4}d)?([0-9]{1,5}h)?([0-9]{1,6}m)?([0-9]{1,8}s)?$')",message="write whole weeks, days, hours, minutes and seconds, largest first, such as 90s, 1h30m, 3d or 2w (at most 999w, 9999d or 99999h)"
type Duration string

// durationPattern is the schema's rule. Its digit counts keep every sum far below an overflow.
var durationPattern = regexp.MustCompile(`^(?:([0-9]{1,3})w)?(?:([0-9]{1,4})d)?(?:([0-9]{1,5})h)?(?:([0-9]{1,6})m)?(?:([0-9]{1,8})s)?$`)

var durationUnits = []struct {
	suffix string
	length time.Duration
}{{"w", 7 * 24 * time.Hour}, {"d", 24 * time.Hour}, {"h", time.Hour}, {"m", time.Minute}, {"s", time.Second}}

// Parse returns the length of time.
func (d Duration) Parse() (time.Duration, error) {
	counts := durationPattern.FindStringSubmatch(string(d))
	if d == "" || counts == nil {
		return 0, fmt.Errorf("%q is not a duration: write it like 90s, 1h30m, 3d or 2w", string(d))
	}
	var total time.Duration
	for i, unit := range durationUnits {
		if count, err := strconv.Atoi(counts[i+1]); err == nil {
			total += time.Duration(count) * unit.length
		}
	}
	return total, nil
}

// Or returns the length of time, or the fallback if the field is not set. The schema admits no other failure.
func (d Duration) Or(fallback time.Duration) time.Duration {
	if length, err := d.Parse(); err == nil {
		return length
	}
	return fallback
}

// NewDuration writes a length of time, less any fraction of a second.
func NewDuration(length time.Duration) Duration {
	if length < time.Second {
		return "0s"
	}
	var text strings.Builder
	for _, unit := range durationUnits {
		if count := int64(length / unit.length); count > 0 {
			text.WriteString(strconv.FormatInt(count, 10) + unit.suffix)
			length %= unit.length
		}
	}
	return Duration(text.String())
}
