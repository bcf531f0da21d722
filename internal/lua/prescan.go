package lua

import (
	"bytes"
	"fmt"
	"strconv"
)

// maxTokens bounds the syntax tree, which takes over a hundred bytes for each.
const maxTokens = 1 << 22

// A prescan goes over source ahead of gopher-lua's parser, which has no limits:
// its stack alone takes about a kilobyte for each open bracket. It also settles
// the places where that parser's lexer differs from Lua's.
type prescan struct {
	source []byte
	at     int

	depth        int   // open brackets and blocks, and operators that await their right side
	bases        []int // the depth just inside each open bracket or block
	afterOperand bool
}

// prescanned returns source as the parser should get it. Most malformed
// source is left for the parser to describe.
func prescanned(unit *chunk, source string) ([]byte, error) {
	s := prescan{source: []byte(source), bases: []int{0}}
	for tokens := 0; s.skipBlanks(); tokens++ {
		complaint := s.token()
		if s.depth > maxSyntaxDepth {
			complaint = "chunk has too many syntax levels"
		} else if tokens >= maxTokens {
			complaint = "chunk has too many tokens"
		}
		if complaint != "" {
			return nil, fmt.Errorf("%s:%d: %s", unit.shortName, 1+bytes.Count(s.source[:s.at], []byte("\n")), complaint)
		}
	}
	return s.source, nil
}

// peek returns the byte at an offset from the present one, or 0 past the end.
func (s *prescan) peek(offset int) byte {
	if s.at+offset >= len(s.source) {
		return 0
	}
	return s.source[s.at+offset]
}

// skipBlanks overwrites the white space and line comments that the parser would
// not know for such, and reports whether a token follows.
func (s *prescan) skipBlanks() bool {
	for s.at < len(s.source) {
		switch c := s.peek(0); {
		case c == '\f' || c == '\v':
			s.source[s.at] = ' '
		case c == ' ' || c == '\t' || c == '\n' || c == '\r':
			s.at++
		case c != '-' || s.peek(1) != '-':
			return true
		default:
			if s.at += 2; !s.skipLongBracket() {
				for ; s.at < len(s.source) && s.peek(0) != '\n' && s.peek(0) != '\r'; s.at++ {
					s.source[s.at] = ' '
				}
			}
		}
	}
	return false
}

// skipLongBracket passes a [==[ ... ]==], if one starts here.
func (s *prescan) skipLongBracket() bool {
	if s.peek(0) != '[' {
		return false
	}
	level := s.equalSigns()
	if s.peek(1+level) != '[' {
		return false
	}
	for s.at += level + 2; s.at < len(s.source); s.at++ {
		if s.peek(0) == ']' && s.equalSigns() == level && s.peek(1+level) == ']' {
			s.at += level + 2
			break
		}
	}
	return true
}

// equalSigns counts those that follow the present byte.
func (s *prescan) equalSigns() (n int) {
	for s.peek(1+n) == '=' {
		n++
	}
	return n
}

func (s *prescan) token() (complaint string) {
	start, c := s.at, s.peek(0)
	switch {
	case c == '"' || c == '\'':
		complaint = s.skipQuoted(c)
	case s.skipLongBracket():
	case isDigit(c):
		complaint = s.skipNumber()
	case isWordByte(c):
		for isWordByte(s.peek(0)) {
			s.at++
		}
	case c == '.':
		for s.peek(0) == '.' && s.at-start < len("...") {
			s.at++
		}
	default:
		s.at++
	}
	s.nest(s.source[start:s.at])
	return complaint
}

// nest follows the depth of the parser's stack.
func (s *prescan) nest(token []byte) {
	afterOperand, last := s.afterOperand, len(s.bases)-1
	s.afterOperand = false
	switch string(token) {
	case "(", "[", "{", "do", "if", "function", "repeat":
		s.depth++
		s.bases = append(s.bases, s.depth)
	case ")", "]", "}", "end", "until":
		if last > 0 {
			s.depth, s.bases = s.bases[last]-1, s.bases[:last]
		}
		s.afterOperand = string(token) != "until"
	case "..", "^", "not", "#":
		s.depth++
	case "-":
		if !afterOperand {
			s.depth++
		}
	case ",", "=", "and", "or", "return", "while", "in", "then", "elseif": // a new expression
		s.depth = s.bases[last]
	case "+", "*", "/", "%", "<", ">":
	default:
		s.afterOperand = true
	}
}

func (s *prescan) skipQuoted(quote byte) (complaint string) {
	for s.at++; s.at < len(s.source) && s.peek(0) != quote; s.at++ {
		if s.peek(0) != '\\' {
			continue
		}
		if s.at++; isDigit(s.peek(0)) && isDigit(s.peek(1)) && isDigit(s.peek(2)) {
			if _, err := strconv.ParseUint(string(s.source[s.at:s.at+3]), 10, 8); err != nil {
				return "escape sequence too large"
			}
		}
	}
	s.at = min(s.at+1, len(s.source))
	return ""
}

// skipNumber stops where the parser's lexer does, which may be right before a keyword.
func (s *prescan) skipNumber() (complaint string) {
	start := s.at
	if s.peek(0) == '0' && s.peek(1)|0x20 == 'x' {
		for s.at += 2; isDigit(s.peek(0)) || s.peek(0)|0x20 >= 'a' && s.peek(0)|0x20 <= 'f'; {
			s.at++
		}
		return ""
	}
	if s.skipDigits(); s.peek(0) == '.' {
		s.at++
		s.skipDigits()
	}
	if s.peek(0)|0x20 == 'e' {
		if s.at++; s.peek(0) == '-' || s.peek(0) == '+' {
			s.at++
		}
		if !isDigit(s.peek(0)) { // the lexer would take any byte for one, even a quote
			return fmt.Sprintf("malformed number near '%.80s'", s.source[start:s.at])
		}
		s.skipDigits()
	}
	return ""
}

func (s *prescan) skipDigits() {
	for isDigit(s.peek(0)) {
		s.at++
	}
}

func isWordByte(c byte) bool { return isDigit(c) || c == '_' || c|0x20 >= 'a' && c|0x20 <= 'z' }
