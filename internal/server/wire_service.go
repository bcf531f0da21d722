package server

import (
	"errors"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/coreos/go-systemd/v22/daemon"

	"goredis/internal/commands/admin"
	"goredis/internal/config"
	"goredis/internal/info"
)

// ErrDaemonize is the result of [Start] when the settings ask for a daemon, and
// the process is not yet one. Nothing has been opened or written.
var ErrDaemonize = errors.New("daemonize: only the goredis program can become a daemon")

// service is how the server stands towards whatever started it.
type service struct {
	detached bool
	onReady  func()

	daemonize  bool
	supervised string
	pidFile    string
	onSignal   map[os.Signal]*admin.ShutdownOptions
}

func (s *Server) wireService() {
	v := &s.service
	v.supervised = "no"
	s.settings.Bool("daemonize", &v.daemonize).Immutable()
	s.settings.Enum("supervised", &v.supervised, "systemd", "auto", "no").Immutable()
	s.settings.String("pidfile", &v.pidFile).Immutable()
	s.settings.Directive("rename-command", s.renameCommand)
	v.onSignal = map[os.Signal]*admin.ShutdownOptions{
		syscall.SIGINT:  declareShutdownOptions(s.settings, "shutdown-on-sigint"),
		syscall.SIGTERM: declareShutdownOptions(s.settings, "shutdown-on-sigterm"),
	}
	s.onConfigured = slices.Insert(s.onConfigured, 0, func() error {
		if v.daemonize && !v.detached && !v.underSystemd() {
			return ErrDaemonize
		}
		return nil
	})
	s.info.Add("Server", s.writeServiceInfo)
}

func (v *service) underSystemd() bool {
	return v.supervised != "no" && os.Getenv("NOTIFY_SOCKET") != ""
}

// tellSystemd does nothing unless the server is supervised.
func (s *Server) tellSystemd(state string) {
	if s.service.underSystemd() {
		if _, err := daemon.SdNotify(false, state); err != nil {
			s.log.Warningf("Cannot notify systemd: %v", err)
		}
	}
}

// ready says that the data is loaded.
func (s *Server) ready() {
	s.tellSystemd(daemon.SdNotifyReady)
	if s.service.onReady != nil {
		s.service.onReady()
	}
}

// writePidFile follows the opening of the sockets, so that a second server leaves the first one's file alone.
// As in Redis, failing is no reason to stop: the stock settings name a file that only root can write.
func (s *Server) writePidFile() error {
	path := s.resolve(s.service.pidFile)
	if path == "" {
		return nil
	}
	if err := os.WriteFile(path, []byte(strconv.Itoa(os.Getpid())+"\n"), 0o644); err != nil {
		s.log.Warningf("Failed to write PID file: %v", err)
		return nil
	}
	s.onStopped = slices.Insert(s.onStopped, 0, func() error {
		_ = os.Remove(path) // an init script may have been quicker
		return nil
	})
	return nil
}

func (s *Server) renameCommand(words []string) error {
	switch table := s.dispatcher.Table; {
	case len(words) != 2:
		return errors.New("wrong number of arguments")
	case table.Named(words[0]) == nil || strings.Contains(words[0], "|"):
		return errors.New("No such command in rename-command")
	case !table.Rename(words[0], words[1]):
		return errors.New("Target command name already exists")
	}
	return nil
}

func declareShutdownOptions(r *config.Registry, name string) *admin.ShutdownOptions {
	options, text := new(admin.ShutdownOptions), "default"
	r.Custom(name, func() string { return text }, func(words []string) error {
		var o admin.ShutdownOptions
		flags := map[string]*bool{"default": new(bool), "save": &o.Save, "nosave": &o.NoSave, "now": &o.Now, "force": &o.Force}
		for _, word := range words {
			flag := flags[strings.ToLower(word)]
			if flag == nil {
				return errors.New("argument(s) must be one of the following: default, save, nosave, now, force")
			}
			*flag = true
		}
		if o.Save && o.NoSave {
			return errors.New("shutdown options SAVE and NOSAVE can't be used simultaneously")
		}
		*options, text = o, strings.ToLower(strings.Join(words, " "))
		return nil
	})
	return options
}

// Signal shuts the server down as the settings say for SIGINT or SIGTERM. As in
// Redis, a server that cannot save logs why and goes on.
func (s *Server) Signal(signal os.Signal) {
	s.loop.Post(func() {
		s.log.Warningf("Shutting down on a signal: %v", signal)
		options := *s.service.onSignal[signal]
		if s.mustAwaitScript(options) {
			s.log.Warningf("Waiting for a busy script that has written. SHUTDOWN NOSAVE stops the server now.")
		}
		s.stopAfterScript(options)
	})
}

func (s *Server) stopAfterScript(options admin.ShutdownOptions) {
	const retry = 10 * time.Millisecond
	if s.mustAwaitScript(options) {
		s.loop.NewTimer(func() { s.stopAfterScript(options) }).Reset(retry)
	} else {
		s.stopper.Begin(options, func() {})
	}
}

func (s *Server) writeServiceInfo(w *info.Writer) {
	supervisor := "no"
	if s.service.underSystemd() {
		supervisor = "systemd"
	}
	executable, _ := os.Executable() // the field is empty if the system will not say
	w.Field("process_supervised", supervisor)
	w.Field("executable", executable)
	w.Field("config_file", s.settings.File())

	var binds [3]string
	o := &s.network.Options
	for _, addr := range s.Addrs() {
		switch tcp, isTCP := addr.(*net.TCPAddr); {
		case !isTCP:
			binds[1] += ",bind=" + addr.String()
		case tcp.Port == o.Port:
			binds[0] += ",bind=" + tcp.IP.String()
		default:
			binds[2] += ",bind=" + tcp.IP.String()
		}
	}
	for i, kind := range []struct{ name, port string }{{"tcp", ",port=" + strconv.Itoa(o.Port)}, {"unix", ""}, {"tls", ",port=" + strconv.Itoa(o.TLSPort)}} {
		if binds[i] != "" {
			w.Field("listener"+strconv.Itoa(i), "name="+kind.name+binds[i]+kind.port)
		}
	}
}
