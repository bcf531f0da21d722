package testkit

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"goredis/internal/testkit/process"
)

// Certificate is a certificate made for one test, valid for loopback.
type Certificate struct {
	tls.Certificate
	CertFile, KeyFile string
}

// NewCertificate makes a certificate with a common name. Without an issuer, it is an authority.
func NewCertificate(t testing.TB, name string, issuer *Certificate) *Certificate {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	Must(t, err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour), BasicConstraintsValid: true, IsCA: issuer == nil,
	}
	signer := tls.Certificate{Leaf: template, PrivateKey: key}
	if issuer != nil {
		signer = issuer.Certificate
	}
	certBytes, err := x509.CreateCertificate(rand.Reader, template, signer.Leaf, key.Public(), signer.PrivateKey)
	Must(t, err)
	keyBytes, err := x509.MarshalPKCS8PrivateKey(key)
	Must(t, err)

	dir := t.TempDir()
	c := &Certificate{CertFile: filepath.Join(dir, "cert.pem"), KeyFile: filepath.Join(dir, "key.pem")}
	Must(t, os.WriteFile(c.CertFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certBytes}), 0o600))
	Must(t, os.WriteFile(c.KeyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyBytes}), 0o600))
	c.Certificate, err = tls.LoadX509KeyPair(c.CertFile, c.KeyFile)
	Must(t, err)
	return c
}

// TLSSettings returns a free port, and the settings that serve TLS on it with a
// certificate from the authority, whose clients they trust.
func TLSSettings(t testing.TB, authority *Certificate) (port string, settings []string) {
	t.Helper()
	port, own := FreePort(t), NewCertificate(t, "server", authority)
	return port, []string{"tls-port", port, "tls-cert-file", own.CertFile, "tls-key-file", own.KeyFile, "tls-ca-cert-file", authority.CertFile}
}

// FreePort returns a loopback port that was free a moment ago.
func FreePort(t testing.TB) string {
	t.Helper()
	port, err := process.FreePort()
	Must(t, err)
	return port
}
