package network

import (
	"time"

	"goredis/ae"
	"goredis/internal/client"
	"goredis/internal/resp"
)

const (
	// A client that has read nothing for this long, or has sent this much more, may be
	// one that reads only once it has sent all. Its requests go on, a step each round.
	pacePatience = 100 * time.Millisecond
	paceBacklog  = 1 << 20

	minPaceCheck = 200 * time.Microsecond
	maxPaceCheck = 20 * time.Millisecond
)

// pacing keeps a pipeline of big reads in step with its client. Run in one go, it
// would hold the loop while all its replies were copied, and then hold them in memory.
type pacing struct {
	paced     bool
	paceTimer *ae.Timer
	pacedAt   int64
	delivered int64 // bytes that the socket had taken at the last look
	deliverAt int64 // when that last grew
}

// pause is [resp.Writer.Swollen]. It keeps the client's next request waiting.
func (c *connection) pause() {
	if c.paced || c.client.Is(client.Subscribed|client.Monitor|client.Replica) {
		return // the output of those does not come from their requests
	}
	loop := c.network.loop
	if c.paceTimer == nil {
		c.paceTimer = loop.NewTimer(c.checkPace)
	}
	c.paced, c.pacedAt = true, loop.Clock.Nanos()
	c.client.Suspend()
	c.paceTimer.Reset(0)
}

func (c *connection) checkPace() {
	now, unsent := c.network.loop.Clock.Nanos(), c.conn.Unsent()
	if delivered := c.client.BytesOut - int64(unsent); delivered > c.delivered {
		c.delivered, c.deliverAt = delivered, now
	}
	reading := now-c.deliverAt < int64(pacePatience) && c.parceled.Load() < paceBacklog
	if reading && unsent > resp.SwollenSize && len(c.backlog) > 0 {
		c.paceTimer.Reset(min(max(time.Duration(now-c.pacedAt)/2, minPaceCheck), maxPaceCheck))
		return
	}
	c.paced = false
	c.client.Resume()
}
