package number

import (
	"bytes"
	"math/big"
	"math/bits"
	"strconv"
)

// maxExtendedLen is the longest text that Redis reads as a long double.
const maxExtendedLen = 5*1024 - 1

// ParseExtended reads an operand of INCRBYFLOAT. The syntax is that of
// [ParseFloat], with a wider range. (C: string2ld.)
func ParseExtended(b []byte) (Extended, bool) {
	if d, plain := parsePlainDecimal(b); plain {
		return d.extended(), true
	}
	if f, infinite := parseInfinity(b); infinite {
		return infinity(f < 0), true
	}
	if len(b) > maxExtendedLen {
		return Extended{}, false
	}
	lit, ok := scanLiteral(b)
	if !ok || lit.zero {
		return Extended{}, ok
	}
	x := lit.extended()
	return x, x.Sign() != 0 && !x.IsInf()
}

func (d plainDecimal) extended() Extended {
	divisor := exactPowers[d.decimals]
	shift := bits.LeadingZeros64(d.digits)
	divisorShift := bits.LeadingZeros64(divisor)
	dividend, divisor := d.digits<<shift, divisor<<divisorShift
	high, remainder := bits.Div64(dividend>>1, dividend<<63, divisor)
	low, remainder := bits.Div64(remainder, 0, divisor)
	return roundExtended(high, low|min(remainder, 1), divisorShift-shift-63, d.negative)
}

// extended rounds a literal that is not zero.
func (lit literal) extended() Extended {
	whole, fraction, _ := bytes.Cut(lit.mantissa, []byte("."))
	base, binaryExponent, decimalExponent := 10, 0, lit.exponent-len(fraction)
	if lit.hex {
		base, binaryExponent, decimalExponent = 16, lit.exponent-4*len(fraction), 0
	}
	// Past this, no mantissa brings the number back into range.
	const hopeless = 2 * maxExtendedLen
	decimalExponent = min(max(decimalExponent, -hopeless), hopeless)

	dividend, _ := new(big.Int).SetString(string(whole)+string(fraction), base)
	scale := powerOfTen(decimalExponent)
	dividend.Mul(dividend, scale.Num())

	// Line the two up so that the quotient has 127 or 128 bits.
	divisor := new(big.Int).Set(scale.Denom())
	shift := 127 + divisor.BitLen() - dividend.BitLen()
	dividend.Lsh(dividend, uint(max(shift, 0)))
	divisor.Lsh(divisor, uint(max(-shift, 0)))
	quotient, remainder := dividend.QuoRem(dividend, divisor, new(big.Int))
	high := new(big.Int).Rsh(quotient, 64)
	low := quotient.Sub(quotient, new(big.Int).Lsh(high, 64)).Uint64()
	return roundExtended(high.Uint64(), low|uint64(remainder.Sign()), binaryExponent-shift+64, lit.negative)
}

// AppendExtended appends x rounded to 17 decimals, without an exponent or
// trailing zeros. (C: ld2string, in its human-friendly mode.)
func AppendExtended(dst []byte, x Extended) []byte {
	start := len(dst)
	if x.negative {
		dst = append(dst, '-')
	}
	switch {
	case x.IsInf():
		return append(dst, "inf"...)
	case x.mantissa == 0 || x.exponent < 0:
		dst = appendSmallExtended(dst, x.mantissa, uint(-x.exponent))
	default:
		whole := new(big.Int).SetUint64(x.mantissa)
		return whole.Lsh(whole, uint(x.exponent)).Append(dst, 10)
	}
	if string(dst[start:]) == "-0" {
		return append(dst[:start], '0')
	}
	return dst
}

// appendSmallExtended appends mantissa / 2^fractionBits.
func appendSmallExtended(dst []byte, mantissa uint64, fractionBits uint) []byte {
	const one = 1e17 // in units of the last decimal
	whole := mantissa >> fractionBits
	fraction := mantissa - whole<<fractionBits
	if fractionBits < 64 {
		fraction, fractionBits = fraction<<(64-fractionBits), 64
	}
	high, low := bits.Mul64(fraction, one)
	decimals, rest := shiftRightSticky(high, low, fractionBits-64)
	if roundsUp(decimals, rest) {
		decimals++
	}
	whole, decimals = whole+decimals/one, decimals%one
	dst = strconv.AppendUint(dst, whole, 10)
	if decimals == 0 {
		return dst
	}
	// A leading 1 keeps the zeros after it, and gives its place to the point.
	point := len(dst)
	dst = strconv.AppendUint(dst, one+decimals, 10)
	dst[point] = '.'
	return bytes.TrimRight(dst, "0")
}
