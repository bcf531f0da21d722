package cjson

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"goredis/internal/lua"
)

// A token is punctuation as its own byte, or one of these.
type token byte

const (
	tokenEnd token = iota
	tokenString
	tokenNumber
	tokenBoolean
	tokenNull
	tokenFault
)

// String returns the name that error messages use.
func (t token) String() string {
	return map[token]string{
		'{': "T_OBJ_BEGIN", '}': "T_OBJ_END", '[': "T_ARR_BEGIN", ']': "T_ARR_END", ':': "T_COLON", ',': "T_COMMA",
		tokenEnd: "T_END", tokenString: "T_STRING", tokenNumber: "T_NUMBER", tokenBoolean: "T_BOOLEAN", tokenNull: "T_NULL",
	}[t]
}

type decoder struct {
	*codec
	thread *lua.Thread
	text   string
	offset int

	// The current token.
	token   token
	start   int
	literal lua.Value
	fault   string
}

func (j *codec) decode(c lua.Call) lua.Value {
	c.Check(len(c.Args) == 1, 1, "expected 1 argument")
	d := decoder{codec: j, thread: c.Thread, text: c.String(1)}
	if len(d.text) >= 2 && (d.text[0] == 0 || d.text[1] == 0) {
		return c.Errorf("JSON parser does not support UTF-16 or UTF-32")
	}
	j.values = keep(j.values)
	d.advance()
	v := d.value(0)
	d.advance()
	d.expect(d.token == tokenEnd, "the end")
	return v
}

func (d *decoder) expect(ok bool, wanted string) {
	if !ok {
		d.unexpected(wanted)
	}
}

func (d *decoder) unexpected(wanted string) {
	found := d.fault
	if d.token != tokenFault {
		found = d.token.String()
	}
	d.thread.Errorf("Expected %s but found %s at character %d", wanted, found, d.start+1)
}

// value decodes what starts with the current token.
func (d *decoder) value(depth int) lua.Value {
	if d.token != '{' && d.token != '[' {
		d.expect(d.token >= tokenString && d.token <= tokenNull, "value")
		return d.literal
	}
	if depth++; depth > min(d.decodeDepth, maxDepth) {
		d.thread.Errorf("Found too many nested data structures (%d) at character %d", depth, d.offset)
	}
	// The members are gathered first, so that the table is allocated once.
	var t *lua.Table
	first := len(d.values)
	if d.token == '{' {
		d.members(depth)
		t = d.thread.NewRecord(d.values[first:]...)
	} else {
		d.items(depth)
		if t = d.thread.NewList(d.values[first:]...); d.markArrays == on {
			t.SetMetatable(d.arrayMeta)
		}
	}
	clear(d.values[first:])
	d.values = d.values[:first]
	return t.Value()
}

func (d *decoder) members(depth int) {
	d.advance()
	for more := d.token != '}'; more; more = d.another('}', "comma or object end") {
		d.expect(d.token == tokenString, "object key string")
		key := d.literal
		d.advance()
		d.expect(d.token == ':', "colon")
		d.advance()
		v := d.value(depth)
		d.values = append(d.values, key, v)
	}
}

func (d *decoder) items(depth int) {
	d.advance()
	for more := d.token != ']'; more; more = d.another(']', "comma or array end") {
		v := d.value(depth)
		d.values = append(d.values, v)
	}
}

// another passes a comma, or reports that the closing bracket came instead.
func (d *decoder) another(closer token, wanted string) bool {
	if d.advance(); d.token == closer {
		return false
	}
	d.expect(d.token == ',', wanted)
	d.advance()
	return true
}

// peek returns the byte at offset, or zero at the end. A zero byte ends the text too.
func (d *decoder) peek(offset int) byte {
	if offset < len(d.text) {
		return d.text[offset]
	}
	return 0
}

func (d *decoder) fail(fault string) { d.token, d.fault, d.start = tokenFault, fault, d.offset }

