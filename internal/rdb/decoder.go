package rdb

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"goredis/internal/crc64"
	"goredis/internal/lzf"
	"goredis/zmalloc"
)

const (
	windowSize = 256 << 10

	// maxString is far above proto-max-bulk-len's default of 512 MiB.
	maxString = 1 << 36

	// unbackedCount is the most that a claimed count may reserve when the
	// input's size is not known.
	unbackedCount = 1 << 16

	// pauseInterval is the work between calls of Pause: about this many
	// short strings, or as many times pauseBytes of long ones.
	pauseInterval = 256
	pauseBytes    = 128
)

// A Decoder reads the format's primitives. Its first error sticks: every
// later read returns zero, so a caller checks [Decoder.Err] before it acts on
// what it read, and in the condition of each loop over a claimed count.
type Decoder struct {
	// Version is that of the file or payload being read.
	Version Version
	// Pause, if not nil, is called between strings every few microseconds of
	// work, so that a long load can give way. An error from it ends the reading.
	Pause func() error

	source   io.Reader // nil when window is the whole input
	size     int64     // of the input, or -1
	window   []byte
	next     int           // first unread byte of window
	dropped  int64         // bytes of input before window
	checksum uint64        // of the dropped bytes
	scratch  []byte        // the last string that was not stored plainly
	held     []byte        // see heldString
	heap     *zmalloc.Heap // of the value being read, or nil
	work     int
	err      error
}

// NewDecoder reads from source, which holds size bytes, or -1 if that is not known.
func NewDecoder(source io.Reader, size int64) *Decoder {
	return &Decoder{source: source, size: size, window: make([]byte, 0, windowSize)}
}

// NewBytesDecoder reads input in place.
func NewBytesDecoder(input []byte, version Version) *Decoder {
	return &Decoder{Version: version, size: int64(len(input)), window: input}
}

// Err returns the first error met, as an [*Error].
func (d *Decoder) Err() error { return d.err }

// Fail records cause at the current offset, unless it is nil or an error came before.
func (d *Decoder) Fail(cause error) {
	if cause != nil && d.err == nil {
		d.fail(cause)
	}
}

func (d *Decoder) fail(cause error) {
	located, ok := errors.AsType[*Error](cause)
	if !ok {
		located = &Error{Offset: d.Offset(), Cause: cause}
	}
	d.err, d.window = located, d.window[:d.next]
}

// Failf is [Decoder.Fail] with a formatted cause.
func (d *Decoder) Failf(format string, args ...any) { d.Fail(fmt.Errorf(format, args...)) }

// Offset returns the number of bytes read.
func (d *Decoder) Offset() int64 { return d.dropped + int64(d.next) }

// Unread returns the bytes taken from the source but not yet read.
func (d *Decoder) Unread() []byte { return d.window[d.next:] }

// sum returns the checksum of the bytes read.
func (d *Decoder) sum() uint64 { return crc64.Update(d.checksum, d.window[:d.next]) }

// backs reports whether n more bytes could follow.
func (d *Decoder) backs(n uint64) bool {
	return n <= maxString && (d.size < 0 || int64(n) <= d.size-d.Offset())
}

// fill makes n bytes available. The window grows only as bytes arrive, so a
// false length cannot make it large.
func (d *Decoder) fill(n int) bool {
	if d.source == nil || !d.backs(uint64(n)) {
		d.Fail(io.ErrUnexpectedEOF)
	}
	if d.err != nil {
		return false
	}
	d.checksum, d.dropped = d.sum(), d.Offset()
	d.window, d.next = d.window[:copy(d.window, d.Unread())], 0
	for len(d.window) < n {
		have := len(d.window)
		if have == cap(d.window) {
			d.window = slices.Grow(d.window, min(have, n-have))
		}
		read, err := io.ReadAtLeast(d.source, d.window[have:min(cap(d.window), have+windowSize)], 1)
		d.window = d.window[:have+read]
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		if d.Fail(err); err != nil {
			return false
		}
	}
	return true
}

// Raw reads n bytes, which stay valid until the next read. It returns nil after an error.
func (d *Decoder) Raw(n int) []byte {
	if n > len(d.window)-d.next && !d.fill(n) {
		return nil
	}
	d.next += n
	return d.window[d.next-n : d.next : d.next]
}

