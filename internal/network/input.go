package network

import (
	"errors"
	"sync/atomic"

	"goredis/ae"
	"goredis/internal/client"
	"goredis/internal/dispatch"
	"goredis/internal/resp"
)

// One connection reads no more than this before the others get a turn.
const maxReadInARow = 1 << 20

var errQueryLimit = errors.New("its input passed client-query-buffer-limit")

// input is the part of a connection that its loop owns, which with I/O threads
// is not the command goroutine's.
type input struct {
	reader  resp.Reader
	scratch resp.Batch
	failed  bool

	unfinished atomic.Int64 // bytes of a request that is cut short
	parceled   atomic.Int64 // bytes in parcels that have not been run
}

// parcel is requests that own their bytes, because they cannot be run where they were read.
type parcel struct {
	batch resp.Batch
	next  int
	ending
}

// ending is how the input stood after a read.
type ending struct {
	err        error
	args, bulk int // announced by an unfinished request
}

// Opened implements [ae.Handler].
func (c *connection) Opened(conn *ae.Conn) {
	c.conn, c.client.FD = conn, conn.FD()
	c.onCommandLoop(c.register)
}

// Ended implements [ae.Handler].
func (c *connection) Ended() { c.onCommandLoop(c.inputEnded) }

// Read implements [ae.Handler].
func (c *connection) Read(data []byte) {
	if c.failed {
		return
	}
	n, size := c.network, len(data)
	c.reader.MaxBulk = int(n.maxBulk.Load())
	c.reader.Feed(data)
	if c.threaded() {
		n.handOver(arrival{from: c, size: size, parcel: c.wrapUp(&c.scratch, 0, nil)})
		return
	}

	// The usual path: requests run straight from the read buffer.
	next, err, filled := 0, error(nil), size == ae.ReadSize
	for n.batch.Reset(); len(c.backlog) == 0 && err == nil && next == n.batch.Len(); {
		if err = c.reader.Next(&n.batch, dispatch.Window); n.batch.Len() == 0 && err == nil {
			c.conclude(c.ending(nil))
			if filled && size < maxReadInARow && !c.failed && !c.client.Is(client.Closing) {
				var more int
				more, filled = c.readInPlace(maxReadInARow - size)
				size += more
				continue
			}
			c.received(size, nil)
			return
		}
		next = n.dispatcher.ExecuteBatch(&c.client, &n.batch, 0)
	}
	c.received(size, c.wrapUp(&n.batch, next, err))
}

// readInPlace reads more of a big argument straight to where it is being put together.
// filled reports that the socket had as much as was asked for, and so may have more.
func (c *connection) readInPlace(limit int) (size int, filled bool) {
	room := c.reader.Room()
	if room = room[:min(len(room), limit)]; len(room) == 0 {
		return 0, false
	}
	size = c.conn.ReadMore(room)
	c.reader.Feed(room[:size])
	return size, size == len(room)
}

// wrapUp makes a parcel of a batch's requests from next on, and of the rest of
// the input unless that has already given err.
func (c *connection) wrapUp(batch *resp.Batch, next int, err error) *parcel {
	p := c.network.parcels.Get().(*parcel)
	for more := true; more; next = 0 {
		for ; next < batch.Len(); next++ {
			p.batch.AppendCopy(batch.Args(next))
		}
		batch.Reset()
		if more = err == nil; more {
			err = c.reader.Next(batch, dispatch.Window)
			more = batch.Len() > 0
		}
	}
	c.parceled.Add(int64(p.batch.Size()))
	p.ending = c.ending(err)
	return p
}

func (c *connection) ending(err error) ending {
	pending := int64(c.reader.Pending())
	if pending != c.unfinished.Load() {
		c.unfinished.Store(pending)
	}
	if pending+c.parceled.Load() > c.network.maxQueries.Load() {
		err = errQueryLimit
	}
	if c.failed = err != nil; c.failed {
		c.reader = resp.Reader{}
	}
	args, bulk := c.reader.Announced()
	return ending{err, args, bulk}
}
