package stdlib

import (
	"strings"

	"goredis/internal/lua"
)

// searchStart returns the offset that the optional third argument names.
func searchStart(c lua.Call, subject string) int {
	return min(max(fromStart(c.IntOr(3, 1), len(subject))-1, 0), len(subject))
}

func find(c lua.Call) lua.Value {
	subject, pattern := c.String(1), c.String(2)
	from := searchStart(c, subject)
	if c.Arg(4).Truthy() || !strings.ContainsAny(lua.CString(pattern), "^$*+?.([%-") {
		i := strings.Index(subject[from:], pattern)
		if i < 0 {
			return lua.Nil()
		}
		return c.Return(lua.Int(from+i+1), lua.Int(from+i+len(pattern)))
	}
	m := newMatcher(c.Thread, subject, pattern)
	if !m.search(from, m.dropAnchor()) {
		return lua.Nil()
	}
	c.Return(lua.Int(m.start+1), lua.Int(m.end))
	return lua.Results(2 + m.pushCaptures(0))
}

func match(c lua.Call) lua.Value {
	m := newMatcher(c.Thread, c.String(1), c.String(2))
	if !m.search(searchStart(c, m.subject), m.dropAnchor()) {
		return lua.Nil()
	}
	return lua.Results(m.pushCaptures(1))
}

func gmatch(c lua.Call) lua.Value {
	subject, pattern, from := c.String(1), c.String(2), 0
	return lua.Native(func(c lua.Call) lua.Value {
		m := newMatcher(c.Thread, subject, pattern)
		if !m.search(from, false) {
			return lua.Results(0)
		}
		from = max(m.end, m.start+1)
		return lua.Results(m.pushCaptures(1))
	}).Value()
}

func gsub(c lua.Call) lua.Value {
	m := newMatcher(c.Thread, c.String(1), c.String(2))
	limit, anchored := c.Int32Or(4, len(m.subject)+1), m.dropAnchor()
	template, isTemplate := c.Arg(3).ToString()
	kind := c.Arg(3).Type()
	c.Check(isTemplate || kind == lua.TypeTable || kind == lua.TypeFunction, 3, "string/function/table expected")
	if anchored {
		limit = min(limit, 1)
	}
	text := make([]byte, 0, smallText)
	copied, count := 0, 0
	for from := 0; count < limit && m.search(from, anchored); count++ {
		text = append(text, m.subject[copied:m.start]...)
		if isTemplate {
			text = m.appendTemplate(text, template)
		} else {
			text = m.appendLookup(text, c.Arg(3))
		}
		c.CheckLength(len(text))
		copied, from = m.end, max(m.end, m.start+1)
	}
	c.CheckLength(len(text) + len(m.subject) - copied)
	return c.Return(c.Bytes(append(text, m.subject[copied:]...)), lua.Int(count))
}

// pushCaptures pushes the captures, and the whole match too if there are fewer than least.
func (m *matcher) pushCaptures(least int) int {
	count := max(m.captured, least)
	for i := range count {
		m.thread.Push(m.captureValue(i))
	}
	return count
}

func (m *matcher) captureValue(i int) lua.Value {
	if i >= m.captured {
		if i > 0 {
			m.thread.Errorf("invalid capture index")
		}
		return m.thread.Text(m.subject[m.start:m.end])
	}
	c := m.captures[i]
	switch c.length {
	case captureOpen:
		m.thread.Errorf("unfinished capture")
	case capturePosition:
		return lua.Int(int(c.start) + 1)
	}
	return m.thread.Text(m.subject[c.start : c.start+c.length])
}

func (m *matcher) appendTemplate(dst []byte, template string) []byte {
	for {
		literal, rest, found := strings.Cut(template, "%")
		dst = append(dst, literal...)
		switch {
		case !found:
			return dst
		case rest == "":
			return append(dst, 0) // Lua reads the string's terminator
		case rest[0] == '0':
			dst = append(dst, m.subject[m.start:m.end]...)
		case inClass(rest[0], 'd'):
			dst, _ = m.captureValue(int(rest[0] - '1')).AppendTo(dst)
		default:
			dst = append(dst, rest[0])
		}
		m.thread.CheckLength(len(dst))
		template = rest[1:]
	}
}

// appendLookup appends what a table or a function gives for the match.
func (m *matcher) appendLookup(dst []byte, source lua.Value) []byte {
	t := m.thread
	var replacement lua.Value
	if source.Type() == lua.TypeTable {
		replacement = t.Index(source, m.captureValue(0))
	} else {
		replacement = t.Call(source, t.Pop(m.pushCaptures(1))...)
	}
	if !replacement.Truthy() {
		return append(dst, m.subject[m.start:m.end]...)
	}
	dst, ok := replacement.AppendTo(dst)
	if !ok {
		t.Errorf("invalid replacement value (a %s)", replacement.Type())
	}
	return dst
}
