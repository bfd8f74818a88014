package gate

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/prometheus/client_golang/api"
	promv1 "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"
	"k8s.io/client-go/transport"

	"github.com/taintkeeper/taintkeeper/api/v1alpha1"
	"github.com/taintkeeper/taintkeeper/internal/rollout"
)

const (
	// DefaultTimeout is how long a gate waits for an answer unless told otherwise.
	DefaultTimeout = 10 * time.Second
	// maxAnswer bounds the memory that a careless query can take, on a server that ignores the limit parameter.
	maxAnswer = 1 << 20
	maxSeries = 100
)

// Server is the Prometheus or Thanos server that gates ask.
type Server struct {
	URL string
	// TokenFile is read again every minute, since service account tokens are rotated.
	TokenFile string
	CAFile    string
	Timeout   time.Duration
}

// connect checks the settings and returns the client, which is nil if no server is set.
func (s Server) connect() (promv1.API, error) {
	if s.URL == "" {
		return nil, nil
	}
	if address, err := url.Parse(s.URL); err != nil || address.Host == "" || (address.Scheme != "http" && address.Scheme != "https") {
		return nil, errors.New("--prometheus-url: write an address that begins with http:// or https://")
	}
	if s.Timeout <= 0 {
		return nil, errors.New("--prometheus-timeout: write a duration above zero")
	}
	sender, err := transport.New(&transport.Config{BearerTokenFile: s.TokenFile, TLS: transport.TLSConfig{CAFile: s.CAFile}})
	if err != nil {
		return nil, fmt.Errorf("--prometheus-token-file or --prometheus-ca-file: %w", err)
	}
	client, err := api.NewClient(api.Config{Address: s.URL, Client: &http.Client{
		Transport: capped{sender},
		// The token would follow a redirect to any host.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}})
	if err != nil {
		return nil, fmt.Errorf("--prometheus-url: %w", err)
	}
	return promv1.NewAPI(client), nil
}

type capped struct{ http.RoundTripper }

func (c capped) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := c.RoundTripper.RoundTrip(request)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxAnswer)
	}
	return response, err
}

// ask returns one gate's verdict.
func (k *Keeper) ask(ctx context.Context, gate v1alpha1.Gate) rollout.Gates {
	verdict := func(state rollout.GateState, format string, args ...any) rollout.Gates {
		return rollout.Gates{State: state, Message: fmt.Sprintf("gate %s is closed: %.500s", gate.Name, fmt.Sprintf(format, args...))}
	}
	if k.api == nil {
		return verdict(rollout.GatesBroken, "the operator has no server to ask; start it with --prometheus-url")
	}
	ctx, cancel := context.WithTimeout(ctx, k.timeout)
	defer cancel()
	value, warnings, _, err := k.api.Query(ctx, gate.Prometheus.Query, time.Time{}, promv1.WithLimit(maxSeries))

	refusal, refused := errors.AsType[*promv1.Error](err)
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	network, unreachable := errors.AsType[*net.OpError](err)
	switch {
	case refused && refusal.Type == promv1.ErrBadData:
		return verdict(rollout.GatesBroken, "Prometheus refuses its query: %s", refusal.Msg)
	case tooLarge:
		return verdict(rollout.GatesClosed, "its query returns more than %d MiB", maxAnswer>>20)
	case errors.Is(err, context.DeadlineExceeded):
		return verdict(rollout.GatesClosed, "no answer from Prometheus within %s", k.timeout)
	case unreachable:
		// Without the port of each attempt, which would have status written again and again.
		return verdict(rollout.GatesClosed, "no answer from Prometheus: %v", network.Err)
	case err != nil:
		return verdict(rollout.GatesClosed, "no answer from Prometheus: %v", err)
	}
	if found := example(value); found != "" {
		return verdict(rollout.GatesClosed, "its query returns %s", found)
	}
	if len(warnings) > 0 {
		// This is how Thanos tells that a store did not answer.
		return verdict(rollout.GatesClosed, "the answer may be incomplete: %s", warnings[0])
	}
	return rollout.Gates{State: rollout.GatesOpen}
}

// example names one of the things that a query returned, or returns "" if there are none.
func example(value model.Value) string {
	var series []string
	switch result := value.(type) {
	case model.Vector:
		for _, sample := range result {
			series = append(series, sample.Metric.String())
		}
	case model.Matrix:
		for _, stream := range result {
			series = append(series, stream.Metric.String())
		}
	default:
		return "a plain value; write one that returns no series when all is well"
	}
	if len(series) == 0 {
		return ""
	}
	return slices.Min(series)
}
