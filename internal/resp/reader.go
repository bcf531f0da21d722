package resp

import (
	"bytes"
	"encoding/binary"
	"math"

	"goredis/internal/number"
	"goredis/internal/words"
)

const (
	// DefaultMaxBulk is Redis's default proto-max-bulk-len.
	DefaultMaxBulk = 512 << 20

	maxLine        = 64 << 10
	maxKeptPending = 256 << 10
	stitchStep     = 256
	// minReadInPlace is the size from which copying an argument costs more than a read of its own.
	minReadInPlace = 32 << 10
)

const (
	errInlineTooBig   = Error("ERR Protocol error: too big inline request")
	errUnbalanced     = Error("ERR Protocol error: unbalanced quotes in request")
	errCountTooBig    = Error("ERR Protocol error: too big mbulk count string")
	errBadCount       = Error("ERR Protocol error: invalid multibulk length")
	errLengthTooBig   = Error("ERR Protocol error: too big bulk count string")
	errBadBulkLength  = Error("ERR Protocol error: invalid bulk length")
	expectedBulkStart = "ERR Protocol error: expected '$', got '"
)

// Reader splits a stream of bytes into requests, in place. It keeps a copy only
// of a request that is cut short, and its time is linear wherever the cuts fall.
// The zero Reader is ready.
type Reader struct {
	// MaxBulk is the longest argument allowed. 0 means [DefaultMaxBulk].
	MaxBulk int

	input    []byte
	pending  []byte // the start of a request that is cut short
	retired  []byte // an earlier pending, in which input may lie
	progress progress
	spent    bool // pending holds a request that was returned
	consumed int64
}

// progress is how far the checking of an unfinished request has come.
type progress struct {
	offset   int // of the first header that has not been passed
	argsLeft int // after offset; 0 before the count has been read
	args     int // as announced
	bulk     int // the length announced by the header at offset, if that is whole
	needed   int // the size that the request is known to reach
}

// Feed gives the reader more input, which it borrows until Next returns no request.
func (r *Reader) Feed(input []byte) { r.input = input }

// Room returns where the next input belongs, if the reader is in the middle of a big
// argument. Input that is read there and then fed is not copied again.
func (r *Reader) Room() []byte {
	if r.spent || r.progress.bulk < minReadInPlace {
		return nil
	}
	wanted := r.progress.needed + stitchStep - len(r.pending)
	old := r.pending
	if r.grow(min(wanted, len(old))); cap(r.pending) != cap(old) {
		giveBuffer(old)
	}
	return r.pending[len(r.pending):min(cap(r.pending), len(r.pending)+wanted)]
}

// Pending returns the size of the unfinished request.
func (r *Reader) Pending() int {
	if r.spent {
		return 0
	}
	return len(r.pending)
}

// Announced returns the argument count of the unfinished request, and the
// length of the argument that it stops in, as far as they are known.
func (r *Reader) Announced() (args, bulk int) { return r.progress.args, r.progress.bulk }

// Consumed returns the number of bytes in all the requests returned so far.
func (r *Reader) Consumed() int64 { return r.consumed }

// Next replaces the batch's contents with up to limit requests, which die at the
// next call. The batch is empty once the input is used up. An error comes after
// the requests in the batch, and ends the stream.
func (r *Reader) Next(batch *Batch, limit int) error {
	err := r.next(batch, limit)
	if r.retired != nil && batch.Len() == 0 {
		giveBuffer(r.retired)
		r.retired = nil
	}
	return err
}

func (r *Reader) next(batch *Batch, limit int) error {
	batch.Reset()
	if r.spent {
		r.spent, r.pending = false, r.pending[:0]
		if cap(r.pending) > maxKeptPending {
			r.pending, r.retired = nil, r.pending
		}
	}
	if len(r.pending) > 0 {
		if err := r.finishPending(batch); err != nil || !r.spent {
			return err
		}
	}
	for len(r.input) > 0 && batch.Len() < limit {
		size, err := r.parse(r.input, batch)
		if err != nil {
			return err
		}
		if size == 0 {
			if batch.Len() > 0 {
				return nil // the batch may borrow pending
			}
			r.spent, r.pending, r.input = false, append(r.pending[:0], r.input...), nil
			r.progress = progress{}
			_, err = r.check(r.pending, &r.progress)
			return err
		}
		r.input = r.input[size:]
		r.consumed += int64(size)
	}
	return nil
}

// finishPending moves input to the unfinished request until it is whole, and parses it.
func (r *Reader) finishPending(batch *Batch) error {
	for step := stitchStep; len(r.input) > 0; step *= 2 {
		n := min(len(r.input), max(step, r.progress.needed-len(r.pending)))
		if room := r.pending[len(r.pending):cap(r.pending)]; len(room) >= n && &room[0] == &r.input[0] {
			r.pending = r.pending[:len(r.pending)+n] // it was read into [Reader.Room]
		} else {
			r.grow(n)
			r.pending = append(r.pending, r.input[:n]...)
		}
		size, err := r.check(r.pending, &r.progress)
		if err != nil {
			return err
		}
		if size == 0 {
			r.input = r.input[n:]
			continue
		}
		r.input = r.input[n-(len(r.pending)-size):]
		r.consumed += int64(size)
		r.spent, r.progress = true, progress{}
		_, err = r.parse(r.pending[:size], batch)
		return err
	}
	return nil
}

