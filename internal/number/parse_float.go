package number

import (
	"bytes"
	"errors"
	"math"
	"strconv"
)

// exactPowers are the powers of ten that 19 digits can call for. A double
// holds each of them exactly.
var exactPowers = [...]uint64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9,
	1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
}

// ParseFloat reads a score: a decimal or hexadecimal number in C's syntax, or
// an infinity. It refuses NaN, surrounding spaces, and numbers too large or
// too small for a double. (C: string2d.)
func ParseFloat(b []byte) (float64, bool) {
	f, inRange, ok := parseDouble(b)
	if !ok || !inRange {
		return 0, false
	}
	return f, true
}

// ParseBound reads one end of a score range. Redis is more lenient there than
// in [ParseFloat]: leading spaces are skipped, no text at all is zero, and a
// number out of range becomes an infinity or zero.
func ParseBound(b []byte) (float64, bool) {
	if len(b) == 0 {
		return 0, true
	}
	if b[0] <= ' ' {
		b = bytes.TrimLeft(b, " \t\n\v\f\r")
	}
	f, _, ok := parseDouble(b)
	return f, ok
}

func parseDouble(b []byte) (f float64, inRange, ok bool) {
	// Both operands are exact, so the one division rounds correctly.
	if d, plain := parsePlainDecimal(b); plain && d.digits < 1<<53 {
		f = float64(int64(d.digits)) / float64(exactPowers[d.decimals])
		if d.negative {
			f = -f
		}
		return f, true, true
	}
	if f, infinite := parseInfinity(b); infinite {
		return f, true, true
	}
	lit, ok := scanLiteral(b)
	if !ok {
		return 0, false, false
	}
	if lit.hex && !lit.hasExponent {
		b = append(b[:len(b):len(b)], "p0"...) // optional in C, required in Go
	}
	f, err := strconv.ParseFloat(string(b), 64)
	if err != nil {
		return f, false, errors.Is(err, strconv.ErrRange)
	}
	return f, f != 0 || lit.zero, true
}

// plainDecimal is the number digits / 10^decimals.
type plainDecimal struct {
	digits   uint64
	decimals int
	negative bool
}

// parsePlainDecimal reads the usual spelling of a number: an optional minus
// sign, then up to 19 characters that are digits but for one optional point.
func parsePlainDecimal(b []byte) (d plainDecimal, ok bool) {
	if len(b) > 0 && b[0] == '-' {
		d.negative, b = true, b[1:]
	}
	if len(b) == 0 || len(b) > 19 {
		return d, false
	}
	point := false
	for i, c := range b {
		switch {
		case c-'0' <= 9:
			d.digits = d.digits*10 + uint64(c-'0')
		case c == '.' && !point && len(b) > 1:
			point, d.decimals = true, len(b)-1-i
		default:
			return d, false
		}
	}
	return d, true
}

func cutSign(b []byte) (rest []byte, negative bool) {
	if len(b) > 0 && (b[0] == '+' || b[0] == '-') {
		return b[1:], b[0] == '-'
	}
	return b, false
}

func parseInfinity(b []byte) (float64, bool) {
	b, negative := cutSign(b)
	if !bytes.EqualFold(b, []byte("inf")) && !bytes.EqualFold(b, []byte("infinity")) {
		return 0, false
	}
	if negative {
		return math.Inf(-1), true
	}
	return math.Inf(1), true
}

// literal describes a finite number written in C's syntax.
type literal struct {
	negative    bool
	hex         bool
	zero        bool   // every digit of the mantissa is 0
	mantissa    []byte // digits and the point, without sign or "0x"
	hasExponent bool
	exponent    int // saturates far beyond the range of any number
}

// scanLiteral checks the syntax of C's strtod, which is narrower than Go's:
// it has no underscores.
func scanLiteral(b []byte) (lit literal, ok bool) {
	b, lit.negative = cutSign(b)
	marker := byte('e')
	if len(b) > 2 && b[0] == '0' && b[1]|0x20 == 'x' {
		lit.hex, marker, b = true, 'p', b[2:]
	}
	lit.zero, lit.mantissa = true, b
	digits, point := 0, false
	for i, c := range b {
		switch {
		case c-'0' <= 9 || lit.hex && c|0x20-'a' < 6:
			digits++
			lit.zero = lit.zero && c == '0'
		case c == '.' && !point:
			point = true
		case c|0x20 == marker:
			lit.mantissa, lit.hasExponent = b[:i], true
			lit.exponent, ok = scanExponent(b[i+1:])
			return lit, ok && digits > 0
		default:
			return lit, false
		}
	}
	return lit, digits > 0
}

func scanExponent(b []byte) (exponent int, ok bool) {
	b, negative := cutSign(b)
	for _, c := range b {
		if c-'0' > 9 {
			return 0, false
		}
		exponent = min(exponent*10+int(c-'0'), 1<<24)
	}
	if negative {
		exponent = -exponent
	}
	return exponent, len(b) > 0
}
