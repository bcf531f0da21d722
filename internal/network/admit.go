package network

import (
	"fmt"
	"math"
	"net"
	"syscall"
	"time"

	"goredis/internal/client"
	"goredis/internal/config"
	"goredis/internal/resp"
)

const (
	errTooManyClients = resp.Error("ERR max number of clients reached")

	// reservedDescriptors are kept from clients, for files, listeners and loops.
	reservedDescriptors = 32
	descriptorsPerLoop  = 4
	// A TLS client has its socket and a socket pair, and as many others may be shaking hands.
	descriptorsPerTLSClient = 4

	idleCheckPeriod = 500 * time.Millisecond
)

func (n *Network) declareAdmission(r *config.Registry) {
	o := &n.Options
	r.Int("maxclients", &o.MaxClients, 1, math.MaxUint32).OnChange(func() error {
		if room := n.roomForClients(); room < o.MaxClients {
			return fmt.Errorf("The operating system is not able to handle the specified number of clients, try with %d", room)
		}
		return n.shareLimits()
	})
	r.Int("timeout", &o.IdleSeconds, 0, math.MaxInt32)
	r.Int("tcp-keepalive", &o.KeepAliveSeconds, 0, math.MaxInt32).OnChange(n.shareLimits)
	n.loop.Every(idleCheckPeriod, n.closeIdle)
}

// roomForClients returns how many clients the descriptors allow. The Go runtime
// has already raised the process's limit as far as it may go.
func (n *Network) roomForClients() int {
	var limit syscall.Rlimit
	_ = syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) // it fails only for an unknown resource
	room := int(min(limit.Cur, math.MaxUint32)) - reservedDescriptors - descriptorsPerLoop*(n.Options.IOThreads-1)
	if n.Options.TLSPort != 0 {
		room /= descriptorsPerTLSClient
	}
	return max(room, 1)
}

// fitMaxClients lowers maxclients if need be, so that clients cannot use up the
// descriptors that saving needs.
func (n *Network) fitMaxClients() error {
	if room := n.roomForClients(); room < n.Options.MaxClients {
		n.log.Warningf("maxclients has been reduced from %d to %d: raise the limit on open files (ulimit -n) for more", n.Options.MaxClients, room)
		n.Options.MaxClients = room
	}
	return n.shareLimits()
}

// refusal returns the reason to turn a new client away, if there is one.
func (n *Network) refusal(c *client.Client) error {
	if n.clients.Len() >= n.Options.MaxClients {
		return errTooManyClients
	}
	for refuse := range n.Refusals.All() {
		if err := refuse(c); err != nil {
			return err
		}
	}
	return nil
}

// keepAlive has the system give a silent peer up after twice tcp-keepalive.
func (n *Network) keepAlive(conn net.Conn) {
	const probes = 3
	if tcp, ok := conn.(*net.TCPConn); ok {
		idle := time.Duration(n.keepAliveSeconds.Load()) * time.Second
		// A peer that is gone already makes this fail, and the first read finds that out.
		_ = tcp.SetKeepAliveConfig(net.KeepAliveConfig{Enable: idle > 0, Idle: idle, Interval: idle / probes, Count: probes})
	}
}

// idleness is a connection's traffic as last seen. Sampling it keeps the clock off the usual path.
type idleness struct {
	traffic    int64
	quietSince int64 // Unix milliseconds
}

// closeIdle enforces timeout, on the clients that are not waiting for the server.
func (n *Network) closeIdle() {
	if n.Options.IdleSeconds == 0 {
		return
	}
	now := n.loop.Clock.UnixMilli()
	for c := range n.connections {
		cl := &c.client
		traffic := cl.BytesIn + cl.BytesOut - int64(c.conn.Unsent())
		waiting := !cl.Runnable() || cl.Is(client.Blocked|client.Subscribed|client.Monitor|client.Replica|client.Master)
		if traffic != c.traffic || waiting || c.quietSince == 0 {
			c.idleness = idleness{traffic, now}
		} else if now-c.quietSince >= int64(n.Options.IdleSeconds)*1000 {
			n.log.Verbosef("Closing idle client %s", cl.Addr)
			cl.Kill()
		}
	}
}
