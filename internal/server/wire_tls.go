package server

import (
	"crypto/tls"
	"fmt"

	"goredis/internal/certs"
	"goredis/internal/network"
)

// transport is the server's TLS.
type transport struct {
	certs.Settings
	client *tls.Config
}

// ClientConfig returns how to dial a master, or nil for plain TCP.
func (t *transport) ClientConfig() *tls.Config {
	if !t.Replication {
		return nil
	}
	return t.client
}

func (s *Server) wireTLS() {
	s.tls.Declare(s.settings, s.loadTLS)
	s.onConfigured = append(s.onConfigured, s.loadTLS)
	s.settings.Int("tls-port", &s.network.Options.TLSPort, 0, 65535).OnChange(func() error {
		if err := s.loadTLS(); err != nil {
			return err
		}
		return s.network.MoveListeners()
	})
}

// loadTLS reads the certificates, if anything needs them. Connections that are open keep the old ones.
func (s *Server) loadTLS() error {
	if s.network.Options.TLSPort == 0 && !s.tls.Replication {
		return nil
	}
	server, client, err := s.tls.Load(s.resolve)
	if err != nil {
		return fmt.Errorf("Unable to update TLS configuration: %w", err)
	}
	s.tls.client = client
	s.network.TLS.Store(&network.TLS{Config: server, NamesUser: s.tls.NamesUser()})
	return nil
}
