package admission

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/taintkeeper/taintkeeper/internal/certificate"
	"github.com/taintkeeper/taintkeeper/internal/registration"
)

const (
	timeout = registration.TimeoutSeconds * time.Second
	// idleTimeout is above the API server's own 90 s, so that we never close a connection that it is about to use.
	idleTimeout = 2 * time.Minute
	listenRetry = time.Second
)

// server serves the webhook. It opens no port until there is a policy and a certificate, and reads the certificate
// from the Secret itself: a mounted Secret can be a minute behind, and exists only in a pod.
type server struct {
	address string
	catalog *catalog
	nudge   chan struct{}
	// secretRead reports whether the Secret, or its absence, has been seen.
	secretRead func() bool

	identity  atomic.Pointer[identity]
	listening atomic.Bool
	// failure is why the port could not be opened.
	failure atomic.Pointer[error]
}

type identity struct {
	keyring certificate.Keyring
	serving tls.Certificate
}

func newServer(address string, policies *catalog) *server {
	return &server{address: address, catalog: policies, nudge: make(chan struct{}, 1)}
}

// secretChanged takes up a new certificate. If the Secret is gone or damaged, the last good one is served on.
func (s *server) secretChanged(_, after client.Object) {
	secret, exists := after.(*corev1.Secret)
	if !exists {
		return
	}
	keyring := certificate.Keyring(secret.Data)
	if serving, err := keyring.Serving(); err == nil {
		s.identity.Store(&identity{keyring, serving})
		s.consider()
	}
}

// keyring returns the last good content of the Secret, or nil.
func (s *server) keyring() certificate.Keyring {
	if identity := s.identity.Load(); identity != nil {
		return identity.keyring
	}
	return nil
}

// consider makes the server look again at whether it is needed.
func (s *server) consider() {
	select {
	case s.nudge <- struct{}{}:
	default:
	}
}

// ready keeps a replica out of the Service while it would refuse calls. With no Secret there may never be a
// certificate, as when the anchor is missing, and that must not make an operator that serves leases unready.
func (s *server) ready(*http.Request) error {
	if s.listening.Load() || s.unused() || s.secretRead() && s.identity.Load() == nil {
		return nil
	}
	return errors.Join(errors.New("the webhook is not listening"), s.listenError())
}

func (s *server) unused() bool { return len(s.catalog.current().Policies) == 0 }

func (s *server) listenError() error {
	if failure := s.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

func (s *server) run(ctx context.Context) error {
	var retry <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-s.nudge:
		case <-retry:
		}
		if s.identity.Load() == nil || s.unused() {
			continue
		}
		listener, err := net.Listen("tcp", s.address)
		if err == nil {
			s.failure.Store(nil)
			return s.serve(ctx, listener)
		}
		s.failure.Store(new(fmt.Errorf("opening the webhook's port: %w", err)))
		retry = time.After(listenRetry)
	}
}

func (s *server) serve(ctx context.Context, listener net.Listener) error {
	log := ctrl.Log.WithName("webhook")
	var http1 http.Protocols
	http1.SetHTTP1(true)
	web := &http.Server{
		Handler:     newHandler(s.catalog),
		Protocols:   &http1,
		ReadTimeout: timeout, WriteTimeout: 2 * timeout, IdleTimeout: idleTimeout,
		ErrorLog: slog.NewLogLogger(logr.ToSlogHandler(log), slog.LevelInfo),
		TLSConfig: &tls.Config{
			MinVersion:     tls.VersionTLS12,
			GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return &s.identity.Load().serving, nil },
		},
	}
	ended := make(chan error, 1)
	go func() { ended <- web.ServeTLS(listener, "", "") }()
	log.Info("Serving", "address", listener.Addr().String())
	s.catalog.warm(ctx)
	s.listening.Store(true)
	select {
	case err := <-ended:
		return fmt.Errorf("serving the webhook: %w", err)
	case <-ctx.Done():
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*timeout)
		defer cancel()
		return web.Shutdown(ctx)
	}
}
