package load

import (
	"errors"
	"io"
	"math"
	"net"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"goredis/internal/wire"
)

// silenceLimit is how long a server may leave every client waiting.
const silenceLimit = 30 * time.Second

// Generator is a set of connections to one server.
type Generator struct {
	// Sleep makes the generator wait for replies in the kernel, as real clients
	// do. Otherwise it spins, which spares the server the cost of waking it.
	Sleep bool
	// Timed makes Run keep the round trip of each batch.
	Timed bool

	addr      string
	clients   []*client // senders first
	senders   int
	polls     []unix.PollFd
	buffer    []byte
	listening []Expect // what subscribers are still to get, at its longest
}

type client struct {
	scanner
	fd       int
	partial  []byte // the start of a line
	batches  []Batch
	sent     int // batches
	sentAt   time.Time
	unsent   []byte
	discards bool
}

// Result is what one Run did.
type Result struct {
	Operations int
	Elapsed    time.Duration
	Idle       time.Duration // how long a spinning generator had nothing to do
	RoundTrips []time.Duration
}

// Connect opens a connection to addr for each client of the script.
func Connect(addr string, script Script) (*Generator, error) {
	g := &Generator{addr: addr, senders: len(script), buffer: make([]byte, 256<<10)}
	for _, batches := range script {
		if err := g.add(&client{batches: batches}, func(*wire.Conn) error { return nil }); err != nil {
			g.Close()
			return nil, err
		}
	}
	return g, nil
}

// Subscribe adds a subscriber, which has to get one message for each operation.
func (g *Generator) Subscribe(channel string) error {
	return g.add(&client{}, func(conn *wire.Conn) error {
		_, err := conn.Call("SUBSCRIBE", channel)
		return err
	})
}

// Replicate adds a replica that discards its stream, and so costs the machine next to nothing.
func (g *Generator) Replicate() error {
	return g.add(&client{discards: true}, func(conn *wire.Conn) error {
		return conn.Send(wire.AppendCommand(nil, "PSYNC", "?", "-1"))
	})
}

// add connects, and takes the socket away from Go's poller.
func (g *Generator) add(c *client, greet func(*wire.Conn) error) error {
	conn, err := wire.Dial(g.addr)
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := greet(conn); err != nil {
		return err
	}
	raw, err := conn.Conn.(*net.TCPConn).SyscallConn()
	if err != nil {
		return err
	}
	var dupErr error
	err = raw.Control(func(fd uintptr) { c.fd, dupErr = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0) })
	if err = errors.Join(err, dupErr); err != nil {
		return err
	}
	g.clients = append(g.clients, c)
	g.polls = append(g.polls, unix.PollFd{Fd: int32(c.fd)})
	return nil
}

// Close closes the connections.
func (g *Generator) Close() {
	for _, c := range g.clients {
		_ = unix.Close(c.fd) // Nothing unsent matters any more.
	}
}

// Run sends batches for about the given time, carrying on from the last Run,
// and returns once all are answered. Every client sends equally many, so one
// may block on what another sends.
func (g *Generator) Run(length time.Duration) (Result, error) {
	var result Result
	senders := g.clients[:g.senders]
	start := time.Now()
	lastHeard, lastBatch := start, math.MaxInt
	for now := start; ; {
		for _, c := range senders {
			if c.done() && c.sent < lastBatch {
				result.Operations += g.startBatch(c)
			}
			if err := c.write(); err != nil {
				return result, err
			}
		}
		if !slices.ContainsFunc(g.clients, func(c *client) bool { return !c.done() }) {
			result.Elapsed = time.Since(start)
			return result, nil
		}
		ready, err := g.receive(&result)
		if err != nil {
			return result, err
		}
		before := now
		switch now = time.Now(); {
		case ready:
			lastHeard = now
		case now.Sub(lastHeard) > silenceLimit:
			return result, errors.New("the server stopped answering")
		default:
			result.Idle += now.Sub(before)
		}
		if lastBatch == math.MaxInt && now.Sub(start) >= length {
			lastBatch = slices.MaxFunc(senders, func(a, b *client) int { return a.sent - b.sent }).sent
		}
	}
}

func (g *Generator) startBatch(c *client) (operations int) {
	batch := &c.batches[c.sent%len(c.batches)]
	c.sent++
	c.unsent, c.expected = batch.requests, batch.replies
	if g.Timed {
		c.sentAt = time.Now()
	}
	for _, subscriber := range g.clients[g.senders:] {
		if !subscriber.discards {
			owed := len(subscriber.expected) + batch.operations
			for len(g.listening) < owed {
				g.listening = append(g.listening, Array(3))
			}
			subscriber.expected = g.listening[:owed]
		}
	}
	return batch.operations
}

// receive reads once from each connection that has bytes, and reports whether any was ready.
func (g *Generator) receive(result *Result) (bool, error) {
	for i, c := range g.clients {
		g.polls[i].Events = unix.POLLIN
		if len(c.unsent) > 0 {
			g.polls[i].Events |= unix.POLLOUT
		}
	}
	timeoutMillis := 0
	if g.Sleep {
		timeoutMillis = 1000
	}
	if n, err := unix.Poll(g.polls, timeoutMillis); n <= 0 {
		return false, unlessTransient(err)
	}
	for i, c := range g.clients {
		if g.polls[i].Revents&^unix.POLLOUT == 0 {
			continue
		}
		if err := c.read(g.buffer); err != nil {
			return false, err
		}
		if g.Timed && i < g.senders && c.done() {
			result.RoundTrips = append(result.RoundTrips, time.Since(c.sentAt))
		}
	}
	return true, nil
}

func (c *client) write() error {
	if len(c.unsent) == 0 {
		return nil
	}
	n, err := unix.Write(c.fd, c.unsent)
	c.unsent = c.unsent[max(n, 0):]
	return unlessTransient(err)
}

func (c *client) read(buffer []byte) error {
	kept := copy(buffer, c.partial)
	n, err := unix.Read(c.fd, buffer[kept:])
	switch {
	case err != nil:
		return unlessTransient(err)
	case n == 0:
		return io.ErrUnexpectedEOF
	case c.discards:
		return nil
	}
	rest, err := c.scan(buffer[:kept+n])
	c.partial = append(c.partial[:0], rest...)
	return err
}

func unlessTransient(err error) error {
	if errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EINTR) {
		return nil
	}
	return err
}
