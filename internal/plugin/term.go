package plugin

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/pflag"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/phrase"
)

// term is the flags that give a lease its end.
type term struct {
	duration  string
	until     string
	permanent bool
}

func (t *term) addTo(flags *pflag.FlagSet) {
	flags.StringVar(&t.duration, "for", "", "How long the lease lasts, such as 90s, 4h, 3d or 2w")
	flags.StringVar(&t.until, "until", "", "When it ends, such as 2027-03-01T06:00:00+01:00")
	flags.BoolVar(&t.permanent, "permanent", false, "Give it no end")
}

// applyTo replaces the end in the spec.
func (t *term) applyTo(spec *v1alpha1.NodeTaintLeaseSpec, now time.Time) (err error) {
	spec.Duration, spec.ExpirationTime, spec.Permanent = "", nil, t.permanent
	switch {
	case t.duration == "" && t.until == "" && !t.permanent:
		return errors.New("the lease needs an end; add --for 4h, --until TIME or --permanent")
	case (t.duration != "" && t.until != "") || (t.permanent && t.duration+t.until != ""):
		return errors.New("the lease has one end; give only one of --for, --until and --permanent")
	case t.duration != "":
		if spec.Duration, err = parseDuration("--for", t.duration); err == nil && spec.Duration.Or(0) == 0 {
			return fmt.Errorf("--for %s would end the lease at once; write a duration above zero", t.duration)
		}
	case t.until != "":
		if spec.ExpirationTime, err = parseTime("--until", t.until); err == nil && !spec.ExpirationTime.After(now) {
			return fmt.Errorf("--until %s is in the past; write a later time", t.until)
		}
	}
	return err
}

func parseDuration(flag, text string) (v1alpha1.Duration, error) {
	if _, err := v1alpha1.Duration(text).Parse(); text != "" && err != nil {
		return "", fmt.Errorf("%s %q is not a duration; write it with a unit and no space, like 4h, 1h30m, 3d or 2w", flag, text)
	}
	return v1alpha1.Duration(text), nil
}

func parseTime(flag, text string) (*v1alpha1.Time, error) {
	moment, err := time.Parse(time.RFC3339, text)
	if text != "" && err != nil {
		return nil, fmt.Errorf("%s %q is not a time; write it with its zone, like 2027-03-01T06:00:00Z or 2027-03-01T06:00:00+01:00", flag, text)
	}
	return v1alpha1.NewTime(moment), nil
}

// printEnd prints the field for a lease's end.
func (a *app) printEnd(end time.Time) {
	if end.IsZero() {
		a.out.Field("Ends", "never")
	} else {
		a.out.Field("Ends", phrase.Moment(end, a.Now()))
	}
}

// ending says when a lease ends. A zero time stands for never.
func (a *app) ending(end time.Time) string {
	if end.IsZero() {
		return "with no end"
	}
	return "until " + phrase.Moment(end, a.Now())
}
