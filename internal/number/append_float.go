package number

import "math"

// MaxFloatLen bounds the length of what [AppendFloat] prints.
const MaxFloatLen = 32

// WholeFloat returns f as an integer if it is one that Redis prints and stores
// as such: whole, and within ±2^62. (C: double2ll.)
func WholeFloat(f float64) (int64, bool) {
	if f < -(1<<62) || f > 1<<62 {
		return 0, false
	}
	v := int64(f)
	return v, float64(v) == f
}

// AppendFloat appends f as Redis prints a score: "3", "0.00003", "1e+22",
// "-inf". The text reads back as the same double. (C: d2string.)
func AppendFloat(dst []byte, f float64) []byte {
	if v, whole := WholeFloat(f); whole && v != 0 {
		return AppendInt(dst, v)
	}
	return AppendShortFloat(dst, f)
}

// AppendShortFloat is [AppendFloat], except that a whole number may get an
// exponent too: "5e+9". (C: fpconv_dtoa.)
func AppendShortFloat(dst []byte, f float64) []byte {
	if math.IsNaN(f) {
		return append(dst, "nan"...)
	}
	if math.Signbit(f) {
		dst, f = append(dst, '-'), -f
	}
	switch {
	case f == 0:
		return append(dst, '0')
	case f > math.MaxFloat64:
		return append(dst, "inf"...)
	}
	var buf [MaxFloatLen]byte
	digits, scale := grisu2(buf[:0], f)
	return appendScaled(dst, digits, scale)
}

// appendScaled appends digits × 10^scale in the notation Redis picks for it.
func appendScaled(dst, digits []byte, scale int) []byte {
	const zeros = "0000000"
	point := len(digits) + scale // how many digits stand before the point
	exponent := point - 1
	magnitude := max(exponent, -exponent)
	switch {
	case scale >= 0 && scale <= len(zeros):
		return append(append(dst, digits...), zeros[:scale]...)
	case scale < 0 && (scale > -7 || magnitude < 4):
		if point <= 0 {
			dst = append(append(dst, "0."...), zeros[:-point]...)
			return append(dst, digits...)
		}
		dst = append(append(dst, digits[:point]...), '.')
		return append(dst, digits[point:]...)
	}
	dst = append(dst, digits[0])
	if len(digits) > 1 {
		dst = append(append(dst, '.'), digits[1:]...)
	}
	dst = append(dst, 'e')
	if exponent >= 0 {
		dst = append(dst, '+')
	}
	return AppendInt(dst, int64(exponent))
}
