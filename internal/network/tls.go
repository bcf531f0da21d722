package network

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"goredis/ae"
)

const (
	handshakeTimeout = 10 * time.Second
	// farewell is how long a stopping server lets its last replies take.
	farewell = time.Second
	// pumpSize is the most that one TLS record holds.
	pumpSize = 16 << 10
)

// TLS is how to greet TLS clients.
type TLS struct {
	Config *tls.Config
	// NamesUser makes a client certificate's common name the client's ACL user.
	NamesUser bool
}

// adoptTLS serves a TLS connection on goroutines of its own. The loop can only
// watch descriptors, so it gets one end of a socket pair, with plain text in it.
func (n *Network) adoptTLS(raw net.Conn) error {
	if n.handshakes.Add(1) > n.maxClients.Load() {
		n.handshakes.Add(-1)
		return errors.Join(errors.New("too many TLS handshakes are under way"), raw.Close())
	}
	n.keepAlive(raw)
	n.accepting.Go(func() {
		if err := n.serveTLS(raw); err != nil {
			n.log.Verbosef("Error accepting a TLS client from %s: %v", raw.RemoteAddr(), err)
		}
	})
	return nil
}

func (n *Network) serveTLS(raw net.Conn) error {
	settings := n.TLS.Load()
	outer := tls.Server(raw, settings.Config)
	defer outer.Close()
	ctx, cancel := context.WithTimeout(n.lifetime, handshakeTimeout)
	err := outer.HandshakeContext(ctx)
	cancel()
	if n.handshakes.Add(-1); err != nil {
		return err
	}

	c := n.newConnection(raw.RemoteAddr(), raw.LocalAddr())
	if chains := outer.ConnectionState().VerifiedChains; settings.NamesUser && len(chains) > 0 {
		c.client.CertifiedName = chains[0][0].Subject.CommonName
	}
	// A peer that has stopped reading would otherwise hold the pump for ever.
	c.abort = func() { _ = raw.SetDeadline(time.Now()) }
	defer context.AfterFunc(n.lifetime, func() { _ = raw.SetDeadline(time.Now().Add(farewell)) })()

	fd, loopsEnd, err := ae.SocketPair()
	if err != nil {
		return err
	}
	_ = unix.SetNonblock(fd, true) // a new socket allows it; the runtime's poller then does the waiting
	inner := os.NewFile(uintptr(fd), "tls")
	defer inner.Close()
	if err := c.loop.Enroll(loopsEnd, c); err != nil {
		return err
	}
	n.accepting.Go(func() {
		_ = pump(inner, outer)
		// However it ended, the loop sees the end of input, and closes its end after the last reply.
		if socket, err := inner.SyscallConn(); err == nil {
			_ = socket.Control(func(fd uintptr) { _ = unix.Shutdown(int(fd), unix.SHUT_WR) })
		}
	})
	if pump(outer, inner) != nil {
		return raw.Close() // or TLS would wait to send its closing alert
	}
	return nil
}

func pump(to io.Writer, from io.Reader) error {
	// The wrappers hide the methods with which a file would bring a larger buffer of its own.
	_, err := io.CopyBuffer(struct{ io.Writer }{to}, struct{ io.Reader }{from}, make([]byte, pumpSize))
	return err
}
