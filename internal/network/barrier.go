package network

import "goredis/internal/client"

// Barrier is something that must happen before replies may leave, such as writing the AOF.
type Barrier interface {
	// Pending reports whether a reply made now must wait for the end of the round.
	Pending() bool
	// Clear does the round's work.
	Clear()
	// Position says how much work a reply made now depends on.
	Position() int64
	// Holds reports whether a reply made at a position, perhaps to a write, must
	// go on waiting. Its owner calls [Network.FlushSoon] when that may have changed.
	Holds(position int64, wrote bool) bool
}

// hold is what a connection's output is waiting for.
type hold struct {
	held     bool
	position int64
	wrote    bool
}

// heldBack asks the barrier about the client's output. A client that must wait
// is suspended, or its next requests would keep moving the goal.
func (c *connection) heldBack() bool {
	barrier, cl := c.network.Barrier, &c.client
	if barrier == nil {
		return false
	}
	if wrote := cl.Is(client.Wrote); wrote || !c.held {
		c.position, c.wrote = barrier.Position(), wrote
		cl.Mark(client.Wrote, false)
	}
	held := !c.drop && barrier.Holds(c.position, c.wrote)
	if held && !c.held {
		cl.Suspend()
	} else if c.held && !held {
		cl.Resume()
	}
	c.held = held
	return held
}