// Byte reads one byte.
func (d *Decoder) Byte() byte {
	if d.next == len(d.window) && !d.fill(1) {
		return 0
	}
	d.next++
	return d.window[d.next-1]
}

// fixed reads n bytes, at most eight, into the front of an array.
func (d *Decoder) fixed(n int) (b [8]byte) {
	copy(b[:], d.Raw(n))
	return b
}

func (d *Decoder) littleEndian(n int) uint64 {
	b := d.fixed(n)
	return binary.LittleEndian.Uint64(b[:])
}

func (d *Decoder) bigEndian(n int) uint64 {
	b := d.fixed(n)
	return binary.BigEndian.Uint64(b[:]) >> (64 - 8*n)
}

// Millis reads a time in milliseconds from eight bytes.
func (d *Decoder) Millis() int64 { return int64(d.littleEndian(8)) }

// Float reads a float from eight bytes.
func (d *Decoder) Float() float64 { return math.Float64frombits(d.littleEndian(8)) }

// Uint reads a number in the length encoding.
func (d *Decoder) Uint() uint64 { return d.uintAfter(d.Byte()) }

func (d *Decoder) uintAfter(first byte) uint64 {
	switch {
	case first < length14:
		return uint64(first)
	case first < length32:
		return uint64(first-length14)<<8 | uint64(d.Byte())
	case first == length32:
		return d.bigEndian(4)
	case first == length64:
		return d.bigEndian(8)
	}
	d.Failf("unknown length encoding %#x", first)
	return 0
}

// Len reads a count of items that each take at least a byte, and fails if the
// rest of the input is known to be too short for them.
func (d *Decoder) Len() int { return d.lenAfter(d.Byte()) }

func (d *Decoder) lenAfter(first byte) int {
	n := d.uintAfter(first)
	if !d.backs(n) {
		d.Failf("a length of %d runs past the end: %w", n, io.ErrUnexpectedEOF)
		return 0
	}
	return int(n)
}

// Reservable returns how many of count claimed items, of at least itemSize
// bytes each, the input can vouch for. Reserve room for no more than that.
func (d *Decoder) Reservable(count uint64, itemSize int) int {
	if d.size < 0 {
		return int(min(count, unbackedCount))
	}
	return int(min(count, uint64(max(d.size-d.Offset(), 0))/uint64(itemSize)))
}

// String reads a string in any of its forms. The bytes stay valid until the
// next read of any kind.
func (d *Decoder) String() []byte {
	d.spend(1)
	return d.stringAfter(d.Byte())
}

func (d *Decoder) stringAfter(first byte) []byte {
	if first < length14 {
		return d.Raw(int(first))
	}
	s := d.rareString(first)
	d.work += len(s) / pauseBytes
	return s
}

func (d *Decoder) rareString(first byte) []byte {
	switch first {
	case stringInt8, stringInt16, stringInt32:
		width := 1 << (first - stringInt8)
		unused := 64 - 8*width
		d.scratch = strconv.AppendInt(d.scratch[:0], int64(d.littleEndian(width))<<unused>>unused, 10)
	case stringLZF:
		packedSize, size := d.Len(), d.Uint()
		if size > windowSize {
			d.afford(2 * min(size, uint64(packedSize)*lzf.MaxExpansion)) // here, and again in the value
		}
		if d.err != nil {
			return nil
		}
		var err error
		d.scratch, err = lzf.AppendDecompressed(d.scratch[:0], d.Raw(packedSize), int(size))
		d.Fail(err)
	default:
		return d.Raw(d.lenAfter(first))
	}
	if d.err != nil {
		return nil
	}
	return d.scratch
}

// ErrNoMemory is the cause when the system has no memory for a value.
var ErrNoMemory = errors.New("the system has no more memory to give")

// afford fails unless the heap can take n more bytes.
func (d *Decoder) afford(n uint64) {
	if d.heap != nil && !d.heap.CanAllocate(int(min(n, maxString))) {
		d.Fail(ErrNoMemory)
	}
}

// spend counts work done, and gives way when enough has added up.
func (d *Decoder) spend(work int) {
	if d.work += work; d.work >= pauseInterval {
		d.afford(0)
		d.pause()
	}
}

func (d *Decoder) pause() {
	d.work = 0
	if d.Pause != nil && d.err == nil {
		d.Fail(d.Pause())
	}
}
