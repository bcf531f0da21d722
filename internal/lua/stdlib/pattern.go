package stdlib

import (
	"strings"

	"goredis/internal/lua"
)

const (
	maxCaptures = 32
	// maxChoices is how many repetitions and captures a match may pass through.
	maxChoices = 10000
	noMatch    = -1

	// The lengths of captures that have none.
	captureOpen     = -1
	capturePosition = -2
)

// matcher matches a Lua pattern by backtracking. Its methods take an offset
// into the subject and what is left of the pattern, and return the offset where
// the whole match ends, or noMatch. A pattern's faults are only found when
// matching reaches them, as in Lua.
type matcher struct {
	thread           *lua.Thread
	subject, pattern string
	start, end       int // of the last match
	captures         [maxCaptures]struct{ start, length int32 }
	captured, depth  int
}

func newMatcher(t *lua.Thread, subject, pattern string) matcher {
	return matcher{thread: t, subject: subject, pattern: lua.CString(pattern)}
}

// dropAnchor removes a leading ^ and reports whether there was one.
func (m *matcher) dropAnchor() (anchored bool) {
	m.pattern, anchored = strings.CutPrefix(m.pattern, "^")
	return anchored
}

// search finds the first match that starts at or after from.
func (m *matcher) search(from int, anchored bool) bool {
	first := m.firstItem()
	for m.start = from; m.start <= len(m.subject); m.start++ {
		if first != "" && !anchored && !m.accepts(m.start, first) {
			continue
		}
		m.captured = 0
		if m.end = m.try(m.start, m.pattern); m.end != noMatch || anchored {
			return m.end != noMatch
		}
	}
	return false
}

// firstItem returns the byte or class that every match starts with, if the pattern plainly has one.
func (m *matcher) firstItem() string {
	p := m.pattern
	if p == "" || p[0] == '(' || p[0] == ')' || p[0] == '[' || p[0] == '$' || isSpecial(p) {
		return ""
	}
	length := m.itemLength(p)
	if length < len(p) && isQuantifier(p[length]) && p[length] != '+' {
		return ""
	}
	return p[:length]
}

func isQuantifier(b byte) bool { return b == '*' || b == '+' || b == '-' || b == '?' }

// isSpecial reports whether p starts with %b, %f or a back reference.
func isSpecial(p string) bool {
	return p[0] == '%' && len(p) > 1 && (p[1] == 'b' || p[1] == 'f' || p[1]-'0' < 10)
}

// try is match at a point that may be backtracked to.
func (m *matcher) try(at int, p string) int {
	if m.depth++; m.depth > maxChoices {
		m.thread.Errorf("pattern too complex")
	}
	m.thread.Spend(1)
	end := m.match(at, p)
	m.depth--
	return end
}

func (m *matcher) match(at int, p string) int {
	for p != "" && at != noMatch {
		switch {
		case p[0] == '(':
			return m.openCapture(at, p[1:])
		case p[0] == ')':
			return m.closeCapture(at, p[1:])
		case p == "$":
			if at < len(m.subject) {
				return noMatch
			}
			return at
		case isSpecial(p):
			at, p = m.special(at, p[1], p[2:])
			continue
		}
		item := p[:m.itemLength(p)]
		p = p[len(item):]
		if p != "" && isQuantifier(p[0]) {
			return m.repeat(at, item, p[0], p[1:])
		}
		if !m.accepts(at, item) {
			return noMatch
		}
		at++
	}
	return at
}

func (m *matcher) repeat(at int, item string, quantifier byte, rest string) int {
	if quantifier == '-' {
		for ; ; at++ {
			if end := m.try(at, rest); end != noMatch || !m.accepts(at, item) {
				return end
			}
		}
	}
	longest := at
	for m.accepts(longest, item) && (quantifier != '?' || longest == at) {
		longest++
	}
	m.thread.Spend((longest - at) >> 3)
	if quantifier == '+' {
		at++
	}
	for ; longest >= at; longest-- {
		if end := m.try(longest, rest); end != noMatch {
			return end
		}
	}
	return noMatch
}

func (m *matcher) openCapture(at int, p string) int {
	if m.captured == maxCaptures {
		m.thread.Errorf("too many captures")
	}
	c := &m.captures[m.captured]
	c.start, c.length = int32(at), captureOpen
	if strings.HasPrefix(p, ")") {
		c.length, p = capturePosition, p[1:]
	}
	m.captured++
	end := m.try(at, p)
	if end == noMatch {
		m.captured--
	}
	return end
}

