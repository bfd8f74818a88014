package outdated

import (
	"net/http"
	"strconv"
	"time"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/internal/when"
)

// NewClient returns a client that sends each write once. Told to come back later, client-go would repeat it up to ten times,
// through any pause or closing that came meanwhile. This one waits as long and then fails, so that the caller decides afresh.
func NewClient(config *rest.Config, options client.Options) (client.Client, error) {
	options.HTTPClient = new(*options.HTTPClient)
	options.HTTPClient.Transport = sendOnce{options.HTTPClient.Transport}
	return client.New(config, options)
}

type sendOnce struct{ next http.RoundTripper }

func (t sendOnce) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.next.RoundTrip(request)
	if err != nil || request.Method == http.MethodGet {
		return response, err
	}
	if seconds, err := strconv.Atoi(response.Header.Get("Retry-After")); err == nil {
		// The header is what makes client-go repeat a request.
		response.Header.Del("Retry-After")
		select {
		case <-time.After(when.RetryAfter(seconds)):
		case <-request.Context().Done():
		}
	}
	return response, nil
}
