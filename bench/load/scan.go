package load

import (
	"bytes"
	"fmt"
)

// A scanner checks a stream of RESP2 replies without keeping any.
type scanner struct {
	expected []Expect // what the replies still to start should be
	values   int      // values still to start in the current reply
	skip     int      // bytes still to come of the current bulk string
}

func (s *scanner) done() bool { return len(s.expected) == 0 && s.values == 0 && s.skip == 0 }

// scan consumes data, and returns the incomplete line at its end, if any.
func (s *scanner) scan(data []byte) (rest []byte, err error) {
	at, values := s.skip, s.values
	for at < len(data) {
		kind, n, end := data[at], 0, at+1
		for ; end < len(data) && data[end] != '\r'; end++ {
			n = n*10 + int(data[end]-'0')
		}
		if end+2 > len(data) {
			break
		}
		if kind == '-' || data[at+1] == '-' { // an error, a null or a negative number
			return nil, unexpected(data[at:])
		}
		if values == 0 {
			if len(s.expected) == 0 || kind != s.expected[0].kind || kind != '+' && n < int(s.expected[0].least) {
				return nil, unexpected(data[at:])
			}
			s.expected, values = s.expected[1:], 1
		}
		at, values = end+2, values-1
		switch kind {
		case '$':
			at += n + 2
		case '*':
			values += n
		}
	}
	s.skip, s.values = max(at-len(data), 0), values
	return data[min(at, len(data)):], nil
}

func unexpected(data []byte) error {
	line, _, _ := bytes.Cut(data, []byte("\r"))
	return fmt.Errorf("unexpected reply %.100q", line)
}