func (m *matcher) closeCapture(at int, p string) int {
	i := m.captured - 1
	for i >= 0 && m.captures[i].length != captureOpen {
		i--
	}
	if i < 0 {
		m.thread.Errorf("invalid pattern capture")
	}
	c := &m.captures[i]
	c.length = int32(at) - c.start
	end := m.try(at, p)
	if end == noMatch {
		c.length = captureOpen
	}
	return end
}

// special matches %b, %f or a back reference, and returns what follows it.
func (m *matcher) special(at int, letter byte, p string) (int, string) {
	switch letter {
	case 'b':
		if len(p) < 2 {
			m.thread.Errorf("unbalanced pattern")
		}
		return m.balanced(at, p[0], p[1]), p[2:]
	case 'f':
		if !strings.HasPrefix(p, "[") {
			m.thread.Errorf("missing '[' after '%%f' in pattern")
		}
		set := p[:m.itemLength(p)]
		if inSet(m.byteOrZero(at-1), set) || !inSet(m.byteOrZero(at), set) {
			at = noMatch
		}
		return at, p[len(set):]
	}
	i := int(letter) - '1'
	if i < 0 || i >= m.captured || m.captures[i].length == captureOpen {
		m.thread.Errorf("invalid capture index")
	}
	c := m.captures[i]
	if c.length < 0 || !strings.HasPrefix(m.subject[at:], m.subject[c.start:c.start+c.length]) {
		return noMatch, p
	}
	return at + int(c.length), p
}

func (m *matcher) byteOrZero(at int) byte {
	if at < 0 || at >= len(m.subject) {
		return 0
	}
	return m.subject[at]
}

func (m *matcher) balanced(at int, opener, closer byte) int {
	if m.byteOrZero(at) != opener {
		return noMatch
	}
	depth := 1
	for at++; at < len(m.subject); at++ {
		m.thread.Spend(1)
		switch m.subject[at] {
		case closer:
			if depth--; depth == 0 {
				return at + 1
			}
		case opener:
			depth++
		}
	}
	return noMatch
}

// itemLength measures the byte, class or set that p starts with.
func (m *matcher) itemLength(p string) int {
	switch p[0] {
	case '%':
		if len(p) == 1 {
			m.thread.Errorf("malformed pattern (ends with '%%')")
		}
		return 2
	case '[':
		first := 1 // a ] here is a member
		if strings.HasPrefix(p, "[^") {
			first++
		}
		for i := first; i < len(p); i++ {
			if p[i] == ']' && i > first {
				return i + 1
			} else if p[i] == '%' {
				i++
			}
		}
		m.thread.Errorf("malformed pattern (missing ']')")
	}
	return 1
}

func (m *matcher) accepts(at int, item string) bool {
	if at >= len(m.subject) {
		return false
	}
	switch b := m.subject[at]; item[0] {
	case '.':
		return true
	case '%':
		return inClass(b, item[1])
	case '[':
		return inSet(b, item)
	default:
		return b == item[0]
	}
}

// inSet takes the set with its brackets.
func inSet(b byte, set string) bool {
	members, negated := strings.CutPrefix(set[1:], "^")
	for len(members) > 1 {
		found, length := members[0] == b, 1
		if members[0] == '%' {
			found, length = inClass(b, members[1]), 2
		} else if len(members) > 3 && members[1] == '-' {
			found, length = members[0] <= b && b <= members[2], 3
		}
		if found {
			return !negated
		}
		members = members[length:]
	}
	return negated
}

// inClass reports whether b matches % followed by class, in the C locale.
func inClass(b, class byte) bool {
	letter, digit := b|0x20-'a' < 26, b-'0' < 10
	var in bool
	switch class | 0x20 {
	case 'a':
		in = letter
	case 'c':
		in = b < ' ' || b == 0x7f
	case 'd':
		in = digit
	case 'l':
		in = b-'a' < 26
	case 'p':
		in = b > ' ' && b < 0x7f && !letter && !digit
	case 's':
		in = b == ' ' || b-'\t' < 5
	case 'u':
		in = b-'A' < 26
	case 'w':
		in = letter || digit
	case 'x':
		in = digit || b|0x20-'a' < 6
	case 'z':
		in = b == 0
	default:
		return b == class
	}
	return in == (class&0x20 != 0)
}
