// Package goredis runs a Redis-compatible server inside a Go program, for tests
// and for tools that want one of their own. Several can run in one process.
package goredis

import (
	"cmp"
	"io"

	"goredis/internal/config"
	"goredis/internal/server"
)

// Options say how to start a server. With the zero Options it listens on a free
// loopback port, writes no files and logs nothing.
type Options struct {
	// Settings are named and written as in redis.conf: "maxmemory": "100mb".
	Settings map[string]string
	// Log receives the server's log.
	Log io.Writer
}

// Server is a running server.
type Server struct {
	server *server.Server
	addr   string
}

// Start returns a server that is accepting connections.
func Start(options Options) (*Server, error) {
	s, err := server.Start(server.Options{
		Configure: func(settings *config.Registry) error { return settings.LoadMap(options.Settings) },
		Log:       cmp.Or(options.Log, io.Discard),
		Embedded:  true,
	})
	if err != nil {
		return nil, err
	}
	return &Server{s, s.Addrs()[0].String()}, nil
}

// Addr returns the host and port that the server started on.
func (s *Server) Addr() string { return s.addr }

// Close stops the server as SHUTDOWN does, and releases its memory.
func (s *Server) Close() error { return s.server.Close() }
