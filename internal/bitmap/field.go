package bitmap

import "encoding/binary"

// A Field is an integer type of BITFIELD, stored highest bit first at any
// offset. It has 1 to 64 bits, or up to 63 if unsigned, so an int64 holds it.
type Field struct {
	Bits   uint8
	Signed bool
}

// Overflow says what becomes of a value that its field cannot hold.
type Overflow uint8

// The choices of BITFIELD's OVERFLOW.
const (
	Wrap     Overflow = iota // keep the low bits
	Saturate                 // stop at the field's least or greatest value
	Fail                     // refuse
)

// A window is the most bytes that a field can lie over.
type window [9]byte

// Get returns the field's value at a bit offset.
func (f Field) Get(b []byte, offset int) int64 {
	b = b[min(offset>>3, len(b)):]
	if len(b) < len(window{}) {
		var padded window
		copy(padded[:], b)
		b = padded[:]
	}
	shift := offset & 7
	return f.fromHighBits(binary.BigEndian.Uint64(b)<<shift | uint64(b[8])>>(8-shift))
}

// Set stores the low bits of value at a bit offset. The field must lie within b.
func (f Field) Set(b []byte, offset int, value int64) {
	pending := uint64(value) << (64 - f.Bits)
	mask := ^uint64(0) << (64 - f.Bits)
	for at, shift := offset>>3, offset&7; mask != 0; at, shift = at+1, 0 {
		b[at] = b[at]&^byte(mask>>(56+shift)) | byte(pending>>(56+shift))
		pending <<= 8 - shift
		mask <<= 8 - shift
	}
}

// Add returns what the field holds after adding increment to value, one of its
// own values. It reports false if the sum is refused.
func (f Field) Add(value, increment int64, overflow Overflow) (int64, bool) {
	sum := value + increment
	exact := (sum > value) == (increment > 0)
	if exact && f.wrap(sum) == sum {
		return sum, true
	}
	return f.overflowed(sum, increment > 0, overflow)
}

// Fit returns what the field holds after being set to value. It reports false
// if the value is refused. As in Redis, a negative value counts as a huge one
// if the field is unsigned, or if its distance from the greatest value overflows.
func (f Field) Fit(value int64, overflow Overflow) (int64, bool) {
	if f.wrap(value) == value {
		return value, true
	}
	return f.overflowed(value, f.greatest()-value < 0 || !f.Signed, overflow)
}

func (f Field) overflowed(value int64, upward bool, overflow Overflow) (int64, bool) {
	switch {
	case overflow != Saturate:
		return f.wrap(value), overflow == Wrap
	case upward:
		return f.greatest(), true
	default:
		return f.wrap(f.greatest() + 1), true
	}
}

func (f Field) greatest() int64 {
	if f.Signed {
		return 1<<(f.Bits-1) - 1
	}
	return 1<<f.Bits - 1
}

func (f Field) wrap(value int64) int64 {
	return f.fromHighBits(uint64(value) << (64 - f.Bits))
}

// fromHighBits returns the value that the highest bits of word spell.
func (f Field) fromHighBits(word uint64) int64 {
	if f.Signed {
		return int64(word) >> (64 - f.Bits)
	}
	return int64(word >> (64 - f.Bits))
}
