// Package glob matches the patterns of KEYS, SCAN, PSUBSCRIBE, CONFIG GET and
// ACL rules. Its C twin is stringmatchlen.
//
//	h*o      any run of bytes
//	h?llo    one byte
//	h[a-ex]  one byte of a class; [^...] is its complement
//	h\*o     the next byte itself
//
// No pattern is malformed. As in Redis, an unclosed class runs to the end of
// the pattern, a reversed range is put in order, a final backslash stands for
// itself, and the empty string matches the empty pattern alone.
//
// Matching allocates nothing and takes at most len(pattern) * len(s) steps.
package glob

import "bytes"

// Match reports whether the pattern matches all of s.
func Match(pattern, s []byte) bool { return match(pattern, s, false) }

// MatchFold is [Match] without regard to ASCII case.
func MatchFold(pattern, s []byte) bool { return match(pattern, s, true) }

// Selects is [Match] for KEYS and the SCAN family, where a lone star selects
// every name, the empty one included.
func Selects(pattern, name []byte) bool {
	return string(pattern) == "*" || match(pattern, name, false)
}

// match remembers only the latest star. Every other token takes exactly one
// byte, so whatever an earlier star could gain by growing, the latest gains too.
func match(pattern, s []byte, fold bool) bool {
	if len(s) == 0 {
		return len(pattern) == 0
	}
	afterStar, starEnd := -1, 0
	p := 0
	for i := 0; i < len(s); {
		if p < len(pattern) {
			if pattern[p] == '*' {
				p++
				if p == len(pattern) {
					return true
				}
				afterStar, starEnd = p, i
				continue
			}
			if width, ok := matchToken(pattern[p:], s[i], fold); ok {
				p += width
				i++
				continue
			}
		}
		if afterStar < 0 {
			return false
		}
		starEnd++
		p, i = afterStar, starEnd
	}
	return len(bytes.TrimLeft(pattern[p:], "*")) == 0
}

// matchToken tests c against the pattern's first token, which is not a star.
func matchToken(pattern []byte, c byte, fold bool) (width int, ok bool) {
	switch {
	case pattern[0] == '?':
		return 1, true
	case pattern[0] == '[':
		return matchClass(pattern, c, fold)
	case pattern[0] == '\\' && len(pattern) > 1:
		return 2, lower(pattern[1], fold) == lower(c, fold)
	}
	return 1, lower(pattern[0], fold) == lower(c, fold)
}

func matchClass(pattern []byte, c byte, fold bool) (width int, ok bool) {
	rest, complement := bytes.CutPrefix(pattern[1:], []byte{'^'})
	for len(rest) > 0 && rest[0] != ']' {
		switch {
		case rest[0] == '\\' && len(rest) > 1:
			// Redis never folds an escaped byte inside a class.
			ok = ok || rest[1] == c
			rest = rest[2:]
		case len(rest) > 2 && rest[1] == '-':
			ok = ok || inRange(rest[0], rest[2], c, fold)
			rest = rest[3:]
		default:
			ok = ok || lower(rest[0], fold) == lower(c, fold)
			rest = rest[1:]
		}
	}
	if len(rest) > 0 {
		rest = rest[1:]
	}
	return len(pattern) - len(rest), ok != complement
}

// inRange compares bytes as signed numbers, as Redis does on amd64.
func inRange(first, last, c byte, fold bool) bool {
	if int8(first) > int8(last) {
		first, last = last, first
	}
	value := int8(lower(c, fold))
	return int8(lower(first, fold)) <= value && value <= int8(lower(last, fold))
}

func lower(c byte, fold bool) byte {
	if fold && 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}
