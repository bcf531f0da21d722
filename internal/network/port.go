package network

import (
	"errors"
	"net"
	"slices"
	"syscall"
)

// port is the listeners of one TCP port. It can move while the server runs.
type port struct {
	adopt     func(conn net.Conn) error
	number    int
	bind      []string
	listeners []net.Listener
}

// open listens at the addresses, on a port of the system's choice if number is 0.
func (p *port) open(bind []string, number, backlog int) (err error) {
	if p.listeners, p.number, err = ListenTCP(bind, number); err != nil {
		return err
	}
	p.bind = bind
	for _, listener := range p.listeners {
		// Go chooses a backlog itself. Listening again replaces it, and cannot fail where the first did not.
		if raw, err := listener.(*net.TCPListener).SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) { _ = syscall.Listen(int(fd), backlog) })
		}
	}
	return nil
}

func (p *port) close() error {
	var errs []error
	for _, listener := range p.listeners {
		errs = append(errs, listener.Close())
	}
	*p = port{adopt: p.adopt}
	return errors.Join(errs...)
}

func (n *Network) servePort(p *port) {
	for _, listener := range p.listeners {
		n.serve(listener, p.adopt)
	}
}

// MoveListeners makes the TCP listeners what the options now say, or leaves them as they were.
func (n *Network) MoveListeners() error {
	n.listening.Lock()
	defer n.listening.Unlock()
	o, plain, secure := &n.Options, n.plain, n.secure
	err := n.reopen(o.Bind, o.Port, o.TLSPort)
	if err == nil {
		return n.fitMaxClients()
	}
	if plain.bind == nil {
		plain.bind = secure.bind
	}
	return errors.Join(err, n.reopen(plain.bind, plain.number, secure.number))
}

// reopen closes first, since a new listener may overlap an old one. Port 0 stays closed.
func (n *Network) reopen(bind []string, plain, secure int) error {
	moving := map[*port]int{}
	for p, number := range map[*port]int{&n.plain: plain, &n.secure: secure} {
		if p.number != number || !slices.Equal(p.bind, bind) {
			moving[p] = number
			_ = p.close() // the socket is gone either way
		}
	}
	for p, number := range moving {
		if number != 0 {
			if err := p.open(bind, number, n.Options.Backlog); err != nil {
				return err
			}
			n.servePort(p)
		}
	}
	return nil
}
