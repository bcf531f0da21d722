package number

import (
	"cmp"
	"math/bits"
)

// Extended is a number of the x87's 80-bit format, C's long double on amd64,
// in which INCRBYFLOAT and HINCRBYFLOAT compute. Its 64-bit mantissa is why
// 0.1 + 0.2 prints as 0.3. The zero value is 0.
type Extended struct {
	binaryFloat // the mantissa's top bit is set, unless the number is zero
	negative    bool
}

const (
	maxExtendedExponent = 16384 - 64 // anything above is an infinity
	minExtendedBit      = -16445     // the weight of the smallest subnormal
)

func infinity(negative bool) Extended {
	return Extended{binaryFloat{1 << 63, maxExtendedExponent + 1}, negative}
}

// IsInf reports whether x is an infinity.
func (x Extended) IsInf() bool { return x.exponent > maxExtendedExponent }

// Sign returns -1, 0 or +1.
func (x Extended) Sign() int {
	switch {
	case x.mantissa == 0:
		return 0
	case x.negative:
		return -1
	}
	return 1
}

// Compare returns -1, 0 or +1 as x is less than, equal to or greater than y.
func (x Extended) Compare(y Extended) int {
	if x.Sign() != y.Sign() {
		return cmp.Compare(x.Sign(), y.Sign())
	}
	return x.Sign() * x.compareMagnitude(y)
}

func (x Extended) compareMagnitude(y Extended) int {
	return cmp.Or(cmp.Compare(x.exponent, y.exponent), cmp.Compare(x.mantissa, y.mantissa))
}

// Add returns x + y rounded to nearest, and whether the sum is finite. A sum
// that is not comes back as an infinity, even where C's would be NaN.
func (x Extended) Add(y Extended) (sum Extended, finite bool) {
	if x.mantissa == 0 || y.mantissa != 0 && x.compareMagnitude(y) < 0 {
		x, y = y, x
	}
	if x.IsInf() || y.mantissa == 0 {
		return x, !x.IsInf()
	}
	// Work in 128 bits, with one spare at the top for the carry.
	high, low := shiftRightSticky(y.mantissa, 0, uint(x.exponent-y.exponent)+1)
	var carry uint64
	if x.negative == y.negative {
		low, carry = bits.Add64(x.mantissa<<63, low, 0)
		high, _ = bits.Add64(x.mantissa>>1, high, carry)
	} else {
		low, carry = bits.Sub64(x.mantissa<<63, low, 0)
		high, _ = bits.Sub64(x.mantissa>>1, high, carry)
	}
	sum = roundExtended(high, low, x.exponent+1, x.negative)
	return sum, !sum.IsInf()
}

// shiftRightSticky shifts a 128-bit number, and sets the lowest bit if any
// set bit fell off, so that rounding can tell a tie from a near tie.
func shiftRightSticky(high, low uint64, n uint) (uint64, uint64) {
	var lost uint64
	switch {
	case n >= 128:
		high, low, lost = 0, 0, high|low
	case n >= 64:
		high, low, lost = 0, high>>(n-64), high<<(128-n)|low
	default:
		high, low, lost = high>>n, high<<(64-n)|low>>n, low<<(64-n)
	}
	return high, low | min(lost, 1)
}

// roundsUp reports whether the fixed-point number whole.fraction is nearer to
// whole+1 than to whole. A tie goes to the even one.
func roundsUp(whole, fraction uint64) bool {
	return fraction > 1<<63 || fraction == 1<<63 && whole&1 == 1
}

// roundExtended rounds the fixed-point number high.low × 2^exponent.
func roundExtended(high, low uint64, exponent int, negative bool) Extended {
	if high == 0 {
		high, low, exponent = low, 0, exponent-64
	}
	shift := bits.LeadingZeros64(high)
	high, low, exponent = high<<shift|low>>(64-shift), low<<shift, exponent-shift
	if exponent < minExtendedBit {
		high, low = shiftRightSticky(high, low, uint(minExtendedBit-exponent))
		exponent = minExtendedBit
	}
	if roundsUp(high, low) {
		if high++; high == 0 {
			high, exponent = 1<<63, exponent+1
		}
	}
	switch {
	case high == 0:
		return Extended{}
	case exponent > maxExtendedExponent:
		return infinity(negative)
	}
	shift = bits.LeadingZeros64(high)
	return Extended{binaryFloat{high << shift, exponent - shift}, negative}
}