// grow makes room for n more bytes. What is announced is believed only up to a
// multiple of what the stream has delivered, so that a few bytes cannot reserve much memory.
func (r *Reader) grow(n int) {
	if size := len(r.pending) + n; size > cap(r.pending) {
		const trust = 32
		room := max(2*size, min(r.progress.needed+stitchStep, trust*(int(r.consumed)+size), 1<<maxSpareShift))
		if r.progress.argsLeft == 1 && r.progress.needed >= size {
			room = min(room, r.progress.needed+stitchStep)
		}
		r.pending = append(takeBuffer(room), r.pending...)
	}
}

// parse adds the request at the start of b to the batch, unless it is empty, and
// returns its size, or 0 if it is not whole.
func (r *Reader) parse(b []byte, batch *Batch) (int, error) {
	if size := parseShort(b, batch); size > 0 {
		return size, nil
	}
	size, err := r.check(b, new(progress))
	if size == 0 {
		return 0, err
	}
	before := len(batch.args)
	if b[0] == '*' {
		for _, at, _ := readNumber(b, 0); at < size; {
			n, start, _ := readNumber(b, at)
			batch.args = append(batch.args, b[start:start+n:start+n])
			at = start + n + 2
		}
	} else {
		args, err := words.Split(b[:size])
		if err != nil {
			return 0, errUnbalanced
		}
		batch.args = append(batch.args, args...)
	}
	if len(batch.args) > before {
		batch.ends = append(batch.ends, len(batch.args))
	}
	return size, nil
}

// parseShort is parse for a whole request whose numbers have at most five digits.
// It returns 0 for anything else.
func parseShort(b []byte, batch *Batch) int {
	count, at := tinyHeader(b, 0, '*')
	if at == 0 {
		count, at = shortHeader(b, 0, '*')
	}
	if count <= 0 {
		return 0
	}
	args := batch.args
	for ; count > 0; count-- {
		n, start := tinyHeader(b, at, '$')
		if start == 0 {
			n, start = shortHeader(b, at, '$')
		}
		if at = start + n + 2; n < 0 || at > len(b) {
			clear(args[len(batch.args):])
			return 0
		}
		args = append(args, b[start:start+n:start+n])
	}
	batch.args, batch.ends = args, append(batch.ends, len(args))
	return at
}

// tinyHeader reads a header of one or two digits from one word. next is 0 for any other.
func tinyHeader(b []byte, at int, kind byte) (n, next int) {
	if at+5 <= len(b) {
		// After the XOR, the right type byte is 0, a digit is its value, and a CR is cr.
		const cr = '\r' ^ '0'
		w := binary.LittleEndian.Uint32(b[at:]) ^ (0x30303000 | uint32(kind))
		first, second := int(w>>8&0xff), int(w>>16&0xff)
		if w&0xff00ff == cr<<16 && first <= 9 {
			return first, at + 4
		}
		if w&0xff0000ff == cr<<24 && uint(first-1) < 9 && second <= 9 {
			return 10*first + second, at + 5
		}
	}
	return 0, 0
}

func shortHeader(b []byte, at int, kind byte) (n, next int) {
	if at+4 > len(b) || b[at] != kind || b[at+1]-'1' > 8 {
		return -1, 0
	}
	n = int(b[at+1] - '0')
	for i := at + 2; i < min(at+7, len(b)-1); i++ {
		digit := b[i] - '0'
		if digit > 9 {
			if b[i] == '\r' {
				return n, i + 2
			}
			break
		}
		n = 10*n + int(digit)
	}
	return -1, 0
}

// readNumber reads the header at b[at:]. next is 0 if its line is not whole.
func readNumber(b []byte, at int) (n, next int, valid bool) {
	end := at + bytes.IndexByte(b[at:], '\r')
	if end < at || end+2 > len(b) {
		return 0, 0, false
	}
	value, valid := number.ParseInt(b[min(at+1, end):end])
	return int(value), end + 2, valid
}

// check goes on validating the request at the start of b, and returns its size,
// or 0 if it is not whole.
func (r *Reader) check(b []byte, p *progress) (int, error) {
	if b[0] != '*' {
		if end := bytes.IndexByte(b[p.offset:], '\n'); end >= 0 {
			return p.offset + end + 1, nil
		}
		p.offset = len(b)
		return 0, tooLong(b, errInlineTooBig)
	}
	if p.argsLeft == 0 {
		count, next, valid := readNumber(b, 0)
		switch {
		case next == 0:
			return 0, tooLong(b, errCountTooBig)
		case !valid || count > math.MaxInt32:
			return 0, errBadCount
		}
		*p = progress{offset: next, argsLeft: max(count, 0), args: count}
	}
	maxBulk := r.MaxBulk
	if maxBulk == 0 {
		maxBulk = DefaultMaxBulk
	}
	for ; p.argsLeft > 0; p.argsLeft-- {
		n, start, valid := readNumber(b, p.offset)
		switch {
		case start == 0:
			return 0, tooLong(b[p.offset:], errLengthTooBig)
		case b[p.offset] != '$':
			return 0, Error(expectedBulkStart + string(b[p.offset:p.offset+1]) + "'")
		case !valid || n < 0 || n > min(maxBulk, math.MaxInt/2):
			return 0, errBadBulkLength
		}
		if p.bulk, p.needed = n, start+n+2; p.needed > len(b) {
			return 0, nil
		}
		p.offset, p.bulk = p.needed, 0
	}
	return p.offset, nil
}

func tooLong(line []byte, err error) error {
	if len(line) > maxLine {
		return err
	}
	return nil
}
