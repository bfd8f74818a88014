package registration

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
)

const (
	servicePort   = 443
	containerPort = "9443"
)

// Endpoint is where the API server calls the webhook: a URL, or else the Service in the operator's namespace.
type Endpoint struct {
	namespace string
	url       *url.URL
}

// NewEndpoint reads the operator's namespace and its webhook URL, which may be empty.
func NewEndpoint(namespace, address string) (Endpoint, error) {
	if address == "" {
		return Endpoint{namespace: namespace}, nil
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" || strings.TrimSuffix(address, "/") != "https://"+parsed.Host {
		return Endpoint{}, fmt.Errorf("%q is not of the form https://HOST:PORT", address)
	}
	return Endpoint{url: parsed}, nil
}

// Host is the name or address that the certificate must carry.
func (e Endpoint) Host() string {
	if e.url == nil {
		return ServiceName + "." + e.namespace + ".svc"
	}
	return e.url.Hostname()
}

// BindAddress is where to listen: on loopback if that is where the calls come, and otherwise on every interface.
func (e Endpoint) BindAddress() string {
	if e.url == nil {
		return ":" + containerPort
	}
	host := e.url.Hostname()
	if host != "localhost" && !net.ParseIP(host).IsLoopback() {
		host = ""
	}
	return net.JoinHostPort(host, cmp.Or(e.url.Port(), "443"))
}

// Advice says what to check when the API server cannot call the endpoint.
func (e Endpoint) Advice() string {
	if e.url != nil {
		return "check that the API server can reach --webhook-url"
	}
	return fmt.Sprintf("check that the API server can reach the operator through the Service %s/%s; outside a cluster, pass --webhook-url",
		e.namespace, ServiceName)
}

func (e Endpoint) clientConfig(path string, bundle []byte) admissionv1.WebhookClientConfig {
	if e.url != nil {
		return admissionv1.WebhookClientConfig{URL: new("https://" + e.url.Host + path), CABundle: bundle}
	}
	service := &admissionv1.ServiceReference{Namespace: e.namespace, Name: ServiceName, Path: &path, Port: new(int32(servicePort))}
	return admissionv1.WebhookClientConfig{Service: service, CABundle: bundle}
}
