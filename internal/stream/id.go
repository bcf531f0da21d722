package stream

import (
	"encoding/binary"
	"math"
	"math/bits"

	"goredis/internal/number"
)

const (
	// KeySize is the length of an ID in binary.
	KeySize = 16
	// MaxIDText is the length of the longest ID as text.
	MaxIDText = 2*len("18446744073709551615") + 1
)

// ID identifies an entry: a time in milliseconds and a sequence number (streamID).
type ID struct{ Ms, Seq uint64 }

// MaxID returns the largest ID.
func MaxID() ID { return ID{math.MaxUint64, math.MaxUint64} }

// IsZero reports whether id is 0-0, which no entry can have.
func (id ID) IsZero() bool { return id == ID{} }

// Less reports whether id comes before other.
func (id ID) Less(other ID) bool {
	return id.Ms < other.Ms || id.Ms == other.Ms && id.Seq < other.Seq
}

// Next returns the ID after id, unless id is the largest.
func (id ID) Next() (next ID, ok bool) {
	if id.Seq++; id.Seq == 0 {
		id.Ms++
	}
	return id, !id.IsZero()
}

// NextAt returns the ID for an entry added after id at the given Unix time in
// milliseconds. It is above id even if the clock has gone back.
func (id ID) NextAt(now int64) (next ID, ok bool) {
	if uint64(now) <= id.Ms {
		return id.Next()
	}
	return ID{Ms: uint64(now)}, true
}

// Prev returns the ID before id, unless id is 0-0.
func (id ID) Prev() (prev ID, ok bool) {
	if id.Seq--; id.Seq == math.MaxUint64 {
		id.Ms--
	}
	return id, id != MaxID()
}

// Append appends id to dst as "ms-seq".
func (id ID) Append(dst []byte) []byte {
	return appendDecimal(append(appendDecimal(dst, id.Ms), '-'), id.Seq)
}

// appendDecimal is strconv.AppendUint, eight digits at a time. A range of
// entries spends much of its time printing 13-digit IDs. It may write up to
// seven bytes past the digits.
func appendDecimal(dst []byte, n uint64) []byte {
	switch {
	case n < 10:
		return append(dst, '0'+byte(n))
	case n >= 1e8:
		return binary.LittleEndian.AppendUint64(appendDecimal(dst, n/1e8), number.EightDigits(n%1e8)|number.ZeroDigits)
	}
	digits := number.EightDigits(n)
	leading := bits.TrailingZeros64(digits) / 8
	dst = binary.LittleEndian.AppendUint64(dst, digits>>(8*leading&63)|number.ZeroDigits)
	return dst[:len(dst)-leading]
}

// String returns id as "ms-seq".
func (id ID) String() string { return string(id.Append(nil)) }

// Key returns id in big-endian binary, so that bytes sort as IDs do.
func (id ID) Key() (key [KeySize]byte) {
	binary.BigEndian.PutUint64(key[:], id.Ms)
	binary.BigEndian.PutUint64(key[8:], id.Seq)
	return key
}

// FromKey is the inverse of [ID.Key].
func FromKey(key [KeySize]byte) ID {
	return ID{binary.BigEndian.Uint64(key[:]), binary.BigEndian.Uint64(key[8:])}
}
