package v1alpha1

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The date-time format alone admits spellings that Go cannot decode, such as a lower-case "t" or the offset +99:00.
// One such object would stop the operator from listing all the others, hence the pattern.

// Time is a moment in RFC 3339, such as 2027-03-01T22:00:00Z or 2027-03-01T23:00:00+01:00.
//
// +kubebuilder:validation:Type=string
// +kubebuilder:validation:Format=date-time
// +kubebuilder:validation:Pattern=`^[12][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}(\.[0-9]{1,9})?(Z|[+-](0[0-9]|1[0-4]):[0-5][0-9])$`
type Time struct {
	metav1.Time `json:",inline"`
}

// The years that the pattern admits.
var (
	firstTime = time.Date(1000, 1, 1, 0, 0, 0, 0, time.UTC)
	lastTime  = time.Date(2999, 12, 31, 23, 59, 59, 0, time.UTC)
)

// NewTime returns the nearest moment that the API can store, in whole seconds, or nil for the zero time.
func NewTime(moment time.Time) *Time {
	switch {
	case moment.IsZero():
		return nil
	case moment.Before(firstTime):
		moment = firstTime
	case moment.After(lastTime):
		moment = lastTime
	}
	return &Time{metav1.NewTime(moment.Truncate(time.Second))}
}

// Get returns the moment, or the zero time if the field is not set.
func (t *Time) Get() time.Time {
	if t == nil {
		return time.Time{}
	}
	return t.Time.Time
}
