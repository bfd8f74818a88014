package certificate_test

import (
	"crypto/x509"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/cert"

	"github.com/taintkeeper/taintkeeper/internal/certificate"
)

const host = "taintkeeper-webhook.taintkeeper-system.svc"

var start = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

func advance(g Gomega, k certificate.Keyring, now time.Time, trusted bool) certificate.Keyring {
	next, err := k.Advance(host, now, trusted)
	g.Expect(err).NotTo(HaveOccurred())
	return next
}

// handshake verifies what a replica with one keyring serves against the bundle of another.
func handshake(g Gomega, replica, apiServer certificate.Keyring, now time.Time) error {
	serving, err := replica.Serving()
	g.Expect(err).NotTo(HaveOccurred())
	roots, err := cert.NewPoolFromBytes(apiServer.Bundle())
	g.Expect(err).NotTo(HaveOccurred())
	_, err = serving.Leaf.Verify(x509.VerifyOptions{DNSName: host, Roots: roots, CurrentTime: now})
	return err
}

func TestRotationHoldsWhenEitherSideIsAStepBehind(t *testing.T) {
	g := NewWithT(t)
	first := advance(g, nil, start, false)
	before := first
	for step := range 6 {
		due := before.Due()
		g.Expect(advance(g, before, due.Add(-time.Second), true)).To(Equal(before), "step %d came early", step)
		after := advance(g, before, due, true)
		g.Expect(after).NotTo(Equal(before))
		g.Expect(handshake(g, before, after, due)).To(Succeed())
		g.Expect(handshake(g, after, before, due)).To(Succeed())
		if step == 2 {
			g.Expect(handshake(g, first, after, due)).NotTo(Succeed(), "the old certificate is still trusted")
		}
		before = after
	}
}

func TestNextCertificateIsNotServedUntilTrusted(t *testing.T) {
	g := NewWithT(t)
	staged, err := advance(g, nil, start, false).Renew(host, start)
	g.Expect(err).NotTo(HaveOccurred())
	later := start.Add(time.Hour)
	g.Expect(advance(g, staged, later, false)).To(Equal(staged))
	g.Expect(staged.Renew(host, later)).To(Equal(staged))
	g.Expect(advance(g, staged, later, true)).To(HaveKeyWithValue(corev1.TLSCertKey, staged[certificate.NextCert]))

	staged[certificate.NextKey] = []byte("damaged")
	g.Expect(advance(g, staged, later, true)).To(And(
		HaveKeyWithValue(corev1.TLSCertKey, staged[corev1.TLSCertKey]), Not(HaveKeyWithValue(certificate.NextCert, staged[certificate.NextCert]))))
}

func TestUnusableCertificateIsReplacedAtOnce(t *testing.T) {
	g := NewWithT(t)
	elsewhere, err := certificate.Keyring{}.Advance("127.0.0.1", start, false)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(elsewhere.Usable("127.0.0.1", start)).To(BeTrue())
	for name, k := range map[string]certificate.Keyring{
		"for another host": elsewhere,
		"expired":          advance(g, nil, start.Add(-2*certificate.Lifetime), false),
		"damaged":          {corev1.TLSCertKey: []byte("damaged")},
	} {
		fresh := advance(g, k, start, false)
		g.Expect(handshake(g, fresh, fresh, start)).To(Succeed(), name)
	}
}
