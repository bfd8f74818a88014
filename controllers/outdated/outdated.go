// Package outdated recognizes a request that lost a race: the object has changed, or gone, since it was read.
// That is routine. The watch brings the change, and with it another pass.
package outdated

import apierrors "k8s.io/apimachinery/pkg/api/errors"

// Is reports whether the request lost a race.
func Is(err error) bool { return apierrors.IsConflict(err) || apierrors.IsNotFound(err) }

// Ignore returns nil for a lost race, and any other error as it is.
func Ignore(err error) error {
	if Is(err) {
		return nil
	}
	return err
}
