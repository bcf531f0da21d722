package cjson

import (
	"encoding/binary"

	"goredis/zmalloc"
)

// The bytes that have a short escape, and the letter of each.
const (
	escapedBytes  = "\"\\/\b\f\n\r\t"
	escapeLetters = `"\/bfnrt`
)

// plainLength counts the bytes at the start of s that encode does not escape.
func plainLength(s string) int {
	n := 0
	for b := zmalloc.StringBytes(s); len(b) >= 8 && allPlain(binary.LittleEndian.Uint64(b)); b = b[8:] {
		n += 8
	}
	for ; n < len(s); n++ {
		if b := s[n]; b < ' ' || b == '"' || b == '\\' || b == '/' || b == 0x7f {
			break
		}
	}
	return n
}

// allPlain tests eight bytes at once. Subtracting 1 sets a byte's top bit if it
// was zero, and an exclusive or first makes the sought byte zero.
func allPlain(word uint64) bool {
	const each = 0x0101010101010101
	borrows := (word - ' '*each) | (word ^ '"'*each - each) | (word ^ '\\'*each - each) | (word ^ '/'*each - each) | (word ^ 0x7f*each - each)
	return borrows&^word&(0x80*each) == 0
}

func appendString(dst []byte, s string) []byte {
	dst = append(dst, '"')
	for {
		n := plainLength(s)
		if dst = append(dst, s[:n]...); n == len(s) {
			return append(dst, '"')
		}
		dst, s = appendEscape(dst, s[n]), s[n+1:]
	}
}

func appendEscape(dst []byte, b byte) []byte {
	for i := range len(escapedBytes) {
		if escapedBytes[i] == b {
			return append(dst, '\\', escapeLetters[i])
		}
	}
	const hex = "0123456789abcdef"
	return append(dst, '\\', 'u', '0', '0', hex[b>>4], hex[b&15])
}
