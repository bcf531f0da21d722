package glob

import "bytes"

// MaxStretch bounds the work of matching one byte of a name. See [TooCostly].
const MaxStretch = 4096

// TooCostly reports whether the pattern has, from its first star or class on, more
// than [MaxStretch] bytes between one group of stars and the next. Such a stretch is
// read again for each byte of a name, so the time would grow as the square of the input.
func TooCostly(pattern []byte) bool {
	first := bytes.IndexAny(pattern, "*[")
	if first < 0 || len(pattern)-first <= MaxStretch {
		return false
	}
	start, afterStar := first, false
	for p := 0; p < len(pattern); {
		width, star := 1, pattern[p] == '*'
		if !star {
			width, _ = matchToken(pattern[p:], 0, false)
		} else if !afterStar {
			start = p
		}
		if p, afterStar = p+width, star; p-start > MaxStretch {
			return true
		}
	}
	return false
}
