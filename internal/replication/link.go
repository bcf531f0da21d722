package replication

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"goredis/internal/resp"
)

const readBufferSize = 256 << 10

// A link is one connection to a master. Its goroutines do all that can wait on
// the network, parsing included, and the command goroutine gets the results.
type link struct {
	master    Address
	tls       *tls.Config
	greetings []greeting
	psync     []string

	ctx    context.Context //nolint:containedctx // it is the link's lifetime
	cancel context.CancelFunc
	conn   net.Conn
	input  *bufio.Reader

	outbox     chan []byte // the latest message for the master, which replaces any before it
	deliveries chan *delivery
	spares     chan *delivery

	timeout   atomic.Int64 // a [time.Duration]
	lastRead  atomic.Int64 // in Unix milliseconds
	bytesRead atomic.Int64
	broken    atomic.Bool // a read has failed
}

// A greeting is a request that comes before PSYNC.
type greeting struct {
	args []string
	// tolerated are the beginnings of the error replies that do not matter.
	tolerated []string
}

// An offer is the master's answer to PSYNC.
type offer struct {
	full   bool
	id     string // empty if an old master continues without naming it
	offset int64
}

func (l *link) dial() (err error) {
	dialer := &net.Dialer{Timeout: time.Duration(l.timeout.Load())}
	if l.tls != nil {
		l.conn, err = (&tls.Dialer{NetDialer: dialer, Config: l.tls}).DialContext(l.ctx, "tcp", l.master.String())
	} else {
		l.conn, err = dialer.DialContext(l.ctx, "tcp", l.master.String())
	}
	if err == nil {
		l.input = bufio.NewReaderSize(l, readBufferSize)
		context.AfterFunc(l.ctx, func() { _ = l.conn.Close() }) // nothing on it matters now
	}
	return err
}

// Read reads the connection. The master never has a reason to end it, so even that is an error.
func (l *link) Read(p []byte) (int, error) {
	_ = l.conn.SetReadDeadline(time.Now().Add(time.Duration(l.timeout.Load()))) // if it is closed, Read says so
	n, err := l.conn.Read(p)
	if n > 0 {
		l.bytesRead.Add(int64(n))
		l.lastRead.Store(time.Now().UnixMilli())
		return n, nil
	}
	l.broken.Store(true)
	if errors.Is(err, io.EOF) {
		err = errors.New("the master closed the connection")
	}
	return 0, err
}

func encode(args ...string) []byte {
	request := resp.AppendHeader(nil, '*', int64(len(args)))
	for _, arg := range args {
		request = resp.AppendBulk(request, []byte(arg))
	}
	return request
}

// readLine passes over the empty lines with which a busy master shows that it is alive.
func (l *link) readLine() (string, error) {
	for {
		line, err := l.input.ReadSlice('\n')
		if text := strings.TrimRight(string(line), "\r\n"); err != nil || text != "" {
			return text, err
		}
	}
}

func (l *link) ask(args []string) (string, error) {
	if _, err := l.conn.Write(encode(args...)); err != nil {
		return "", err
	}
	return l.readLine()
}

func (l *link) handshake() (offer, error) {
	for _, g := range l.greetings {
		reply, err := l.ask(g.args)
		if err != nil {
			return offer{}, err
		}
		accepted := strings.HasPrefix(reply, "+")
		for _, prefix := range g.tolerated {
			accepted = accepted || strings.HasPrefix(reply, prefix)
		}
		if !accepted {
			return offer{}, fmt.Errorf("the master answered %s with %.200q", g.args[0], reply)
		}
	}
	reply, err := l.ask(l.psync)
	if err != nil {
		return offer{}, err
	}
	return parseOffer(reply)
}

func parseOffer(reply string) (offer, error) {
	switch words := strings.Split(reply, " "); {
	case reply == "+CONTINUE":
		return offer{}, nil
	case words[0] == "+CONTINUE" && len(words[1]) == idLength:
		return offer{id: words[1]}, nil
	case words[0] == "+FULLRESYNC" && len(words) >= 3 && len(words[1]) == idLength:
		if offset, err := strconv.ParseUint(words[2], 10, 62); err == nil {
			return offer{full: true, id: words[1], offset: int64(offset)}, nil
		}
	}
	return offer{}, fmt.Errorf("the master answered PSYNC with %.200q", reply)
}

// openSnapshot returns the file of a full sync, and its size or -1.
func (l *link) openSnapshot() (io.Reader, int64, error) {
	header, err := l.readLine()
	if err != nil {
		return nil, 0, err
	}
	if mark, found := strings.CutPrefix(header, "$EOF:"); found && len(mark) == idLength {
		return &markedReader{l.input, mark}, -1, nil
	}
	size, err := strconv.ParseUint(header[1:], 10, 62)
	if err != nil || header[0] != '$' {
		return nil, 0, fmt.Errorf("the master sent %.200q in place of a snapshot", header)
	}
	return io.LimitReader(l.input, int64(size)), int64(size), nil
}

// A markedReader ends at a mark, after which the master sends nothing until it gets an ACK.
type markedReader struct {
	input *bufio.Reader
	mark  string
}

func (r *markedReader) Read(p []byte) (int, error) {
	if next, _ := r.input.Peek(len(r.mark)); string(next) == r.mark { // an error comes again below
		_, _ = r.input.Discard(len(r.mark)) // they are buffered
		return 0, io.EOF
	}
	if _, err := r.input.Peek(len(r.mark) + 1); err != nil {
		return 0, err
	}
	return r.input.Read(p[:min(len(p), r.input.Buffered()-len(r.mark))])
}

// post leaves a message for the master. Only the command goroutine calls it.
func (l *link) post(message []byte) {
	select {
	case <-l.outbox:
	default:
	}
	l.outbox <- message
}

// writeMessages is a goroutine, so that a master that does not read cannot hold up the loop.
func (l *link) writeMessages() {
	for {
		select {
		case message := <-l.outbox:
			_, _ = l.conn.Write(message) // the reader meets the same failure
		case <-l.ctx.Done():
			return
		}
	}
}
