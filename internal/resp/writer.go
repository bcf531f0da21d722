// Package resp reads requests and writes replies in the Redis protocol.
package resp

import (
	"bytes"
	"encoding/binary"
	"strings"

	"goredis/internal/chunk"
	"goredis/internal/number"
	"goredis/zmalloc"
)

// Writer builds replies, in RESP2 unless RESP3 is set. The zero Writer is ready.
//
// Its methods cannot fail. They return a nil error so that a handler can end
// with "return c.Reply.Int(n)".
type Writer struct {
	buffer
	RESP3 bool

	// Target, if set, gets the replies as values, and no RESP is kept.
	Target Target
	// Bypass, if set, may send the start of the waiting output at once, to spare copying
	// the big strings in it. The pieces stay the writer's. It returns how many bytes it sent.
	Bypass func(pieces [][]byte) int

	open  int // aggregates whose size is yet to be inserted
	loans loans
}

// Target receives replies as values, already shaped for the Writer's protocol.
// It must copy the bytes that it keeps.
type Target interface {
	Status(text string)
	Error(text string)
	Int(n int64)
	Bulk(b []byte)
	Null()
	Double(f float64)
	Bool(b bool)
	BigNumber(digits []byte)
	Verbatim(format string, b []byte)
	// Begin opens an aggregate of n elements, or of n pairs for a Map. If n is
	// negative it lasts until End.
	Begin(kind Aggregate, n int)
	End()
}

// Aggregate is a kind of reply that holds others. Its value is its RESP3 type byte.
type Aggregate byte

// The aggregates. RESP2 has only the first, and shows the others as that.
const (
	Array Aggregate = '*'
	Map   Aggregate = '%'
	Set   Aggregate = '~'
	Push  Aggregate = '>'
)

func (w *Writer) header(kind byte, n int64) {
	w.room(maxHeader)
	w.buf = AppendHeader(w.buf, kind, n)
}

func (w *Writer) writeString(s string) { w.write(zmalloc.StringBytes(s)) }

// line writes text on one line, whatever a user has put in it.
func (w *Writer) line(kind string, text string) {
	w.writeString(kind)
	w.writeString(strings.ReplaceAll(strings.ReplaceAll(text, "\r", " "), "\n", " "))
	w.writeString("\r\n")
}

// Raw writes bytes that are already RESP. It is not for a Writer with a Target.
func (w *Writer) Raw(b []byte) { w.write(b) }

// OK writes the status OK.
func (w *Writer) OK() error {
	if w.Target != nil {
		return w.Status("OK")
	}
	w.room(5)
	w.buf = append(w.buf, "+OK\r\n"...)
	return nil
}

// Status writes a simple string.
func (w *Writer) Status(text string) error {
	if w.Target != nil {
		w.Target.Status(text)
	} else {
		w.line("+", text)
	}
	return nil
}

// Error writes an error. A handler returns its error instead, unless it is one
// element of a larger reply.
func (w *Writer) Error(err error) error {
	if w.Target != nil {
		w.Target.Error(string(AsError(err)))
	} else {
		w.line("-", string(AsError(err)))
	}
	return nil
}

// Int writes an integer.
func (w *Writer) Int(n int) error { return w.Int64(int64(n)) }

// Int64 writes an integer.
func (w *Writer) Int64(n int64) error {
	if w.Target != nil {
		w.Target.Int(n)
	} else {
		w.header(':', n)
	}
	return nil
}

// Flag writes the integer 1 or 0.
func (w *Writer) Flag(set bool) error {
	if set {
		return w.Int64(1)
	}
	return w.Int64(0)
}

// Bool writes a boolean, which RESP2 shows as a [Writer.Flag].
func (w *Writer) Bool(b bool) error {
	switch {
	case !w.RESP3:
		return w.Flag(b)
	case w.Target != nil:
		w.Target.Bool(b)
	case b:
		w.writeString("#t\r\n")
	default:
		w.writeString("#f\r\n")
	}
	return nil
}

// Bulk writes a string.
func (w *Writer) Bulk(b []byte) error {
	switch {
	case w.Target != nil:
		w.Target.Bulk(b)
	case len(b)+maxHeader+2 <= cap(w.buf)-len(w.buf):
		w.buf = AppendBulk(w.buf, b)
	default:
		w.header('$', int64(len(b)))
		if len(b) >= minBypass && w.canBypass() {
			w.borrow(b)
			w.recall() // the reply's last bytes leave with the flush, so it acknowledges nothing early
		} else {
			w.write(b)
		}
		w.writeString("\r\n")
	}
	return nil
}

// BulkString writes a string.
func (w *Writer) BulkString(s string) error { return w.Bulk(zmalloc.StringBytes(s)) }

// BulkInt writes a number as a string.
func (w *Writer) BulkInt(n int64) error {
	const longest = len("$8\r\n12345678\r\n")
	used := len(w.buf)
	if uint64(n) >= number.PackedLimit || w.Target != nil || cap(w.buf)-used < longest {
		return w.Bulk(number.AppendInt(w.scratch(), n))
	}
	text, digits := number.PackDigits(uint32(n))
	out := w.buf[used : used+longest]
	out[0], out[1], out[2], out[3] = '$', '0'+byte(digits), '\r', '\n'
	binary.LittleEndian.PutUint64(out[4:], text)
	out[4+digits], out[5+digits] = '\r', '\n'
	w.buf = w.buf[:used+6+digits]
	return nil
}

// scratch returns spare room for printing a number, beyond where its reply will go.
func (w *Writer) scratch() []byte {
	const gap = maxHeader + number.MaxFloatLen + 2
	w.room(3 * gap)
	return w.buf[len(w.buf)+gap : len(w.buf)+gap]
}

