package network

import (
	"errors"
	"net"
	"os"
	"syscall"
	"time"
)

const acceptRetry = 20 * time.Millisecond

// acceptor takes a listener's connections. gnet's own accepting ends the engine
// when descriptors run out. This keeps one in hand, and lends it to each new client
// for long enough to turn it away, so that none is left waiting in the backlog.
type acceptor struct {
	listener net.Listener
	adopt    func(conn net.Conn) error
	spare    *os.File
}

// serve passes a listener's connections to adopt, on a goroutine of its own, until the listener is closed.
func (n *Network) serve(listener net.Listener, adopt func(conn net.Conn) error) {
	n.accepting.Go(func() {
		a := acceptor{listener: listener, adopt: adopt}
		defer a.releaseSpare()
		var lastWarning time.Time
		for err := error(nil); !errors.Is(err, net.ErrClosed); err = a.acceptOne() {
			if err != nil && time.Since(lastWarning) > time.Second {
				lastWarning = time.Now()
				n.log.Warningf("Cannot accept a client: %v", cause(err))
			}
		}
	})
}

func (a *acceptor) acceptOne() error {
	conn, err := a.listener.Accept()
	switch {
	case a.spare != nil && (errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE)):
		a.releaseSpare()
		return err
	case errors.Is(err, net.ErrClosed):
		return err
	case err != nil:
		time.Sleep(acceptRetry)
		return err
	case a.spare == nil:
		if a.spare, err = os.Open(os.DevNull); err != nil {
			_, _ = conn.Write([]byte("-" + errTooManyClients + "\r\n")) // it is closed either way
			_ = conn.Close()
			return err
		}
	}
	return a.adopt(conn)
}

func (a *acceptor) releaseSpare() {
	if a.spare != nil {
		_ = a.spare.Close() // nothing was written
		a.spare = nil
	}
}
