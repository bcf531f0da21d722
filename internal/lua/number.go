package lua

import (
	"math"
	"strconv"
	"strings"
)

// NumberPrecision is how many digits Lua prints: its format is %.14g.
const NumberPrecision = 14

// Spaces are the bytes that C's isspace accepts.
const Spaces = " \t\n\v\f\r"

// AppendNumber appends f as C's %.*g prints it.
func AppendNumber(dst []byte, f float64, precision int) []byte {
	if n := int64(f); float64(n) == f && n != 0 && precision >= NumberPrecision && -1e14 < f && f < 1e14 {
		return strconv.AppendInt(dst, n, 10)
	}
	if !math.IsInf(f, 0) && !math.IsNaN(f) {
		return strconv.AppendFloat(dst, f, 'g', precision, 64)
	}
	if math.Signbit(f) {
		dst = append(dst, '-')
	}
	if math.IsNaN(f) {
		return append(dst, "nan"...)
	}
	return append(dst, "inf"...)
}

// Truncate converts as a C cast does on x86-64, on every platform: toward
// zero, and to the least integer when f does not fit.
func Truncate(f float64) int64 {
	if f >= -1<<63 && f < 1<<63 {
		return int64(f)
	}
	return math.MinInt64
}

// TruncateUnsigned is [Truncate] for a cast to an unsigned integer.
func TruncateUnsigned(f float64) uint64 {
	if f >= 1<<63 {
		return uint64(Truncate(f-(1<<63))) ^ 1<<63
	}
	return uint64(Truncate(f))
}

// CString returns s up to its first zero byte, which is all of it that C sees.
func CString(s string) string {
	if end := strings.IndexByte(s, 0); end >= 0 {
		return s[:end]
	}
	return s
}

func parseNumber(s string) (float64, bool) {
	f, n := ScanNumber(s)
	if n == len(s) {
		return f, n > 0
	}
	s = strings.Trim(CString(s), Spaces)
	f, n = ScanNumber(s)
	return f, n > 0 && n == len(s)
}

// ScanNumber reads the longest number that s starts with, as C's strtod does,
// and returns it with its length, which is 0 if there is none.
func ScanNumber(s string) (f float64, length int) {
	start, sign := 0, 1.0
	if s != "" && (s[0] == '-' || s[0] == '+') {
		if start = 1; s[0] == '-' {
			sign = -1
		}
	}
	f, length = scanMagnitude(s[start:])
	if length == 0 {
		return 0, 0
	}
	return math.Copysign(f, sign), start + length
}

func scanMagnitude(s string) (float64, int) {
	const exactDigits = 15
	whole, n := 0, 0
	for ; n < len(s) && n <= exactDigits && isDigit(s[n]); n++ {
		whole = whole*10 + int(s[n]-'0')
	}
	if n > 0 && n <= exactDigits && (n == len(s) || s[n] != '.' && s[n]|0x20 != 'e' && s[n]|0x20 != 'x') {
		return float64(whole), n
	}
	// ParseFloat can only object to the range here, and then returns what strtod does.
	if hasPrefixFold(s, "0x") {
		if n, hasExponent := floatLength(s[2:], isHexDigit, 'p'); n > 0 {
			text := s[:2+n]
			if !hasExponent {
				text += "p0"
			}
			f, _ := strconv.ParseFloat(text, 64)
			return f, 2 + n
		}
	}
	if n, _ := floatLength(s, isDigit, 'e'); n > 0 {
		f, _ := strconv.ParseFloat(s[:n], 64)
		return f, n
	}
	switch {
	case hasPrefixFold(s, "infinity"):
		return math.Inf(1), len("infinity")
	case hasPrefixFold(s, "inf"):
		return math.Inf(1), len("inf")
	case hasPrefixFold(s, "nan"):
		return math.NaN(), len("nan")
	}
	return 0, 0
}

// floatLength measures digits with an optional point and an optional exponent.
func floatLength(s string, digit func(byte) bool, exponentLetter byte) (n int, hasExponent bool) {
	skip := func(i int, accept func(byte) bool) int {
		for i < len(s) && accept(s[i]) {
			i++
		}
		return i
	}
	n = skip(0, digit)
	if n < len(s) && s[n] == '.' {
		if n = skip(n+1, digit); n == 1 {
			return 0, false
		}
	}
	if n == 0 || n == len(s) || s[n]|0x20 != exponentLetter {
		return n, false
	}
	digits := n + 1
	if digits < len(s) && (s[digits] == '-' || s[digits] == '+') {
		digits++
	}
	if end := skip(digits, isDigit); end > digits {
		return end, true
	}
	return n, false
}

func isDigit(c byte) bool    { return c-'0' <= 9 }
func isHexDigit(c byte) bool { return isDigit(c) || c|0x20-'a' < 6 }

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

// Pow is Lua's ^. For whole exponents it carries twice the precision, so that
// 10^25 or 1.1^10 round as C's pow does; math.Pow can be some bits off.
func Pow(x, y float64) float64 {
	rough := math.Pow(x, y)
	if size := math.Abs(rough); y != math.Trunc(y) || math.Abs(y) > 1024 || !(size > 1e-280 && size < 1e280) {
		return rough
	}
	power, square := wide{high: 1}, wide{high: x}
	for n := int(math.Abs(y)); n > 0; n >>= 1 {
		if n&1 != 0 {
			power = power.times(square)
		}
		square = square.times(square)
	}
	if y >= 0 {
		return power.high
	}
	inverse := 1 / power.high
	return inverse + inverse*(math.FMA(-inverse, power.high, 1)-inverse*power.low)
}

// wide is the number high + low, where low is what high had to round away.
type wide struct{ high, low float64 }

func (a wide) times(b wide) wide {
	product := float64(a.high * b.high)
	rest := math.FMA(a.high, b.high, -product) + (a.high*b.low + a.low*b.high)
	high := product + rest
	return wide{high, rest - (high - product)}
}
