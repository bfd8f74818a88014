package admission

import (
	"context"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/registration"
)

// prober asks the API server which revisions of our objects it is applying. It serves one caller at a time.
type prober struct {
	client client.Client
	heard  strings.Builder
}

func newProber(mgr ctrl.Manager) (*prober, error) {
	p := &prober{}
	config := rest.CopyConfig(mgr.GetConfig())
	config.WarningHandlerWithContext = p
	var err error
	p.client, err = client.New(config, client.Options{HTTPClient: mgr.GetHTTPClient(), Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper()})
	return p, err
}

// HandleWarningHeaderWithContext hears the webhook's answer, and that of the policy that warns.
func (p *prober) HandleWarningHeaderWithContext(_ context.Context, _ int, _, text string) {
	fmt.Fprintln(&p.heard, text)
}

// probe makes a dry run on the named policy's status, and returns the tokens that admission answers with.
func (p *prober) probe(ctx context.Context, policy string) (sets.Set[string], error) {
	p.heard.Reset()
	object := &v1alpha1.TolerationPolicy{}
	object.Name = policy
	err := p.client.Status().Patch(ctx, object, client.RawPatch(types.MergePatchType, []byte("{}")), client.DryRunAll)
	if err != nil && strings.Contains(err.Error(), registration.DenyName) {
		// The policy that denies can only answer by refusing.
		return registration.Tokens(p.heard.String() + err.Error()), nil
	}
	return registration.Tokens(p.heard.String()), client.IgnoreNotFound(err)
}
