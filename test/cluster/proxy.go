package cluster

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path"
	"slices"
	"strconv"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/client-go/rest"
)

// A Hook decides what happens to a request. Hooks are called side by side, and one may block to hold its request up.
type Hook func(Request) Action

// Action is what the proxy does with a request. The zero value passes it on.
type Action struct {
	// Delay holds the request back first.
	Delay time.Duration
	// Refuse answers with this error, such as apierrors.NewServiceUnavailable("…"), in place of the API server.
	Refuse *apierrors.StatusError
	// Drop breaks the request off before it reaches the API server.
	Drop bool
	// After runs once the API server has answered, and before the client hears of it.
	After func()
	// LoseReply lets the API server act, and then breaks the request off.
	LoseReply bool
}

// Throttle answers 429 with a Retry-After of this many seconds, as an overloaded API server does.
// Unlike a budget's 429, it names no cause.
func Throttle(seconds int) Action {
	return Action{Refuse: apierrors.NewTooManyRequests("Too many requests, please try again later.", seconds)}
}

// Proxy stands between a client and the API server, to record requests and to bring about the faults of a
// real network. It speaks HTTP/2 over TLS on loopback, and passes the client's own token on.
type Proxy struct {
	// Config reaches the API server through the proxy.
	Config *rest.Config

	server    *httptest.Server
	target    *url.URL
	transport http.RoundTripper
	watches   watches

	mu       sync.Mutex
	hooks    []*Hook
	requests Requests
	// healed is closed, and replaced, by Heal.
	healed chan struct{}
}

var (
	requestParser = request.RequestInfoFactory{APIPrefixes: sets.NewString("api", "apis"), GrouplessAPIPrefixes: sets.NewString("api")}
	// Broken connections are this proxy's trade, and not worth a line each.
	silence = log.New(io.Discard, "", 0)
)

// NewProxy starts a proxy for a client that authenticates with a token.
func NewProxy(config *rest.Config) (*Proxy, error) {
	target, err := url.Parse(config.Host)
	if err != nil {
		return nil, err
	}
	transport, err := rest.TransportFor(rest.AnonymousClientConfig(config))
	if err != nil {
		return nil, err
	}
	p := &Proxy{target: target, transport: transport, Config: rest.CopyConfig(config), healed: make(chan struct{})}
	p.server = httptest.NewUnstartedServer(http.HandlerFunc(p.serve))
	p.server.EnableHTTP2 = true
	p.server.Config.ErrorLog = silence
	p.server.StartTLS()
	p.Config.Host = p.server.URL
	p.Config.CAData = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: p.server.Certificate().Raw})
	return p, nil
}

// Intercept adds a hook, and returns the function that removes it.
// Hooks are asked in the order they were added, and the first that does not pass the request on decides.
func (p *Proxy) Intercept(hook Hook) (remove func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hooks = append(p.hooks, &hook)
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.hooks = slices.DeleteFunc(p.hooks, func(h *Hook) bool { return h == &hook })
	}
}

// On does the same to every request with this verb and resource, until remove is called.
func (p *Proxy) On(verb, resource string, action Action) (remove func()) {
	return p.Intercept(func(r Request) Action {
		if r.Is(verb, resource) {
			return action
		}
		return Action{}
	})
}

// Requests returns every request that the proxy has received, refused ones included.
func (p *Proxy) Requests() Requests {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.requests)
}

// Heal removes every hook and lets held watches and delayed requests go.
func (p *Proxy) Heal() {
	p.mu.Lock()
	defer p.mu.Unlock()
	close(p.healed)
	p.hooks, p.healed = nil, make(chan struct{})
	p.watches.releaseAll()
}

// Close stops the proxy.
func (p *Proxy) Close() {
	// Server.Close would wait for a hook that is still blocking.
	closeQuietly(p.server.Config)
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	info, err := requestParser.NewRequestInfo(r)
	if err != nil {
		refuse(w, apierrors.NewBadRequest(err.Error()))
		return
	}
	call := Request{
		Time: time.Now(), Verb: info.Verb, Group: info.APIGroup, Resource: path.Join(info.Resource, info.Subresource),
		Namespace: info.Namespace, Name: info.Name, URI: r.RequestURI,
	}
	answered := p.record(call)
	action, healed := p.decide(call)
	select {
	case <-healed:
	case <-time.After(action.Delay):
	case <-r.Context().Done():
		return
	}
	if now := time.Now(); now.Sub(call.Time) > heldUp {
		p.watches.blind.add(&BlindSpot{From: call.Time, To: now})
	}
	switch {
	case action.Drop:
		panic(http.ErrAbortHandler)
	case action.Refuse != nil:
		answered(int(action.Refuse.ErrStatus.Code))
		refuse(w, action.Refuse)
	default:
		p.forward(w, r, func(response *http.Response) error {
			answered(response.StatusCode)
			if call.Verb == "watch" {
				response.Body = p.watches.track(r.Context(), call.Resource, response.Body)
			}
			return action.finish()
		})
	}
}

func (p *Proxy) record(call Request) (answered func(code int)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	index := len(p.requests)
	p.requests = append(p.requests, call)
	return func(code int) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.requests[index].Code = code
	}
}

func (p *Proxy) decide(call Request) (Action, <-chan struct{}) {
	p.mu.Lock()
	hooks, healed := slices.Clone(p.hooks), p.healed
	p.mu.Unlock()
	for _, hook := range hooks {
		if a := (*hook)(call); a.Delay > 0 || a.Refuse != nil || a.Drop || a.After != nil || a.LoseReply {
			return a, healed
		}
	}
	return Action{}, healed
}

func (p *Proxy) forward(w http.ResponseWriter, r *http.Request, onReply func(*http.Response) error) {
	proxy := httputil.ReverseProxy{
		Rewrite:        func(r *httputil.ProxyRequest) { r.SetURL(p.target) },
		Transport:      p.transport,
		ModifyResponse: onReply,
		ErrorLog:       silence,
		ErrorHandler:   func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}
	proxy.ServeHTTP(w, r)
}

func (a Action) finish() error {
	if a.After != nil {
		a.After()
	}
	if a.LoseReply {
		return context.Canceled
	}
	return nil
}

func refuse(w http.ResponseWriter, err *apierrors.StatusError) {
	status := err.Status()
	status.APIVersion, status.Kind = "v1", "Status"
	w.Header().Set("Content-Type", "application/json")
	if seconds, asked := apierrors.SuggestsClientDelay(err); asked {
		w.Header().Set("Retry-After", strconv.Itoa(seconds))
	}
	w.WriteHeader(int(status.Code))
	_ = json.NewEncoder(w).Encode(status) // The client may have gone.
}
