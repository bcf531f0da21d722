// Package words splits a line into words, and quotes words, as Redis does in
// inline commands, configuration files and redis-cli.
//
// Blanks separate words. Inside double quotes, \n, \r, \t, \b, \a and \xHH
// stand for bytes, and a backslash makes any other byte literal. Inside single
// quotes only \' is special. A closing quote must end its word.
package words

import (
	"encoding/hex"
	"errors"
	"strings"
)

// ErrUnbalanced reports a quote that is not closed, or is closed mid-word.
var ErrUnbalanced = errors.New("unbalanced quotes")

// The byte at each place of controls is written as a backslash and the letter
// at the same place of controlLetters.
const (
	controls       = "\n\r\t\b\a"
	controlLetters = "nrtba"
)

// Split returns the words of line (sdssplitargs in Redis). They share no memory with it.
func Split(line []byte) ([][]byte, error) {
	var words [][]byte
	text := make([]byte, 0, len(line))
	for {
		for len(line) > 0 && isSpace(line[0]) {
			line = line[1:]
		}
		if len(line) == 0 {
			return words, nil
		}
		start := len(text)
		for len(line) > 0 && !endsBareText(line[0]) {
			text, line = append(text, line[0]), line[1:]
		}
		if len(line) > 0 && !isSpace(line[0]) {
			var closed bool
			text, line, closed = appendUnquoted(text, line[1:], line[0])
			if !closed || len(line) > 0 && !isSpace(line[0]) {
				return nil, ErrUnbalanced
			}
		}
		words = append(words, text[start:len(text):len(text)])
	}
}

// SplitString is [Split] for strings.
func SplitString(line string) ([]string, error) {
	split, err := Split([]byte(line))
	words := make([]string, len(split))
	for i, word := range split {
		words[i] = string(word)
	}
	return words, err
}

func isSpace(b byte) bool { return b == ' ' || '\t' <= b && b <= '\r' }

// endsBareText leaves out \v and \f, which Redis skips between words but keeps inside one.
func endsBareText(b byte) bool {
	return b == ' ' || b == '\t' || b == '\n' || b == '\r' || b == '"' || b == '\''
}

// appendUnquoted decodes line up to the closing quote, and returns what follows it.
func appendUnquoted(dst, line []byte, quote byte) (text, rest []byte, closed bool) {
	for len(line) > 0 {
		b, size := line[0], 1
		switch {
		case b == quote:
			return dst, line[1:], true
		case b != '\\' || len(line) == 1:
		case quote == '"':
			b, size = unescape(line)
		case line[1] == quote:
			b, size = quote, 2
		}
		dst, line = append(dst, b), line[size:]
	}
	return dst, nil, false
}

// unescape decodes the backslash sequence at the start of line.
func unescape(line []byte) (b byte, size int) {
	if len(line) >= 4 && line[1] == 'x' {
		var decoded [1]byte
		if _, err := hex.Decode(decoded[:], line[2:4]); err == nil {
			return decoded[0], 4
		}
	}
	if i := strings.IndexByte(controlLetters, line[1]); i >= 0 {
		return controls[i], 2
	}
	return line[1], 2
}

// AppendQuoted appends word in double quotes, in printable ASCII (sdscatrepr in Redis).
func AppendQuoted(dst, word []byte) []byte {
	dst = append(dst, '"')
	for i, b := range word {
		switch control := strings.IndexByte(controls, b); {
		case b == '"' || b == '\\':
			dst = append(dst, '\\', b)
		case control >= 0:
			dst = append(dst, '\\', controlLetters[control])
		case b < ' ' || b > '~':
			dst = hex.AppendEncode(append(dst, `\x`...), word[i:i+1])
		default:
			dst = append(dst, b)
		}
	}
	return append(dst, '"')
}

// Join is the inverse of [SplitString]. It quotes only the words that need it.
func Join(words ...string) string {
	var line []byte
	for i, word := range words {
		if i > 0 {
			line = append(line, ' ')
		}
		if word == "" || strings.ContainsFunc(word, needsQuotes) {
			line = AppendQuoted(line, []byte(word))
		} else {
			line = append(line, word...)
		}
	}
	return string(line)
}

func needsQuotes(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '\'' }

// AppendLower appends word with its ASCII letters in lower case, which is how
// Redis matches names. Unicode's folding would also match the Kelvin sign to k.
func AppendLower(dst, word []byte) []byte {
	for _, b := range word {
		if 'A' <= b && b <= 'Z' {
			b += 'a' - 'A'
		}
		dst = append(dst, b)
	}
	return dst
}
