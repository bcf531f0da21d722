package replication

import (
	"io"
	"math"
	"slices"

	"goredis/internal/command"
	"goredis/internal/resp"
)

const (
	deliverySize = 32 << 10
	// maxDeliveries bounds what is read ahead. Past that the master's buffer takes the strain.
	maxDeliveries = 8
)

// A delivery is one read of the master's stream.
type delivery struct {
	raw   []byte
	batch resp.Batch // the requests that end in raw
	// settled gives, for each request, how many bytes of the stream count as applied
	// once it has run. It stands still inside a transaction.
	settled []int64
	err     error // ends the stream, after the requests
}

// A streamParser turns a stream into deliveries.
type streamParser struct {
	reader        resp.Reader
	one           resp.Batch
	inTransaction bool
	settled       int64
}

func (s *streamParser) fill(d *delivery, input io.Reader) {
	d.batch.Reset()
	d.raw, d.settled = slices.Grow(d.raw[:0], deliverySize), d.settled[:0]
	n, err := input.Read(d.raw[:deliverySize])
	d.raw, d.err = d.raw[:n], err
	s.reader.MaxBulk = math.MaxUint32 // the master has judged that
	for s.reader.Feed(d.raw); d.err == nil; {
		if d.err = s.reader.Next(&s.one, 1); s.one.Len() == 0 {
			return
		}
		args := s.one.Args(0)
		if len(args) == 1 {
			s.inTransaction = command.Is(args[0], "multi") || s.inTransaction && !command.Is(args[0], "exec")
		}
		if !s.inTransaction {
			s.settled = s.reader.Consumed()
		}
		d.batch.AppendCopy(args)
		d.settled = append(d.settled, s.settled)
	}
}

// deliver reads the stream until it fails or the link is closed.
func (l *link) deliver(wake func()) {
	var parser streamParser
	for failed := false; !failed; wake() {
		select {
		case d := <-l.spares:
			parser.fill(d, l.input)
			failed = d.err != nil
			l.deliveries <- d
		case <-l.ctx.Done():
			return
		}
	}
}
