package lua

import "fmt"

// Error is a raised Lua error.
type Error struct {
	// Value is what was raised: usually a message, but any value can be.
	Value Value
	// Source and Line say where: the chunk's name as given to [Load].
	Source string
	Line   int

	fatal bool
}

// Error returns the raised value as text.
func (e *Error) Error() string { return e.Value.String() }

// A site is an operation's place in the source, and how its operands are
// written there.
type site struct {
	chunk    *chunk
	line     int
	operands []origin
}

type chunk struct{ name, shortName string }

// An origin describes an operand, as in "field 'x'". It is empty for an
// expression that has no name.
type origin struct{ kind, name string }

func (s *site) operand(i int) origin {
	if s == nil || i >= len(s.operands) {
		return origin{}
	}
	return s.operands[i]
}

// anonymous returns the same place for values that the source does not name.
func (s *site) anonymous() *site {
	if s == nil {
		return nil
	}
	return &site{chunk: s.chunk, line: s.line}
}

func (s *site) prefix() string {
	if s == nil {
		return ""
	}
	return fmt.Sprintf("%s:%d: ", s.chunk.shortName, s.line)
}

// caller returns the site of the call that is so many levels out; level 1 is
// the call of the running native.
func (t *Thread) caller(level int) *site {
	if level < 1 || level > len(t.frames) {
		return nil
	}
	return t.frames[len(t.frames)-level].from
}

// Where returns "chunk:line: " for a level of the running native's callers,
// or nothing if that caller is not Lua code.
func (t *Thread) Where(level int) string { return t.caller(level).prefix() }

func (t *Thread) newError(at *site, v Value) *Error {
	if at == nil {
		at = t.caller(1)
	}
	if at == nil {
		return &Error{Value: v, Source: "=[C]", Line: -1}
	}
	return &Error{Value: v, Source: at.chunk.name, Line: at.line}
}

// Raise raises v as an error. It never returns; the result only lets a native
// end with "return c.Raise(v)".
func (t *Thread) Raise(v Value) Value { panic(t.newError(nil, v)) }

// Errorf raises a message that starts with the place of the native's call.
func (t *Thread) Errorf(format string, args ...any) Value {
	return t.Raise(t.Text(t.Where(1) + fmt.Sprintf(format, args...)))
}

// CheckLength raises an error if a string may not be n bytes long.
func (t *Thread) CheckLength(n int) {
	if n > MaxStringBytes {
		t.Errorf(stringTooLong)
	}
}

const stringTooLong = "resulting string too large"

// fail raises an error of the language itself. at is nil inside a native.
func (t *Thread) fail(at *site, format string, args ...any) {
	panic(t.newError(at, t.Text(at.prefix()+fmt.Sprintf(format, args...))))
}

func (t *Thread) typeError(at *site, operand int, action string, v Value) {
	if o := at.operand(operand); o.kind != "" {
		t.fail(at, "attempt to %s %s '%s' (a %s value)", action, o.kind, o.name, v.Type())
	}
	t.fail(at, "attempt to %s a %s value", action, v.Type())
}

// Try runs body and returns the error it raises, as pcall does.
func (t *Thread) Try(body func()) *Error {
	err := t.protect(body)
	if err != nil && err.fatal {
		panic(err)
	}
	return err
}

func (t *Thread) protect(body func()) (err *Error) {
	base, top, function, depth, nesting, natives := t.base, t.top, t.function, len(t.frames), t.nesting, t.natives
	defer func() {
		raised := recover()
		if raised == nil {
			return
		}
		var ok bool
		if err, ok = raised.(*Error); !ok {
			panic(raised)
		}
		t.closeUpvalues(top)
		t.base, t.top, t.function, t.frames, t.nesting, t.natives = base, top, function, t.frames[:depth], nesting, natives
	}()
	body()
	return nil
}
