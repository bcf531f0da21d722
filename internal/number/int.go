// Package number reads and prints numbers exactly as Redis does.
//
// There are three kinds: 64-bit integers in one canonical spelling, scores
// (doubles), and the wider [Extended] numbers of INCRBYFLOAT. Integers and
// scores are converted without allocating.
package number

import (
	"math"
	"math/bits"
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

// PackedLimit is the least number that [PackDigits] does not take.
const PackedLimit = 100_000_000

// ZeroDigits is "00000000" as a word. Or-ing it in turns digits into their characters.
const ZeroDigits = 0x3030303030303030

// EightDigits spreads n, which is below [PackedLimit], over a word: a digit to
// each byte, and the first in the lowest. All eight are worked out at once: the
// number is split in halves, each half in pairs, and each pair in digits.
func EightDigits(n uint64) uint64 {
	high := n / 10_000
	parts := high | (n-high*10_000)<<32
	high = parts * 10486 >> 20 & 0x7f_0000007f // 10486 / 2^20 is just over 1/100
	parts = high | (parts-high*100)<<16
	high = parts * 103 >> 10 & 0xf_000f_000f_000f // 103 / 2^10 is just over 1/10
	return high | (parts-high*10)<<8
}

// PackDigits prints v into a word, with its first digit in the lowest byte, and
// returns how many digits it has.
func PackDigits(v uint32) (text uint64, digits int) {
	text = EightDigits(uint64(v))
	zeros := bits.TrailingZeros64(text|1<<56) / 8
	return (text | ZeroDigits) >> (8 * zeros), 8 - zeros
}
