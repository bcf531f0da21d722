package stdlib

import (
	"slices"
	"strings"

	"goredis/internal/lua"
)

// smallText is the size of a buffer that stays on the Go stack.
const smallText = 128

func stringLibrary() lua.Library {
	return lua.Library{
		{"byte", byteValues},
		{"char", char},
		{"dump", func(c lua.Call) lua.Value { c.Function(1); return c.Errorf("unable to dump given function") }},
		{"find", find},
		{"format", format},
		{"gfind", gmatch},
		{"gmatch", gmatch},
		{"gsub", gsub},
		{"len", func(c lua.Call) lua.Value { return lua.Int(len(c.String(1))) }},
		{"lower", switchCase('A')},
		{"match", match},
		{"rep", repeat},
		{"reverse", reverse},
		{"sub", substring},
		{"upper", switchCase('a')},
	}
}

// fromStart turns a position that may count from the end into one that does not.
func fromStart(position, length int) int {
	if position < 0 {
		return max(position+length+1, 0)
	}
	return position
}

// between returns s from one position to another, both included.
func between(s string, first, last int) string {
	first, last = max(fromStart(first, len(s)), 1), min(fromStart(last, len(s)), len(s))
	if first > last {
		return ""
	}
	return s[first-1 : last]
}

func substring(c lua.Call) lua.Value {
	return c.Text(between(c.String(1), c.Int(2), c.IntOr(3, -1)))
}

func byteValues(c lua.Call) lua.Value {
	s, first := c.String(1), c.IntOr(2, 1)
	s = between(s, first, c.IntOr(3, first))
	if !c.HasRoom(len(s)) {
		return c.Errorf("stack overflow (string slice too long)")
	}
	for i := range len(s) {
		c.Push(lua.Int(int(s[i])))
	}
	return lua.Results(len(s))
}

func char(c lua.Call) lua.Value {
	text := make([]byte, 0, smallText)
	for i := range c.Args {
		code := c.Int32(i + 1)
		c.Check(code == int(byte(code)), i+1, "invalid value")
		text = append(text, byte(code))
	}
	return c.Bytes(text)
}

// switchCase changes the case of the 26 ASCII letters from first on.
func switchCase(first byte) lua.Native {
	return func(c lua.Call) lua.Value {
		text := []byte(c.String(1))
		for i, b := range text {
			if b-first < 26 {
				text[i] ^= 'a' - 'A'
			}
		}
		return c.Bytes(text)
	}
}

func repeat(c lua.Call) lua.Value {
	s, count := c.String(1), c.Number(2)
	if s == "" || !(count >= 1) {
		return c.Text("")
	}
	times := int(min(count, lua.MaxStringBytes+1))
	c.CheckLength(len(s) * times)
	return c.Text(strings.Repeat(s, times))
}

func reverse(c lua.Call) lua.Value {
	text := []byte(c.String(1))
	slices.Reverse(text)
	return c.Bytes(text)
}
