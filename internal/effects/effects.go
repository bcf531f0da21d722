// Package effects records what the append-only file and replicas must replay.
//
// A unit is all that one request causes, a transaction or script included. Its
// effects are gathered and then committed together, between MULTI and EXEC if
// there are several, so that a replay never stops in the middle of one.
package effects

import (
	"slices"

	"goredis/internal/number"
	"goredis/internal/resp"
	"goredis/zmalloc"
)

const maxKeptBuffer = 1 << 20

// AnyDB marks an effect that belongs to no database.
const AnyDB = -1

// Audience is a set of kinds of stream.
type Audience uint8

// The audiences.
const (
	AOF Audience = 1 << iota
	Replicas
	Everyone = AOF | Replicas
)

// Stream is one consumer's sequence of effects, as RESP requests.
type Stream struct {
	// Buf holds the committed effects. The consumer takes them and shortens it.
	Buf []byte
	// Audience is what this stream is.
	Audience Audience
	// OnData, if set, is called when Buf stops being empty. It must not take them yet.
	OnData func()

	selected int // the database plus one; 0 when unknown
}

// ForgetDB makes the next effect start with a SELECT, for a reader that joins here.
func (s *Stream) ForgetDB() { s.selected = 0 }

func (s *Stream) begin(db int) {
	if len(s.Buf) == 0 && s.OnData != nil {
		s.OnData()
	}
	if db != AnyDB && db+1 != s.selected {
		s.selected = db + 1
		var digits [number.MaxIntLen]byte
		s.Buf = append(s.Buf, "*2\r\n$6\r\nSELECT\r\n"...)
		s.Buf = resp.AppendBulk(s.Buf, number.AppendInt(digits[:0], int64(db)))
	}
}

type effect struct {
	db, args int
	start    int // of its arguments in the log's buffer
	audience Audience
}

// Log gathers the effects of the current unit. The zero Log has no streams and
// records nothing.
type Log struct {
	// Muted keeps effects from an audience: while loading, while applying a
	// master's stream, or at a script's request.
	Muted Audience

	streams  []*Stream
	attached Audience
	unit     []effect
	buf      []byte
}

// Attach starts feeding a stream.
func (l *Log) Attach(s *Stream) {
	s.ForgetDB()
	l.streams = append(l.streams, s)
	l.attached |= s.Audience
}

// Detach stops feeding a stream.
func (l *Log) Detach(s *Stream) {
	l.streams = slices.DeleteFunc(l.streams, func(other *Stream) bool { return other == s })
	l.attached = 0
	for _, other := range l.streams {
		l.attached |= other.Audience
	}
}

// Wanted reports whether anyone is listening, for skipping costly preparation.
func (l *Log) Wanted() bool { return l.attached&^l.Muted != 0 }

// Builder adds arguments to the latest effect. Its methods do nothing when no one is listening.
type Builder struct{ log *Log }

// Add starts an effect in the current unit.
func (l *Log) Add(db int, name string) Builder { return l.AddFor(Everyone, db).String(name) }

// AddFor starts an effect, as yet without a name, for some of the streams.
func (l *Log) AddFor(audience Audience, db int) Builder {
	if audience &= l.attached &^ l.Muted; audience == 0 {
		return Builder{}
	}
	l.unit = append(l.unit, effect{db: db, start: len(l.buf), audience: audience})
	return Builder{l}
}

// Bytes adds arguments.
func (b Builder) Bytes(args ...[]byte) Builder {
	if l := b.log; l != nil {
		for _, arg := range args {
			l.buf = resp.AppendBulk(l.buf, arg)
		}
		l.unit[len(l.unit)-1].args += len(args)
	}
	return b
}

// String adds an argument.
func (b Builder) String(s string) Builder { return b.Bytes(zmalloc.StringBytes(s)) }

// Int adds an argument.
func (b Builder) Int(n int64) Builder {
	if b.log == nil {
		return b
	}
	var digits [number.MaxIntLen + 8]byte
	return b.Bytes(number.AppendInt(digits[:0], n))
}

// Pending reports whether the current unit has any effect.
func (l *Log) Pending() bool { return len(l.unit) > 0 }

// CommitOnly is a whole unit of one request. There must be none pending.
func (l *Log) CommitOnly(db int, args [][]byte) {
	for _, s := range l.streams {
		if s.Audience&^l.Muted != 0 {
			s.begin(db)
			s.Buf = resp.AppendCommand(s.Buf, args...)
		}
	}
}

// Commit ends the unit, and appends its effects to the streams.
func (l *Log) Commit() { l.commit(len(l.unit) > 1) }

// CommitLoosely ends a unit whose effects stand alone, such as expiries.
func (l *Log) CommitLoosely() { l.commit(false) }

func (l *Log) commit(atomic bool) {
	for _, s := range l.streams {
		opened := false
		for i, e := range l.unit {
			if e.audience&s.Audience == 0 {
				continue
			}
			if atomic && !opened {
				opened = true
				s.begin(AnyDB)
				s.Buf = append(s.Buf, "*1\r\n$5\r\nMULTI\r\n"...)
			}
			end := len(l.buf)
			if i+1 < len(l.unit) {
				end = l.unit[i+1].start
			}
			s.begin(e.db)
			s.Buf = append(resp.AppendHeader(s.Buf, '*', int64(e.args)), l.buf[e.start:end]...)
		}
		if opened {
			s.Buf = append(s.Buf, "*1\r\n$4\r\nEXEC\r\n"...)
		}
	}
	l.unit, l.buf = l.unit[:0], l.buf[:0]
	if cap(l.buf) > maxKeptBuffer {
		l.unit, l.buf = nil, nil
	}
}
