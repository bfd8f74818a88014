package plugin

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/taintkeeper/taintkeeper/internal/screen"
)

// answerNo ends a command that worked, with ExitNo.
type answerNo string

func (a answerNo) Error() string { return string(a) }

func answerNof(format string, args ...any) error { return answerNo(fmt.Sprintf(format, args...)) }

var (
	errNoCluster    = errors.New("no cluster is configured; set KUBECONFIG, or pass --kubeconfig")
	errNotInstalled = errors.New("this cluster lacks Taintkeeper's CRDs; install the operator (list, explain, plan and audit work without it)")
)

// describe puts an error on one line, with what to do about those that come from the cluster.
func (a *app) describe(err error) string {
	if status, is := errors.AsType[*apierrors.StatusError](err); is {
		switch {
		case apierrors.IsForbidden(status) && strings.Contains(status.Error(), " cannot "):
			_, denial, _ := strings.Cut(status.Error(), "forbidden: ")
			return denial + "; ask an administrator for that right, or use another --context"
		case apierrors.IsUnauthorized(status):
			return "the cluster at " + a.server + " does not accept your credentials; log in again, or use another --context"
		case apierrors.IsInvalid(status) && status.ErrStatus.Details != nil && len(status.ErrStatus.Details.Causes) > 0:
			cause := status.ErrStatus.Details.Causes[0]
			return fmt.Sprintf("the API server refuses %s: %s", cause.Field, cause.Message)
		}
	}
	if request, is := errors.AsType[*url.Error](err); is {
		return fmt.Sprintf("cannot reach the cluster at %s (%v); check your network and --context", a.server, request.Err)
	}
	if errors.Is(err, context.Canceled) {
		return "interrupted"
	}
	return strings.Join(strings.Fields(err.Error()), " ")
}

// partly reports each failure of a command that went on regardless, and returns the error that ends it.
func (a *app) partly(failures []error, consequence string) error {
	if len(failures) == 0 {
		return nil
	}
	for _, err := range failures[:len(failures)-1] {
		a.errs.Hang(screen.Red, "error: ", a.describe(err))
	}
	return fmt.Errorf("%s (%s)", a.describe(failures[len(failures)-1]), consequence)
}
