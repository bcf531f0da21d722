// Package server wires the subsystems together, and starts and stops them.
// It has no command logic. Each wire function builds one subsystem, declares its
// settings, and registers its commands, INFO fields and hooks.
package server

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"sync"

	"github.com/coreos/go-systemd/v22/daemon"

	"goredis/ae"
	"goredis/dict"
	"goredis/internal/acl"
	"goredis/internal/blocking"
	"goredis/internal/client"
	"goredis/internal/commands/admin"
	"goredis/internal/commands/connection"
	"goredis/internal/commands/transactions"
	"goredis/internal/config"
	"goredis/internal/defrag"
	"goredis/internal/disk"
	"goredis/internal/dispatch"
	"goredis/internal/effects"
	"goredis/internal/evict"
	"goredis/internal/info"
	"goredis/internal/keyspace"
	"goredis/internal/logging"
	"goredis/internal/memory"
	"goredis/internal/network"
	"goredis/internal/pause"
	"goredis/internal/persistence"
	"goredis/internal/pubsub"
	"goredis/internal/replication"
	"goredis/internal/upkeep"
	"goredis/internal/version"
	"goredis/object"
	"goredis/zmalloc"
)

// Options say how to start a server.
type Options struct {
	// Configure gives the settings their values.
	Configure func(settings *config.Registry) error
	Log       io.Writer
	// Embedded is for a server inside another program: by default it takes a free
	// port and writes no files, and it leaves the process alone.
	Embedded bool
	// Files, if not nil, stands in for the file system where data is kept.
	Files disk.FS
	// Detached says that the process is a daemon already. See [ErrDaemonize].
	Detached bool
	// OnReady, if not nil, is called once the data is loaded.
	OnReady func()
}

// Server is a running server.
type Server struct {
	embedded    bool
	dir         string // where files go
	dirSetting  *config.Setting
	files       disk.FS
	log         *logging.Logger
	settings    *config.Registry
	info        *info.Registry
	loop        *ae.Loop
	heap        *zmalloc.Heap
	store       *keyspace.Store
	clients     *client.Registry
	blocking    *blocking.Manager
	dispatcher  *dispatch.Dispatcher
	pauser      *pause.Pauser
	upkeep      *upkeep.Runner
	network     *network.Network
	persistence *persistence.Manager
	replication *replication.Manager
	debug       *admin.Debug
	stopper     *admin.Shutdown
	handshake   connection.Handshake
	watches     *transactions.Watches
	hub         *pubsub.Hub
	guard       *acl.Guard
	tls         transport
	service     service

	evictor      *evict.Evictor
	defragmenter *defrag.Defragmenter
	memory       *memory.Accountant
	expiryTimed  func(nanos int64) // is told how long each step of background expiry took

	// The steps of a server's life, each list in the order of wiring.
	onConfigured []func() error                      // before sockets are opened and the loop runs
	onListening  []func() error                      // the loop runs, so it must be posted to
	onShutdown   []func(admin.ShutdownOptions) error // on the loop; an error calls the shutdown off
	onClose      []func() error                      // in reverse, off the loop, while it still runs
	onStopped    []func() error                      // in reverse, after the loop has stopped

	halted    chan struct{}
	haltCause error
	closeOnce sync.Once
	closeErr  error
}

// Start returns a server that is accepting connections.
func Start(options Options) (*Server, error) {
	s := newServer(options)
	s.wire()
	if err := s.start(options); err != nil {
		_ = s.release() // the first error is the one to report
		return nil, err
	}
	return s, nil
}

func newServer(options Options) *Server {
	s := &Server{
		embedded: options.Embedded, files: cmp.Or[disk.FS](options.Files, disk.OS{}),
		log: logging.New(options.Log), settings: config.New(), info: info.New(),
		loop: ae.New(), heap: zmalloc.New(), clients: client.NewRegistry(), halted: make(chan struct{}),
	}
	s.service = service{detached: options.Detached, onReady: options.OnReady}
	s.store = keyspace.NewStore(object.NewEnv(dict.NewEnv(s.heap)), new(effects.Log))
	s.blocking = blocking.New(s.loop, s.store, s.clients)
	s.dispatcher = dispatch.New(s.loop, s.store, s.clients, s.blocking)
	s.pauser = pause.New(s.loop, s.store, s.dispatcher, s.clients, s.blocking)
	s.upkeep = upkeep.New(s.loop, s.dispatcher.BeginUpkeep)
	s.network = network.New(s.loop, s.dispatcher, s.clients, s.store, s.upkeep, s.log)
	return s
}

