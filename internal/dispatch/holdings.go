package dispatch

import "goredis/internal/client"

// Holdings returns the bytes that wait on a client's behalf: its requests and
// replies, its queued transaction, and the names that it follows.
func (d *Dispatcher) Holdings(c *client.Client) int {
	size := c.Reply.Len() + c.Held
	if c.Link != nil {
		input, output := c.Link.Buffered()
		size += input + output
	}
	if c.Is(client.InTransaction) {
		size += d.queues.Of(c).Size()
	}
	return size
}
