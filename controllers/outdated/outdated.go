// Package outdated deals with writes that events have overtaken.
package outdated

import apierrors "k8s.io/apimachinery/pkg/api/errors"

// Is reports whether the request lost a race: the object has changed, or gone, since it was read.
// That is routine. The watch brings the change, and with it another pass.
func Is(err error) bool { return apierrors.IsConflict(err) || apierrors.IsNotFound(err) }

// Ignore returns nil for a lost race, and any other error as it is.
func Ignore(err error) error {
	if Is(err) {
		return nil
	}
	return err
}
