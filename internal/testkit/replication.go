package testkit

import (
	"io"
	"net"
	"sync"
	"sync/atomic"
	"testing"
)

// Port returns the port of a host and port.
func Port(addr string) string {
	_, port, _ := net.SplitHostPort(addr) // a bad address gives none, which no test gets past
	return port
}

// Follow makes the server a replica of the one at a loopback address, and waits until the link is up.
func (c *Client) Follow(addr string) {
	c.t.Helper()
	c.Do("REPLICAOF", "127.0.0.1", Port(addr))
	c.AwaitInfo("master_link_status", "up")
}

// AwaitInfo waits until a field of INFO has a value.
func (c *Client) AwaitInfo(field, want string) {
	c.t.Helper()
	Eventually(c.t, field+" is "+want, func() bool { return c.Do("INFO").Field(field) == want })
}

// CatchUp waits until a replica has all that its master has written.
func (c *Client) CatchUp(master *Client) {
	c.t.Helper()
	Eventually(c.t, "the replica has caught up", func() bool {
		ours, theirs := c.Do("INFO", "replication"), master.Do("INFO", "replication")
		if fault := ours.Field("master_link_stopped"); fault != "" {
			c.t.Fatal("replication has stopped: ", fault)
		}
		same := func(field string) bool { return ours.Field(field) == theirs.Field(field) }
		return ours.Field("master_link_status") == "up" && same("master_replid") && same("master_repl_offset")
	})
}

// A Relay passes connections on to a server, and can fail as a network does.
type Relay struct {
	Addr string

	budget  atomic.Int64
	stalled sync.RWMutex
	mutex   sync.Mutex
	conns   []net.Conn
}

// NewRelay starts a relay to the server at target.
func NewRelay(t testing.TB, target string) *Relay {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	r := &Relay{Addr: listener.Addr().String()}
	t.Cleanup(func() {
		listener.Close()
		r.Cut()
	})
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			go r.relay(near, target)
		}
	}()
	return r
}

func (r *Relay) relay(near net.Conn, target string) {
	defer near.Close()
	far, err := net.Dial("tcp", target)
	if err != nil {
		return
	}
	defer far.Close()
	r.mutex.Lock()
	r.conns = append(r.conns, near, far)
	r.mutex.Unlock()
	go func() {
		_, _ = io.Copy(far, near) // however it ends
		far.Close()
	}()
	for buffer := make([]byte, 16<<10); err == nil; {
		var n int
		n, err = far.Read(buffer)
		r.stalled.RLock()
		if left := r.budget.Load(); left > 0 && r.budget.CompareAndSwap(left, max(left-int64(n), 0)) && left <= int64(n) {
			n, err = int(left), io.EOF
		}
		r.stalled.RUnlock()
		_, _ = near.Write(buffer[:n]) // if near has gone, the copy above closes far
	}
}

// Cut closes the present connections.
func (r *Relay) Cut() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, conn := range r.conns {
		conn.Close()
	}
	r.conns = nil
}

// CutAfter closes the connection that carries the nth byte from now that the server sends. 0 calls that off.
func (r *Relay) CutAfter(n int) { r.budget.Store(int64(n)) }

// Stall passes on nothing from the server, until the result is called.
func (r *Relay) Stall() (resume func()) {
	r.stalled.Lock()
	return sync.OnceFunc(r.stalled.Unlock)
}
