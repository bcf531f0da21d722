package ae

import (
	"net"
	"sync/atomic"
	"time"

	"github.com/panjf2000/gnet/v2"
	"golang.org/x/sys/unix"

	"goredis/internal/chunk"
)

// ReadSize is the most that one [Handler.Read] gets.
const ReadSize = 64 << 10

const (
	// gnet copies what the socket will not take, without bound, so it gets this much at a time.
	maxWrite       = 1 << 20
	maxWriteChunks = 512
	// A piece this small joins a full write rather than need another.
	maxStraggler = 512
	// One connection writes no more than this before the others get a turn.
	maxWritesInARow = 2

	// gnet does not say when its buffer has drained, so a full socket is looked at again on a timer.
	minRetry = 200 * time.Microsecond
	maxRetry = 50 * time.Millisecond
)

// Handler receives the events of one connection, on its loop.
type Handler interface {
	Opened(c *Conn)
	// Read gets bytes that die when it returns.
	Read(data []byte)
	// Ended says that no more will be read, whichever side closed. The handler must
	// call [Conn.Close] then or later. Until it does, a peer that has only finished
	// writing still gets what is sent, as far as its socket has room.
	Ended()
}

// Conn is a connection in a loop.
type Conn struct {
	loop    *Loop
	handler Handler
	socket  gnet.Conn // nil once closed: gnet would write to whoever has the descriptor next
	linger  int       // a copy of the descriptor after the peer's end of input, or -1
	closing bool

	queue    [][]byte
	vector   [][]byte
	unsent   atomic.Int64
	buffered int // the part of unsent that gnet holds
	retry    *Timer
	patience time.Duration
	warmed   byte // keeps warm's reads from being optimized away
}

// Enroll moves a TCP or Unix connection into the loop. It waits for the loop, so
// it is for other goroutines.
func (l *Loop) Enroll(conn net.Conn, handler Handler) error {
	// On closing, gnet would put the bytes of a link-local address's zone, a string
	// that package net shares, into the pool from which it takes output buffers.
	for _, addr := range []net.Addr{conn.LocalAddr(), conn.RemoteAddr()} {
		if tcp, ok := addr.(*net.TCPAddr); ok {
			tcp.Zone = ""
		}
	}
	_, err := l.engine.EnrollContext(conn, &Conn{loop: l, handler: handler, linger: -1})
	return err
}

// FD returns the descriptor of a connection that has not ended.
func (c *Conn) FD() int { return c.socket.Fd() }

// Unsent returns the bytes that the system has not yet taken. Any goroutine may call it.
func (c *Conn) Unsent() int { return int(c.unsent.Load()) }

// Send writes the chunks, now or when there is room. The chunks become the
// connection's, spare capacity included, and the slice of them stays the caller's.
func (c *Conn) Send(chunks [][]byte) {
	c.unsent.Add(sizeOf(chunks))
	c.enqueue(chunks)
}

// SendBorrowed writes the start of pieces, which stay the caller's, to the socket without
// copying it. It returns how many bytes were taken, and must be called only while nothing is unsent.
func (c *Conn) SendBorrowed(pieces [][]byte) (taken int) {
	var rest []byte
	for writes := 0; writes < maxWritesInARow && c.socket != nil && c.socket.OutboundBuffered() == 0; writes++ {
		size := 0
		for c.vector = c.vector[:0]; len(rest)+len(pieces) > 0 && len(c.vector) < maxWriteChunks; {
			if len(rest) == 0 {
				rest, pieces = pieces[0], pieces[1:]
			}
			n := min(len(rest), maxWrite)
			if size >= maxWrite && n > maxStraggler {
				break
			}
			c.warm(rest[:n])
			c.vector, rest, size = append(c.vector, rest[:n]), rest[n:], size+n
		}
		if size > 0 {
			c.writeVector()
		}
		taken += size
	}
	c.flush()
	return taken
}

// warm reads b into the cache. That and the kernel's copy from there take a sixth
// less time than its copy from memory would.
func (c *Conn) warm(b []byte) {
	const cacheLine = 64
	var sum byte
	for i := 0; i < len(b); i += cacheLine {
		sum += b[i]
	}
	c.warmed = sum
}

// ReadMore reads what has arrived since the bytes given to [Handler.Read], during that
// call, into the handler's own buffer. It leaves errors and the end of input for the loop to find.
func (c *Conn) ReadMore(into []byte) int {
	if c.socket == nil || c.closing {
		return 0
	}
	n, _ := unix.Read(c.socket.Fd(), into)
	return max(n, 0)
}

