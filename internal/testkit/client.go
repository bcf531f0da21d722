package testkit

import (
	"fmt"
	"testing"
	"time"

	"goredis/internal/testkit/workload"
	"goredis/internal/wire"
	"goredis/internal/words"
)

// Client is a connection whose failures end the test. Use it on the test's
// goroutine; on others, or to see an error, use its Conn.
type Client struct {
	Conn *wire.Conn
	t    testing.TB
}

// Client connects to the server.
func (s *Server) Client() *Client {
	s.t.Helper()
	conn, err := wire.Dial(s.Addr)
	Must(s.t, err)
	return NewClient(s.t, conn)
}

// NewClient takes over a connection, such as one to a Unix socket.
func NewClient(t testing.TB, conn *wire.Conn) *Client {
	t.Cleanup(func() { conn.Close() })
	return &Client{Conn: conn, t: t}
}

// Send sends a command without reading its reply. Arguments are strings, bytes or numbers.
func (c *Client) Send(args ...any) {
	c.t.Helper()
	texts := make([]string, len(args))
	for i, arg := range args {
		if bytes, ok := arg.([]byte); ok {
			arg = string(bytes)
		}
		texts[i] = fmt.Sprint(arg)
	}
	Must(c.t, c.Conn.Send(wire.AppendCommand(nil, texts...)))
}

// Receive reads the next reply or push, which may be an error.
func (c *Client) Receive() wire.Value {
	c.t.Helper()
	reply, err := c.Conn.Receive()
	Must(c.t, err)
	return reply
}

// Do runs a command that has to succeed, and returns its reply.
func (c *Client) Do(args ...any) wire.Value {
	c.t.Helper()
	c.Send(args...)
	reply := c.Receive()
	if reply.IsError() {
		c.t.Fatalf("%s: %s", args[0], reply)
	}
	return reply
}

// Expect runs a command written as for redis-cli, and compares its reply with
// want, in the form of [wire.Value.String].
func (c *Client) Expect(command, want string) {
	c.t.Helper()
	args, err := words.SplitString(command)
	Must(c.t, err)
	reply, err := c.Conn.Do(args...)
	Must(c.t, err)
	if got := reply.String(); got != want {
		c.t.Errorf("%s\n got %.500s\nwant %.500s", command, got, want)
	}
}

// Info returns a field of INFO, which has to exist.
func (c *Client) Info(field string) string {
	c.t.Helper()
	value := c.Do("INFO", "everything").Field(field)
	if value == "" {
		c.t.Fatalf("INFO has no %s", field)
	}
	return value
}

// Must ends the test if err is not nil.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Eventually waits until done reports true, and ends the test if that takes far too long.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting until %s", what)
		}
	}
}

// Write sends a workload's next commands, some of which are meant to fail.
func (c *Client) Write(count int, next func() []string) {
	c.t.Helper()
	for range count {
		_, err := c.Conn.Do(next()...)
		Must(c.t, err)
	}
}

// Describe returns [workload.Describe] of the server's data.
func (c *Client) Describe() string {
	c.t.Helper()
	text, err := workload.Describe(c.Conn)
	Must(c.t, err)
	return text
}

// AwaitFileJobs waits until no background save or rewrite is running or due.
func (c *Client) AwaitFileJobs() {
	c.t.Helper()
	Eventually(c.t, "no file job runs", func() bool {
		info := c.Do("INFO", "persistence")
		return info.Field("rdb_bgsave_in_progress")+info.Field("aof_rewrite_in_progress")+info.Field("aof_rewrite_scheduled") == "000"
	})
}
