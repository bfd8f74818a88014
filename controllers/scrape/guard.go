// Package scrape lets only those read the metrics whom the cluster's RBAC allows to.
//
// controller-runtime has a filter for this, but it links the API server's libraries, with CEL, gRPC and
// OpenTelemetry, which would take a large share of the operator's memory for two API calls.
package scrape

import (
	"context"
	"crypto/sha256"
	"net/http"
	"strings"
	"time"

	"github.com/go-logr/logr"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

// +kubebuilder:rbac:groups=authentication.k8s.io,resources=tokenreviews,verbs=create
// +kubebuilder:rbac:groups=authorization.k8s.io,resources=subjectaccessreviews,verbs=create

const (
	// verdictLasts is how long a right that was revoked, or granted, may go unnoticed.
	verdictLasts  = 30 * time.Second
	maxVerdicts   = 256
	reviewTimeout = 10 * time.Second
)

// Guard is a metrics server's FilterProvider.
func Guard(config *rest.Config, httpClient *http.Client) (server.Filter, error) {
	api, err := kubernetes.NewForConfigAndClient(config, httpClient)
	if err != nil {
		return nil, err
	}
	return func(log logr.Logger, next http.Handler) (http.Handler, error) {
		return &guard{api: api, log: log, next: next, verdicts: cache.NewLRUExpireCache(maxVerdicts)}, nil
	}, nil
}

type guard struct {
	api      kubernetes.Interface
	log      logr.Logger
	next     http.Handler
	verdicts *cache.LRUExpireCache
}

// question identifies a request without keeping its token.
type question struct {
	token [sha256.Size]byte
	authorizationv1.NonResourceAttributes
}

func (g *guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	status, err := g.judge(r)
	if err != nil {
		g.log.Error(err, "Could not check who may read metrics")
		status = http.StatusServiceUnavailable
	}
	if status != http.StatusOK {
		http.Error(w, http.StatusText(status), status)
		return
	}
	g.next.ServeHTTP(w, r)
}

// judge returns the HTTP status that the request deserves.
func (g *guard) judge(r *http.Request) (int, error) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") || token == "" {
		return http.StatusUnauthorized, nil
	}
	asked := question{sha256.Sum256([]byte(token)), authorizationv1.NonResourceAttributes{Verb: strings.ToLower(r.Method), Path: r.URL.Path}}
	if status, known := g.verdicts.Get(asked); known {
		return status.(int), nil
	}
	ctx, cancel := context.WithTimeout(r.Context(), reviewTimeout)
	defer cancel()
	status, err := g.review(ctx, token, asked.NonResourceAttributes)
	if err == nil {
		g.verdicts.Add(asked, status, verdictLasts)
	}
	return status, err
}

func (g *guard) review(ctx context.Context, token string, access authorizationv1.NonResourceAttributes) (int, error) {
	who, err := g.api.AuthenticationV1().TokenReviews().Create(ctx,
		&authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: token}}, metav1.CreateOptions{})
	if err != nil || !who.Status.Authenticated {
		return http.StatusUnauthorized, err
	}
	user := who.Status.User
	spec := authorizationv1.SubjectAccessReviewSpec{
		User: user.Username, UID: user.UID, Groups: user.Groups, NonResourceAttributes: &access,
		Extra: make(map[string]authorizationv1.ExtraValue, len(user.Extra)),
	}
	for key, values := range user.Extra {
		spec.Extra[key] = authorizationv1.ExtraValue(values) // OpenShift keeps a token's scopes here.
	}
	may, err := g.api.AuthorizationV1().SubjectAccessReviews().Create(ctx, &authorizationv1.SubjectAccessReview{Spec: spec}, metav1.CreateOptions{})
	if err != nil || !may.Status.Allowed {
		return http.StatusForbidden, err
	}
	return http.StatusOK, nil
}
