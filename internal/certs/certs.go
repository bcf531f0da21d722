// Package certs turns the tls-* settings into configurations for crypto/tls.
package certs

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"goredis/internal/config"
)

// Settings are the values of the tls-* settings, but for tls-port.
type Settings struct {
	// Replication says that a replica reaches its master by TLS.
	Replication bool

	server, client keyPair
	caFile, caDir  string
	protocols      string
	authClients    string
	userField      string
	sessionCaching bool
}

type keyPair struct{ cert, key string }

// Declare registers the settings. reload is called whenever one is set, even to
// the same value: that is how a renewed certificate is put to use.
func (s *Settings) Declare(r *config.Registry, reload func() error) {
	*s = Settings{authClients: "yes", userField: "off", sessionCaching: true}
	for _, setting := range []*config.Setting{
		r.String("tls-cert-file", &s.server.cert),
		r.String("tls-key-file", &s.server.key),
		r.String("tls-client-cert-file", &s.client.cert),
		r.String("tls-client-key-file", &s.client.key),
		r.String("tls-ca-cert-file", &s.caFile),
		r.String("tls-ca-cert-dir", &s.caDir),
		r.String("tls-protocols", &s.protocols),
		r.Enum("tls-auth-clients", &s.authClients, "no", "yes", "optional"),
		r.Enum("tls-auth-clients-user", &s.userField, "CN", "off"),
		r.Bool("tls-session-caching", &s.sessionCaching),
		r.Bool("tls-replication", &s.Replication),
	} {
		setting.OnEverySet(reload)
	}
}

// NamesUser reports whether a client certificate's common name is its ACL user.
func (s *Settings) NamesUser() bool { return s.userField == "CN" }

// Load reads the files, and returns the configurations for accepting clients and
// for dialling other servers. resolve makes a path absolute.
func (s *Settings) Load(resolve func(path string) string) (server, client *tls.Config, err error) {
	lowest, highest, err := parseProtocols(s.protocols)
	if err != nil {
		return nil, nil, err
	}
	own, err := s.server.load("tls-cert-file and tls-key-file", resolve)
	if err != nil {
		return nil, nil, err
	}
	asClient, err := cmp.Or(s.client, s.server).load("tls-client-cert-file and tls-client-key-file", resolve)
	if err != nil {
		return nil, nil, err
	}
	if s.caFile == "" && s.caDir == "" && (s.authClients != "no" || s.Replication) {
		return nil, nil, errors.New("tls-ca-cert-file or tls-ca-cert-dir must be set for tls-auth-clients or tls-replication")
	}
	authorities, err := loadAuthorities(resolve(s.caFile), resolve(s.caDir))
	if err != nil {
		return nil, nil, err
	}
	server = &tls.Config{
		MinVersion: lowest, MaxVersion: highest, Certificates: []tls.Certificate{own},
		ClientCAs: authorities, SessionTicketsDisabled: !s.sessionCaching,
		ClientAuth: map[string]tls.ClientAuthType{
			"no": tls.NoClientCert, "yes": tls.RequireAndVerifyClientCert, "optional": tls.VerifyClientCertIfGiven,
		}[s.authClients],
	}
	client = &tls.Config{
		MinVersion: lowest, MaxVersion: highest, Certificates: []tls.Certificate{asClient},
		// As in Redis, the chain is verified but not the host's name: masters are named by changing addresses.
		InsecureSkipVerify: true,
		VerifyConnection:   func(state tls.ConnectionState) error { return verifyChain(state.PeerCertificates, authorities) },
	}
	return server, client, nil
}

func (p keyPair) load(settings string, resolve func(string) string) (tls.Certificate, error) {
	if p.cert == "" || p.key == "" {
		return tls.Certificate{}, errors.New(settings + " must both be set")
	}
	pair, err := tls.LoadX509KeyPair(resolve(p.cert), resolve(p.key))
	if err != nil {
		return pair, fmt.Errorf("%s: %w", settings, err)
	}
	return pair, nil
}

// loadAuthorities never returns a nil pool, which would stand for the system's.
func loadAuthorities(file, dir string) (*x509.CertPool, error) {
	pool := x509.NewCertPool()
	add := func(path string) bool {
		text, err := os.ReadFile(path)
		return err == nil && pool.AppendCertsFromPEM(text)
	}
	if file != "" && !add(file) {
		return nil, fmt.Errorf("tls-ca-cert-file: no certificate can be read from %s", file)
	}
	if dir != "" {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, fmt.Errorf("tls-ca-cert-dir: %w", err)
		}
		for _, entry := range entries {
			// As for OpenSSL, a file is trusted only under a name that "openssl rehash" gives.
			if hashed, _ := filepath.Match(strings.Repeat("[0-9a-f]", 8)+".[0-9]*", entry.Name()); hashed {
				add(filepath.Join(dir, entry.Name()))
			}
		}
	}
	return pool, nil
}

func verifyChain(chain []*x509.Certificate, authorities *x509.CertPool) error {
	options := x509.VerifyOptions{Roots: authorities, Intermediates: x509.NewCertPool()}
	for _, cert := range chain[1:] {
		options.Intermediates.AddCert(cert)
	}
	_, err := chain[0].Verify(options)
	return err
}

// parseProtocols returns the range of versions that tls-protocols names.
func parseProtocols(names string) (lowest, highest uint16, err error) {
	var versions []uint16
	for name := range strings.FieldsSeq(strings.ToLower(cmp.Or(strings.TrimSpace(names), "TLSv1.2 TLSv1.3"))) {
		version, known := map[string]uint16{
			"tlsv1": tls.VersionTLS10, "tlsv1.1": tls.VersionTLS11, "tlsv1.2": tls.VersionTLS12, "tlsv1.3": tls.VersionTLS13,
		}[name]
		if !known {
			return 0, 0, errors.New("tls-protocols: use a combination of TLSv1, TLSv1.1, TLSv1.2 and TLSv1.3")
		}
		versions = append(versions, version)
	}
	return slices.Min(versions), slices.Max(versions), nil
}
