package tests

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"os"
	"strings"
	"testing"

	"goredis/internal/testkit"
	"goredis/internal/wire"
)

type tlsServer struct {
	*testkit.Server
	authority *testkit.Certificate
	addr      string
	t         *testing.T
}

func startTLS(t *testing.T, more ...string) tlsServer {
	authority := testkit.NewCertificate(t, "authority", nil)
	port, settings := testkit.TLSSettings(t, authority)
	return tlsServer{testkit.Start(t, append(settings, more...)...), authority, "127.0.0.1:" + port, t}
}

// dial connects and gets a reply, as in TLS 1.3 only that shows whether the server took the certificate.
func (s tlsServer) dial(own *testkit.Certificate, highest uint16) (*tls.Conn, error) {
	config := &tls.Config{RootCAs: x509.NewCertPool(), MaxVersion: highest}
	config.RootCAs.AddCert(s.authority.Leaf)
	if own != nil {
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &own.Certificate, nil }
	}
	conn, err := tls.Dial("tcp", s.addr, config)
	if err == nil {
		s.t.Cleanup(func() { conn.Close() })
		_, err = wire.Wrap(conn).Do("PING")
	}
	return conn, err
}

func (s tlsServer) client(name string) (*testkit.Client, *tls.Conn) {
	conn, err := s.dial(testkit.NewCertificate(s.t, name, s.authority), 0)
	testkit.Must(s.t, err)
	return testkit.NewClient(s.t, wire.Wrap(conn)), conn
}

func TestTLSCarriesLargeValuesAndTheLastReply(t *testing.T) {
	for _, threads := range []string{"1", "2"} {
		c, _ := startTLS(t, "io-threads", threads).client("anyone")
		value := strings.Repeat("0123456789", 400_000)
		c.Do("SET", "k", value)
		c.Send("GET", "k")
		c.Send("QUIT")
		if c.Receive().Text != value || c.Receive().Text != "OK" {
			t.Error("the replies were damaged")
		}
		if _, err := c.Conn.Receive(); !errors.Is(err, io.EOF) {
			t.Errorf("after QUIT: %v", err)
		}
	}
}

func TestTLSChecksClientCertificates(t *testing.T) {
	s := startTLS(t)
	admin := s.Client()
	trusted, foreign := testkit.NewCertificate(t, "a", s.authority), testkit.NewCertificate(t, "a", testkit.NewCertificate(t, "authority", nil))
	for mode, want := range map[string][3]bool{"yes": {true, false, false}, "optional": {true, true, false}, "no": {true, true, true}} {
		admin.Do("CONFIG", "SET", "tls-auth-clients", mode)
		for i, own := range []*testkit.Certificate{trusted, nil, foreign} {
			if _, err := s.dial(own, 0); (err == nil) != want[i] {
				t.Errorf("tls-auth-clients %s, client %d: %v", mode, i, err)
			}
		}
	}
	_, before := s.dial(trusted, tls.VersionTLS12)
	admin.Do("CONFIG", "SET", "tls-protocols", "TLSv1.3")
	if _, after := s.dial(trusted, tls.VersionTLS12); before != nil || after == nil {
		t.Errorf("TLS 1.2 before and after it was ruled out: %v, %v", before, after)
	}
}

func TestACertificateNamesItsUser(t *testing.T) {
	s := startTLS(t, "tls-auth-clients-user", "CN", "user", "ann on +@all")
	for name, want := range map[string]string{"ann": `"ann"`, "bob": `"default"`} {
		c, _ := s.client(name)
		c.Expect("ACL WHOAMI", want)
	}
	if got := s.Client().Info("acl_access_denied_tls_cert"); got != "1" {
		t.Errorf("%s certificates were counted as unknown", got)
	}
}

func TestACertificateIsRenewedInPlace(t *testing.T) {
	s := startTLS(t)
	old, _ := s.client("a")
	files := old.Do("CONFIG", "GET", "tls-cert-file", "tls-key-file").Strings()
	renewed := testkit.NewCertificate(t, "renewed", s.authority)

	testkit.Must(t, os.Rename(renewed.CertFile, files[1]))
	if old.Send("CONFIG", "SET", files[0], files[1]); !old.Receive().IsError() {
		t.Error("a certificate was taken without its key")
	}
	s.client("a")
	testkit.Must(t, os.Rename(renewed.KeyFile, files[3]))
	old.Do("CONFIG", "SET", files[0], files[1])
	if _, conn := s.client("a"); conn.ConnectionState().PeerCertificates[0].Subject.CommonName != "renewed" {
		t.Error("the old certificate is still served")
	}
	old.Expect("PING", "+PONG")
}

func TestStalledTLSClientsHoldNobodyUp(t *testing.T) {
	s := startTLS(t, "client-output-buffer-limit", "normal 16mb 0 0")
	silent, err := net.Dial("tcp", s.addr)
	testkit.Must(t, err)
	defer silent.Close()
	deaf, _ := s.client("deaf")
	c, _ := s.client("a")
	c.Do("SET", "k", strings.Repeat("x", 1<<20))
	testkit.Must(t, deaf.Conn.Send([]byte(strings.Repeat("GET k\r\n", 100))))
	testkit.Eventually(t, "the client that does not read is closed", func() bool {
		return c.Info("client_output_buffer_limit_disconnections") == "1"
	})
	s.Stop()
}

func TestAReplicaTrustsOnlyItsOwnAuthority(t *testing.T) {
	master := startTLS(t, "tls-auth-clients", "optional", "user", "mirror on >secret +psync +replconf +ping")
	master.Client().Do("SET", "k", "v")
	other := testkit.NewCertificate(t, "authority", nil)
	_, settings := testkit.TLSSettings(t, master.authority)
	server := testkit.StartBinary(t, append(settings, "tls-replication", "yes", "masteruser", "mirror", "masterauth", "secret",
		"tls-ca-cert-file", other.CertFile, "replicaof", "127.0.0.1 "+testkit.Port(master.addr))...)
	testkit.Eventually(t, "the master's certificate is refused", func() bool { return strings.Contains(server.Process.Log(), "unknown authority") })

	replica := server.Client()
	replica.Do("CONFIG", "SET", "tls-ca-cert-file", master.authority.CertFile)
	replica.AwaitInfo("master_link_status", "up")
	replica.Expect("GET k", `"v"`)
}
