// Package testkit starts servers and clients for tests, and stops them when the test ends.
// Settings are given as alternating names and values, such as "maxmemory", "10mb".
package testkit

import (
	"slices"
	"sync"
	"testing"

	"goredis"
	"goredis/internal/testkit/process"
	"goredis/zmalloc"
)

// Server is a running server: goredis or a peer, in this process or another.
type Server struct {
	Addr string
	Dir  string // where its files go
	// Process is nil for a server in this process.
	Process *process.Server

	t    testing.TB
	stop func() error
}

// Start starts goredis in this process. It writes no files unless a setting asks for them.
func Start(t testing.TB, settings ...string) *Server {
	t.Helper()
	options := goredis.Options{Settings: byName(t, settings)}
	server, err := goredis.Start(options)
	Must(t, err)
	s := &Server{Addr: server.Addr(), Dir: options.Settings["dir"], t: t, stop: server.Close}
	t.Cleanup(s.Stop)
	return s
}

// byName returns the settings as a map, with a temporary "dir" unless they have one.
func byName(t testing.TB, settings []string) map[string]string {
	named := map[string]string{"dir": t.TempDir()}
	for pair := range slices.Chunk(settings, 2) {
		named[pair[0]] = pair[1]
	}
	return named
}

var build = sync.OnceValues(func() (string, error) {
	if zmalloc.Checked {
		return process.Build("checkmem")
	}
	return process.Build()
})

// Binary returns the path of the goredis program, built with checked memory if the test is.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	Must(t, err)
	return path
}

// Program returns the path of a program of a tool in scripts/tools.txt. It is for
// tests under the interop tag, and fails the test if the tool is not installed.
func Program(t testing.TB, tool, name string) string {
	t.Helper()
	path, err := process.Find(tool, name)
	Must(t, err)
	return path
}

// StartBinary starts the goredis program, with its own defaults.
func StartBinary(t testing.TB, settings ...string) *Server {
	t.Helper()
	return StartProgram(t, Binary(t), settings...)
}

// StartRedis starts real Redis. See [Program].
func StartRedis(t testing.TB, settings ...string) *Server {
	t.Helper()
	return StartProgram(t, Program(t, "redis", "redis-server"), settings...)
}

// StartValkey starts real Valkey. See [Program].
func StartValkey(t testing.TB, settings ...string) *Server {
	t.Helper()
	return StartProgram(t, Program(t, "valkey", "valkey-server"), settings...)
}

// StartProgram starts a server program on loopback. To restart one, pass the
// old server's "dir", and its "port" if clients have to find it again.
func StartProgram(t testing.TB, path string, settings ...string) *Server {
	t.Helper()
	given := byName(t, settings)
	s := &Server{Dir: given["dir"], t: t}
	command := append([]string{path}, process.Flags(settings...)...)
	var err error
	if port := given["port"]; port != "" {
		s.Process, err = process.StartOn(port, s.Dir, command...)
	} else {
		s.Process, err = process.Start(s.Dir, command...)
	}
	Must(t, err)
	s.Addr, s.stop = s.Process.Addr, s.Process.Stop
	t.Cleanup(func() {
		s.Stop()
		if t.Failed() {
			t.Logf("%s printed:\n%s", path, s.Process.Log())
		}
	})
	return s
}

// Stop stops the server ahead of the test's end. An unclean stop, or leaked memory, fails the test.
func (s *Server) Stop() {
	s.t.Helper()
	if s.stop != nil {
		if err := s.stop(); err != nil {
			s.t.Error(err)
		}
		s.stop = nil
	}
}

// Kill ends a server program as a crash would.
func (s *Server) Kill() {
	s.Process.Kill()
	s.stop = nil
}
