// Package client holds what the server knows about each connection.
package client

import (
	"goredis/internal/keyspace"
	"goredis/internal/resp"
)

// Flags are the states that a client can be in.
type Flags uint32

// The flags.
const (
	InTransaction Flags = 1 << iota // between MULTI and EXEC
	Subscribed
	Blocked      // in a command such as BLPOP
	CannotBlock  // in EXEC or a script, or replaying a log
	Silent       // its replies are dropped
	SkipsReply   // the reply to its next request is dropped
	NoTouch      // its commands record no access to keys
	Master       // it is this server's master
	Replica      // it is a replica of this server
	Monitor      // it watches all commands
	Script       // it runs a script's calls
	Loader       // it replays the append-only file
	Closing      // no more of its requests are run
	Closed       // it has been unlinked from everything
	Running      // one of its requests is being run
	Wrote        // its unsent output answers a write
	UnixSocket   // it is connected by a Unix socket
	Postponed    // its next request waits for a pause to end
	NoEvict      // maxmemory-clients spares it
	Tracking     // it is told when keys that it may have cached change
	Caching      // CLIENT CACHING has made an exception of its next request
	Unauthorized // it has yet to authenticate
)

// DefaultUser is the ACL user that every connection starts as.
const DefaultUser = "default"

// Link is a client's connection.
type Link interface {
	// FlushSoon sends the client's output before the loop next sleeps.
	FlushSoon()
	// ResumeSoon goes on with the client's waiting requests.
	ResumeSoon()
	// CloseSoon ends the connection, after its output has been sent if drain is set.
	CloseSoon(drain bool)
	// Buffered returns the bytes received but not yet run, and those handed over but not yet sent.
	Buffered() (input, output int)
}

// Client is a connection, or a stand-in for one. Only the command goroutine uses it.
type Client struct {
	Flags Flags
	DB    *keyspace.DB
	Reply resp.Writer
	Link  Link // nil for a stand-in

	ID                        int64
	Name, LibName, LibVersion string
	User                      string // its ACL user; empty for a stand-in, which may do anything
	CertifiedName             string // the user that its TLS certificate names, if that is to count
	Addr, LocalAddr           string
	FD                        int
	Created, LastActive       int64 // Unix milliseconds
	LastCommand               string
	Commands                  int64
	BytesIn, BytesOut         int64
	Reads                     int64
	Thread                    int // its I/O thread, from 1; 0 for the command goroutine
	Held                      int // bytes of the names that it subscribes to, watches or tracks

	holds    int
	deferred resp.Writer // pushes that wait for the end of the current reply
	slots    []any
}

// Is reports whether any of the flags is set.
func (c *Client) Is(flags Flags) bool { return c.Flags&flags != 0 }

// Mark sets or clears flags.
func (c *Client) Mark(flags Flags, on bool) {
	c.Flags &^= flags
	if on {
		c.Flags |= flags
	}
}

// Suspend keeps the client's further requests waiting, until a matching Resume.
func (c *Client) Suspend() { c.holds++ }

// Resume undoes one Suspend.
func (c *Client) Resume() {
	if c.holds--; c.holds == 0 && c.Link != nil {
		c.Link.ResumeSoon()
	}
}

// Runnable reports whether the client's next request may be run.
func (c *Client) Runnable() bool { return c.holds == 0 && !c.Is(Closing) && !c.Reply.Overflowed() }

// Out returns the writer for a message that is not the reply to the client's
// current request, and sees that it is sent. It never lands inside that reply.
func (c *Client) Out() *resp.Writer {
	if c.Is(Running) {
		c.deferred.RESP3 = c.Reply.RESP3
		return &c.deferred
	}
	if c.Link != nil {
		c.Link.FlushSoon()
	}
	return &c.Reply
}

// FinishRequest clears [Running], and releases the messages that waited for that.
func (c *Client) FinishRequest() {
	c.Flags &^= Running
	if c.deferred.Len() > 0 {
		c.deferred.MoveTo(&c.Reply)
	}
}

// CloseAfterReply ends the connection once the output so far has been sent.
func (c *Client) CloseAfterReply() { c.close(true) }

// Kill ends the connection, dropping its output. The client is unlinked later,
// so it is safe to call while walking any list of clients.
func (c *Client) Kill() { c.close(false) }

func (c *Client) close(drain bool) {
	c.Flags |= Closing
	if c.Link != nil {
		c.Link.CloseSoon(drain)
	}
}