// writeVector leaves errors to gnet, which closes the connection and tells the handler.
func (c *Conn) writeVector() {
	if len(c.vector) == 1 {
		_, _ = c.socket.Write(c.vector[0])
	} else {
		_, _ = c.socket.Writev(c.vector)
	}
	clear(c.vector)
}

func sizeOf(chunks [][]byte) (size int64) {
	for _, b := range chunks {
		size += int64(len(b))
	}
	return size
}

// enqueue packs small chunks together. Otherwise a peer that has stopped reading
// would hold a whole pooled buffer for each message of a few bytes.
func (c *Conn) enqueue(chunks [][]byte) {
	for _, b := range chunks {
		if last := len(c.queue) - 1; last >= 0 && len(b) <= cap(c.queue[last])-len(c.queue[last]) {
			c.queue[last] = append(c.queue[last], b...)
			chunk.Put(b)
		} else {
			c.queue = append(c.queue, b)
		}
	}
	c.flush()
}

func (c *Conn) flush() {
	for writes := 0; c.socket != nil; writes++ {
		progressed := c.noteBuffered()
		switch {
		case c.buffered > 0:
			c.retryLater(progressed)
			return
		case len(c.queue) == 0:
			if c.closing {
				c.Close()
			}
			return
		case writes == maxWritesInARow:
			c.patience = 0
			c.retryAfter(0)
			return
		}
		c.writeSome()
	}
	c.flushLingering()
}

// noteBuffered brings the count of gnet's bytes up to date, and reports whether it changed.
func (c *Conn) noteBuffered() bool {
	change := c.socket.OutboundBuffered() - c.buffered
	if change != 0 {
		c.buffered += change
		c.unsent.Add(int64(change))
	}
	return change != 0
}

func (c *Conn) writeSome() {
	n, size := 0, 0
	for ; n < min(len(c.queue), maxWriteChunks) && size < maxWrite; n++ {
		size += len(c.queue[n])
	}
	c.vector = append(c.vector[:0], c.queue[:n]...)
	c.writeVector()
	c.dequeue(n)
}

func (c *Conn) dequeue(n int) {
	c.unsent.Add(-sizeOf(c.queue[:n]))
	for _, b := range c.queue[:n] {
		chunk.Put(b)
	}
	clear(c.queue[:n])
	if n == len(c.queue) {
		c.queue = c.queue[:0]
	} else {
		c.queue = c.queue[n:]
	}
}

func (c *Conn) retryLater(progressed bool) {
	if progressed {
		c.patience = 0
	} else if c.retry != nil && c.retry.Pending() {
		return
	}
	c.patience = min(max(2*c.patience, minRetry), maxRetry)
	c.retryAfter(c.patience)
}

func (c *Conn) retryAfter(delay time.Duration) {
	if c.retry == nil {
		c.retry = c.loop.NewTimer(c.flush)
	}
	c.retry.Reset(delay)
}

// lost records that gnet is closing the socket.
func (c *Conn) lost(peerFinished bool) {
	if peerFinished && c.socket.OutboundBuffered() == 0 {
		if fd, err := c.socket.Dup(); err == nil {
			c.linger = fd
		}
	}
	c.socket = nil
	c.unsent.Add(int64(-c.buffered))
	c.buffered = 0
}

func (c *Conn) flushLingering() {
	for _, b := range c.queue {
		if c.linger >= 0 {
			if n, _ := unix.Write(c.linger, b); n != len(b) {
				c.stopLingering()
			}
		}
	}
	c.dequeue(len(c.queue))
	if c.closing {
		c.stopLingering()
	}
}

func (c *Conn) stopLingering() {
	if c.linger >= 0 {
		_ = unix.Close(c.linger)
		c.linger = -1
	}
}

// CloseWhenSent ignores further input, and closes once all output has gone.
func (c *Conn) CloseWhenSent() {
	c.closing = true
	c.flush()
}

// Close closes the connection now, dropping what has not been sent.
func (c *Conn) Close() {
	c.closing = true
	if c.socket != nil {
		_ = c.socket.EventLoop().Close(c.socket) // the descriptor is gone either way
	}
	c.stopLingering()
	c.dequeue(len(c.queue))
	if c.retry != nil {
		c.retry.Stop()
	}
}