// Double writes a score, which RESP2 shows as a string.
func (w *Writer) Double(f float64) error {
	switch {
	case !w.RESP3:
		if n, whole := number.WholeFloat(f); whole && n != 0 {
			return w.BulkInt(n)
		}
		return w.Bulk(number.AppendFloat(w.scratch(), f))
	case w.Target != nil:
		w.Target.Double(f)
	default:
		w.room(number.MaxFloatLen + 3)
		w.buf = append(number.AppendFloat(append(w.buf, ','), f), '\r', '\n')
	}
	return nil
}

// DoubleText writes a float that the caller has printed.
func (w *Writer) DoubleText(text []byte) error {
	switch {
	case !w.RESP3:
		return w.Bulk(text)
	case w.Target != nil:
		f, _ := number.ParseBound(text)
		w.Target.Double(f)
	default:
		w.line(",", zmalloc.String(text))
	}
	return nil
}

// BigNumber writes an integer of any size, which RESP2 shows as a string.
func (w *Writer) BigNumber(digits []byte) error {
	switch {
	case !w.RESP3:
		return w.Bulk(digits)
	case w.Target != nil:
		w.Target.BigNumber(digits)
	default:
		w.line("(", zmalloc.String(digits))
	}
	return nil
}

// Verbatim writes text for people, in a three-letter format such as "txt".
func (w *Writer) Verbatim(format string, text []byte) error {
	switch {
	case !w.RESP3:
		return w.Bulk(text)
	case w.Target != nil:
		w.Target.Verbatim(format, text)
	default:
		w.header('=', int64(len(format)+1+len(text)))
		w.writeString(format)
		w.writeString(":")
		w.write(text)
		w.writeString("\r\n")
	}
	return nil
}

// Null writes a missing string.
func (w *Writer) Null() error { return w.null("$-1\r\n") }

// NullArray writes a missing array.
func (w *Writer) NullArray() error { return w.null("*-1\r\n") }

func (w *Writer) null(inRESP2 string) error {
	switch {
	case w.Target != nil:
		w.Target.Null()
	case w.RESP3:
		w.writeString("_\r\n")
	default:
		w.writeString(inRESP2)
	}
	return nil
}

// shape returns how the Writer's protocol shows an aggregate of n.
func (w *Writer) shape(kind Aggregate, n int) (Aggregate, int) {
	switch {
	case w.RESP3:
		return kind, n
	case kind == Map:
		return Array, 2 * n
	}
	return Array, n
}

// Aggregate begins a reply of n elements, or of n pairs for a Map.
func (w *Writer) Aggregate(kind Aggregate, n int) error {
	if kind, n = w.shape(kind, n); w.Target != nil {
		w.Target.Begin(kind, n)
	} else {
		w.header(byte(kind), int64(n))
	}
	return nil
}

// Array begins an array of n elements.
func (w *Writer) Array(n int) error { return w.Aggregate(Array, n) }

// Map begins a map of n pairs.
func (w *Writer) Map(n int) error { return w.Aggregate(Map, n) }

// Set begins a set of n elements.
func (w *Writer) Set(n int) error { return w.Aggregate(Set, n) }

// Push begins a message of n elements that no request asked for.
func (w *Writer) Push(n int) error { return w.Aggregate(Push, n) }

// Open is an aggregate whose size is not yet known.
type Open struct {
	kind Aggregate
	at   Mark
}

// Begin starts an aggregate that [Writer.End] will give a size.
func (w *Writer) Begin(kind Aggregate) Open {
	if w.Target != nil {
		shown, _ := w.shape(kind, 0)
		w.Target.Begin(shown, -1)
	} else {
		w.room(maxHeader)
	}
	w.open++
	return Open{kind, w.mark()}
}

// End finishes an aggregate of n elements, or n pairs. Inner ones end first.
func (w *Writer) End(open Open, n int) error {
	w.open--
	if w.Target != nil {
		w.Target.End()
		return nil
	}
	var header [maxHeader + 8]byte
	kind, n := w.shape(open.kind, n)
	w.insert(open.at, AppendHeader(header[:0], byte(kind), int64(n)))
	return nil
}

// Bulks lets an encoding append a run of bulk strings straight to the output.
// size is about how many bytes it will append, at most.
func (w *Writer) Bulks(size int, appendTo func(dst []byte) []byte) error {
	w.room(min(size, chunk.Size/2))
	w.buf = appendTo(w.buf)
	if w.Target != nil {
		for run := w.buf; len(run) > 0; {
			header := bytes.IndexByte(run, '\n') + 1
			n, _ := number.ParseInt(run[1 : header-2])
			w.Target.Bulk(run[header : header+int(n)])
			run = run[header+int(n)+2:]
		}
		w.buf = w.buf[:0]
	}
	return nil
}

// Strings writes an array of strings.
func (w *Writer) Strings(values ...string) error {
	w.Array(len(values))
	for _, s := range values {
		w.BulkString(s)
	}
	return nil
}

// ZeroOr returns err if there is one, and otherwise writes 0: the two answers
// for a key that a typed lookup did not find.
func (w *Writer) ZeroOr(err error) error {
	if err != nil {
		return err
	}
	return w.Int(0)
}

// NullOr is [Writer.ZeroOr] for a null.
func (w *Writer) NullOr(err error) error {
	if err != nil {
		return err
	}
	return w.Null()
}

// EmptyOr is [Writer.ZeroOr] for an empty aggregate.
func (w *Writer) EmptyOr(kind Aggregate, err error) error {
	if err != nil {
		return err
	}
	return w.Aggregate(kind, 0)
}
