// Package wire is a small, strict client of the Redis protocol, for the inspect
// subcommand, the lab, the tests and the benchmark. It shares no protocol code
// with the server, so a test through it is an independent check.
package wire

import (
	"bufio"
	"fmt"
	"net"
	"strconv"
	"time"
)

// Conn is a connection to a server.
type Conn struct {
	net.Conn
	// Timeout bounds each Send and each Receive.
	Timeout time.Duration
	reader  *bufio.Reader
}

// Dial connects to a TCP address.
func Dial(addr string) (*Conn, error) {
	conn, err := net.Dial("tcp", addr)
	if err != nil {
		return nil, err
	}
	return Wrap(conn), nil
}

// Wrap speaks the protocol over an open connection, such as a Unix socket or TLS.
func Wrap(conn net.Conn) *Conn {
	return &Conn{Conn: conn, Timeout: 30 * time.Second, reader: bufio.NewReader(conn)}
}

// AppendCommand appends a request in the protocol's array form.
func AppendCommand(dst []byte, args ...string) []byte {
	dst = appendHeader(dst, '*', len(args))
	for _, arg := range args {
		dst = append(append(appendHeader(dst, '$', len(arg)), arg...), "\r\n"...)
	}
	return dst
}

func appendHeader(dst []byte, kind byte, n int) []byte {
	return append(strconv.AppendInt(append(dst, kind), int64(n), 10), "\r\n"...)
}

// Send writes bytes as they are.
func (c *Conn) Send(requests []byte) error {
	if err := c.SetWriteDeadline(time.Now().Add(c.Timeout)); err != nil {
		return err
	}
	_, err := c.Write(requests)
	return err
}

// Receive reads the next reply or push.
func (c *Conn) Receive() (Value, error) {
	if err := c.SetReadDeadline(time.Now().Add(c.Timeout)); err != nil {
		return Value{}, err
	}
	return Read(c.reader)
}

// Do sends a command and reads its reply. An error reply is a value, not an error.
func (c *Conn) Do(args ...string) (Value, error) {
	if err := c.Send(AppendCommand(nil, args...)); err != nil {
		return Value{}, err
	}
	return c.Receive()
}

// Call is [Conn.Do] for a command that has to succeed.
func (c *Conn) Call(args ...string) (Value, error) {
	v, err := c.Do(args...)
	if err == nil && v.IsError() {
		err = fmt.Errorf("%s: %s", args[0], v.Text)
	}
	return v, err
}