func (s *Server) start(options Options) error {
	if err := options.Configure(s.settings); err != nil {
		return err
	}
	s.dispatcher.BeginUpkeep()
	steps := slices.Concat(s.onConfigured, []func() error{s.network.Listen, s.announce, s.writePidFile, s.load, s.loop.Start, s.network.Start}, s.onListening)
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (s *Server) announce() error {
	if len(s.Addrs()) == 0 {
		return errors.New("nowhere to listen: set port or unixsocket")
	}
	s.log.Noticef("goredis %s, compatible with Redis %s", version.Goredis, version.Redis)
	return nil
}

// Addrs returns the addresses that the server listens on.
func (s *Server) Addrs() []net.Addr { return s.network.Addrs() }

// shutdown runs on the loop. Unless a subsystem objects, it ends all serving.
func (s *Server) shutdown(options admin.ShutdownOptions) error {
	if s.isHalted() {
		return nil
	}
	if s.mustAwaitScript(options) {
		return errors.New("a busy script is in the middle of its writes")
	}
	if s.dispatcher.HalfDone() {
		options.Save, options.NoSave = false, true
	}
	for _, prepare := range s.onShutdown {
		if err := prepare(options); err != nil {
			s.log.Warningf("Errors trying to shut down the server: %v", err)
			if !options.Force {
				return err
			}
		}
	}
	s.halt(nil)
	return nil
}

// mustAwaitScript reports whether a shutdown would save half of a script, or of the transaction around one.
func (s *Server) mustAwaitScript(options admin.ShutdownOptions) bool {
	return s.dispatcher.HalfDone() && !options.NoSave && !options.Force
}

// halt runs on the loop, and ends all serving. cause is nil for a clean stop.
func (s *Server) halt(cause error) {
	if !s.isHalted() {
		s.haltCause = cause
		s.tellSystemd(daemon.SdNotifyStopping)
		s.network.Halt()
		close(s.halted)
	}
}

func (s *Server) isHalted() bool {
	select {
	case <-s.halted:
		return true
	default:
		return false
	}
}

// Halted is closed when the server has stopped serving, as after SHUTDOWN. Close must follow.
func (s *Server) Halted() <-chan struct{} { return s.halted }

// Shutdown does what SHUTDOWN NOW does. If it fails, the server goes on.
func (s *Server) Shutdown() (err error) {
	if !s.isHalted() {
		s.loop.Do(func() { err = s.shutdown(admin.ShutdownOptions{}) })
	}
	return err
}

// Close shuts the server down, whatever fails, and releases all that it holds.
func (s *Server) Close() error {
	s.closeOnce.Do(func() {
		err := s.Shutdown()
		s.loop.Do(func() { s.halt(err) })
		s.closeErr = errors.Join(s.haltCause, s.release())
		s.log.Noticef("goredis has stopped")
	})
	return s.closeErr
}

func (s *Server) release() error {
	var errs []error
	for _, step := range slices.Backward(s.onClose) {
		errs = append(errs, step())
	}
	errs = append(errs, s.network.Close(), s.loop.Stop())
	s.dispatcher.Close()
	for _, step := range slices.Backward(s.onStopped) {
		errs = append(errs, step())
	}
	if zmalloc.Checked {
		errs = append(errs, s.checkMemory())
	}
	s.heap.Close()
	return errors.Join(errs...)
}

func (s *Server) checkMemory() error {
	if err := s.store.Validate(); err != nil {
		return err
	}
	if s.store.Free(); s.heap.Used() != 0 {
		return fmt.Errorf("%d bytes of the heap leaked", s.heap.Used())
	}
	return nil
}
