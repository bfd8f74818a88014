// Package certificate makes the webhook's certificate and decides each step of its rotation.
//
// A rotation has three steps, so that the API server always trusts whatever a replica serves: the next certificate is
// published beside the current one; then it is served; then the previous one is no longer trusted.
package certificate

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"maps"
	"net"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

const (
	// Lifetime is how long a certificate is valid.
	Lifetime = 365 * 24 * time.Hour
	// RenewBefore is how long before a certificate's end its rotation begins.
	RenewBefore = Lifetime / 3
	// Settle is the least time between two steps, in which every API server and replica sees the first.
	Settle = time.Minute
	// clockSkew backdates a certificate for API servers whose clocks are behind ours.
	clockSkew = time.Hour
)

// The keys of a Keyring, beside tls.crt and tls.key.
const (
	NextCert     = "next.crt"
	NextKey      = "next.key"
	PreviousCert = "previous.crt"
	SteppedAt    = "stepped-at"
)

// Keyring is the data of the certificate's Secret. Its methods never change it.
type Keyring map[string][]byte

// Serving returns the certificate to serve.
func (k Keyring) Serving() (tls.Certificate, error) {
	return tls.X509KeyPair(k[corev1.TLSCertKey], k[corev1.TLSPrivateKeyKey])
}

// Bundle returns the certificates that the API server must trust. It is the same before and after the second step.
func (k Keyring) Bundle() []byte {
	return slices.Concat(k[PreviousCert], k[corev1.TLSCertKey], k[NextCert])
}

// Usable reports whether the keyring can serve this host now.
func (k Keyring) Usable(host string, now time.Time) bool {
	return usable(k[corev1.TLSCertKey], k[corev1.TLSPrivateKeyKey], host, now)
}

func usable(certPEM, keyPEM []byte, host string, now time.Time) bool {
	pair, err := tls.X509KeyPair(certPEM, keyPEM)
	return err == nil && pair.Leaf.VerifyHostname(host) == nil && now.After(pair.Leaf.NotBefore) && now.Before(pair.Leaf.NotAfter)
}

func (k Keyring) rotating() bool { return k[NextCert] != nil || k[PreviousCert] != nil }

// Due returns when the next step may be taken.
func (k Keyring) Due() time.Time {
	if k.rotating() {
		// A time that cannot be read is the zero time, which only shortens the wait.
		stepped, _ := time.Parse(time.RFC3339, string(k[SteppedAt]))
		return stepped.Add(Settle)
	}
	serving, err := k.Serving()
	if err != nil {
		return time.Time{}
	}
	return serving.Leaf.NotAfter.Add(-RenewBefore)
}

// Advance returns the keyring after the step that is due, if any. trusted says that the API server is known to use Bundle.
func (k Keyring) Advance(host string, now time.Time, trusted bool) (Keyring, error) {
	switch {
	case !k.Usable(host, now):
		certPEM, keyPEM, err := issue(host, now)
		return Keyring{corev1.TLSCertKey: certPEM, corev1.TLSPrivateKeyKey: keyPEM}, err
	case now.Before(k.Due()):
		return k, nil
	case k[PreviousCert] != nil:
		return k.servingOnly(), nil
	case !usable(k[NextCert], k[NextKey], host, now):
		return k.servingOnly().Renew(host, now)
	case trusted:
		return Keyring{
			PreviousCert: k[corev1.TLSCertKey], corev1.TLSCertKey: k[NextCert], corev1.TLSPrivateKeyKey: k[NextKey], SteppedAt: stamp(now),
		}, nil
	default:
		return k, nil
	}
}

// Renew begins a rotation now, unless one is under way.
func (k Keyring) Renew(host string, now time.Time) (Keyring, error) {
	if k.rotating() {
		return k, nil
	}
	certPEM, keyPEM, err := issue(host, now)
	renewed := maps.Clone(k)
	renewed[NextCert], renewed[NextKey], renewed[SteppedAt] = certPEM, keyPEM, stamp(now)
	return renewed, err
}

func (k Keyring) servingOnly() Keyring {
	return Keyring{corev1.TLSCertKey: k[corev1.TLSCertKey], corev1.TLSPrivateKeyKey: k[corev1.TLSPrivateKeyKey]}
}

func stamp(now time.Time) []byte { return []byte(now.UTC().Format(time.RFC3339Nano)) }

// issue makes a self-signed certificate. Every webhook of the configuration carries a copy of the bundle,
// so it is one small ECDSA certificate and not the RSA chain that client-go would make.
func issue(host string, now time.Time) (certPEM, keyPEM []byte, err error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, nil, err
	}
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: "taintkeeper"},
		NotBefore:   now.Add(-clockSkew),
		NotAfter:    now.Add(Lifetime),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	if ip := net.ParseIP(host); ip != nil {
		template.IPAddresses = []net.IP{ip}
	} else {
		template.DNSNames = []string{host}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, nil, err
	}
	certPEM, certErr := cert.EncodeCertificates(&x509.Certificate{Raw: der})
	keyPEM, keyErr := keyutil.MarshalPrivateKeyToPEM(key)
	return certPEM, keyPEM, errors.Join(certErr, keyErr)
}
