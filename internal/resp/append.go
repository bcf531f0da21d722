package resp

import "goredis/internal/number"

// maxHeader is the size of the longest line made of a type byte and a number.
const maxHeader = 1 + number.MaxIntLen + 2

// AppendHeader appends a type byte, a number and the line's end.
func AppendHeader(dst []byte, kind byte, n int64) []byte {
	switch {
	case uint64(n) < 10:
		return append(dst, kind, '0'+byte(n), '\r', '\n')
	case uint64(n) < 100:
		return append(dst, kind, '0'+byte(n)/10, '0'+byte(n)%10, '\r', '\n')
	case uint64(n) < 10000:
		high, low := byte(uint32(n)/100), byte(uint32(n)%100)
		if high < 10 {
			return append(dst, kind, '0'+high, '0'+low/10, '0'+low%10, '\r', '\n')
		}
		return append(dst, kind, '0'+high/10, '0'+high%10, '0'+low/10, '0'+low%10, '\r', '\n')
	}
	return append(number.AppendInt(append(dst, kind), n), '\r', '\n')
}

// AppendBulk appends b as a bulk string.
func AppendBulk(dst, b []byte) []byte {
	return append(append(AppendHeader(dst, '$', int64(len(b))), b...), '\r', '\n')
}

// AppendCommand appends a request.
func AppendCommand(dst []byte, args ...[]byte) []byte {
	dst = AppendHeader(dst, '*', int64(len(args)))
	for _, arg := range args {
		dst = AppendBulk(dst, arg)
	}
	return dst
}