func (d *decoder) advance() {
	for {
		d.start = d.offset
		switch b := d.peek(d.offset); b {
		case ' ', '\t', '\n', '\r':
			d.offset++
			continue
		case 0:
			d.token = tokenEnd
		case '{', '}', '[', ']', ':', ',':
			d.token = token(b)
			d.offset++
		case '"':
			d.scanString()
		default:
			d.scanWord(b)
		}
		return
	}
}

func (d *decoder) scanWord(first byte) {
	rest := d.text[d.offset:]
	switch {
	case strings.HasPrefix(rest, "true"):
		d.token, d.literal, d.offset = tokenBoolean, lua.Bool(true), d.offset+len("true")
	case strings.HasPrefix(rest, "false"):
		d.token, d.literal, d.offset = tokenBoolean, lua.Bool(false), d.offset+len("false")
	case strings.HasPrefix(rest, "null"):
		d.token, d.literal, d.offset = tokenNull, lua.Null(), d.offset+len("null")
	case first == '-' || first-'0' < 10:
		d.scanNumber(rest)
	case d.decodeInvalid == on && isInvalidNumber(rest):
		d.scanNumber(rest)
	default:
		d.fail("invalid token")
	}
}

func (d *decoder) scanNumber(rest string) {
	f, length := lua.ScanNumber(rest)
	if length == 0 || d.decodeInvalid == off && isInvalidNumber(rest) {
		d.fail("invalid number")
		return
	}
	d.token, d.literal, d.offset = tokenNumber, lua.Number(f), d.offset+length
}

// isInvalidNumber spots what C takes for a number and JSON does not.
func isInvalidNumber(s string) bool {
	if s[0] == '+' {
		return true
	}
	s = strings.TrimPrefix(s, "-")
	if len(s) > 1 && s[0] == '0' {
		return s[1]|0x20 == 'x' || s[1]-'0' < 10
	}
	word := s[:min(len(s), 3)]
	return strings.EqualFold(word, "inf") || strings.EqualFold(word, "nan")
}

func (d *decoder) scanString() {
	d.offset++
	unescaped := d.buffer
	for {
		from, end := d.offset, d.runEnd(d.offset)
		d.offset = end
		switch d.peek(end) {
		case 0:
			d.fail("unexpected end of string")
			return
		case '\\':
			var fault string
			if unescaped, fault = d.unescape(append(unescaped, d.text[from:end]...)); fault != "" {
				d.fail(fault)
				return
			}
			continue
		}
		d.token, d.offset = tokenString, end+1
		if len(unescaped) == 0 {
			d.literal = d.thread.Text(d.text[from:end])
			return
		}
		unescaped = append(unescaped, d.text[from:end]...)
		d.literal, d.buffer = d.thread.Bytes(unescaped), keep(unescaped)
		return
	}
}

// runEnd returns the offset of the next quote, backslash or end of the text.
func (d *decoder) runEnd(offset int) int {
	for ; ; offset++ {
		offset += plainLength(d.text[offset:])
		if b := d.peek(offset); b == '"' || b == '\\' || b == 0 {
			return offset
		}
	}
}

func (d *decoder) unescape(dst []byte) (_ []byte, fault string) {
	letter := d.peek(d.offset + 1)
	if i := strings.IndexByte(escapeLetters, letter); i >= 0 {
		d.offset += 2
		return append(dst, escapedBytes[i]), ""
	}
	if letter != 'u' {
		return nil, "invalid escape code"
	}
	r, length := d.codeUnit(d.offset), unitLength
	if utf16.IsSurrogate(r) {
		if r, length = utf16.DecodeRune(r, d.codeUnit(d.offset+unitLength)), 2*unitLength; r == utf8.RuneError {
			r = -1
		}
	}
	if r < 0 {
		return nil, "invalid unicode escape code"
	}
	d.offset += length
	return utf8.AppendRune(dst, r), ""
}

const unitLength = len(`\u0000`)

// codeUnit reads the \u escape at offset, or returns -1.
func (d *decoder) codeUnit(offset int) rune {
	if offset+unitLength > len(d.text) || d.text[offset:offset+2] != `\u` {
		return -1
	}
	unit, err := strconv.ParseUint(d.text[offset+2:offset+unitLength], 16, 16)
	if err != nil {
		return -1
	}
	return rune(unit)
}
