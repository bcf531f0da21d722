package wire

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"

	"goredis/internal/words"
)

// Value is one reply, or one element of a reply.
type Value struct {
	Kind  byte    // the type byte on the wire, such as '+', '$' or '*'
	Text  string  // the content of a scalar
	Items []Value // the elements of an aggregate; a map alternates keys and values
	Null  bool
}

// Read reads one value. It refuses any departure from the protocol's framing.
func Read(r *bufio.Reader) (Value, error) {
	line, err := r.ReadString('\n')
	if err != nil {
		return Value{}, err
	}
	head, framed := strings.CutSuffix(line, "\r\n")
	if !framed || head == "" || !strings.Contains("+-:,#(_$=!*~>%|", head[:1]) {
		return Value{}, fmt.Errorf("malformed reply line %q", line)
	}
	v := Value{Kind: head[0], Null: head == "_" || head == "$-1" || head == "*-1"}
	if v.Null || strings.Contains("+-:,#(_", head[:1]) {
		if !v.Null {
			v.Text = head[1:]
		}
		return v, nil
	}
	n, err := strconv.Atoi(head[1:])
	if err != nil || n < 0 || strconv.Itoa(n) != head[1:] {
		return v, fmt.Errorf("malformed length in %q", line)
	}
	switch v.Kind {
	case '$', '=', '!':
		v.Text, err = readBulk(r, n)
		return v, err
	case '%':
		n *= 2
	case '|':
		n = 2*n + 1 // the attributes, then the reply they describe
	}
	for range n {
		item, err := Read(r)
		if err != nil {
			return v, err
		}
		v.Items = append(v.Items, item)
	}
	return v, nil
}

func readBulk(r *bufio.Reader, n int) (string, error) {
	data := make([]byte, n+2)
	if _, err := io.ReadFull(r, data); err != nil {
		return "", err
	}
	if string(data[n:]) != "\r\n" {
		return "", fmt.Errorf("bulk string of %d bytes is followed by %q", n, data[n:])
	}
	return string(data[:n]), nil
}

// IsError reports whether v is an error reply.
func (v Value) IsError() bool { return v.Kind == '-' || v.Kind == '!' }

// Int returns the text as an integer, or 0 if it is not one.
func (v Value) Int() int {
	n, _ := strconv.Atoi(v.Text)
	return n
}

// Strings returns the text of each element.
func (v Value) Strings() []string {
	texts := make([]string, len(v.Items))
	for i, item := range v.Items {
		texts[i] = item.Text
	}
	return texts
}

// Field returns the value of a "name:value" line in the text of an INFO reply, or "".
func (v Value) Field(name string) string {
	_, rest, _ := strings.Cut(v.Text, "\n"+name+":")
	value, _, _ := strings.Cut(rest, "\r")
	return value
}

// String shows v on one line, with any kind of null as nil:
//
//	+OK  -ERR text  12  "bulk"  nil  [1, "two"]  {"key": 1}  ~["set"]  >["push"]  ,1.5  #t
func (v Value) String() string { return v.Format(0) }

// Format is [Value.String] that also tells nulls apart: only the usual null of
// the given protocol, 2 or 3, is nil. The others are $-1, *-1 and _.
func (v Value) Format(protocol int) string { return string(v.appendTo(nil, protocol)) }

func (v Value) appendTo(dst []byte, protocol int) []byte {
	switch {
	case v.Null && (protocol == 0 || protocol == 2 && v.Kind == '$' || protocol == 3 && v.Kind == '_'):
		return append(dst, "nil"...)
	case v.Null && v.Kind != '_':
		return append(dst, v.Kind, '-', '1')
	}
	if !strings.ContainsRune(":$*%", rune(v.Kind)) {
		dst = append(dst, v.Kind)
	}
	switch v.Kind {
	case '$', '=', '!':
		return words.AppendQuoted(dst, []byte(v.Text))
	case '*', '~', '>', '|':
		return append(v.appendItems(append(dst, '['), protocol), ']')
	case '%':
		return append(v.appendItems(append(dst, '{'), protocol), '}')
	}
	if strings.ContainsFunc(v.Text, func(r rune) bool { return r < ' ' || r > '~' }) || strings.HasSuffix(v.Text, " ") {
		return words.AppendQuoted(dst, []byte(v.Text))
	}
	return append(dst, v.Text...)
}

func (v Value) appendItems(dst []byte, protocol int) []byte {
	for i, item := range v.Items {
		if v.Kind == '%' && i%2 == 1 {
			dst = append(dst, ": "...)
		} else if i > 0 {
			dst = append(dst, ", "...)
		}
		dst = item.appendTo(dst, protocol)
	}
	return dst
}
