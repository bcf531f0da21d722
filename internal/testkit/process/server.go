// Package process finds, builds and runs servers as child processes, for tests
// and the benchmark. Any program that takes redis-server's flags will do.
package process

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"goredis/internal/wire"
)

const (
	startTimeout = 2 * time.Minute // long enough to load a benchmark's dump
	stopTimeout  = 30 * time.Second
)

// Server is a running child process.
type Server struct {
	*os.Process
	Addr string
	Port string

	log     string
	exited  chan struct{}
	exitErr error
}

// Flags turns alternating setting names and values into command-line arguments.
func Flags(settings ...string) []string {
	var args []string
	for pair := range slices.Chunk(settings, 2) {
		args = append(args, "--"+pair[0], pair[1])
	}
	return args
}

// FreePort returns a loopback port that was free a moment ago.
func FreePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), listener.Close()
}

// Start runs a command line in dir, adding flags that keep the server on a
// free loopback port and its files in dir. It returns once the server has
// loaded its data and answers.
func Start(dir string, command ...string) (*Server, error) {
	for attempt := 1; ; attempt++ {
		port, err := FreePort()
		if err != nil {
			return nil, err
		}
		s, err := StartOn(port, dir, command...)
		// Someone else can take the port before the server does.
		if err == nil || attempt == 3 || !strings.Contains(err.Error(), "already in use") {
			return s, err
		}
	}
}

// StartOn is [Start] on a given port, as for a restart.
func StartOn(port, dir string, command ...string) (*Server, error) {
	log, err := os.Create(filepath.Join(dir, "server.out"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := exec.Command(command[0], slices.Concat(command[1:], Flags("port", port, "bind", "127.0.0.1", "dir", dir))...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, log, log
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	s := &Server{Process: cmd.Process, Addr: "127.0.0.1:" + port, Port: port, log: log.Name(), exited: make(chan struct{})}
	go func() {
		s.exitErr = cmd.Wait()
		close(s.exited)
	}()
	for deadline := time.Now().Add(startTimeout); !s.answers(); {
		select {
		case <-s.exited:
			return nil, fmt.Errorf("the server exited while starting: %s\n%s", cmd.ProcessState, s.Log())
		case <-time.After(2 * time.Millisecond):
		}
		if time.Now().After(deadline) {
			s.Kill()
			return nil, fmt.Errorf("the server did not answer in %v\n%s", startTimeout, s.Log())
		}
	}
	return s, nil
}

func (s *Server) answers() bool {
	conn, err := wire.Dial(s.Addr)
	if err != nil {
		return false
	}
	defer conn.Close()
	// Another test's server may have taken the port; ours is then about to exit.
	info, err := conn.Do("INFO", "server")
	if pid := info.Field("process_id"); err != nil || pid != "" && pid != strconv.Itoa(s.Pid) {
		return false
	}
	reply, err := conn.Do("PING")
	return err == nil && !strings.HasPrefix(reply.Text, "LOADING")
}

// Log returns what the server has printed so far.
func (s *Server) Log() string {
	text, err := os.ReadFile(s.log)
	if err != nil {
		return err.Error()
	}
	return string(text)
}

// Kill ends the server at once, as a crash would, and waits until it is gone.
func (s *Server) Kill() {
	_ = s.Process.Kill() // It fails only if the server is gone already.
	<-s.exited
}

// Stop sends SIGTERM, and reports whether the server then exits cleanly.
func (s *Server) Stop() error {
	if err := s.Signal(syscall.SIGTERM); err != nil && !errors.Is(err, os.ErrProcessDone) {
		return err
	}
	return s.Wait()
}

// Wait waits for the server to exit, and reports a failing status. It kills one that takes too long.
func (s *Server) Wait() error {
	select {
	case <-s.exited:
	case <-time.After(stopTimeout):
		s.Kill()
	}
	if s.exitErr != nil {
		return fmt.Errorf("the server did not exit cleanly: %w\n%s", s.exitErr, s.Log())
	}
	return nil
}
