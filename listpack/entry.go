package listpack

import (
	"bytes"
	"strconv"

	"goredis/internal/number"
)

// MaxIntText is the length of the longest integer entry as text.
const MaxIntText = number.MaxIntLen

// An Entry is one element: a string or an integer. An entry read from a
// listpack points into it, and dies when that listpack changes.
type Entry struct {
	str []byte // nil for an integer
	num int64
}

// Text returns the entry that stores b, without copying it. Text that is an
// integer in its one canonical spelling becomes that integer.
func Text(b []byte) Entry {
	if len(b) == 0 {
		return Entry{str: []byte{}}
	}
	if b[0] <= '9' && len(b) <= MaxIntText {
		if n, ok := number.ParseInt(b); ok {
			return Entry{num: n}
		}
	}
	return Entry{str: b}
}

// Int returns the entry that stores n.
func Int(n int64) Entry { return Entry{num: n} }

// IsInt reports whether the entry is an integer.
func (e Entry) IsInt() bool { return e.str == nil }

// Int returns an integer entry's value, and 0 for a string.
func (e Entry) Int() int64 { return e.num }

// Str returns a string entry's bytes, and nil for an integer.
func (e Entry) Str() []byte { return e.str }

// Bytes returns the entry as text: a string's own bytes, or an integer's
// digits written into scratch.
func (e Entry) Bytes(scratch *[MaxIntText]byte) []byte {
	if e.str != nil {
		return e.str
	}
	return strconv.AppendInt(scratch[:0], e.num, 10)
}

// AppendText appends the entry as text to dst.
func (e Entry) AppendText(dst []byte) []byte {
	if e.str != nil {
		return append(dst, e.str...)
	}
	return strconv.AppendInt(dst, e.num, 10)
}

// String returns a copy of the entry as text.
func (e Entry) String() string { return string(e.AppendText(nil)) }

// Equal reports whether two entries hold the same value.
func (e Entry) Equal(other Entry) bool {
	return e.num == other.num && e.IsInt() == other.IsInt() && bytes.Equal(e.str, other.str)
}
