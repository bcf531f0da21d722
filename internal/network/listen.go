package network

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"goredis/internal/config"
)

func (n *Network) declareAddresses(r *config.Registry) {
	o := &n.Options
	r.Int("port", &o.Port, 0, 65535).OnChange(func() error {
		if err := n.MoveListeners(); err != nil {
			return fmt.Errorf("Unable to listen on this port: %w", err)
		}
		return nil
	})
	r.Int("tcp-backlog", &o.Backlog, 0, math.MaxInt32).Immutable()
	r.Custom("bind", func() string { return strings.Join(o.Bind, " ") }, func(words []string) error {
		o.Bind = strings.Fields(strings.Join(words, " "))
		return nil
	}).OnChange(n.MoveListeners)
	r.String("unixsocket", &o.UnixSocket).Immutable()
	r.Text("unixsocketperm", func() string { return strconv.FormatUint(uint64(o.UnixSocketPerm), 8) }, func(text string) error {
		mode, err := strconv.ParseUint(text, 8, 9)
		if err != nil {
			return errors.New("argument must be an octal number from 0 to 777")
		}
		o.UnixSocketPerm = uint32(mode)
		return nil
	}).Immutable()
}

// Listen opens the sockets that the options name. Connections wait until Start.
func (n *Network) Listen() error {
	o := &n.Options
	if o.Port != 0 || o.AnyPort {
		if err := n.plain.open(o.Bind, o.Port, o.Backlog); err != nil {
			return err
		}
		o.Port = n.plain.number
	}
	if o.TLSPort != 0 {
		if err := n.secure.open(o.Bind, o.TLSPort, o.Backlog); err != nil {
			return err
		}
	}
	if o.UnixSocket != "" {
		if err := n.listenUnix(); err != nil {
			return fmt.Errorf("cannot listen on %s: %w", o.UnixSocket, cause(err))
		}
	}
	return n.fitMaxClients()
}

// Addrs returns the addresses that are listened on: plain TCP first, then TLS, then the Unix socket.
func (n *Network) Addrs() (addrs []net.Addr) {
	n.listening.Lock()
	defer n.listening.Unlock()
	for _, listener := range slices.Concat(n.plain.listeners, n.secure.listeners, []net.Listener{n.unix}) {
		if listener != nil {
			addrs = append(addrs, listener.Addr())
		}
	}
	return addrs
}

func (n *Network) closeListeners() []error {
	n.listening.Lock()
	defer n.listening.Unlock()
	errs := []error{n.plain.close(), n.secure.close()}
	if n.unix != nil {
		errs = append(errs, n.unix.Close())
	}
	return errs
}

// ListenTCP listens on one port at each of the addresses of a bind setting, and
// returns the port, which it chooses if given 0.
func ListenTCP(bind []string, port int) ([]net.Listener, int, error) {
	var listeners []net.Listener
	for _, address := range bind {
		host, optional := strings.CutPrefix(address, "-")
		network := "tcp4"
		if strings.Contains(host, ":") {
			network = "tcp6"
		}
		if host == "*" || host == "::*" {
			host = ""
		}
		listener, err := net.Listen(network, net.JoinHostPort(host, strconv.Itoa(port)))
		switch {
		case err == nil:
			listeners, port = append(listeners, listener), listener.Addr().(*net.TCPAddr).Port
		case !optional || errors.Is(err, syscall.EADDRINUSE):
			for _, opened := range listeners {
				_ = opened.Close() // the first error is the one to report
			}
			return nil, 0, fmt.Errorf("cannot listen on %s port %d: %w", strings.TrimPrefix(address, "-"), port, cause(err))
		}
	}
	return listeners, port, nil
}

// cause strips the wrapping that repeats the address.
func cause(err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	}
	return err
}

func (n *Network) listenUnix() error {
	path := n.Options.UnixSocket
	// A socket that nobody answers on was left by a server that died. Anything else at the path stays.
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSocket != 0 {
		if conn, err := net.Dial("unix", path); err == nil {
			_ = conn.Close()
		} else if errors.Is(err, syscall.ECONNREFUSED) {
			_ = os.Remove(path) // if it stays, Listen says so
		}
	}
	listener, err := net.Listen("unix", path)
	if err != nil {
		return err
	}
	n.unix = listener
	if n.Options.UnixSocketPerm == 0 {
		return nil
	}
	return os.Chmod(path, fs.FileMode(n.Options.UnixSocketPerm))
}
