// Package number reads and prints numbers exactly as Redis does.
//
// There are three kinds: 64-bit integers in one canonical spelling, scores
// (doubles), and the wider [Extended] numbers of INCRBYFLOAT. Integers and
// scores are converted without allocating.
package number

import (
	"math"
	"strconv"
)

// MaxIntLen is the length of the longest integer, "-9223372036854775808".
const MaxIntLen = 20

// ParseInt reads an integer in its canonical spelling, the one [AppendInt]
// prints: no plus sign, spaces, leading zeros or "-0". An encoding may
// therefore store the number in place of the text. (C: string2ll.)
func ParseInt(b []byte) (int64, bool) {
	if len(b) == 0 || len(b) > MaxIntLen {
		return 0, false
	}
	negative := b[0] == '-'
	digits := b
	if negative {
		digits = b[1:]
	}
	if len(digits) == 0 || len(digits) == MaxIntLen || digits[0]-'1' > 8 {
		return 0, len(b) == 1 && b[0] == '0'
	}
	var v uint64 // 19 digits cannot overflow it
	for _, c := range digits {
		if c -= '0'; c > 9 {
			return 0, false
		}
		v = v*10 + uint64(c)
	}
	switch {
	case negative && v <= -math.MinInt64:
		return -int64(v), true
	case v <= math.MaxInt64:
		return int64(v), true
	}
	return 0, false
}

// AppendInt appends v in decimal.
func AppendInt(dst []byte, v int64) []byte {
	return strconv.AppendInt(dst, v, 10)
}
