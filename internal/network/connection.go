package network

import (
	"errors"

	"goredis/ae"
	"goredis/internal/client"
)

// connection is a client and its socket. But for its input, the command goroutine owns it.
type connection struct {
	network *Network
	loop    *ae.Loop
	thread  *ioThread // that the loop belongs to, if any
	conn    *ae.Conn
	client  client.Client
	backlog []*parcel

	flushQueued, resumeQueued bool
	drop                      bool // close without sending
	ended                     bool // no more input will come
	overSoftSince             int64
	charge                    int // its part of the budget for all clients

	abort func() // if set, ends what lies between the socket and the peer

	idleness
	hold
	pacing
	input
}

func (c *connection) register() {
	n := c.network
	if err := n.refusal(&c.client); err != nil {
		n.Stats.Rejected++
		c.client.Flags |= client.Closed // as it never joins the registry
		c.client.Reply.Error(err)
		c.client.CloseAfterReply()
		return
	}
	n.Stats.Connections++
	n.connections[c] = struct{}{}
	c.client.DB = n.store.DBs[0]
	c.client.Created = n.loop.Clock.UnixMilli()
	c.client.LastActive = c.client.Created
	c.client.Reply.Limit = n.outputLimit(&c.client).Hard
	c.client.Reply.Swollen = c.pause
	if !c.threaded() {
		c.client.Reply.Bypass = c.bypass
	}
	n.clients.Add(&c.client)
	if n.stopped {
		c.client.Kill()
	}
}

// received finishes a read of size bytes. p holds what could not be run at once, or is nil.
func (c *connection) received(size int, p *parcel) {
	n := c.network
	n.Stats.Reads++
	n.Stats.BytesIn += int64(size)
	c.client.BytesIn += int64(size)
	c.client.Reads++
	n.peaks[0].input = max(n.peaks[0].input, size, int(c.unfinished.Load()))
	if p != nil {
		c.backlog = append(c.backlog, p)
		if errors.Is(p.err, errQueryLimit) {
			c.conclude(p.ending)
		}
		c.runBacklog()
	}
	switch {
	case c.mustWait():
		c.FlushSoon()
	case n.shouldEndRound():
		c.FlushSoon()
		n.finishRound()
	default:
		c.flush()
	}
	n.upkeep.KeepUp()
}

func (c *connection) mustWait() bool {
	return c.held || c.network.Barrier != nil && c.network.Barrier.Pending()
}

// bypass is [resp.Writer.Bypass].
func (c *connection) bypass(pieces [][]byte) int {
	if c.mustWait() || c.drop || c.conn.Unsent() > 0 {
		return 0
	}
	sent := c.conn.SendBorrowed(pieces)
	c.countWrite(sent)
	return sent
}

func (c *connection) countWrite(size int) {
	c.network.Stats.Writes++
	c.network.Stats.BytesOut += int64(size)
	c.client.BytesOut += int64(size)
}

func (c *connection) runBacklog() {
	done := 0
	for _, p := range c.backlog {
		if !c.client.Is(client.Closing) {
			if p.next = c.network.dispatcher.ExecuteBatch(&c.client, &p.batch, p.next); !c.client.Runnable() {
				break
			}
			c.conclude(p.ending)
		}
		c.parceled.Add(int64(-p.batch.Size()))
		p.batch.Reset()
		p.next = 0
		c.network.parcels.Put(p)
		done++
	}
	clear(c.backlog[:done])
	switch {
	case done < len(c.backlog):
		c.backlog = c.backlog[done:]
	case done == 1 && cap(c.backlog) == 1:
		c.backlog = c.backlog[:0] // With I/O threads every read passes through it.
	default:
		c.backlog = nil
	}
	c.closeIfSpent()
}

// conclude acts on how the input stood, once the requests before that point have run.
func (c *connection) conclude(end ending) {
	n, err := c.network, end.err
	if c.client.Is(client.Closing) {
		return
	}
	if err == nil && end.args > 0 {
		for check := range n.Unfinished.All() {
			if err = check(&c.client, end.args, end.bulk); err != nil {
				break
			}
		}
	}
	if err == nil && c.client.Is(client.InTransaction) && n.dispatcher.Transaction(&c.client).Size() > n.Options.MaxQueryBuffer {
		err = errQueryLimit
	}
	switch {
	case errors.Is(err, errQueryLimit):
		n.Stats.QueryLimitCloses++
		n.log.Warningf("Closing client %s: %v", c.client.Addr, err)
		c.client.Kill()
	case err != nil:
		n.dispatcher.WriteError(&c.client.Reply, err)
		c.client.CloseAfterReply()
	}
}

func (c *connection) inputEnded() {
	c.ended = true
	c.closeIfSpent()
}

// closeIfSpent closes a connection whose input has ended. Requests that wait only for
// the server, behind a sync or a busy script, run first. Those behind a block or a pause never do.
func (c *connection) closeIfSpent() {
	if c.ended && (len(c.backlog) == 0 || c.client.Is(client.Blocked|client.Postponed)) {
		c.client.CloseAfterReply()
	}
}

// flush hands the client's output over, and carries out a close that was asked for.
func (c *connection) flush() {
	n, cl := c.network, &c.client
	if cl.Is(client.Running) {
		return // a long command is in the middle of its reply
	}
	cl.Mark(client.Wrote, false)
	c.enforceOutputLimit()
	if size := cl.Reply.Len(); size > 0 && !c.drop {
		c.countWrite(size)
		n.peaks[0].output = max(n.peaks[0].output, size+c.conn.Unsent())
		if n.chunks = cl.Reply.Take(n.chunks[:0]); c.threaded() {
			c.thread.outbox.Send(c.conn, n.chunks)
		} else {
			c.conn.Send(n.chunks)
		}
		clear(n.chunks)
	}
	if cl.Is(client.Closing) {
		c.close()
	}
	if c.recharge(); n.charged > n.clientLimit() {
		n.evictClients()
	}
}

func (c *connection) close() {
	if !c.client.Is(client.Closed) {
		c.network.clients.Remove(&c.client)
		delete(c.network.connections, c)
	}
	c.client.Reply.Drop()
	c.backlog = nil
	closeSocket := c.conn.CloseWhenSent
	if c.drop {
		closeSocket = c.conn.Close
		if c.abort != nil {
			c.abort()
		}
	}
	if c.threaded() {
		c.thread.outbox.Post()
		c.loop.Post(closeSocket)
	} else {
		closeSocket()
	}
}

// FlushSoon implements [client.Link].
func (c *connection) FlushSoon() {
	if n := c.network; !c.flushQueued {
		c.flushQueued = true
		n.toFlush = append(n.toFlush, c)
		n.endOfRound.Schedule()
	}
}

// ResumeSoon implements [client.Link].
func (c *connection) ResumeSoon() {
	if n := c.network; !c.resumeQueued {
		c.resumeQueued = true
		n.toResume = append(n.toResume, c)
		n.endOfRound.Schedule()
	}
}

// CloseSoon implements [client.Link].
func (c *connection) CloseSoon(drain bool) {
	c.drop = c.drop || !drain
	c.FlushSoon()
	c.network.FlushSoon() // it may be among those held
}

// Buffered implements [client.Link].
func (c *connection) Buffered() (input, output int) {
	return int(c.unfinished.Load() + c.parceled.Load()), c.conn.Unsent()
}
