package rdb

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"

	"goredis/internal/lzf"
	"goredis/internal/number"
)

const (
	minCompressed = 21 // shorter strings seldom shrink
	maxIntText    = len("-2147483648")
)

// An Encoder appends the format's primitives to a buffer. It cannot fail.
// The zero value writes without compression.
type Encoder struct {
	// Buf holds what has been written. Its owner may take or replace it between calls.
	Buf []byte
	// Compression, if not nil, packs long strings. Encoders used by one goroutine can share it.
	Compression *Compression
	// Overflow, if not nil, takes Buf once it holds Limit bytes, and returns an empty buffer.
	Overflow func(full []byte) []byte
	Limit    int

	work int // apart from what is in Buf
}

// Work returns a measure of the effort so far: bytes written plus bytes compressed.
func (e *Encoder) Work() int { return e.work + len(e.Buf) }

// Take returns a copy of the buffer's contents, and empties it.
func (e *Encoder) Take() []byte {
	taken := bytes.Clone(e.Buf)
	e.work, e.Buf = e.Work(), e.Buf[:0]
	return taken
}

// Charge adds to [Encoder.Work] for bytes that were handled elsewhere.
func (e *Encoder) Charge(bytes int) { e.work += bytes }

// Compression is the setting and working memory for packing strings with LZF.
type Compression struct {
	// MaxLen is the length of the longest string to try. It bounds the time one call takes.
	MaxLen     int
	compressor lzf.Compressor
	packed     []byte
}

// Byte writes one byte.
func (e *Encoder) Byte(b byte) { e.Buf = append(e.Buf, b) }

// Raw writes bytes with no length before them.
func (e *Encoder) Raw(b []byte) {
	for len(e.Buf)+len(b) > e.Limit && e.Overflow != nil {
		fitting := max(e.Limit-len(e.Buf), 0)
		e.Buf, b = append(e.Buf, b[:fitting]...), b[fitting:]
		e.work, e.Buf = e.Work(), e.Overflow(e.Buf)
	}
	e.Buf = append(e.Buf, b...)
}

// Uint writes a number in the format's length encoding of 1, 2, 5 or 9 bytes.
func (e *Encoder) Uint(n uint64) {
	switch {
	case n < 1<<6:
		e.Buf = append(e.Buf, byte(n))
	case n < 1<<14:
		e.Buf = append(e.Buf, length14|byte(n>>8), byte(n))
	case n <= math.MaxUint32:
		e.Buf = binary.BigEndian.AppendUint32(append(e.Buf, length32), uint32(n))
	default:
		e.Buf = binary.BigEndian.AppendUint64(append(e.Buf, length64), n)
	}
}

// Len writes a length or a count.
func (e *Encoder) Len(n int) { e.Uint(uint64(n)) }

// Millis writes a time in milliseconds as eight bytes.
func (e *Encoder) Millis(ms int64) { e.Buf = binary.LittleEndian.AppendUint64(e.Buf, uint64(ms)) }

// Float writes a float as eight bytes.
func (e *Encoder) Float(f float64) {
	e.Buf = binary.LittleEndian.AppendUint64(e.Buf, math.Float64bits(f))
}

// String writes a string in its shortest form: as an integer, compressed or plain.
func (e *Encoder) String(s []byte) {
	if len(s) <= maxIntText {
		if n, ok := number.ParseInt(s); ok && e.smallInt(n) {
			e.Raw(nil) // a run of integers must reach the limit too
			return
		}
	} else if c := e.Compression; c != nil && len(s) >= minCompressed && len(s) <= c.MaxLen {
		e.work += len(s)
		var shrank bool
		if c.packed, shrank = c.compressor.Append(c.packed[:0], s, len(s)-5); shrank {
			e.Byte(stringLZF)
			e.Len(len(c.packed))
			e.Len(len(s))
			e.Raw(c.packed)
			return
		}
	}
	e.Len(len(s))
	e.Raw(s)
}

// smallInt writes the string form of n, if n fits in 32 bits.
func (e *Encoder) smallInt(n int64) bool {
	switch n {
	case int64(int8(n)):
		e.Buf = append(e.Buf, stringInt8, byte(n))
	case int64(int16(n)):
		e.Buf = binary.LittleEndian.AppendUint16(append(e.Buf, stringInt16), uint16(n))
	case int64(int32(n)):
		e.Buf = binary.LittleEndian.AppendUint32(append(e.Buf, stringInt32), uint32(n))
	default:
		return false
	}
	return true
}

// Header opens a file.
func (e *Encoder) Header(version Version) { e.Buf = fmt.Appendf(e.Buf, "REDIS%04d", version) }

// Aux writes a named fact about the file. Readers skip names they do not know.
func (e *Encoder) Aux(name, value string) {
	e.Byte(opAux)
	e.String([]byte(name))
	e.String([]byte(value))
}

// Function writes the source of a function library.
func (e *Encoder) Function(source []byte) {
	e.Byte(opFunction)
	e.String(source)
}

// SelectDB names the database of the keys that follow.
func (e *Encoder) SelectDB(index int) {
	e.Byte(opSelectDB)
	e.Len(index)
}

// ResizeDB tells the reader how many keys, and keys with deadlines, to expect.
func (e *Encoder) ResizeDB(keys, deadlines int) {
	e.Byte(opResizeDB)
	e.Len(keys)
	e.Len(deadlines)
}

// Deadline gives the next key a deadline.
func (e *Encoder) Deadline(unixMillis int64) {
	e.Byte(opDeadline)
	e.Millis(unixMillis)
}

// Idle says how long ago the next key was last used.
func (e *Encoder) Idle(seconds int64) {
	e.Byte(opIdle)
	e.Uint(uint64(seconds))
}

// Frequency gives the next key's logarithmic access counter.
func (e *Encoder) Frequency(counter byte) { e.Buf = append(e.Buf, opFrequency, counter) }

// End closes the records. Only the checksum of everything so far follows.
func (e *Encoder) End() { e.Byte(opEOF) }
